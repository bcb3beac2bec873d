"""The learner of short lists."""

import itertools
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from support import TARGET, fits, random_cases

from rulegen.records.cases import prepare
from rulegen.rules.rule import Condition
from rulegen.schema import Attribute, Cases, Schema
from rulegen.settings import Settings
from rulegen.simplify import sample, scan, short_list
from rulegen.simplify.grid import grid_of, thresholds_of


def cases_of(labels, **columns):
    """Whole numbers are the codes of nominal values, and -1 is unknown."""
    attributes = tuple(
        Attribute(name, tuple(f"v{code:04}" for code in range(column.max() + 1)) if column.dtype.kind == "i" else None)
        for name, column in columns.items()
    )
    labels = np.asarray(labels, int)
    classes = tuple(f"P{label:03}" for label in range(labels.max() + 1))
    return Cases(Schema(attributes, TARGET, classes), tuple(columns.values()), labels)


def prepared(frame):
    return prepare(frame, Settings.of({})).cases


def learned(cases, **settings):
    return short_list(cases, Settings.of(settings))


def named(premises):
    return {condition.attribute for premise in premises for condition in premise}


def places(premises, frame):
    """Of the first rule that fits each complete case."""
    rules = [SimpleNamespace(conditions=premise) for premise in premises]
    return np.array([next(i for i, rule in enumerate(rules) if fits(rule, row)) for row in frame.to_dict("records")])


def errors(premises, frame):
    table = pd.crosstab(places(premises, frame), frame[TARGET].to_numpy())
    return len(frame) - table.max(axis=1).sum()


@pytest.mark.parametrize("seed", range(12))
def test_premises_are_well_formed(seed):
    cases = prepared(random_cases(seed, rows=300))
    *premises, default = learned(cases)
    assert default == ()
    columns = {each.name: (each, column) for each, column in zip(cases.schema.attributes, cases.columns, strict=True)}
    for premise in premises:
        runs = [(name, list(run)) for name, run in itertools.groupby(premise, lambda each: each.attribute)]
        assert 0 < len(runs) == len(named([premise]))
        for name, run in runs:
            attribute, column = columns[name]
            ops, values = [each.op for each in run], [each.value for each in run]
            if attribute.values is None:
                assert ops in ([">"], ["<="], [">", "<="])
                assert values == sorted(set(values))
                assert all(type(value) is float and value in column for value in values)
            elif ops == ["="]:
                assert values[0] in attribute.values
            else:
                assert ops in (["in"], ["not in"])
                assert set(values[0]) < set(attribute.values)
                assert len(values[0]) <= scan.MOST_NAMED


@pytest.mark.parametrize("seed", range(6))
def test_row_order_and_units_change_nothing(seed):
    cases, rng = prepared(random_cases(seed, rows=400, missing=0.1)), np.random.default_rng(seed)
    cases = replace(cases, weights=rng.uniform(0.5, 2, len(cases)))
    premises = learned(cases)
    assert learned(cases.taken(rng.permutation(len(cases)))) == premises
    scaled = replace(cases, columns=tuple(each * 1e-7 if each.dtype.kind == "f" else each for each in cases.columns))
    assert learned(scaled) == [
        tuple(replace(each, value=each.value * 1e-7) if each.op in ("<=", ">") else each for each in premise)
        for premise in premises
    ]


def test_the_seed_decides_the_draws():
    cases = prepared(random_cases(1, rows=400, missing=0))
    assert len({tuple(learned(cases, seed=seed)) for seed in range(4)}) > 1


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_list_is_found(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"Suhu": rng.integers(360, 400, 1500) / 10, "Lain": rng.normal(size=1500)})
    frame["Ruam"], frame["Daerah"] = rng.choice(["Ya", "Tidak"], 1500), rng.choice(list("ABCDEFGH"), 1500)
    causes = [(frame.Suhu > 38.5) & (frame.Ruam == "Ya"), frame.Daerah.isin(["B", "E", "F"])]
    frame[TARGET] = np.select(causes, ["DBD", "Malaria"], "Flu")
    premises = learned(prepared(frame))
    assert errors(premises, frame) == 0
    assert named(premises) == {"Suhu", "Ruam", "Daerah"}
    assert sum(map(len, premises)) == 3


def test_a_sharp_threshold_is_exact_among_many_values():
    x = np.random.default_rng(0).normal(size=5000)
    ((condition,), _) = learned(cases_of(x > 2, x=x))
    assert condition.value == x[x <= 2].max()


def test_noise_gives_the_default_alone_or_nearly():
    lengths = []
    for seed, (rows, classes) in enumerate(itertools.product((60, 300, 3000), (2, 2, 5))):
        rng = np.random.default_rng(seed)
        columns = {f"a{i}": rng.integers(2 + i, size=rows) if i % 2 else rng.random(rows) for i in range(10)}
        lengths.append(sum(map(len, learned(cases_of(rng.integers(classes, size=rows), **columns)))))
    assert np.median(lengths) == 0
    assert np.mean(lengths) < 1


def test_being_unknown_is_no_finding():
    labels = np.arange(400) % 2
    rng = np.random.default_rng(0)
    number, code = np.where(labels, np.nan, rng.random(400)), np.where(labels, -1, rng.integers(3, size=400))
    assert learned(cases_of(labels, number=number, code=code)) == [()]


