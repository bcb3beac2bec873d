"""Tables with a row for each finding."""

import numpy as np
import pandas as pd
import pytest
from reading import attributes, decision, prepared, read
from support import TARGET

import rulegen

YA, TIDAK = "Ya", "Tidak"
FINDINGS = pd.DataFrame(
    [
        (1, "Demam", "Ya", "DBD"), (1, "Suhu", "39,5", "DBD"), (1, "Batuk", "Tidak", "DBD"),
        (2, "batuk", "Ya", "Flu"), (2, "Suhu", "37", "Flu"),
        (3, "Demam", "Ya", "Flu"), (3, "Batuk", "ya", "Flu"), (3, "Nama", "Pasien 3", "Flu"),
    ],
    columns=["id_kasus", "atribut", "nilai", TARGET],
)  # fmt: skip
WIDE = {"Batuk": [TIDAK, YA, YA], "Demam": [YA, TIDAK, YA], "Suhu": [39.5, 37, None]}


def test_an_absent_symptom_is_no_and_an_absent_measurement_is_missing():
    found = prepared(FINDINGS)
    assert attributes(found) == WIDE
    assert (found.rows, found.rows_without_case, found.cases.labels.tolist()) == (8, 0, [0, 1, 1])
    assert found.recipe.left_out == {"id_kasus": "key", "Nama": "identifier"}


def test_a_sheet_that_names_each_case_once():
    is_first = ~FINDINGS["id_kasus"].duplicated()
    assert read(FINDINGS.assign(**{name: FINDINGS[name].where(is_first) for name in ("id_kasus", TARGET)})) == WIDE


def test_observations_with_several_value_columns_and_the_diagnosis_among_them():
    rows = [
        (7, 1, "Suhu", 39.5, None, 0), (7, 1, "Suhu", 93.5, None, 1), (7, 1, "Diagnosis", None, "DBD", 0),
        (7, 1, "Keluhan", None, "demam", 0), (7, 1, "Keluhan", None, "mual", 0),
        (7, 2, "Suhu", 37, None, 0), (7, 2, "Diagnosis", None, "Flu", 0), (7, 2, "Keluhan", None, "batuk", 0),
        (8, 3, "Suhu", 36, None, 0), (8, 3, "Suhu", 38, None, 0), (8, 3, "Diagnosis", None, "Flu", 0),
        (8, 4, "Suhu", 36.5, None, 0),
    ]  # fmt: skip
    names = ["person_id", "encounter_id", "concept_name", "value_numeric", "value_coded", "voided"]
    found = prepared(pd.DataFrame(rows, columns=names).rename_axis("obs_id").reset_index(), target="Diagnosis")
    assert attributes(found) == {
        "batuk": [TIDAK, YA, TIDAK],
        "demam": [YA, TIDAK, TIDAK],
        "mual": [YA, TIDAK, TIDAK],
        "Suhu": [39.5, 37, None],
    }
    assert (found.rows_without_case, decision(found, "Suhu", "disputed").count) == (2, 1)


@pytest.mark.parametrize(("header", "symptoms"), [("gejala", ["G1", "G2"]), ("id_gejala", [1, 2])])
def test_a_row_for_each_symptom_that_is_present(header, symptoms):
    first, second = symptoms
    rows = {"kode_kasus": [*"aabbc", "c"], header: [first, second, second, 9, first, 9], "Umur": [5, 5, 9, 9, 7, 7]}
    found = read(rows | {TARGET: [*"AABBAA"]})
    assert sorted(found.values(), key=str) == [[TIDAK, YA, YA], [YA, TIDAK, YA], [YA, YA, TIDAK], [5, 9, 7]]


def test_returning_patients_are_not_one_case():
    rng = np.random.default_rng(0)
    visits = {"No RM": np.arange(60) // 3 + 100, "Keluhan": ["demam", "batuk", "mual"] * 20}
    visits[TARGET] = np.repeat(rng.choice(["A", "B"], 20), 3)
    for differing in {"Tanggal": pd.date_range("2024-01-01", periods=60)}, {"Suhu": rng.normal(37, 1, 60).round(1)}:
        assert len(prepared(visits | differing).cases) == 60


@pytest.mark.parametrize(
    "names",
    [
        ("encounter_id", "concept_name", "obs_value"),
        ("id_konsultasi", "Parameter Uji", "Hasil Uji"),
        ("Kasus", "Gejala", "Nilai Gejala"),
        ("id", "key", "value"),
        ("encounter_id", "name", "value"),
    ],
)
def test_other_headers(names):
    assert read(FINDINGS.set_axis([*names, TARGET], axis=1)) == WIDE


def test_an_absent_certainty_is_0_and_an_absent_count_is_missing():
    rows = {"id_kasus": [1, 1, 2, 2, 3, 3], "x": [*"abacbc"], "y": [1, 0, 0, 1, 1, 0], TARGET: [*"AABBAA"]}
    frame = pd.DataFrame(rows)
    assert read(frame.rename(columns={"x": "concept", "y": "value_numeric"}))["a"] == ["1", "0", None]
    assert read(frame.assign(y=frame["y"] / 2 + 0.25).rename(columns={"x": "gejala", "y": "nilai"}))["a"] == [
        0.75,
        0.25,
        0,
    ]


def test_visits_with_one_complaint_and_an_outcome_are_not_findings():
    visits = {"No RM": np.arange(60) // 3 + 100, "Keluhan": ["demam", "batuk", "mual"] * 20, "Suhu": np.arange(60) / 9}
    visits |= {"Hasil": ["Sembuh", "Rujuk"] * 30, TARGET: np.repeat(["A", "B"], 30)}
    assert len(prepared(visits).cases) == 60


def test_an_empty_long_table_is_refused():
    with pytest.raises(rulegen.RulegenError, match="No row names its case"):
        prepared(FINDINGS[:0], long="id_kasus,atribut,nilai")


def test_the_user_names_the_columns_or_declines():
    assert read(FINDINGS.set_axis([*"xyz", TARGET], axis=1), long="x,y,z") == WIDE
    assert len(prepared(FINDINGS, long="no").cases) == 8


def test_patients_come_long_or_wide_and_every_row_gets_its_cases_diagnosis():
    records = pd.concat([FINDINGS.assign(id_kasus=FINDINGS["id_kasus"] + 3 * i) for i in range(5)])
    rules = rulegen.learn(records)
    assert rules.diagnose_all(FINDINGS)["conclusion"].tolist() == FINDINGS[TARGET].tolist()
    assert rules.diagnose_all(pd.DataFrame(WIDE))["conclusion"].tolist() == ["DBD", "Flu", "Flu"]
    assert rules.diagnose_all(FINDINGS[:1])[["conclusion", "note"]].to_numpy().tolist() == [["DBD", ""]]
