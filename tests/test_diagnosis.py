import pickle

import numpy as np
import pandas as pd
import pytest
from support import TARGET

import rulegen
from rulegen import RulegenError


@pytest.fixture
def rules():
    rows = [("Tidak", 250_000 + i, "Sehat") for i in range(10)] + [("Tidak", 90_000, "Sehat")] * 10
    rows += [("Ya", 100_000, "DBD")] * 5 + [("Ya", 200_000, "Flu")] * 15
    cases = pd.DataFrame(rows, columns=["Demam Tinggi", "Trombosit", TARGET]).assign(Nama=[f"N{i}" for i in range(40)])
    return rulegen.learn(cases, smoothing=0)


def test_a_complete_patient(rules):
    assert rules.diagnose({"Demam Tinggi": "Ya", "Trombosit": 100_000}) == rulegen.Diagnosis(
        "DBD", 1.0, "ok", {"DBD": 1.0, "Flu": 0.0, "Sehat": 0.0}, [2], [1.0], [], ""
    )


@pytest.mark.parametrize("unknown", [None, np.nan, pd.NA, "", "?", "-"])
def test_an_unmeasured_value_does_not_skip_a_rule(rules, unknown):
    d = rules.diagnose({"Demam Tinggi": "Ya", "Trombosit": unknown})
    assert list(d.differential.items()) == [("Flu", 0.75), ("DBD", 0.25), ("Sehat", 0)]
    assert (d.rules, d.weights, d.unknown, d.status) == ([3, 2], [0.75, 0.25], ["Trombosit"], "ok")


def test_only_what_was_needed_is_unknown(rules):
    assert rules.diagnose({"Demam Tinggi": "Tidak"}).unknown == []


def test_knowing_nothing_is_weak(rules):
    d = rules.diagnose({}, lang="id")
    assert (d.status, d.unknown) == ("weak", ["Demam Tinggi", "Trombosit"])
    assert "terlalu sedikit" in d.note


def test_names_and_values_may_be_spelt_loosely_in_a_whole_record(rules):
    patient = pd.Series({"demam_tinggi": " YA ", "TROMBOSIT": "85000,5", "Nama": "N1", TARGET: "?"})
    assert rules.diagnose(patient).rules == [2]


@pytest.mark.parametrize("typed", ["180.000", "180,000", "180000", "1.8e5"])
def test_a_thousands_mark_is_settled_by_the_training_range(rules, typed):
    assert rules.diagnose({"Demam Tinggi": "Ya", "Trombosit": typed}).conclusion == "Flu"


def test_a_name_may_be_given_without_its_unit():
    cases = pd.DataFrame({"Suhu (°C)": [36, 39] * 5, "Umur (bulan)": range(10), TARGET: ["A", "B"] * 5})
    rules = rulegen.learn(cases)
    assert (
        rules.diagnose({"suhu": 39}).conclusion
        == rules.diagnose_all(pd.DataFrame({"Suhu": [39]}))["conclusion"][0]
        == "B"
    )
    for name in "Umur", "Suhu (°F)":
        with pytest.raises(RulegenError, match="no attribute"):
            rules.diagnose({name: 3})


def test_a_thousands_mark_that_nothing_settles_is_refused():
    rules = rulegen.learn(pd.DataFrame({"Kadar": [0, 5000] * 5, TARGET: ["A", "B"] * 5}))
    with pytest.raises(RulegenError, match=r"can be 1\.25 or 1250"):
        rules.diagnose({"Kadar": "1.250"})


def test_an_unseen_value_is_unknown_and_named(rules):
    d = rules.diagnose({"Demam Tinggi": "Tidk", "Trombosit": 50_000})
    assert d.unknown == ["Demam Tinggi"]
    assert d.differential == {"DBD": 0.5, "Sehat": 0.5, "Flu": 0}
    assert "'Tidk' was never seen for Demam Tinggi, so it counts as unknown. Did you mean 'Tidak'?" in d.note


