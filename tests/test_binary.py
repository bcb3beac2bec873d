"""CART, regression and survival trees against brute force, and how they are pruned."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from binary_oracle import SCORES, best_score, goes_left, rows_by_node
from support import TARGET, assert_same_rules, cases_for, fits

import rulegen
from rulegen.induction.binary import search
from rulegen.induction.draws import dealt


def few_levels(cases):
    """Brute force must be able to list every division."""
    return cases.replace({f"v{i}": f"v{i % 5}" for i in range(5, 15)})


def outcomes(cases):
    return cases[[TARGET, "Status"]].to_numpy() if "Status" in cases else cases[TARGET].to_numpy()


@pytest.mark.parametrize("criterion", SCORES)
@pytest.mark.parametrize("seed", range(8))
def test_each_node_has_the_best_split_and_its_own_cases(criterion, seed):
    cases, settings = cases_for(criterion, seed, 70)
    cases, is_weighted = few_levels(cases), seed % 2
    weights = np.random.default_rng(seed).uniform(1, 3, len(cases)) if is_weighted else np.ones(len(cases))
    given = {"weights": "Bobot"} if is_weighted else {}
    frame = cases.assign(Bobot=weights) if is_weighted else cases
    rules = rulegen.learn(frame, prune=False, min_cases=1, min_split=12, max_depth=4, **settings, **given)
    weights = weights / weights.mean() if "event" in settings else weights
    findings, y, tree = cases[[a.name for a in rules.schema.attributes]], outcomes(cases), rules.tree
    for node, rows in rows_by_node(rules, findings, weights).items():
        assert tree.cases[node] == len(rows)
        if tree.attribute[node] >= 0:
            here, sides = (y[rows], weights[rows]), goes_left(rules, node, node, findings.iloc[rows])
            known = np.not_equal(sides, None)
            own = SCORES[criterion](here[0][known], here[1][known], sides[known].astype(bool))
            best = best_score(findings.iloc[rows], *here, SCORES[criterion], 1)
            assert [tree.improvement[node], own] == pytest.approx([best, best], rel=1e-7)


@pytest.mark.parametrize("criterion", ["gini", "log-rank"])
def test_many_levels_get_nearly_the_best_division_without_trying_all(criterion, monkeypatch):
    shares = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        village = rng.integers(16, size=400)
        labels = (rng.random((400, 1)) > rng.dirichlet(np.ones(6), 16).cumsum(axis=1)[village]).sum(axis=1)
        cases = pd.DataFrame({"Desa": [f"D{v}" for v in village], TARGET: labels, "Status": 1})
        settings = {"criterion": criterion, "max_depth": 1, "prune": False} | (
            {} if criterion == "gini" else {"event": "Status"}
        )
        exact = rulegen.learn(cases, **settings).tree.improvement[0]
        with monkeypatch.context() as patch:
            patch.setattr(search, "MOST_DIVISIONS", 1)
            shares.append(rulegen.learn(cases, **settings).tree.improvement[0] / exact)
    assert 0.9 < min(shares) <= max(shares) < 1 + 1e-9
    assert np.mean(shares) > 0.99


def test_hundreds_of_levels_and_classes():
    village = np.arange(3000) % 300
    cases = pd.DataFrame({"Desa": [f"D{v}" for v in village], TARGET: [f"P{v % 20}" for v in village]})
    assert rulegen.learn(cases, algorithm="cart").diagnose_all(cases)["conclusion"].equals(cases[TARGET])


@pytest.fixture
def with_a_stand_in():
    heat = np.arange(40.0)
    cases = pd.DataFrame({"Suhu": heat, "Nadi": heat + np.tile([0, 4], 20), "Desa": np.where(heat < 39, "X", "Y")})
    return rulegen.learn(cases.assign(**{TARGET: np.where(heat < 15, "A", "B")}), algorithm="cart", smoothing=0)


def test_a_surrogate_places_the_patient_whole_and_else_the_majority_does(with_a_stand_in):
    assert [rule.premise for rule in with_a_stand_in] == ["Suhu < 14.5", "Suhu >= 14.5"]
    by_pulse, by_nothing = with_a_stand_in.diagnose({"Nadi": 3}), with_a_stand_in.diagnose({})
    assert (by_pulse.conclusion, by_pulse.rules, by_pulse.unknown, by_pulse.status) == ("A", [1], ["Suhu"], "ok")
    assert (by_nothing.conclusion, by_nothing.status) == ("B", "weak")
    assert with_a_stand_in.diagnose({"Suhu": 14.5}).conclusion == "B"


def test_a_patient_stays_at_a_node_whose_sides_tie():
    rules = rulegen.learn(pd.DataFrame({"Suhu": np.arange(20.0), TARGET: np.repeat([1, 3], 10)}), task="regression")
    d = rules.diagnose({})
    assert (d.conclusion, d.rules, d.status, d.confidence) == (2, [], "weak", None)
    assert rules.diagnose_all(pd.DataFrame({"Suhu": [None, 0]}))["rules"].tolist() == ["", "1"]


@pytest.mark.parametrize(
    ("low", "high"), [(37.1, 37.2), (1.0, np.nextafter(1.0, 2)), (5e-324, 1e-323), (-1e308, 1e308)]
)
@pytest.mark.parametrize("criterion", ["gini", "phi"])
def test_any_two_values_can_be_told_apart(low, high, criterion):
    cases = pd.DataFrame({"Kadar": [low, high] * 10, TARGET: ["A", "B"] * 10})
    rules = rulegen.learn(cases, criterion=criterion)
    assert rules.diagnose_all(cases)["conclusion"].equals(cases[TARGET])
    assert low != 37.1 or rules.rule(1).premise == {"gini": "Kadar < 37.15", "phi": "Kadar <= 37.1"}[criterion]


def test_a_regression_rule_has_its_mean_spread_and_count():
    stays = pd.DataFrame({"Berat": ["Ya"] * 10 + ["Tidak"] * 10, "Lama": ["9 hari", "1 minggu"] * 5 + ["2 hari"] * 10})
    rules = rulegen.learn(stays, "Lama", task="regression")
    assert [(r.conclusion, r.cases, r.spread) for r in rules] == [(2, 10, 0), (8, 10, pytest.approx((10 / 9) ** 0.5))]
    assert "Aturan 2 (SB 1.05409, 10 kasus)\nJIKA Berat = Ya\nMAKA rata-rata Lama = 8\n" in rules.export(lang="id")
    with pytest.raises(rulegen.RulegenError, match="no probabilities"):
        rules.probabilities(stays)


def test_cross_validation_chooses_a_size_on_request():
    cases, settings = cases_for("gini", 1, 300)
    whole = rulegen.learn(cases, cp=0, folds=10, **settings)
    least = min(whole.cp_table, key=lambda row: row.xerror)
    expected = next(row for row in whole.cp_table if row.xerror <= least.xerror + least.xstd)
    assert len(rulegen.learn(cases, cp=0, pruning="1se", **settings)) == expected.rules < len(whole)


def times(rng, rows, effect=0.0):
    cases = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("ABCD")).assign(E=rng.choice(list("vwxyz"), rows))
    ends, stops = rng.exponential(np.exp(effect * (cases["A"] > 0))), rng.exponential(3, rows)
    return cases.assign(**{TARGET: np.minimum(ends, stops), "Status": ends < stops})


def test_a_survival_tree_finds_a_signal_and_no_other():
    def sizes(effect):
        return [len(rulegen.learn(times(np.random.default_rng(s), 200, effect), event="Status")) for s in range(10)]

    assert sizes(0).count(1) >= 9
    assert sizes(1.5).count(2) >= 8


def test_segals_pruning_keeps_a_split_above_a_large_statistic():
    cases = times(np.random.default_rng(0), 300, 1)
    whole = rulegen.learn(cases, event="Status", prune=False).tree
    for cp in 5, 9, 14:
        expected = sum(whole.improvement[node:end].max() > cp for node, end in enumerate(whole.end))
        assert len(rulegen.learn(cases, event="Status", pruning="segal", cp=cp)) == expected + 1


def test_split_complexity_pruning_keeps_the_best_subtree():
    cases = times(np.random.default_rng(1), 120, 1)
    whole = rulegen.learn(cases, event="Status", prune=False, max_depth=3).tree
    tests = np.flatnonzero(whole.attribute >= 0).tolist()
    subtrees = [c for n in range(len(tests) + 1) for c in combinations(tests, n) if {*whole.parent[[*c]]} <= {*c}]
    for cp in 2, 4, 7:
        best = max(subtrees, key=lambda nodes: whole.improvement[[*nodes]].sum() - cp * len(nodes))
        assert len(rulegen.learn(cases, event="Status", cp=cp, max_depth=3)) == len(best) + 1


def test_a_moderate_hazard_is_found_beside_a_column_of_many_levels():
    found = 0
    for rng in map(np.random.default_rng, range(10)):
        cases = times(rng, 600, np.log(2)).assign(Desa=[f"D{v}" for v in rng.integers(30, size=600)])
        found += rulegen.learn(cases, event="Status").rule(1).premise.startswith("A <=")
    assert found >= 8


def test_the_size_of_a_survival_tree_hardly_depends_on_the_seed():
    cases = times(np.random.default_rng(0), 1000, np.log(1.5))
    assert [len(rulegen.learn(cases, event="Status", seed=seed)) for seed in range(10)] == [2] * 10


def test_the_price_of_the_only_possible_split_is_chi_squareds_critical_value():
    cases = times(np.random.default_rng(0), 400)[[TARGET, "Status"]].assign(Demam=["Ya", "Tidak"] * 200)
    prices = [rulegen.learn(cases, event="Status", seed=seed).tree.cp for seed in range(20)]
    assert np.mean(prices) == pytest.approx(3.84, abs=0.5)


@pytest.mark.parametrize("unit", [0.01, 10, 100])
def test_the_unit_of_weights_changes_no_survival_rule(unit):
    cases = times(np.random.default_rng(0), 200, 1.5)
    for weights in np.ones(200), np.random.default_rng(0).uniform(0.5, 2, 200):
        found, expected = (rulegen.learn(cases.assign(w=weights * u), event="Status", weights="w") for u in (unit, 1))
        assert [(r.premise, r.lower, r.upper) for r in found] == [(r.premise, r.lower, r.upper) for r in expected]
        assert found.tree.evidence[0].sum() == pytest.approx(200)


@pytest.mark.parametrize(
    ("kind", "extra"),
    [
        ("gini", {"cp": 0, "pruning": "1se"}),
        ("variance", {"folds": 5}),
        ("gini", {"balance": "undersample"}),
        ("log-rank", {}),
    ],
)
def test_random_draws_take_a_frequency_for_repeated_rows(kind, extra):
    cases, settings = cases_for(kind, 4, 150, 0.05)
    repeats = np.arange(len(cases)) % 5
    expected = rulegen.learn(cases.loc[cases.index.repeat(repeats)], **settings, **extra)
    found = rulegen.learn(cases.assign(n=repeats), frequency="n", **settings, **extra)
    assert_same_rules(found, expected)
    assert found.tree.cp == pytest.approx(expected.tree.cp)
    np.testing.assert_allclose(found.tree.validation, expected.tree.validation)


@pytest.mark.parametrize("counts", [[1] * 23, [40, 1, 9], [0.5, 2.5, 30], [3e9, 1, 2e12]], ids=str)
def test_the_folds_hold_every_patient_once_and_are_even(counts):
    folds = np.array(list(dealt(np.array(counts, float), 5, 0)))
    np.testing.assert_allclose(folds.sum(axis=0), counts, rtol=1e-12)
    assert (len(folds), folds.min() >= 0) == (5, True)
    assert np.ptp(folds.sum(axis=1)) <= 2


@pytest.mark.parametrize("extra", [{}, {"balance": "weights"}])
@pytest.mark.parametrize("seed", range(4))
def test_row_order_changes_no_fold_when_weights_are_scaled(extra, seed):
    cases, settings = cases_for("gini", seed, 300, 0.1)
    cases["w"] = np.random.default_rng(seed).uniform(0.2, 1.2, len(cases)).round(2)
    one, other = (rulegen.learn(c, weights="w", folds=10, **settings, **extra) for c in (cases, cases[::-1]))
    np.testing.assert_allclose(one.tree.validation, other.tree.validation)


@pytest.mark.parametrize(("kind", "cp"), [("gini", 0.03), ("variance", 0.03), ("log-rank", 9)])
def test_a_cp_is_honoured_without_other_pruning(kind, cp):
    cases, settings = cases_for(kind, 2, 400, 0)
    found = rulegen.learn(cases, prune=False, cp=cp, **settings)
    assert_same_rules(found, rulegen.learn(cases, cp=cp, **settings))
    assert len(found) < len(rulegen.learn(cases, prune=False, **settings))


def test_cross_validation_works_within_the_most_rules():
    cases, settings = cases_for("variance", 2, 400, 0)
    capped = rulegen.learn(cases, cp=0, max_rules=12, folds=10, **settings)
    least = min(capped.cp_table, key=lambda row: row.xerror)
    expected = next(row.rules for row in capped.cp_table if row.xerror <= least.xerror + least.xstd)
    for cp in 0, 1e-12:
        assert len(rulegen.learn(cases, cp=cp, max_rules=12, pruning="1se", **settings)) == expected < len(capped) == 12


def test_a_value_that_undersampling_missed_still_has_its_rule():
    rows = [("A", "Flu")] * 200 + [("B", "DBD")] * 20 + [("C", "Flu")] * 2
    rules = rulegen.learn(pd.DataFrame(rows, columns=["G", TARGET]), algorithm="cart", balance="undersample", seed=1)
    assert {(r.premise, r.conclusion, r.cases) for r in rules} == {("G in {A, C}", "Flu", 202), ("G = B", "DBD", 20)}
    assert rules.diagnose({"G": "C"}).status == "ok"


@pytest.mark.parametrize("seed", range(6))
def test_after_undersampling_a_rule_counts_the_patients_that_fit_it(seed):
    cases, settings = cases_for("gini", seed, 400, 0)
    rules = rulegen.learn(cases, balance="undersample", prune=False, min_cases=2, **settings)
    patients = cases.to_dict("records")
    assert [rule.cases for rule in rules] == [sum(fits(rule, patient) for patient in patients) for rule in rules]
    assert sum(rule.cases for rule in rules) == len(cases)


def test_billions_of_patients_can_be_undersampled():
    cases = pd.DataFrame({"G": [*"ABC"], TARGET: ["Flu", "Flu", "DBD"], "n": [3e9, 1e9, 50]})
    rules = rulegen.learn(cases, frequency="n", algorithm="cart", balance="undersample")
    assert rules.tree.evidence[0].tolist() == [50, 50]
    assert {(rule.conclusion, rule.cases) for rule in rules} == {("Flu", 4e9), ("DBD", 50)}
    with pytest.raises(rulegen.RulegenError, match="too many patients"):
        rulegen.learn(cases.assign(n=1e30), frequency="n", balance="undersample")


def test_a_median_that_is_not_reached_is_not_the_last_time():
    cases = pd.DataFrame({"Hari": [5, 9, 12, 20, 30], "Status": ["Meninggal", "hidup", "Hidup", "Hidup", "Hidup"]})
    rules = rulegen.learn(cases, "Hari", event="Status")
    assert (rules.rule(1).conclusion, rules.rule(1).curve, rules.diagnose({}).conclusion) == (
        "not reached",
        ((5, 0.8),),
        "not reached",
    )
    assert "MAKA median Hari = belum tercapai\n# Tanpa kejadian: 80% pada 5\n" in rules.export(lang="id")
    np.testing.assert_array_equal(rules.survival(cases[:1], [1, 30, 31]), [[1, 0.8, np.nan]])


@pytest.mark.parametrize(
    "events", [[1, 0, 1], ["Ya", "T", "y"], [True, False, True], ["v", None, "v"], ["dead", "alive", "Dead"]]
)
def test_how_an_event_is_written(events):
    assert rulegen.learn(pd.DataFrame({TARGET: [1, 2, 3], "Status": events}), event="Status").rule(1).events == 2


def test_an_event_that_is_not_evident_is_asked_about():
    cases = pd.DataFrame({TARGET: [1, 2, 3], "Status": [2, 1, 2]})
    with pytest.raises(rulegen.RulegenError, match=r"where Status is 2\. Say so with --merge"):
        rulegen.learn(cases, event="Status")
    assert rulegen.learn(cases, event="Status", merge={"Status": {1: 0, 2: 1}}).rule(1).events == 2


@pytest.mark.parametrize("mark", [1, "1", True, "Meninggal", "Ya"])
def test_where_only_events_are_marked_a_blank_is_censored(mark):
    cases = pd.DataFrame({TARGET: [1, 2, 3, 4, 5], "Status": [mark, None, None, mark, None]})
    (rule,) = rulegen.learn(cases, event="Status")
    assert (rule.cases, rule.events, rule.curve) == (5, 2, ((1, 0.8), (4, 0.4)))


@pytest.mark.parametrize("mark", [0, "Hidup"])
def test_blanks_are_not_taken_for_events(mark):
    with pytest.raises(rulegen.RulegenError, match="Status marks no event"):
        rulegen.learn(pd.DataFrame({TARGET: [1, 2, 3], "Status": [mark, None, mark]}), event="Status")


def test_a_blank_beside_both_answers_is_no_case(caplog):
    cases = pd.DataFrame({"Hari": [1, 2, 3], "Status": [1, None, 0]})
    assert rulegen.learn(cases, "Hari", event="Status").rule(1).cases == 2
    assert "No value for Hari / Status, so no case: 1 row." in caplog.text
