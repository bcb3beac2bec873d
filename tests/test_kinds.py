"""What holds for every kind of tree: sizes, weights, storage, and independence of row order and threads."""

import json

import numba
import numpy as np
import pandas as pd
import pytest
from places import everywhere
from support import KINDS, TARGET, assert_same_rules, cases_for, fits, random_patients

import rulegen
from rulegen import RulegenError
from rulegen.induction import grower

EVERY_KIND = pytest.mark.parametrize("kind", ["id3", "groups", "gini", "phi", "variance", "log-rank"])
WITH_CLASSES = pytest.mark.parametrize("algorithm", ["c45", "id3", "cart"])


def depth(tree):
    depths = np.zeros(len(tree), int)
    for node in range(1, len(tree)):
        depths[node] = depths[tree.parent[node]] + 1
    return depths.max()


@EVERY_KIND
@pytest.mark.parametrize("seed", range(6))
def test_row_order_and_threads_change_nothing(kind, seed, monkeypatch):
    cases, settings = cases_for(kind, seed, 300)
    extra = [{}, {"missing": "impute"}, {"max_rules": 4, "prune": False}][seed % 3]
    expected = rulegen.learn(cases, **settings, **extra)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 5)
    monkeypatch.setattr(grower, "_NODES_A_TURN", 2)
    assert_same_rules(rulegen.learn(cases.sample(frac=1, random_state=seed), **settings, **extra), expected)


@EVERY_KIND
@pytest.mark.parametrize("seed", range(6))
def test_a_complete_case_fits_the_one_rule_that_fires(kind, seed):
    cases, settings = cases_for(kind, seed, 200, 0)
    rules = rulegen.learn(cases, prune=False, **settings)
    assert sum(rule.cases for rule in rules) == len(cases)
    for patient in cases[:40].to_dict("records"):
        (rule,) = [rule for rule in rules if fits(rule, patient)]
        d = rules.diagnose(patient)
        assert (d.rules, d.conclusion, d.confidence) == ([rule.number], rule.conclusion, rule.confidence)


@everywhere
@EVERY_KIND
def test_stored_rules_diagnose_as_the_learned_ones_do(kind, place, sql):
    cases, settings = cases_for(kind, 3, 200, 0.2)
    cases.assign(Bobot=np.arange(len(cases)) % 3 + 0.5).to_csv("cases.csv", index=False)
    db, patients = rulegen.Database(place.location), random_patients(cases, 0, missing=0.3)
    db.import_file("cases.csv")
    for extra in {"exclude": "Bobot"}, {"weights": "Bobot", "missing": "impute"}:
        built, stored = db.build(prune=False, **settings, **extra), db.rules()
        assert (list(stored), stored.cp_table, stored.export("json")) == (
            list(built),
            built.cp_table,
            built.export("json"),
        )
        assert sql("SELECT count(*) FROM Aturan") == [(len(built),)]
        batch = stored.diagnose_all(patients)
        pd.testing.assert_frame_equal(batch, built.diagnose_all(patients))
        for patient, row in zip(patients.to_dict("records"), batch.itertuples(), strict=True):
            d = stored.diagnose(patient)
            assert (d.conclusion, d.status, d.note) == (row.conclusion, row.status, row.note)
    assert_same_rules(db.build("Kasus", prune=False, **settings, **extra), built)


@EVERY_KIND
def test_limits_on_size(kind):
    cases, settings = cases_for(kind, 2, 400, 0)
    settings = settings | {"prune": False}
    whole = rulegen.learn(cases, **settings)
    assert depth(whole.tree) > 2 >= depth(rulegen.learn(cases, max_depth=2, **settings).tree)
    assert len(rulegen.learn(cases, max_depth=0, **settings)) == len(rulegen.learn(cases, max_rules=1, **settings)) == 1
    assert 1 < len(rulegen.learn(cases, max_rules=6, **settings)) <= 6
    tree = rulegen.learn(cases, min_split=90, **settings).tree
    assert tree.cases[tree.attribute >= 0].min() >= 90
    tree = rulegen.learn(cases, min_cases=25, **settings).tree
    assert tree.over_children(tree.cases >= 25)[tree.attribute >= 0].min() >= 2
    assert len(rulegen.learn(cases, min_improvement=8 if "event" in settings else 0.3, **settings)) < len(whole)