@pytest.mark.parametrize(
    ("patient", "message"),
    [
        ({"Trombosyt": 1}, "no attribute 'Trombosyt'. Did you mean 'Trombosit'?"),
        ({"Trombosit": "rendah"}, "Trombosit must be a number, not 'rendah'"),
        ({"Trombosit": np.inf}, "Trombosit must be a number"),
        ({"Trombosit": 1, "trombosit": 2}, "given twice"),
    ],
)
def test_mistakes_about_one_patient(rules, patient, message):
    with pytest.raises(RulegenError, match=message):
        rules.diagnose(patient)


def test_a_batch_keeps_every_row_and_its_index(rules):
    patients = pd.DataFrame(
        {"trombosit": ["rendah", 90_000, "300.000", None], "Demam_Tinggi": ["Ya", "ya", "Ya", "?"]}, index=[7, 7, 3, 1]
    )
    found = rules.diagnose_all(patients)
    assert list(found.columns) == ["conclusion", "confidence", "status", "rules", "note"]
    assert list(found.index) == [7, 7, 3, 1]
    assert found["rules"].tolist() == ["3, 2", "2", "3", "1, 3, 2"]
    assert found["note"].tolist()[:3] == [
        "Trombosit must be a number, not 'rendah'. Unknown: Trombosit.",
        "",
        "Trombosit is outside what the training cases had (90000 to 250009).",
    ]
    assert found["status"].tolist() == ["ok", "ok", "ok", "weak"]


def test_an_empty_batch(rules):
    patients = pd.DataFrame({"Trombosit": [], "Demam Tinggi": []})
    assert rules.diagnose_all(patients).shape == (0, 5)
    assert rules.probabilities(patients).shape == (0, 3)


def test_a_batch_with_a_misspelt_column_is_warned_of(rules, caplog):
    found = rules.diagnose_all(pd.DataFrame({"Demam Tinggi": ["Ya"], "Trombosyt": [1]}))
    assert found["note"].tolist() == ["Unknown: Trombosit."]
    assert "If the column 'Trombosyt' is Trombosit, rename it." in caplog.text


def test_a_batch_of_other_columns_is_refused(rules):
    with pytest.raises(RulegenError, match="None of the columns"):
        rules.diagnose_all(pd.DataFrame({"Harga": [1]}))


def test_a_rule_base_and_its_errors_cross_to_another_process(rules):
    rules.diagnose({})
    assert pickle.loads(pickle.dumps(rules)).diagnose({}) == rules.diagnose({})
    assert str(pickle.loads(pickle.dumps(RulegenError("Wrote {path}.", path="x")))) == "Wrote x."


def test_a_row_is_read_the_same_whatever_else_is_in_the_batch(rules):
    patients = pd.DataFrame({"Demam Tinggi": "Ya", "Trombosit": ["180.000", "85.5"]})
    assert rules.diagnose_all(patients)["conclusion"].tolist() == ["Flu", "DBD"]


@pytest.mark.parametrize("value", [9_000_000, "9000000"])
def test_a_number_far_from_training_is_remarked_on(rules, value):
    patient = {"Demam Tinggi": "Ya", "Trombosit": value}
    d = rules.diagnose(patient)
    assert (d.conclusion, d.note) == (
        "Flu",
        "Trombosit is far outside what the training cases had. Check it and its unit.",
    )
    assert rules.diagnose_all(pd.DataFrame([patient]))[["conclusion", "note"]].to_numpy().tolist() == [["Flu", d.note]]


@pytest.mark.parametrize(("trained", "given"), [([1, 0], False), ([True, False], 0), (np.float32([38.1, 37.3]), 37.3)])
def test_a_value_matches_across_types(trained, given):
    rules = rulegen.learn(pd.DataFrame({"Temuan": np.tile(trained, 5), TARGET: ["A", "B"] * 5}))
    assert rules.diagnose({"Temuan": given}).conclusion == rules.diagnose({"Temuan": trained[1]}).conclusion == "B"
