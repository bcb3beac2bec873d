from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TARGET, assert_same_rules

import rulegen
from rulegen import RulegenError
from rulegen.records.cases import read_cases
from rulegen.records.cells import readings
from rulegen.records.columns import Column
from rulegen.settings import Settings

ROWS = 60
SERIAL = np.arange(1, ROWS + 1)


def read(columns, **settings):
    frame = pd.DataFrame(columns)
    return read_cases(frame.assign(**{TARGET: np.resize(["A", "B"], len(frame))}), Settings.of(settings))


def numbers(cells, **settings):
    return read({"Kadar": cells}, **settings)[0].columns[0].tolist()


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("id", SERIAL * 3, "identifier"),
        ("No", SERIAL, "identifier"),
        ("Unnamed: 0", SERIAL - 1, "identifier"),
        ("Ke", SERIAL[::-1], "identifier"),
        ("No. RM", SERIAL % 7 + 1000, "identifier"),
        ("no_rkm_medis", [f"{i % 9:06}" for i in SERIAL], "identifier"),
        ("PatientID", SERIAL % 11, "identifier"),
        ("id_dokter", SERIAL % 4, "identifier"),
        ("Kode", [f"K{i}" for i in SERIAL], "identifier"),
        ("Nama", [f"Orang {i % 5}" for i in SERIAL], "identifier"),
        ("Nama Ibu", [f"Orang {i % 2}" for i in SERIAL], "identifier"),
        ("Alamat", [f"Jalan {i % 5}" for i in SERIAL], "identifier"),
        ("NIK", SERIAL + 9e15, "identifier"),
        ("Identitas", SERIAL + 9999010101010000, "identifier"),
        ("Kontak", [f"08000000{i % 9:04}" for i in SERIAL], "identifier"),
        ("No", SERIAL % 12, "identifier"),
        ("No CM", SERIAL % 12 + 104_000, "identifier"),
        ("No Pendaftaran", SERIAL % 25 + 500, "identifier"),
        ("No_RM", [f"123.4{i % 12:02}" for i in SERIAL], "identifier"),
        ("HP", SERIAL % 12 + 80_000_000_000, "identifier"),
        ("Pasien", [f"Orang{i % 12}" for i in SERIAL], "identifier"),
        ("Domisili", [f"Jl. Contoh No. {i % 12}" for i in SERIAL], "identifier"),
        ("X", [f"Orang {chr(65 + i % 20)}" for i in SERIAL], "text"),
        ("X", [f"RM-{33_000 + i % 20}" for i in SERIAL], "text"),
        ("Desa", [f"Suka {chr(65 + i % 20)}" for i in SERIAL], None),
        ("Kadar", (SERIAL % 20 + 20) * 2**36, None),
        ("Tgl Lahir", SERIAL % 12 + 19_580_101, "date"),
        ("TTL", [f"Kota, {i % 12 + 1}-03-1984" for i in SERIAL], "date"),
        ("Lahir", pd.date_range("1990-01-01", periods=ROWS), "date"),
        ("Tanggal", [f"{i % 3 + 1}/5/2024" for i in SERIAL], "date"),
        ("Catatan", [f"keluhan ke-{i}" for i in SERIAL], "text"),
        ("Klinik", ["Satu"] * ROWS, "constant"),
        ("Lain", [None] * ROWS, "empty"),
        ("own_telephone", ["yes", "no"] * 30, None),
        ("BPJS", ["Ya", "Tidak"] * 30, None),
        ("no_of_nodes", SERIAL * 2, None),
        ("Nama Obat", ["None", "Parasetamol", "Oralit"] * 20, None),
        ("Umur", SERIAL, None),
        ("Normal_Nucleoli", SERIAL % 10, None),
        ("Gula Darah Pasien", SERIAL * 3, None),
        ("Indeks Massa Tubuh", SERIAL + 15, None),
        ("NO2", SERIAL % 40 + 20, None),
        ("Number", SERIAL % 9, None),
        ("Kreatinin", SERIAL / 7, None),
        ("Trombosit", SERIAL * 3001 + 90_000, None),
    ],
)
def test_what_is_left_out(name, cells, reason):
    cases, recipe = read({name: cells})
    assert recipe.left_out.get(name) == reason
    assert len(cases.schema.attributes) == (reason is None)


