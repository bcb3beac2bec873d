"""Finding the records among titles, totals, notes and side tables."""

import random

import pytest
from filemakers import GRIDS, read, texts_of, write_csv, write_xlsx
from sheets import HEADER, RECORDS, TABLE, TITLES, as_columns, found

from rulegen import RulegenError
from rulegen.files import read_file

SIGNATURE = [
    [],
    ["", "", "", "", "Kota Contoh, 5 Mei 2024"],
    ["", "Mengetahui,"],
    [],
    ["", "Petugas 1", "", "", "Petugas 2"],
]
LEGEND = [["Kode", "Arti"], [1, "Ringan"], [2, "Sedang"], [3, "Berat"]]


def beside(rows, side, start=0):
    width = max(map(len, rows))
    count = max(len(rows), start + len(side))
    left, right = [*rows, *[[]] * count], [*[[]] * start, *side, *[[]] * count]
    return [[*left[r], *[""] * (width + 1 - len(left[r])), *right[r]] for r in range(count)]


SURROUNDED = {
    "titles": [*TITLES, *TABLE],
    "title against the header": [["Laporan"], *TABLE],
    "title in the middle": [["", "", "Kunjungan Mei"], *TABLE],
    "title in every cell": [["Kunjungan"] * 6, *TABLE],
    "full-width title": [["Puskesmas :", "Contoh", "Bulan :", "Mei", "Tahun :", "2024"], *TABLE],
    "full-width words, apart": [["Dinas", "Kesehatan", "Kota", "Contoh", "Bidang", "Layanan"], [], *TABLE],
    "tally above": [["Hasil", "Banyak"], ["DBD", 6], ["Flu", 6], [], *TABLE],
    "groups above whole names": [["Pasien", "", "", "Gejala", "", ""], *TABLE],
    "margins": [[], [], *(["", "", *row] for row in TABLE)],
    "title in the margin": [["Laporan"], *(["", *row] for row in TABLE)],
    "empty column": [[*row[:3], "", *row[3:]] for row in TABLE],
    "empty rows": [row for record in TABLE for row in (record, [" "])],
    "pages": [["Laporan"], HEADER, *RECORDS[:5], [], ["Laporan"], [name.upper() for name in HEADER], *RECORDS[5:]],
    "total": [*TABLE, ["Jumlah", "", 400]],
    "total under the names": [*TABLE, ["", "TOTAL PASIEN", "", 6, 4, 12]],
    "means": [*TABLE, [], ["", "Rata-rata", 35.5], ["", "Min", 20], ["", "Max", 50]],
    "sums without a label": [*TABLE, ["", "", sum(row[2] for row in RECORDS)]],
    "numbered total": [*TABLE, [13, "Total", 400]],
    "header twice": [HEADER, *TABLE],
    "subtotals": [HEADER, *RECORDS[:5], ["Sub total", "", 150], *RECORDS[5:], ["Grand Total", "", 400]],
    "months": [HEADER, ["Januari"], *RECORDS[:5], ["Februari"], *RECORDS[5:]],
    "footnotes": [*TABLE, ["*) umur dalam tahun"], ["Sumber: register"]],
    "legend below": [*TABLE, [], ["", "Keterangan:"], ["", "", 1, "Ya"], ["", "", 0, "Tidak"]],
    "tally below": [*TABLE, [], ["", "Hasil", "Jumlah"], ["", "DBD", 6], ["", "Flu", 6], ["", "Total", 12]],
    "signatures": [*TABLE, *SIGNATURE],
    "column numbers": [HEADER, [1, 2, 3, 4, 5, 6], *RECORDS],
    "column numbers in brackets": [HEADER, [f"({n})" for n in range(1, 7)], *RECORDS],
    "choices": [HEADER, ["-", "-", "(0-99)", "Ya/Tidak", "Ya/Tidak", "(DBD/Flu)"], [1, 2, 3, 4, 5, 6], *RECORDS],
    "legend beside": beside(TABLE, LEGEND),
    "legend beside, lower": beside(TABLE, LEGEND, 4),
    "legend beside the titles": beside([*TITLES, *TABLE], LEGEND, 2),
    "long legend beside": beside(TABLE, [["Kode", "Arti"], *([f"G{n}", f"Gejala {n}"] for n in range(20))]),
    "legend on the left": beside(LEGEND, TABLE),
    "tally beside": beside(TABLE, [["Hasil", "Jumlah"], ["DBD", 6], ["Flu", 6], ["Total", 12]]),
    "one-column legend": beside(TABLE, [["Keterangan"], ["Ya = ada"], ["Tidak = tidak ada"]]),
    "everything": beside([*TITLES, HEADER, [1, 2, 3, 4, 5, 6], *RECORDS, ["Jumlah", "", 400], *SIGNATURE], LEGEND, 4),
}


