"""Which rows of a sheet name its columns."""

import pytest
from filemakers import GRIDS, SHEETS, write_xlsx
from sheets import HEADER, RECORDS, TABLE, TITLES, as_columns, found

from rulegen import RulegenError


def test_headers_are_as_typed_and_distinct():
    header = ["BB/U", "BB U", "Umur (bulan)", "Suhu °C ", 1, "order", "Hb", "Hb", "", "x" * 200]
    names = ["BB/U", "BB U", "Umur (bulan)", "Suhu °C", "1", "order", "Hb", "Hb (2)", "Kolom 9", "x" * 200]
    assert list(found([header, *[[7] * 10] * 3], write_xlsx)) == names


def test_a_header_of_mostly_blank_cells_is_the_header():
    names = ["Kolom 1", "Kolom 2", "Umur", "Kolom 4", "Kolom 5", "Hasil"]
    assert found([["Laporan"], ["", "", "Umur", "", "", "Hasil"], *RECORDS]) == as_columns(names, RECORDS)


TWO_ROWS = [["No", "Nama", "Umur", "Gejala", "", "Hasil"], ["", "", "", "Demam", "Batuk", ""]]
JOINED = ["No", "Nama", "Umur", "Gejala Demam", "Gejala Batuk", "Hasil"]


@pytest.mark.parametrize("write", GRIDS)
@pytest.mark.parametrize("count", [1, 2, 12])
@pytest.mark.parametrize("header_row", [None, 2])
def test_a_two_row_header_is_joined(write, count, header_row):
    merges = [(1, 2, c, c) for c in (0, 1, 2, 5)] + [(1, 1, 3, 4)]
    rows = [["Laporan"], *TWO_ROWS, *RECORDS[:count]]
    assert found(rows, write, merges, header_row=header_row) == as_columns(JOINED, RECORDS[:count])


def test_the_lower_row_of_a_header_can_be_chosen():
    assert found([*TWO_ROWS, *RECORDS], header_row=2) == as_columns(HEADER, RECORDS)


def test_days_under_a_group():
    rows = [
        ["No", "Nama", "Suhu", "", "Hasil"],
        ["", "", 1, 2, ""],
        *([n, f"Pasien {n}", 38, 37, "Flu"] for n in range(9)),
    ]
    assert list(found(rows)) == ["No", "Nama", "Suhu 1", "Suhu 2", "Hasil"]


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([["Laporan Kunjungan", "Contoh", "Mei"]], [["Jumlah", 3, 6]]),
        ([["Puskesmas Contoh", "Kota Contoh"]], []),
        ([["Puskesmas:", "Contoh", "Mei"]], [["Data diambil dari register"]]),
        ([["Gejala", "Gejala", "Hasil"]], [[], ["", "", "Petugas 1"]]),
    ],
)
@pytest.mark.parametrize("count", [3, 7])
def test_a_short_table_of_words(above, below, count):
    records = [row[3:] for row in RECORDS[:count]]
    assert found([*above, HEADER[3:], *records, *below]) == as_columns(HEADER[3:], records)


@pytest.mark.parametrize("last", [["Total", 16], ["Average", 5.3]])
def test_a_full_last_row_is_a_total_if_it_adds_up(last):
    assert found([["Hasil", "Umur"], ["Flu", 3], ["Flu", 5], ["DBD", 8], last])["Umur"] == ["3", "5", "8"]


def test_groups_tell_equal_names_apart():
    rows = [["Pagi", "", "Malam", ""], ["Suhu", "Nadi", "Suhu", "Nadi"], [37, 80, 39, 90], [36, 70, 38, 95]]
    assert list(found(rows)) == ["Pagi Suhu", "Pagi Nadi", "Malam Suhu", "Malam Nadi"]


def test_a_three_row_header_is_joined():
    header = [["No", "Periksa", "", "", "Hasil"], ["", "Tensi", "", "Suhu", ""], ["", "Atas", "Bawah", "", ""]]
    names = ["No", "Periksa Tensi Atas", "Periksa Tensi Bawah", "Periksa Suhu", "Hasil"]
    assert list(found([*header, [1, 120, 80, 37, "Flu"], [2, 130, 90, 38, "DBD"], [3, 110, 70, 39, "Flu"]])) == names


