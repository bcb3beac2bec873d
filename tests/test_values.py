"""Words: spellings, synonyms, ticks and missing marks."""

import numpy as np
import pandas as pd
import pytest
from reading import decision, patient, prepared, read, read_one
from support import TARGET

import rulegen


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Ya", "ya ", "YA", "Ya", "\xa0Ya\u200b", "Tidak", "?"], ["Ya"] * 5 + ["Tidak", None]),
        (["Non-Reaktif", "Non - Reaktif", "non reaktif", "Non-Reaktif", "R"], ["Non-Reaktif"] * 4 + ["R"]),
        (["Ya", "Ya", "Iya", "Y", "Yes", 1, "True", "Tidak", "Tidak", "Tdk", "T", "No", "0", "False"],
         ["Ya"] * 7 + ["Tidak"] * 7),
        (["1", "1", "0", "0", "Ya", "tdk."], ["1", "1", "0", "0", "1", "0"]),
        (["T", "T", "F", "F", "true"], ["T", "T", "F", "F", "T"]),
        (["Ya", "Y", "Ya", "Tidak", "Tdk", "Tidak", "Kadang"], ["Ya"] * 3 + ["Tidak"] * 3 + ["Kadang"]),
        (["Flu", "\uff26lu", "Flu", "DBD"], ["Flu", "Flu", "Flu", "DBD"]),
        (["Ya", "Tidak", "-", None], ["Ya", "Tidak", None, None]),
        (["v", "x", None], ["v", "x", None]),
        (["L", "L", "Laki-laki", "Pria", "Laki - Laki", "P", "P", "Perempuan", "Wanita"], ["L"] * 5 + ["P"] * 4),
        (["Pria", "Pria", "P", "Wanita", "Wanita", "W"], ["Pria"] * 3 + ["Wanita"] * 3),
        (["Positif", "Positif", "+", "Negatif", "Negatif", "-"], ["Positif"] * 3 + ["Negatif"] * 3),
        (["Positif", "Negatif", "-"], ["Positif", "Negatif", None]),
        (["Desa", "Kota", "Desa", "Kota", "-", "N/A", "NULL"], ["Desa", "Kota", "Desa", "Kota", None, None, None]),
        ([True, 1, True, 0], ["1", "1", "1", "0"]),
        ([1, True, True, False], ["1", "1", "1", "0"]),
        ([True, False, None], ["True", "False", None]),
        ([0, 1, 1.0, None], ["0", "1", "1", None]),
        (["0", "1.0", "?"], ["0", "1", None]),
        (pd.Categorical([3, 10, 3], categories=[10, 7, 3]), ["3", "10", "3"]),
    ],
)  # fmt: skip
def test_one_value_in_its_commonest_spelling(cells, expected):
    assert read_one(cells) == expected


@pytest.mark.parametrize(
    "values",
    [
        ["A+", "A-", "AB+"],
        ["-", "+", "++"],
        ["-", "+1", "+2"],
        ["-", "1+", "2+"],
        ["Negatif", "Positif", "+", "++"],
        ["<5", ">5", "5"],
        ["<5 tahun", "5 tahun", ">5 tahun"],
        ["E11.9", "E1.19", "E119"],
        ["01", "02", "10"],
        ["1", "2", "3A", "3B"],
        ["1", "2", "3", "4", "4 lebih"],
        ["1-5", "15", "6-10"],
        ["T", "N", "R"],
        ["T", "N"],
        ["P", "N"],
        ["S", "M", "L"],
        ["M", "L"],
        ["L", "M", "P"],
        ["AA", "Aa", "aa"],
        ["None", "Parasetamol"],
        ["Na", "K"],
        ["3 Ulu", "16 Ilir", "3 Ilir"],
        ["Petani, Nelayan", "Guru", "Pedagang"],
    ],
    ids=" ".join,
)
def test_different_values_stay_different(values):
    assert read_one(values * 4) == values * 4


def test_a_dash_is_none_where_none_is_an_answer():
    cells = ["Penisilin", "Udang", "Debu", "Debu", "-"]
    assert (read_one(cells, "Alergi")[-1], read_one(cells, "Paparan")[-1]) == ("-", None)


def test_the_diagnosis_has_one_spelling_but_keeps_its_commas_and_letters():
    names = ["Demam Dengue", "demam  dengue ", "Demam Dengue", "Diabetes, tipe 2", "P", "Perempuan", "L"]
    assert prepared({TARGET: names}).cases.schema.classes == ("Demam Dengue", "Diabetes, tipe 2", "L", "P", "Perempuan")
    assert prepared({TARGET: ["Ya", "Y", "Ya", "Tidak", None]}).cases.schema.classes == ("Tidak", "Ya")