@pytest.mark.parametrize("write", GRIDS)
@pytest.mark.parametrize("form", SURROUNDED)
def test_only_the_records_are_read(form, write):
    assert found(SURROUNDED[form], write) == as_columns(HEADER, RECORDS)


def test_the_notice_gives_places_and_no_contents(caplog):
    found(SURROUNDED["everything"])
    assert caplog.messages == [
        "Skipped 3 rows above the header (row 1-3); 1 row of choices or column numbers (row 6); "
        "1 row of totals (row 19); 3 rows of notes (row 21-22, 24); a side table (column H-I)."
    ]


@pytest.mark.parametrize("write", GRIDS)
@pytest.mark.parametrize(
    ("subheads", "name"),
    [
        ([["", "", "(bulan)"]], "Umur (bulan)"),
        ([["", "", "tahun"]], "Umur (tahun)"),
        ([["", "", "yr"]], "Umur (yr)"),
        ([["-", "-", "[th]", "Ya/Tidak", "Ya/Tidak", "-"], [1, 2, 3, 4, 5, 6]], "Umur (th)"),
    ],
)
def test_a_unit_under_the_header_joins_its_name(subheads, name, write, caplog):
    assert found([HEADER, *subheads, *RECORDS], write) == as_columns([*HEADER[:2], name, *HEADER[3:]], RECORDS)
    assert caplog.messages[-1] == "Rows 1-2 were joined into one header."


def test_a_name_gets_no_second_unit_and_no_choices():
    rows = [["BB (kg)", "Tensi", "Hasil"], ["kg", "mmHg", "(0/1)"], [9, "90/60", 0], [12, "100/70", 1]]
    assert list(found(rows)) == ["BB (kg)", "Tensi (mmHg)", "Hasil"]


def test_a_clean_table_gets_no_notice(caplog):
    assert found(TABLE) == as_columns(HEADER, RECORDS)
    assert not caplog.messages


