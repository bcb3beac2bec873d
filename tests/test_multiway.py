"""ID3, C4.5 as it is taught, and value groups."""

import gc
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from support import TARGET, random_cases

import rulegen
from rulegen.demo import synthetic_records


def entropy(labels):
    shares = labels.value_counts(normalize=True)
    return -(shares * np.log2(shares)).sum()


def merits(cases, branches):
    gain = entropy(cases[TARGET]) - sum(
        len(part) / len(cases) * entropy(part) for _, part in cases[TARGET].groupby(branches)
    )
    return {"gain": gain, "gain-ratio": gain / (entropy(branches) or np.inf)}


def by_hand(cases, criterion):
    """The leaves of the tree, as the rows that each holds."""
    best, chosen = 0, None
    for name in cases.columns.drop(TARGET):
        options = [cases[name] > cut for cut in np.unique(cases[name])] if cases[name].dtype == float else [cases[name]]
        branches = max(options, key=lambda option: round(merits(cases, option)["gain"], 9))
        if (merit := merits(cases, branches)[criterion]) > best + 1e-6:
            best, chosen = merit, branches
    if chosen is None:
        return {frozenset(cases.index)}
    return set().union(*(by_hand(part, criterion) for _, part in cases.groupby(chosen)))


@pytest.mark.parametrize(
    ("settings", "criterion"),
    [
        ({"algorithm": "id3"}, "gain"),
        ({"algorithm": "c45-textbook"}, "gain-ratio"),
        ({"algorithm": "c45-textbook", "criterion": "gain"}, "gain"),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_the_tree_of_a_hand_calculation(settings, criterion, seed):
    cases = random_cases(seed, 30, 0).round()
    fired = rulegen.learn(cases, **settings).diagnose_all(cases)["rules"]
    assert {frozenset(rows.index) for _, rows in fired.groupby(fired)} == by_hand(cases, criterion)


def test_nothing_gains_on_a_balanced_xor():
    cases = pd.DataFrame({"A": [*"xxyy"], "B": [*"xyxy"], TARGET: [*"pqqp"]})
    assert len(rulegen.learn(cases, algorithm="id3")) == 1


def test_bands_are_branches():
    cases = pd.DataFrame({"Umur": [2, 9, 40], TARGET: [*"ABC"]})
    rules = rulegen.learn(cases, algorithm="id3", bands="Umur=Balita < 5 <= Anak < 18 <= Dewasa")
    assert [rule.premise for rule in rules] == ["Umur = Anak", "Umur = Balita", "Umur = Dewasa"]


@pytest.mark.parametrize("villages", [5, 200])
def test_values_that_tell_the_same_share_a_branch(villages):
    village = np.arange(villages * 20) % villages
    is_typical = np.arange(len(village)) // villages > 0
    cases = pd.DataFrame(
        {"Daerah": [f"D{v}" for v in village], TARGET: np.where((village % 5 < 2) == is_typical, "DBD", "Flu")}
    )
    first, second = rules = rulegen.learn(cases, groups=True, smoothing=0)
    assert (first.conclusion, first.cases, second.cases) == ("DBD", villages * 8, villages * 12)
    assert villages > 5 or first.premise == "Daerah in {D0, D1}"
    assert rules.diagnose({}).differential["DBD"] == pytest.approx((cases[TARGET] == "DBD").mean())


@pytest.mark.parametrize("settings", [{"weights": "w"}, {"costs": {"A": 100}, "exclude": "w"}], ids=str)
def test_light_patients_do_not_let_fractions_be_split_without_end(settings):
    rng = np.random.default_rng(0)
    cases = pd.DataFrame(rng.normal(size=(300, 12))).add_prefix("Gejala_").mask(rng.random((300, 12)) < 0.5)
    cases = cases.assign(w=[0.001] + [1] * 299, **{TARGET: rng.choice(["A", "B"], 300)})
    assert 1 < len(rulegen.learn(cases, algorithm="id3", **settings)) <= len(cases)


def test_a_light_patient_gets_a_branch_where_nothing_is_missing():
    cases = pd.DataFrame({"G": [*"xxy"], "w": [2, 2, 0.01], TARGET: [*"AAB"]})
    assert [rule.conclusion for rule in rulegen.learn(cases, algorithm="id3", weights="w")] == ["A", "B"]


def test_learning_frees_its_cases_without_the_garbage_collector():
    """The command line seldom collects, so each fold of an evaluation would keep its copy."""
    records = synthetic_records(20_000)
    rulegen.learn(records)
    gc.disable()
    tracemalloc.start()
    try:
        rulegen.learn(records)
        left, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert left < peak / 50
