"""Numbers as people write them, with their marks and units."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import decision, patient, prepared, read, read_one

from rulegen import RulegenError
from rulegen.records.cells import cell_text, number_text, readings
from rulegen.records.quantities import Quantities
from rulegen.records.units import quantity


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["38,5", " 37 ", "1.250,5"], [38.5, 37, 1250.5]),
        (["38,5", "37.25", "-2", "\N{MINUS SIGN}3", "\uff13\uff18"], [38.5, 37.25, -2, -3, 38]),
        (["150.000", "1.250.000", "900"], [150_000, 1_250_000, 900]),
        (["150.000", "95,500", "210000"], [150_000, 95_500, 210_000]),
        (["1.250", "900", "850"], [1250, 900, 850]),
        (["1.125", "0.5"], [1.125, 0.5]),
        (["1.125", "2", "3"], [1.125, 2, 3]),
        (["38,5", 37.125, Decimal("36.500")], [38.5, 37.125, 36.5]),
        (["5", "7", "?", "-", "n/a", "NULL", "None", "#DIV/0!", "", None], [5, 7, *[None] * 8]),
        (np.float32([37.3, 38.1, np.nan]), [37.3, 38.1, None]),
        ([*map(str, range(12)), *["belum"] * 6], [*range(12), *[None] * 6]),
        ([5, 7, np.inf], [5, 7, None]),
        (["38,5 °C", "37°C", "36.5 C", "39℃", "37,2", "98,6 °F"], [38.5, 37, 36.5, 39, 37.2, 37]),
        (["12 kg", "3200 gram", "7,5Kg", "9"], [12, 3.2, 7.5, 9]),
        (["110 mg/dL", "95 mg/dl", "201"], [110, 95, 201]),
        (["80 x/menit", "92x/mnt", "70 bpm"], [80, 92, 70]),
        (["150 rb", "210000", "95000"], [150_000, 210_000, 95_000]),
        (["1.005", "1.010", "1.000", "1"], [1.005, 1.01, 1, 1]),
        (["3.200 g", "2.900 g"], [3200, 2900]),
        (["-2.10", "+0.50", "-"], [-2.1, 0.5, None]),
        (["Rp 1.500.000", "Rp900.000", "2 611"], [1_500_000, 900_000, 2611]),
        ([5, 7, 10**400, *range(20)], [5, 7, None, *range(20)]),
        (["98%", "95 %"], [98, 95]),
        (["2 batang", "12 batang", "6 batang"], [2, 12, 6]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    assert read_one(cells) == expected


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        (
            "Umur",
            ["2 Tahun - 0 Bulan - 29 Hari", "24 Th 3 Bl", "8 bulan", "0 th 8 bln"],
            [2.0794, 24.25, 0.6667, 0.6667],
        ),
        ("Usia", ["34", "51", "6 bulan"], [34, 51, 0.5]),
        ("Umur", ["13 bulan", "24 bulan", "18"], [13, 24, 18]),
        ("Umur (bulan)", ["2 tahun 3 bulan", "8 bulan", "5"], [27, 8, 5]),
        ("Lama Demam", ["3 hari", "1 minggu", "2 hari", "5"], [3, 7, 2, 5]),
        ("Usia Kehamilan", ["38 minggu", "36 mgg", "37"], [38, 36, 37]),
        ("BB", ["55", "60", "3200 g"], [55, 60, 3.2]),
        ("Berat Lahir", ["3100", "2900", "3,2 kg"], [3100, 2900, 3200]),
        ("Tinggi Badan", ["160", "172", "1,55 m"], [160, 172, 155]),
    ],
)
def test_one_number_in_one_unit(name, cells, expected):
    assert read_one(cells, name) == expected


@pytest.mark.parametrize(("number", "unit"), [("umurdaftar", "sttsumur"), ("Umur", "Satuan"), ("Usia", "Satuan Usia")])
def test_a_number_beside_its_unit(number, unit):
    found = prepared({number: [30, 6, 73, None], unit: ["Th", "Bl", "Hr", "Th"]})
    assert read({number: [30, 6, 73, None], unit: ["Th", "Bl", "Hr", "Th"]}) == {number: [30, 0.5, 0.1999, None]}
    for findings in {number: 3, unit: "Bl"}, {number: "3 bulan"}, {number: 0.25}:
        assert patient(found, findings) == ({number: 0.25}, "")


def test_the_sex_after_an_age_is_neither_metres_nor_fahrenheit():
    assert read({"Age": [30, 40], "Sex": ["M", "F"]}) == {"Age": [30, 40], "Sex": ["M", "F"]}


def test_a_unit_of_time_belongs_to_the_age_and_not_to_the_weight_beside_it():
    for unit in "sttsumur", "Satuan":
        assert read({"Umur": [6, 9], "BB": [8, 20], unit: ["Bl", "Th"]}) == {"Umur": [0.5, 9], "BB": [8, 20]}


def test_toddlers_plain_ages_beside_one_in_years_are_asked_about():
    with pytest.raises(RulegenError, match="--units Umur="):
        read_one([*map(str, range(6, 59, 2)), "1 tahun"], "Umur")
    assert "taken to have been in tahun" in patient(prepared({"Umur": [0, 59]}), {"Umur": "2 tahun 6 bulan"})[1]


def test_a_unit_that_the_cases_lacked_is_not_dropped():
    found = prepared({"Trombosit": [40_000, 396_000]})
    assert patient(found, {"Trombosit": "300 rb/uL"})[0] == {"Trombosit": 300_000}
    assert "far outside" in patient(found, {"Trombosit": 300})[1]
    assert patient(prepared({"Trombosit": [40, 396]}), {"Trombosit": "300 ribu"}) == ({"Trombosit": 300}, "")


def test_a_unit_that_nothing_settles_is_asked_for():
    cells = ["3", "4", "5", "1 minggu"]
    with pytest.raises(RulegenError, match="--units Lama=UNIT"):
        read_one(cells, "Lama")
    assert read_one(cells, "Lama", units={"Lama": "hari"}) == [3, 4, 5, 7]


def test_an_ambiguous_number_is_settled_by_the_table_or_the_user_or_refused(caplog):
    cells = ["150.000", "95.000"]
    assert read({"Kadar": cells, "Suhu": ["38,5", "37"]})["Kadar"] == [150_000, 95_000]
    assert "Kadar: ',' is read as the decimal mark" in caplog.text
    assert read_one(cells, decimal=".") == [150, 95]
    with pytest.raises(RulegenError, match=r"In Temuan, '150\.000' can be .* --decimal"):
        read_one(cells)


def test_a_little_junk_is_missing_and_shown_with_its_rows(caplog):
    found = prepared({"Kadar": [*(f"{i} mg/dL" for i in range(10, 40)), "lisis", "5 mmol/L"]})
    junk = decision(found, "Kadar", "junk")
    assert (np.isnan(found.cases.columns[0]).sum(), junk.count, junk.examples) == (2, 2, ("5 mmol/L", "lisis"))
    assert "Kadar: 2 cells that cannot be read, counted as missing (row 31, 32)." in caplog.text
    assert "lisis" not in caplog.text
    assert decision(prepared({"Kadar": [*range(30), "Ny. Contoh"]}), "Kadar", "junk").examples == ("...",)


def test_a_new_patients_unit_is_converted_or_refused():
    found = prepared({"BB": ["3 kg", "60 kg"], "Umur": [1, 80], "Gula": ["90 mg/dL", "200"], "Nadi": [60, 100]})
    findings = {"BB": "3200 g", "Umur": "24 Th 3 Bl", "Gula": "110", "Nadi": "80 x/menit"}
    assert patient(found, findings) == ({"BB": 3.2, "Umur": 24.25, "Gula": 110, "Nadi": 80}, "")
    assert patient(found, {"Umur": "6 bulan"}) == ({"Umur": 0.5}, "Umur is taken to have been in tahun in training.")
    with pytest.raises(RulegenError, match="Gula must be in mg/dL, not '6 mmol/L'"):
        patient(found, {"Gula": "6 mmol/L"})
    with pytest.raises(RulegenError, match="Nadi must be a number"):
        patient(found, {"Nadi": "8O"})


@given(
    st.lists(st.text("09.,-+e \xa0", max_size=9), min_size=1, max_size=4),
    st.sampled_from(["", " kg", "°C", " Th 3 Bl", " x10^3/uL", "/80"]),
)
def test_a_cell_is_the_same_number_alone_and_among_many(patterns, suffix):
    rng = np.random.default_rng(0)
    cells = ["".join(str(rng.integers(1, 10)) if c == "9" else c for c in text) + suffix for text in patterns * 450]
    in_bulk = Quantities(pd.Index(cells, dtype="str"))
    for place in range(0, len(cells), 23):
        alone = quantity(cell_text(cells[place]))
        found = {mark: numbers[place] for mark, numbers in in_bulk.readings.items() if not np.isnan(numbers[place])}
        assert found == (alone.readings if alone else {})
        assert not alone or in_bulk.unit[place] == in_bulk.units[alone.unit]


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 999_999).map(lambda n: n / 1000))
def test_a_number_can_be_written_so_that_it_has_one_reading(number):
    assert set(readings(number_text(number)).values()) == {number}