KEPT = {
    "one record": [HEADER, RECORDS[0]],
    "one record of words": [["Demam", "Batuk"], ["Ya", "Tidak"]],
    "one column": [["Suhu"], [38], ["belum"], [37]],
    "one cell": [["Demam"], ["Demam"]],
    "a last record that is nearly empty": [*TABLE, [13, "Pasien 13", "", "", "", ""], [14, "", "", "", "", ""]],
    "a last record with only a name": [row[1:] for row in [*TABLE, ["", "Pasien 13", "", "", "", ""]]],
    "a first record that is nearly empty": [HEADER, [0, "Pasien 0", "", "", "", ""], *RECORDS],
    "a first record with junk": [row[1:] for row in [HEADER, [0, "Pasien 0", "belum", "Ya", "Ya", "Flu"], *RECORDS]],
    "a first record of junk alone": [row[2:] for row in [HEADER, ["", "", "tua", "", "", ""], *RECORDS]],
    "a first record of dashes": [["Demam", "Batuk", "Mual"], ["-", "-", "-"], ["+", "-", "+"], ["-", "+", "+"]],
    "junk in a patient": [["Umur", "Suhu", "Demam"], [30, 38, "Ya"], [31, 39, "Ya"], ["tua", "", ""]],
    "only junk in a first patient": [["Suhu", "Demam"], ["panas", "Ya"], [38, "Tidak"]],
    "a patient named Max": [["Nama", "Umur", "Hasil"], ["Pasien 1", 3, "Flu"], ["Pasien 2", 5, "DBD"], ["Max", 4, ""]],
    "Total as a value": [["Lumpuh", "Umur", "Kelas"], ["Total", 3, 1], ["Sebagian", 5, 0], ["Total", 4, 1]],
    "sorted, with Total last": [["Lumpuh", "Umur"], ["Sebagian", 3], ["Sebagian", 5], ["Total", 8], ["Total", 4]],
    "Total once, last": [["Lumpuh", "Umur"], ["Sebagian", 3], ["Sebagian", 5], ["Total", 4]],
    "no diagnosis after Total": [
        ["Tindakan", "Umur", "Hasil"],
        ["Gips", 3, "Baik"],
        ["Total knee", 4, ""],
        ["Gips", 5, "Baik"],
    ],
    "a last record apart from its number": [*TABLE, ["12a", "Pasien 13", "", "", "", ""]],
    "units in the first record": [["Umur", "BB"], ["3 th", "12 kg"], [4, 14], [5, 15]],
    "years for names": [["Nama", "2023", "2024"], ["Pasien 1", 3, 4], ["Pasien 2", 5, 6]],
    "Total in a value": [["Tindakan", "Hasil"], ["Gips", "Baik"], ["Total knee replacement", "Baik"]],
    "answers 1, 2, 3": [["P1", "P2", "P3"], [1, 2, 3], [3, 3, 1], [2, 1, 1]],
    "numbered questions": [["Nama", "1", "2", "3", "Hasil"], *([f"Pasien {n}", n % 2, 1, 0, "Flu"] for n in range(9))],
    "ticks": [
        ["Nama", "Demam", "Batuk", "Mual"],
        ["Pasien 1", "", "", ""],
        ["Pasien 2", "v", "v", "v"],
        ["Pasien 3", "", "", ""],
    ],
    "values that repeat their header": [
        ["Demam", "Batuk", "Hasil"],
        *[["Demam", "Batuk", "Flu"], ["Tidak", "Batuk", "TBC"]] * 4,
    ],
    "one value that repeats its header": [["Demam", "Batuk"], ["Ya", "Batuk"], ["Tidak", "Tidak"], ["Ya", "Batuk"]],
    "such a value beside codes": [["No RM", "Batuk"], ["RM001", "Batuk"], ["RM002", "Batuk"], ["RM003", "Tidak"]],
    "names with colons": [["Nama:", "Umur:", "Hasil:"], *([row[1], row[2], row[5]] for row in RECORDS)],
    "names that resemble their values": [["A1", "Y", "Tidak"], ["A11", "No", "v"], ["A12", "No", "v"]],
    "a header that starts with Jumlah": [["Jumlah Anak", "Hasil"], [2, "Flu"], [3, "DBD"]],
}


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
@pytest.mark.parametrize("form", KEPT)
def test_no_record_is_lost(form, write):
    assert found(KEPT[form], write) == as_columns(KEPT[form][0], KEPT[form][1:])


@pytest.mark.parametrize(
    "side",
    [
        [["Rujuk"], *[["Ya"]] * 12],
        [["Rujuk"], ["Ya"], ["Tidak"]],
        [["Keterangan"], ["kontrol"], [""], [""], ["rujuk"]],
        [["Hb", "Jumlah Leukosit"], [12, 5000], [13, 7000], [11, 6000]],
        [["Kode", "Keterangan"], *([f"A{n}", "baru"] for n in range(12))],
    ],
)
def test_columns_after_an_empty_one_are_kept(side):
    filled_out = [*side[1:], *[[""] * len(side[0])] * 12][:12]
    expected = as_columns(HEADER, RECORDS) | as_columns(side[0], filled_out)
    assert found(beside([*TABLE, ["Jumlah", "", 400]], side)) == expected


def test_one_patient_beside_a_longer_legend():
    assert found(beside([["Umur", "Demam"], [30, "Ya"]], LEGEND)) == {"Umur": ["30"], "Demam": ["Ya"]}