@pytest.mark.parametrize(
    ("mark", "yes", "no"),
    [
        ("Ya", "Ya", "Tidak"),
        ("v", "Ya", "Tidak"),
        ("X", "Ya", "Tidak"),
        ("✓", "Ya", "Tidak"),
        ("1", "1", "0"),
        (1, "1", "0"),
    ],
)
@pytest.mark.parametrize("blank", [None, "", " ", "-", np.nan])
def test_a_tick_column(mark, yes, no, blank, caplog):
    found = prepared({"Demam": [mark, blank, blank]})
    assert read_one([mark, blank, blank]) == [yes, no, no]
    assert decision(found, "Demam", "tick").count == 2
    assert f"Demam: a tick column, so a blank is '{no}'." in caplog.text
    for given, expected in (mark, yes), ("ya", yes), (blank or "", no), ("Tidak", no), ("?", None):
        assert patient(found, {"Demam": given})[0].get("Demam") == expected


def test_a_question_mark_beside_blanks_is_not_an_empty_box():
    assert read_one(["v", None, "?"]) == ["Ya", "Tidak", None]
    assert read_one(["v", "?", "?"]) == ["Ya", "Tidak", "Tidak"]


def test_a_plus_and_blanks():
    assert read_one(["+", None, None]) == ["+", "-", "-"]


def test_none_is_never_no_for_one_patient():
    rules = rulegen.learn(pd.DataFrame({"Ruam": ["v", None] * 5, TARGET: ["A", "B"] * 5}))
    assert (rules.diagnose({"Ruam": None}).unknown, rules.diagnose({"Ruam": ""}).conclusion) == (["Ruam"], "B")


def test_a_tick_that_was_not_asked_about_is_unknown():
    assert patient(prepared({"Demam": ["v", None], "Suhu": [36, 39]}), {"Suhu": 37})[0] == {"Suhu": 37}


def test_a_column_of_0_and_1_is_yes_or_no():
    rules = rulegen.learn(pd.DataFrame({"Demam": [0, 1] * 5, TARGET: ["A", "B"] * 5}))
    assert [rule.premise for rule in rules] == ["Demam = 0", "Demam = 1"]
    assert rules.diagnose({"Demam": "Ya"}).rules == [2]


@pytest.mark.parametrize(
    ("trained", "given", "expected"),
    [
        (["Ya", "Tidak"], "T", "Tidak"),
        (["Ya", "Tidak"], True, "Ya"),
        (["True", "False"], "T", None),
        (["L", "P"], "wanita", "P"),
        (["Laki-laki", "Perempuan"], "P", "Perempuan"),
        (["Pria", "Wanita"], "L", "Pria"),
        (["Pria", "Wanita"], "P", None),
        (["01", "02"], 1, "01"),
        (["AA", "Aa", "aa"], "aA", None),
    ],
)
def test_a_new_patient_may_use_a_synonym_that_is_clear(trained, given, expected):
    known, remarks = patient(prepared({"Temuan": trained * 2}), {"Temuan": given})
    assert (known.get("Temuan"), "never seen" in remarks) == (expected, expected is None)


def test_each_merge_and_mark_is_counted():
    found = prepared({"Demam": ["Ya"] * 3 + ["y", "y", "YA", "Tidak", "?", "-"]})
    merged, missing = decision(found, "Demam", "merged"), decision(found, "Demam", "missing")
    assert (str(merged.reason), merged.count, merged.examples) == ("read as 'Ya'", 3, ("y", "YA"))
    assert (missing.count, missing.examples) == (2, ("-", "?"))


@pytest.mark.parametrize("name", ["Temuan", "Keluhan"])
def test_awkward_text_stays_whole(name):
    values = ["Jum'at", 'Flu & "batuk"', "<5 tahun", "=1+1", "dua\nbaris"]
    assert read({name: values * 3}) == {name: values * 3}


def test_a_word_wins_a_tie_with_its_initial():
    cases = pd.DataFrame({"Demam": ["Ya", "Y", "Tidak", "T"] * 3, "Hasil_Diagnosis": ["DBD", "DBD", "Flu", "Flu"] * 3})
    assert set(rulegen.learn(cases).schema.attributes[0].values) == {"Ya", "Tidak"}
