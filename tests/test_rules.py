import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TARGET, assert_same_rules, fits, random_cases, random_patients, tree_probabilities

import rulegen
from rulegen.export.wording import percent
from rulegen.rules.rule import written


@pytest.fixture
def banded():
    ages = np.repeat([10, 30, 40, 50, 70], 8)
    return rulegen.learn(
        pd.DataFrame({"Umur": ages, TARGET: np.where((ages > 30) & (ages <= 50), "B", "A")}), smoothing=0
    )


@pytest.fixture
def with_empty_branches():
    rows = [("Ya", "Desa", "DBD")] * 6 + [("Ya", "Kota", "Flu")] * 4
    rows += [("Tidak", area, "Sehat") for area in ("Desa", "Kota", "Pantai", "Gunung")] * 5
    return rulegen.learn(pd.DataFrame(rows, columns=["Demam", "Daerah", TARGET]), smoothing=0)


def test_tests_on_one_attribute_are_merged(banded):
    assert [rule.premise for rule in banded] == ["Umur <= 30", "30 < Umur <= 50", "Umur > 50"]
    assert banded.rule(2).conditions == (rulegen.Condition("Umur", ">", 30), rulegen.Condition("Umur", "<=", 50))


def test_empty_branches_share_one_inherited_rule(with_empty_branches):
    *others, empty = with_empty_branches
    assert empty == rulegen.Rule(4, empty.conditions, "DBD", 0.6, 0, 0, lift=pytest.approx(3))
    assert empty.premise == "Demam = Ya AND Daerah in {Gunung, Pantai}"
    assert empty.inherited
    assert not any(rule.inherited for rule in others)
    assert "Rule 4 (confidence 60%, no cases, conclusion inherited)" in with_empty_branches.export()
    assert json.loads(with_empty_branches.export("json"))["rules"][3]["inherited"] is True
    diagnosis = with_empty_branches.diagnose({"Demam": "Ya", "Daerah": "Pantai"})
    assert (diagnosis.conclusion, diagnosis.status, diagnosis.rules) == ("DBD", "weak", [4])
    assert "inherited" in diagnosis.note


def test_text_in_both_languages(with_empty_branches):
    english = "Rule 2 (confidence 100%, 6 cases): 0 errors, lift 5.0\n"
    english += "IF   Demam = Ya\nAND  Daerah = Desa\nTHEN Hasil_Diagnosis = DBD\n"
    indonesian = "Aturan 2 (keyakinan 100%, 6 kasus): 0 salah, lift 5.0\n"
    indonesian += "JIKA Demam = Ya\nDAN  Daerah = Desa\nMAKA Hasil_Diagnosis = DBD\n"
    assert english in with_empty_branches.export("text")
    assert indonesian in with_empty_branches.export("text", lang="id")


def test_json_has_the_python_names(banded):
    assert json.loads(banded.export("json"))["rules"][0] == {
        "number": 1,
        "conditions": [{"attribute": "Umur", "op": "<=", "value": 30}],
        "conclusion": "A",
        "confidence": 1,
        "cases": 16,
        "errors": 0,
        "lift": pytest.approx(5 / 3),
        "concludes": None,
        "inherited": False,
    }


@pytest.mark.parametrize("seed", range(40))
def test_each_complete_patient_fits_exactly_one_rule(seed):
    cases = random_cases(seed)
    rules = rulegen.learn(cases, prune=seed % 2 == 0)
    for patient in random_patients(cases, seed).to_dict("records"):
        (rule,) = [rule for rule in rules if fits(rule, patient)]
        diagnosis = rules.diagnose(patient)
        assert (diagnosis.rules, diagnosis.conclusion, diagnosis.confidence) == (
            [rule.number],
            rule.conclusion,
            rule.confidence,
        )
        assert diagnosis.unknown == []


@pytest.mark.parametrize("seed", range(40))
def test_tree_rules_and_reloaded_rules_agree_on_any_patient(seed):
    cases = random_cases(seed)
    cases.to_csv("cases.csv", index=False)
    rulegen.Database().import_file("cases.csv", "Kasus")
    rulegen.Database().build(prune=False, smoothing=0)
    learned, reloaded = rulegen.learn(cases, prune=False, smoothing=0), rulegen.Database().rules()
    assert_same_rules(reloaded, learned)

    patients = random_patients(cases, seed, missing=0.3)
    expected = [tree_probabilities(learned.tree, learned.schema, patient) for patient in patients.to_dict("records")]
    for rules in learned, reloaded:
        np.testing.assert_allclose(rules.probabilities(patients), expected, rtol=0, atol=1e-9)
        batch = rules.diagnose_all(patients).to_dict("records")
        for patient, row, probabilities in zip(patients.to_dict("records"), batch, expected, strict=True):
            d = rules.diagnose(patient)
            assert d.differential == pytest.approx(dict(zip(rules.schema.classes, probabilities, strict=True)))
            assert all(fits(rules.rule(number), patient) for number in d.rules)
            listed = ", ".join(map(str, d.rules[:20])) + (", ..." if len(d.rules) > 20 else "")
            assert list(row.values()) == [d.conclusion, pytest.approx(d.confidence), d.status, listed, d.note]


@pytest.mark.parametrize("seed", range(20))
def test_smoothing_keeps_the_conclusions_and_claims_no_certainty(seed):
    cases = random_cases(seed)
    raw, smoothed = rulegen.learn(cases, smoothing=0), rulegen.learn(cases)
    assert [(r.conditions, r.conclusion, r.cases) for r in smoothed] == [
        (r.conditions, r.conclusion, r.cases) for r in raw
    ]
    probabilities = smoothed.probabilities(cases)
    assert ((probabilities > 0) & (probabilities < 1)).all(axis=None)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_rounding_claims_no_certainty():
    assert [percent(p) for p in (0, 0.001, 0.941, 0.9999, 1)] == ["0%", "<1%", "94%", "99%", "100%"]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_written_threshold_reads_back_exactly(number):
    assert float(written(number)) == number


@given(st.text())
def test_written_text_stays_on_its_line_and_reads_back(text):
    shown = written(text)
    assert shown.isprintable()
    assert (json.loads(shown) if shown.startswith('"') else shown) == text


def test_awkward_text_stays_text():
    values = ["Jum'at", 'Flu & "batuk"', "<5 tahun", "=1+1", "a\nTHEN b", "{{ 7 * 7 }}"]
    rules = rulegen.learn(pd.DataFrame({"Hari {x}": values * 5, TARGET: values * 5}))
    assert [rule.conclusion for rule in rules] == sorted(values)
    assert len(re.findall("^THEN", rules.export(), re.MULTILINE)) == len(values)
    assert '"{{ 7 * 7 }}"' in rules.export()


def test_a_test_counts_as_far_as_its_evidence_goes():
    counts = {("Ya", "DBD"): 8, ("Ya", "Flu"): 2, ("Tidak", "DBD"): 2, ("Tidak", "Flu"): 8}
    cases = pd.DataFrame([row for row, count in counts.items() for _ in range(count)], columns=["Demam", "Diagnosis"])
    gain = 16 * np.log(0.8 / 0.5) + 4 * np.log(0.2 / 0.5)
    expected = 0.5 + 0.3 * gain / (gain + 4) * 10 / 10.5
    assert [rule.confidence for rule in rulegen.learn(cases, "Diagnosis")] == pytest.approx([expected, expected])