@pytest.mark.parametrize("most", [1, 2, 3, 5])
def test_max_rules_keeps_the_largest_classes(most):
    labels = np.repeat(np.arange(7), [640, 320, 160, 80, 40, 20, 10])
    frame = pd.DataFrame({f"Gejala_{i}": np.where(labels == i, "Ya", "Tidak") for i in range(7)})
    frame[TARGET] = [f"P{label}" for label in labels]
    premises = learned(prepared(frame), max_rules=most)
    assert len(premises) == most
    assert errors(premises, frame) == (labels >= most).sum()


@pytest.mark.parametrize("seed", range(6))
def test_every_rule_has_min_cases(seed):
    frame = random_cases(seed, rows=400, missing=0)
    premises = learned(prepared(frame), min_cases=40)
    assert np.bincount(places(premises, frame), minlength=len(premises)).min() >= 40


@pytest.mark.parametrize("field", ["weights", "counts"])
def test_the_heavier_cases_decide(field):
    a, b = np.random.default_rng(0).integers(2, size=(2, 600))
    follows_a = np.arange(600) < 300
    cases = cases_of(np.where(follows_a, a, b), a=a, b=b)
    for name, is_heavy in ("a", follows_a), ("b", ~follows_a):
        assert named(learned(replace(cases, **{field: np.where(is_heavy, 30.0, 1.0)}))) == {name}


def test_counts_are_evidence_and_weights_are_not():
    cases = cases_of([0, 1, 0, 1], a=np.array([0, 0, 1, 1]))
    masses = np.array([600.0, 400, 400, 600])
    assert named(learned(replace(cases, counts=masses))) == {"a"}
    assert learned(replace(cases, weights=masses)) == [()]


@pytest.mark.parametrize(
    "cases",
    [
        cases_of([0], x=np.ones(1)),
        cases_of([0] * 9, x=np.arange(9.0)),
        cases_of([0, 1, 1]),
        cases_of([0, 1] * 9, x=np.full(18, np.nan), same=np.zeros(18, int)),
    ],
    ids=["one row", "one class", "no attribute", "empty and constant"],
)
def test_nothing_to_learn(cases):
    assert learned(cases) == [()]


def test_many_classes_each_get_a_rule():
    labels = np.arange(5000) % 60
    assert len(learned(cases_of(labels, code=labels))) == 60


def test_two_values_among_thousands():
    rng = np.random.default_rng(0)
    codes = np.append(rng.integers(5000, size=5000), [7, 4000] * 100)
    assert learned(cases_of(np.isin(codes, [7, 4000]), code=codes))[0] in [
        (Condition("code", op, ("v0007", "v4000")),) for op in ("in", "not in")
    ]


def test_thinning_spares_a_rare_class_and_keeps_the_proportions(monkeypatch):
    monkeypatch.setattr(sample, "MOST_CASES", 5000)
    labels = np.repeat([0, 1, 2], [30_000, 20_000, 20])
    kept, unit = sample.thinned(cases_of(labels, x=np.arange(len(labels)) / 2), np.random.default_rng(0))
    assert len(kept) < 5500
    assert (kept.labels == 2).sum() == 20
    assert np.bincount(kept.labels, kept.masses) / unit == pytest.approx(np.bincount(labels), rel=0.1)


def test_blends_stay_within_their_class():
    labels = np.arange(90) % 3
    rng = np.random.default_rng(0)
    cases = cases_of(labels, x=labels + rng.random(90), y=labels + rng.random(90))
    cases = replace(cases, weights=rng.uniform(0.5, 1.5, 90))
    blends = sample.blended(cases, rng)
    assert all((np.floor(column) == blends.labels).all() for column in blends.columns)
    assert len(set(zip(*blends.columns, strict=True))) > 500
    assert np.bincount(blends.labels, blends.masses) == pytest.approx(np.bincount(labels, cases.masses))


@pytest.mark.parametrize("seed", range(20))
def test_the_best_test_is_that_of_brute_force(seed):
    rng = np.random.default_rng(seed)
    number, code = rng.choice([np.nan, *range(8)], 80), rng.integers(-1, 5, size=80)
    cases = replace(cases_of(rng.integers(3, size=80), number=number, code=code), weights=rng.uniform(0.5, 2, 80))
    rewards, below, prices = rng.random(3), rng.random(80), rng.random(2)
    gains = cases.masses * (rewards[cases.labels] - below)

    def gain(is_true, is_known):
        share = cases.masses[is_true].sum() / cases.masses[is_known].sum()
        return gains[is_true].sum() + share * gains[~is_known].sum()

    is_measured, nets = ~np.isnan(number), []
    for threshold in np.unique(number[is_measured])[:-1]:
        nets += [gain(is_true, is_measured) - prices[0] for is_true in (number <= threshold, number > threshold)]
    for size in range(1, 5):
        price = prices[1] * (1 + scan.VALUE_LENGTH * (size - 1))
        for is_named in (np.isin(code, group) for group in itertools.combinations(range(5), size)):
            nets += [gain(is_true, code >= 0) - price for is_true in (is_named, ~is_named & (code >= 0))]

    grid = grid_of(cases, thresholds_of(cases))
    sums, (passes, marks) = np.empty((grid.first_code[-1], 2)), np.empty((2, grid.first_code[-1]))
    scan.add_up(grid, *scan.everyone(grid), rewards, below, sums)
    net, attribute, _, length = scan.best_test(grid, sums, np.zeros(2, np.int64), prices, passes, marks)
    assert net == pytest.approx(max(nets))
    assert gains @ passes[grid.columns[attribute]] - prices[attribute] * length == pytest.approx(net)