@pytest.mark.parametrize("most", [2, 5, 40])
def test_the_most_rules_are_those_of_best_first_growth(most):
    from sklearn.tree import DecisionTreeRegressor

    rng = np.random.default_rng(most)
    findings = pd.DataFrame(rng.integers(500, size=(3000, 3)), columns=list("ABC"))
    y = np.sin(findings / 60).sum(axis=1) + rng.normal(size=3000)
    rules = rulegen.learn(findings.assign(y=y), "y", task="regression", cp=0, max_rules=most)
    peer = DecisionTreeRegressor(max_leaf_nodes=most, min_samples_leaf=7, min_samples_split=20).fit(findings, y)
    np.testing.assert_allclose(rules.diagnose_all(findings)["conclusion"], peer.predict(findings))


@EVERY_KIND
@pytest.mark.parametrize("extra", [{"prune": False}, {"max_rules": 4}, {"max_rules": 9, "prune": False}], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_pruning_gives_each_row_of_the_cp_table(kind, extra, seed):
    cases, settings = cases_for(kind, seed, 400, 0.05)
    whole = rulegen.learn(cases, **settings, **extra)
    assert [whole.cp_table[0].rules, whole.cp_table[-1].rules] == [1, len(whole)]
    for row in whole.cp_table:
        smaller = whole.prune(float(f"{row.cp:.10g}"))
        assert (len(smaller), smaller.tree.cases[0]) == (row.rules, whole.tree.cases[0])
        assert len(smaller.diagnose_all(cases)) == len(cases)


@pytest.mark.parametrize("flags", ["--algorithm cart", f"--task regression --target Suhu --exclude {TARGET}"])
def test_prune_stores_a_new_version_without_the_cases(cli, db, sql, flags):
    cli("build", *flags.split())
    row = json.loads(cli("prune", "--json").out)["cp_table"][2]
    assert f"{row['cp']:.10g}" in cli("prune", "--lang", "id").out
    cli("build", *flags.split(), "--cp", str(row["cp"]))
    regrown = db.rules()
    sql("DROP TABLE Kasus")
    sql("DROP TABLE Rekam_Medis")
    assert cli("prune", "--version", "1", "--cp", str(row["cp"])).out.startswith(f"Version 3: {row['rules']} rules")
    assert list(db.rules()) == list(regrown)
    assert sql("SELECT version, count(*) FROM Aturan") == [(3, row["rules"])]
    assert cli("diagnose", "Demam=Ya").status == cli("rules").status == 0


@EVERY_KIND
def test_a_frequency_is_the_row_so_many_times(kind):
    cases, settings = cases_for(kind, 4, 150, 0.05)
    times = np.arange(len(cases)) % 4
    expected = rulegen.learn(cases.loc[cases.index.repeat(times)], prune=False, **settings)
    assert_same_rules(rulegen.learn(cases.assign(n=times), frequency="n", prune=False, **settings), expected)


@WITH_CLASSES
def test_weights_act_as_repeats_but_count_no_patient_twice(algorithm):
    cases, _ = cases_for("gini", 4, 150, 0)
    times, sizes = 1 + np.arange(len(cases)) % 3, {"min_cases": 1, "min_split": 2, "smoothing": 0}
    weighted = rulegen.learn(cases.assign(w=times), weights="w", algorithm=algorithm, **sizes)
    repeated = rulegen.learn(cases.loc[cases.index.repeat(times)], algorithm=algorithm, **sizes)
    pd.testing.assert_frame_equal(weighted.probabilities(cases), repeated.probabilities(cases))
    assert sum(rule.cases for rule in weighted) == len(cases)
    shares = rulegen.learn(cases.assign(w=1 / len(cases)), weights="w", algorithm=algorithm)
    assert_same_rules(shares, rulegen.learn(cases, algorithm=algorithm))


@pytest.fixture
def rare_dengue():
    rows = [("Ya", "DBD")] * 18 + [("Ya", "Flu")] * 42 + [("Tidak", "DBD")] * 2 + [("Tidak", "Flu")] * 238
    return pd.DataFrame(rows, columns=["Demam", TARGET])


@WITH_CLASSES
@pytest.mark.parametrize(
    "settings",
    [{"class_weights": {"dbd": 5}}, {"costs": "DBD=5"}, {"costs": {"DBD": {"Flu": 5}}}]
    + [{"balance": way} for way in ("weights", "oversample", "undersample")],
    ids=str,
)
def test_a_rare_disease_can_be_given_its_due_and_counts_stay_real(rare_dengue, algorithm, settings):
    assert {rule.conclusion for rule in rulegen.learn(rare_dengue, algorithm=algorithm)} == {"Flu"}
    rules = rulegen.learn(rare_dengue, algorithm=algorithm, **settings)
    assert {(r.premise, r.conclusion, r.cases, r.errors) for r in rules} == {
        ("Demam = Ya", "DBD", 60, 42),
        ("Demam = Tidak", "Flu", 240, 2),
    }
    assert rules.diagnose({"Demam": "Ya"}).conclusion == rules.diagnose_all(rare_dengue)["conclusion"][0] == "DBD"


@WITH_CLASSES
def test_costs_change_the_conclusion_and_not_the_probabilities(rare_dengue, algorithm):
    d = rulegen.learn(rare_dengue, algorithm=algorithm, costs={"DBD": 5}, smoothing=0).diagnose({"Demam": "Ya"})
    assert (d.conclusion, d.confidence, list(d.differential)) == ("DBD", pytest.approx(0.3), ["Flu", "DBD"])


@pytest.mark.parametrize("way", ["oversample", "undersample"])
def test_resampling_follows_the_seed_and_not_the_order_of_the_rows(way):
    cases, _ = cases_for("gini", 5, 300, 0.1)
    first = rulegen.learn(cases, balance=way)
    assert_same_rules(rulegen.learn(cases[::-1], balance=way), first)
    assert list(rulegen.learn(cases, balance=way, seed=1)) != list(first)
    assert sum(rule.cases for rule in first) == pytest.approx(len(cases))
    assert np.ptp(first.tree.class_weights[0]) < 1e-9


@WITH_CLASSES
def test_gaps_can_be_filled_or_their_cases_dropped(algorithm):
    cases, _ = cases_for("gini", 2, 300, 0.1)
    fills = {name: float(f"{c.mean():.10g}") if c.dtype == float else c.mode()[0] for name, c in cases.items()}
    imputed, expected = (
        rulegen.learn(f, algorithm=algorithm, missing=m) for f, m in ((cases, "impute"), (cases.fillna(fills), None))
    )
    assert_same_rules(imputed, expected)
    pd.testing.assert_frame_equal(imputed.probabilities(cases), expected.probabilities(cases.fillna(fills)))
    assert imputed.diagnose({}).status == "weak"
    assert rulegen.learn(cases, algorithm=algorithm, missing="drop").tree.cases[0] == len(cases.dropna())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rows", [1, 30])
def test_cases_that_cannot_be_split_give_one_rule(kind, rows):
    for findings in {}, {"Suhu": np.arange(rows) / 2}:
        cases = pd.DataFrame({**findings, TARGET: [3] * rows, "Status": 1})
        rules = rulegen.learn(cases, **KINDS[kind])
        assert (len(rules), len(rules.cp_table), float(rules.diagnose({}).conclusion)) == (1, 1, 3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"algorithm": "c45", "task": "regression"}, "do not go together: task=regression, algorithm=c45"),
        ({"algorithm": "id3", "criterion": "gini"}, "do not go together"),
        ({"task": "survival"}, "needs --event"),
        ({"task": "regression"}, "must hold numbers"),
        ({"task": "regression", "target": "Hari", "costs": "A=2"}, "costs needs task to be: classification"),
        ({"target": "Hari", "event": "Hari"}, "must be different columns"),
        ({"target": "Hari", "event": "Status"}, r"Hari cannot be negative \(row 2\)"),
        ({"weights": "Hari"}, r"Hari needs a number of 0 or more \(row 2\)"),
        ({"algorithm": "cart", "groups": True}, "groups needs algorithm"),
        ({"algorithm": "cart", "pruning": "segal"}, "Survival trees are pruned by"),
        ({"algorithm": "cart", "prune": False, "folds": 5}, "folds has no effect while pruning is off"),
        ({"algorithm": "cart", "prune": False, "pruning": "1se"}, "pruning has no effect"),
        ({"algorithm": "cart", "pruning": "1se", "folds": 0}, "needs --folds of 2 or more"),
        ({"algorithm": "cart", "folds": 1}, "needs --folds of 2 or more"),
        ({"algorithm": "cart", "pruning_confidence": 0.1}, "pruning_confidence needs algorithm"),
        ({"algorithm": "id3", "pruning_confidence": 0.1}, "pruning_confidence has no effect"),
        ({"surrogates": 0}, "surrogates needs algorithm to be: cart"),
        ({"costs": "Flue=2"}, "Did you mean 'Flu'"),
        ({"class_weights": {"Flu": 0}}, "class_weights must be a number"),
        ({"max_depth": 2.5}, "whole number"),
        ({"missing": "drop"}, "Every case lacks some value"),
    ],
)
def test_mistakes(settings, message):
    columns = {
        "Hari": [3, -1, None, 4],
        "Suhu": [None, None, 38, 39],
        "Status": [1, 0, 1, None],
        TARGET: ["Flu", "DBD"] * 2,
    }
    with pytest.raises(RulegenError, match=message):
        rulegen.learn(
            pd.DataFrame(columns).assign(**({"Hari": [3, -1, 2, 4]} if "weights" in settings else {})), **settings
        )