@pytest.mark.parametrize("write", SHEETS)
def test_a_cell_merged_down_belongs_to_each_row(write):
    rows = [
        ["Nama", "Suhu", "Hasil"],
        ["Pasien 1", 38, "DBD"],
        ["", 39, "DBD"],
        ["Pasien 2", 37, "Flu"],
        ["", 36, "Flu"],
    ]
    assert found(rows, write, [(1, 2, 0, 0)])["Nama"] == ["Pasien 1", "Pasien 1", "Pasien 2", None]


@pytest.mark.parametrize(
    "rows",
    [
        RECORDS,
        [row[3:] for row in RECORDS],
        [["Laporan"], *RECORDS],
        [["Ya", "DBD"], ["Tidak", "Flu"]] * 4,
        [[38], [37], [39]],
        [["Ya", "Tidak", "DBD"], ["Tidak", "Ya", "Flu"], ["Tidak", "Ya", "Flu"]],
        [["", "Ya", "DBD"], [34, "Tidak", "Flu"], [22, "Tidak", "Flu"]],
        [["L", "demam", "DBD"], ["P", "batuk", "Flu"], ["P", "mual", "Maag"]],
        [["11 th", "9,5 kg", "Baik"], ["4 th", "14 kg", "Kurang"], ["5 th", "15 kg", "Buruk"]],
        [["RM001", "demam", "DBD"], ["RM002", "batuk", "Flu"], ["RM003", "mual", "Maag"]],
    ],
)
def test_a_table_without_a_header_names_the_option(rows):
    with pytest.raises(RulegenError, match="--header-row 0"):
        found(rows)


def test_row_0_says_that_there_is_no_header():
    assert found(RECORDS, header_row=0) == as_columns([f"Kolom {n}" for n in range(1, 7)], RECORDS)


@pytest.mark.parametrize("write", GRIDS)
def test_two_rows_that_could_be_the_header_are_named(write):
    rows = [[], ["Urut", "Pasien", "Usia", "Panas", "Gejala", "Akhir"], *TABLE]
    with pytest.raises(RulegenError, match=r"Row 2 and row 3 .* --header-row"):
        found(rows, write)
    assert found(rows, write, header_row=3) == as_columns(HEADER, RECORDS)


def test_two_headers_over_a_few_words_are_named():
    with pytest.raises(RulegenError, match="Row 1 and row 2 both"):
        found([["G1", "G2", "Kelas"], HEADER[3:], *(row[3:] for row in RECORDS[:3])])


def test_a_first_record_is_no_part_of_a_header_with_a_gap():
    records = [["", "Ya", "Flu"], ["Ya", "Tidak", "DBD"], ["Ya", "Tidak", "DBD"]]
    assert found([["Demam", "Batuk", ""], *records]) == as_columns(["Demam", "Batuk", "Kolom 3"], records)


def test_a_patient_with_every_symptom_is_no_repeated_header():
    records = [["Tidak", "Batuk"], ["Demam", "Batuk"], ["Demam", "Tidak"]]
    assert found([["Demam", "Batuk"], *records], header_row=1) == as_columns(["Demam", "Batuk"], records)


def test_a_second_table_is_not_read_as_more_records():
    rows = [*TABLE, [], *(row[::-1] for row in TABLE)]
    with pytest.raises(RulegenError, match="Row 15 looks like the header of a second table"):
        found(rows)
    assert found(rows, header_row=15) == as_columns(HEADER, RECORDS)


@pytest.mark.parametrize(
    ("row", "message"), [(4, "Row 4 is empty"), (10**30, "is empty"), (-1, "from 1"), (17, "no rec")]
)
def test_a_header_row_that_is_none_is_refused(row, message):
    with pytest.raises(RulegenError, match=message):
        found([*TITLES, *TABLE], header_row=row)