FEW = [
    ["Demam", "Batuk", "Mual", "Hasil"],
    ["Ya", "Ya", "Ya", "DBD"],
    ["Tidak", "Ya", "Ya", "Flu"],
    ["Ya", "Tidak", "Ya", "DBD"],
]


@pytest.mark.parametrize(
    "side",
    [
        [["Diagnosis", "Jumlah"], ["DBD", 2], ["Flu", 1], ["Total", 3]],
        [["Row Labels", "Count of Hasil"], ["DBD", 2], ["Flu", 1], ["Grand Total", 3]],
        [["Diagnosis", "L", "P", "N"], ["DBD", 1, 1, 2], ["Flu", 0, 1, 1]],
        [["", ""], ["Penyakit", "N"], ["DBD", 2], ["Flu", 1]],
        [["", ""], ["Parasetamol", 500], ["Amoksisilin", 250]],
        [["DBD", 2], ["Flu", 1]],
        [["Jumlah pasien", 3]],
        LEGEND,
    ],
)
def test_a_side_table_as_tall_as_a_few_records(side):
    assert found(beside(FEW, side)) == as_columns(FEW[0], FEW[1:])


@pytest.mark.parametrize(
    "side",
    [
        [["Obat", "Dosis"], ["Parasetamol", 500], ["Amoksisilin", 250]],
        [["Obat", "Dosis"], *([f"Obat {letter}", 500] for letter in "ABCDE")],
        [["Tindakan", "Keterangan"], ["Infus", "rujuk"], ["Oralit", ""]],
    ],
)
def test_what_could_be_a_side_table_beside_a_few_records_is_named(side):
    with pytest.raises(RulegenError, match="Columns F-G could be a side table"):
        found(beside(FEW, side))


def test_columns_that_could_be_a_side_table_are_named():
    with pytest.raises(RulegenError, match="Columns H-I could be a side table"):
        found(beside(TABLE, [["Obat", "Dosis"], ["Parasetamol", 500], ["Amoksisilin", 250]]))


def test_a_table_in_a_code_fence():
    assert read("```csv\nSuhu,Hasil\n38,DBD\n37,Flu\n```\n") == {"Suhu": ["38", "37"], "Hasil": ["DBD", "Flu"]}


def random_table(rng):
    kinds = [
        lambda n: n + 1,
        lambda n: f"Pasien {n}",
        lambda n: rng.randint(0, 90),
        lambda n: rng.randint(0, 1),
        lambda n: f"{rng.uniform(35, 41):.1f}".replace(".", ","),
        lambda n: rng.choice(["Ya", "Tidak"]),
        lambda n: rng.choice(["v", "", ""]),
        lambda n: rng.choice(["+", "-"]),
        lambda n: rng.choice(["DBD", "Flu", "Tifus", "Malaria", "TBC", "ISPA"]),
        lambda n: f"{rng.randint(1, 28)}/{rng.randint(1, 12)}/2024",
        lambda n: rng.choice(["demam, batuk", "pusing", "mual; muntah", "nyeri ulu hati"]),
    ]
    makers, gaps = rng.choices(kinds, k=rng.randint(2, 9)), rng.choice([0, 0, 0.1, 0.4])
    count = rng.choice([1, 2, 3, 5, 10, 60, 250])
    rows = ([make(n) if rng.random() >= gaps else "" for make in makers] for n in range(count))
    records = [row for row in rows if any(cell != "" for cell in row)] or [[make(0) or "v" for make in makers]]
    return [f"Temuan {letter}" for letter in "ABCDEFGHI"[: len(makers)]], records


@pytest.mark.parametrize("seed", range(150))
def test_a_random_table_is_read_whole_with_or_without_surroundings(seed):
    rng = random.Random(seed)
    header, records = random_table(rng)
    above = rng.choice([[], [["Laporan Kunjungan"]], [["Laporan"], ["Bulan : Mei"], []]])
    below = rng.choice([[], [["Jumlah", 12]], [[], ["Sumber: register"]]])
    path = write_csv({"Data": [*above, header, *records, *below]}, separator=rng.choice(",;\t|"))
    assert texts_of(read_file(path)) == as_columns(header, records)