def test_keep_and_exclude_overrule_and_the_user_is_told(caplog):
    columns = {"No": SERIAL, "Nama": [f"Orang {i}" for i in SERIAL], "Suhu": SERIAL / 7, "Umur": SERIAL % 9}
    cases, _ = read(columns, keep="no", exclude=["Suhu,Umur"])
    assert [attribute.name for attribute in cases.schema.attributes] == ["No"]
    assert "Left out: Nama (looks like an identity, a key or a row number)." in caplog.text
    assert "Orang" not in caplog.text


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["38,5", " 37 ", "1.250,5"], [38.5, 37, 1250.5]),
        (["38,5", "37.25", "-2"], [38.5, 37.25, -2]),
        (["150.000", "1.250.000", "900"], [150_000, 1_250_000, 900]),
        (["1.125", "0.5"], [1.125, 0.5]),
        (["38,5", 37.125, Decimal("36.500")], [38.5, 37.125, 36.5]),
        (["5", "7", "?", "-", "n/a", "", None], [5, 7, *[np.nan] * 5]),
        (np.float32([37.3, 38.1, np.nan]), [37.3, 38.1, np.nan]),
        ([*map(str, range(12)), *["belum"] * 6], [*range(12), *[np.nan] * 6]),
        ([5, 7, np.inf], [5, 7, np.nan]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    np.testing.assert_array_equal(numbers(cells), expected)


def test_an_ambiguous_number_is_settled_by_the_table_or_the_user_or_refused(caplog):
    cells = ["150.000", "95.000"]
    assert read({"Kadar": cells, "Suhu": ["38,5", "37"]})[0].columns[0].tolist() == [150_000, 95_000]
    assert "Kadar: ',' is read as the decimal mark" in caplog.text
    assert numbers(cells, decimal=".") == [150, 95]
    with pytest.raises(RulegenError, match=r"In Kadar, '150\.000' can be .* --decimal"):
        numbers(cells)


@given(st.text("0123456789.,-+e", max_size=9))
def test_a_cell_is_the_same_number_alone_and_in_a_column(text):
    in_bulk = Column("Kadar", pd.Series([text])).readings
    assert {mark: number for mark, (number,) in in_bulk.items() if not np.isnan(number)} == readings(text)


def test_a_little_junk_is_missing_and_reported(caplog):
    assert np.isnan(numbers([*map(str, range(10, 30)), "lisis"])).sum() == 1
    assert "Kadar: 1 cell without a number, counted as missing (row 21)." in caplog.text


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Ya", "ya ", "Ya", "Tidak", "?"], ("Tidak", "Ya")),
        (["Laki-Laki", "Laki - Laki", "Laki-Laki", "P"], ("Laki-Laki", "P")),
        (["A+", "A-", "+", "++", "-", "<5", ">5"], ("+", "++", "-", "<5", ">5", "A+", "A-")),
        (["-", "+1", "+2", "-"], ("+1", "+2", "-")),
        ([True, 1, True, 0], ("0", "True")),
        ([1, True, True, 0], ("0", "True")),
        ([0, 1, 1, None], ("0", "1")),
        (["01", "02", "10"], ("01", "02", "10")),
        (pd.Categorical([3, 10, 3], categories=[10, 7, 3]), ("10", "3")),
    ],
)
def test_nominal_values(cells, values):
    assert read({"Temuan": cells})[0].schema.attributes[0].values == values


def test_the_columns_types_change_nothing(records):
    expected = rulegen.learn(records)
    categorical = records.astype(dict.fromkeys(records.select_dtypes("str"), "category"))
    for frame in (
        categorical,
        records.astype(object),
        records.astype(str),
        records.convert_dtypes(dtype_backend="pyarrow"),
    ):
        assert_same_rules(rulegen.learn(frame), expected)


def test_coded_diagnoses_are_classes_and_rows_without_one_are_no_cases(caplog):
    cases, _ = read_cases(pd.DataFrame({"Suhu": [36, 37, 38, 39, 40], "diagnosa": [0, 1, 2, None, "-"]}), Settings())
    assert (cases.schema.target, cases.schema.classes, len(cases)) == ("diagnosa", ("0", "1", "2"), 3)
    assert "No diagnosis, so no case: 2 rows." in caplog.text


def test_similar_headers_stay_apart():
    frame = pd.DataFrame([[1, 2, 3, 4, "A"], [5, 6, 7, 8, "B"]], columns=["BB/U", "BB U", "Suhu", "Suhu ", TARGET])
    assert [a.name for a in rulegen.learn(frame).schema.attributes] == ["BB/U", "BB U", "Suhu", "Suhu (2)"]


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"Suhu": [1], "Kelas": ["A"]}, {}, "Name it with --target. The columns are: Kelas, Suhu"),
        ({TARGET: ["A"]}, {"target": "Hasil_Diagnosys"}, "Did you mean 'Hasil_Diagnosis'"),
        ({TARGET: []}, {}, "No row has a diagnosis"),
        ({TARGET: np.arange(9000)}, {}, "more than 8191 different diagnoses"),
        ({"Desa": np.arange(140_000).astype(str).repeat(2) + "x", TARGET: "A"}, {}, "more than 65535 different values"),
        ({TARGET: ["A"]}, {"exclude": "Umur"}, "no column 'Umur'"),
        ({TARGET: ["A"]}, {"min_case": 2}, "Did you mean 'min_cases'"),
        ({TARGET: ["A"]}, {"min_cases": 0}, "at least 1"),
        ({TARGET: ["A"]}, {"smoothing": np.nan}, "at least 0"),
        ({TARGET: ["A"]}, {"pruning_confidence": 0.9}, r"to 0\.5"),
        ({TARGET: ["A"]}, {"prune": "no"}, "True or False"),
        ({TARGET: ["A"]}, {"algorithm": "j48"}, "one of: 'c45'"),
    ],
)
def test_mistakes(columns, settings, message):
    with pytest.raises(RulegenError, match=message):
        rulegen.learn(pd.DataFrame(columns), **settings)


def test_only_a_dataframe_is_learned_from():
    with pytest.raises(RulegenError, match="takes a pandas DataFrame, not str"):
        rulegen.learn("records.csv")


@pytest.mark.parametrize("positive", ["+", "++", "+1"])
def test_a_dash_beside_a_plus_is_a_diagnosis(positive):
    cases, _ = read_cases(pd.DataFrame({"Suhu": [36, 37, 38], TARGET: ["-", "-", positive]}), Settings())
    assert (cases.schema.classes, len(cases)) == ((positive, "-"), 3)
