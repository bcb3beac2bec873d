import numba
import numpy as np
import pandas as pd
import pytest
from oracle import Oracle
from support import TARGET, assert_same_outline, assert_same_rules, outline, random_cases

import rulegen
from rulegen.induction import grower
from rulegen.induction.multiway import pruner

SETTINGS = [
    {},
    {"prune": False},
    {"min_cases": 1, "pruning_confidence": 0.5},
    {"min_cases": 4, "pruning_confidence": 0.05},
]


@pytest.mark.parametrize("seed", range(120))
def test_the_tree_is_the_brute_force_one(seed):
    cases, settings = random_cases(seed), SETTINGS[seed % len(SETTINGS)]
    assert_same_outline(outline(rulegen.learn(cases, **settings)), Oracle(cases, TARGET, **settings).outline(), 1e-9)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_threads_and_raising_on_larger_tables_give_the_brute_force_tree(missing, monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 4)
    monkeypatch.setattr(grower, "_NODES_A_TURN", 3)
    monkeypatch.setattr(pruner, "_SMALLEST_PART", 10)
    raised = 0
    for seed in range(20):
        cases = random_cases(seed, 600, missing).round(1)
        oracle = Oracle(cases, TARGET)
        assert_same_outline(outline(rulegen.learn(cases)), oracle.outline(), 1e-9)
        raised += oracle.raised
    assert raised > 5


@pytest.mark.parametrize("seed", range(10))
def test_fractions_for_many_branches_give_the_brute_force_tree(seed, monkeypatch):
    monkeypatch.setattr(pruner, "_SMALLEST_PART", 10)
    cases, rng = random_cases(seed, 400, 0.1).round(1), np.random.default_rng(seed)
    village = cases[TARGET] + rng.choice(list("abcdefgh"), 400)
    cases.insert(0, "Desa", village.where(rng.random(400) < 0.8, rng.permutation(village)).mask(rng.random(400) < 0.4))
    for prune in True, False:
        found = outline(rulegen.learn(cases, prune=prune))
        assert "Desa" in {attribute for _, attribute, *_ in found}
        assert_same_outline(found, Oracle(cases, TARGET, prune=prune).outline(), 1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_row_order_changes_nothing(seed):
    cases = random_cases(seed)
    assert_same_rules(rulegen.learn(cases.sample(frac=1, random_state=seed)), rulegen.learn(cases))


@pytest.mark.parametrize(("seed", "missing"), [(1, 0), (2, 0.1), (3, 0.3)])
def test_thread_count_changes_nothing(seed, missing, monkeypatch):
    cases = random_cases(seed, 40_000, missing)
    monkeypatch.setattr(grower, "_CELLS_A_TURN", 20_000)
    exports = set()
    for threads in 1, 2, 7:
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        exports.add(rulegen.learn(cases).export("json"))
    assert len(exports) == 1


@pytest.mark.parametrize("power", [-1000, -60, -20, 10, 900])
@pytest.mark.parametrize("seed", range(8))
def test_scaling_a_measurement_scales_its_thresholds_and_nothing_else(seed, power):
    cases = random_cases(seed)
    scaled = cases.assign(**{name: cases[name] * 2.0**power for name in cases.select_dtypes("number")})
    expected = [
        (d, name, op, v if op == "=" else v * 2.0**power, leaf)
        for d, name, op, v, leaf in outline(rulegen.learn(cases))
    ]
    assert outline(rulegen.learn(scaled)) == expected


@pytest.mark.parametrize(
    ("low", "high"), [(0.000001, 0.000003), (1.0, np.nextafter(1.0, 2)), (5e-324, 1e-323), (-1e308, 1e308)]
)
def test_any_two_values_can_be_told_apart(low, high):
    cases = pd.DataFrame({"Kadar": [low, high] * 5, TARGET: ["A", "B"] * 5})
    assert outline(rulegen.learn(cases)) == [(0, "Kadar", "<=", low, ("A", 5, 0)), (0, "Kadar", ">", low, ("B", 5, 0))]


def test_a_tree_deeper_than_the_call_stack():
    position = np.arange(45_000)
    cases = pd.DataFrame({"Kadar": position / 2, TARGET: np.where(position // 30 % 2, "A", "B")})
    rules = rulegen.learn(cases)
    assert len(rules) == 1500
    assert rules.diagnose_all(cases)["conclusion"].equals(cases[TARGET])


@pytest.mark.parametrize(
    "columns",
    [
        {TARGET: ["Flu"]},
        {"Demam": ["Ya"], TARGET: ["Flu"]},
        {"Demam": ["Ya", "Tidak"] * 5, TARGET: ["Flu"] * 10},
        {"Suhu": [np.nan] * 9 + [38], TARGET: ["Flu"] * 6 + ["DBD"] * 4},
    ],
)
def test_cases_that_cannot_be_split_give_one_rule(columns):
    cases = pd.DataFrame(columns)
    rules = rulegen.learn(cases)
    assert [(rule.conditions, rule.conclusion) for rule in rules] == [((), "Flu")]
    assert rules.diagnose({}).conclusion == "Flu"
    assert set(rules.diagnose_all(cases)["conclusion"]) == {"Flu"}


def test_of_two_identical_columns_the_first_is_used():
    cases = pd.DataFrame({"B": list("xy") * 5, "A": list("xy") * 5, TARGET: list("pq") * 5})
    assert [rule.premise for rule in rulegen.learn(cases)] == ["B = x", "B = y"]


def test_hundreds_of_values_and_diagnoses():
    village = np.arange(2000) % 500
    cases = pd.DataFrame({"Desa": [f"D{v}" for v in village], TARGET: [f"P{v}" for v in village]})
    assert rulegen.learn(cases, keep="Desa").diagnose_all(cases)["conclusion"].equals(cases[TARGET])


@pytest.mark.parametrize("values", [255, 256])
def test_the_last_value_keeps_its_branch_where_codes_widen(values):
    strains = np.repeat(np.arange(values), 4)
    cases = pd.DataFrame(
        {"Galur": pd.Categorical([f"G{n:03}" for n in strains]), TARGET: np.where(strains % 2, "A", "B")}
    )
    rules = rulegen.learn(cases, keep="Galur")
    assert rules.diagnose_all(cases)["conclusion"].tolist() == cases[TARGET].tolist()
