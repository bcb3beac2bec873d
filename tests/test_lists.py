"""Simplified rules are stored, explained and exported like any other."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from places import everywhere
from support import TARGET, fits, random_cases, random_patients

import rulegen
from rulegen.rules.counting import counted
from rulegen.rules.listing import Listed, Listing
from rulegen.rules.rule import Condition
from rulegen.schema import Attribute, Cases, Schema


@pytest.mark.parametrize("seed", range(8))
def test_the_first_rule_that_fits_decides_and_counts_the_case(seed):
    cases = random_cases(seed, 300, 0)
    rules = rulegen.learn(cases, simplify=True)
    first = np.array([next(r.number for r in rules if fits(r, case)) for case in cases.to_dict("records")])
    assert rules.diagnose_all(cases)["rules"].tolist() == list(map(str, first))
    assert rules.rule(len(rules)).conditions == ()
    for rule in rules:
        own = cases[TARGET][first == rule.number]
        assert (rule.cases, rule.errors) == (len(own), (own != rule.conclusion).sum())
        assert 0 < rule.confidence < 1


@pytest.mark.parametrize("seed", range(8))
def test_every_patient_gets_the_top_of_a_differential_whatever_is_missing(seed):
    cases = random_cases(seed, 300, 0.2)
    rules, patients = rulegen.learn(cases, simplify=True), random_patients(cases, seed, 20, 0.5)
    probabilities = rules.probabilities(patients)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    for patient, (_, row) in zip(patients.to_dict("records"), probabilities.iterrows(), strict=True):
        d = rules.diagnose(patient)
        assert d.differential == pytest.approx(row.to_dict())
        assert d.confidence == pytest.approx(row.max(), abs=1e-6)


def test_a_patient_of_whom_nothing_is_known_is_like_all_the_cases(records):
    d = rulegen.learn(records, simplify=True).diagnose({})
    assert d.too_little_known
    assert d.differential == pytest.approx(records[TARGET].value_counts(normalize=True).to_dict(), abs=0.03)


def test_a_costly_diagnosis_is_missed_less():
    rng = np.random.default_rng(0)
    cases = pd.DataFrame({"Suhu": rng.uniform(36, 41, 2000).round(1)})
    cases[TARGET] = np.where(rng.random(2000) < (cases["Suhu"] - 36) / 5, "DBD", "Flu")
    plain, careful = (rulegen.learn(cases, simplify=True, costs=costs) for costs in (None, {"DBD": 5}))
    missed = [(r.diagnose_all(cases[cases[TARGET] == "DBD"])["conclusion"] != "DBD").mean() for r in (plain, careful)]
    assert missed[1] < missed[0] / 2
    assert sum(rule.cases for rule in careful) == 2000


@everywhere
def test_a_list_comes_back_from_the_database_and_from_its_text(db, records, sql):
    built, patients = db.build(simplify=True), random_patients(records, 0, missing=0.3)
    assert sql("SELECT premise FROM Aturan ORDER BY number")[-1] == ("TRUE",)
    assert len(json.loads(built.export("json"))["rules"]) == len(built)
    Path("rules.txt").write_text(built.export("text", "id"))
    for rules in db.rules(), db.load("rules.txt"), db.rules():
        assert list(rules) == list(built)
        pd.testing.assert_frame_equal(rules.diagnose_all(patients), built.diagnose_all(patients))


@pytest.mark.parametrize("count", [1, 63, 64, 65, 300])
def test_the_shares_of_conditions_are_those_of_trying_each_case(count):
    rng = np.random.default_rng(count)
    values, masses = rng.integers(4, size=(3, count)).astype(float), rng.uniform(0.5, 2, count)
    values[rng.random(values.shape) < 0.2] = np.nan
    schema = Schema(tuple(Attribute(name, None) for name in "abc"), TARGET, ("x",))
    cases = Cases(schema, tuple(values), np.zeros(count, np.int16), weights=masses)
    cuts = rng.integers(4, size=(6, 3)).astype(float)
    rules = (Listed(tuple(map(Condition, "abc", ["<="] * 3, row)), "x") for row in cuts.tolist())

    def share(tried, passing):
        return (masses[tried & passing].sum() + 0.5) / ((masses[tried].sum() or masses.sum()) + 1)

    left = np.ones(count, bool)
    for rule, row in zip(counted(Listing(tuple(rules), None), cases, cases, 1).rules, cuts, strict=True):
        passing, failing, expected = values <= row[:, None], values > row[:, None], []
        for i, known in enumerate(passing | failing):
            for others in np.delete(failing, i, axis=0), failing[:i]:
                expected.append(share(left & known & ~others.any(axis=0), passing[i]))
        assert rule.shares == pytest.approx(expected, abs=1e-12)
        left &= ~passing.all(axis=0)
