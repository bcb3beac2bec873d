import io
import re
import zipfile
from datetime import date, datetime, time, timedelta

import pytest
import xlsxwriter
from filemakers import PATH, SHEETS, WORKBOOKS, cells_of, ods_cell, read, write_ods, write_xls, write_xlsx

from rulegen import RulegenError
from rulegen.files import limits, read_file

TABLE = [["Suhu", "Demam", "Batuk", "Hasil"], *([36 + n % 4, "Ya", "Tidak", "Flu"] for n in range(20))]
LEGEND = [["Kode", "Arti"], [1, "Ya"], [0, "Tidak"]]


def column(cells, write, **options):
    frame = read_file(write({"Data": [["Nilai", "Hasil"], *([cell, "Flu"] for cell in cells)]}, **options))
    return str(frame["Nilai"].dtype).removesuffix("[pyarrow]"), cells_of(frame)["Nilai"]


def rewritten(part, change):
    """Change one part of the zipped workbook."""
    output = io.BytesIO()
    with zipfile.ZipFile(PATH) as old, zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return output.getvalue()


@pytest.mark.parametrize("write", WORKBOOKS)
@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ([3201234567890123, None, 0], "int64", [3201234567890123, None, 0]),
        ([1.98503302003121e17, 1], "int64", [198503302003121000, 1]),
        ([37.3, 38, 1.125], "double", [37.3, 38, 1.125]),
        ([1.125, "1.125", 38, "belum"], "string", ["1.1250", "1.125", "38", "belum"]),
        (["007", "NA", "38,5", "=1+1", "a\nb", " x"], "string", ["007", "NA", "38,5", "=1+1", "a\nb", " x"]),
        (["1", "2"], "string", ["1", "2"]),
        ([True, False, 1], "string", ["True", "False", "1"]),
        ([date(1990, 8, 5), datetime(1990, 8, 5, 10, 30)], "string", ["1990-08-05", "1990-08-05 10:30:00"]),
        ([None, None], "string", [None, None]),
    ],
)
def test_cells_are_as_stored(write, cells, kind, expected):
    assert column(cells, write) == (kind, expected)


@pytest.mark.parametrize("write", [write_xlsx, write_xls])
def test_dates_of_a_1904_workbook(write):
    assert column([date(1990, 8, 5)], write, date_1904=True)[1] == ["1990-08-05"]


def test_a_number_too_long_for_a_float_keeps_its_digits():
    numbers = [9171012345678901, None, 198503302003121002]
    assert column(numbers, write_ods) == ("int64", numbers)
    column([111, None, 222], write_xlsx)
    content = rewritten(
        "xl/worksheets/sheet1.xml",
        lambda xml: xml.replace(b">111<", b">%d<" % numbers[0]).replace(b">222<", b">%d<" % numbers[2]),
    )
    assert read(content)["Nilai"] == numbers


def with_cells(fill):
    with xlsxwriter.Workbook(PATH) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(TABLE):
            sheet.write_row(number, 0, row)
        fill(book, sheet)
    return PATH.read_bytes()


def test_times_errors_and_formulas_with_results():
    def fill(book, sheet):
        sheet.write_datetime("A2", time(10, 30), book.add_format({"num_format": "hh:mm"}))
        sheet.write_datetime("A3", timedelta(hours=36), book.add_format({"num_format": "[h]:mm"}))
        for cell, result in ("A4", "#DIV/0!"), ("A5", 2), ("A6", 0), ("A7", "Ya"):
            sheet.write_formula(cell, "=B1", None, result)

    assert read(with_cells(fill))["Suhu"][:6] == ["10:30:00", "36:00:00", None, "2", "0", "Ya"]


@pytest.mark.parametrize("result", [b"<v>0</v>", b"<v></v>", b"<v/>", b""])
def test_a_formula_without_a_result_is_refused_only_in_a_record(result):
    def content(row):
        with_cells(lambda _, sheet: sheet.write_row(row, 0, ["Jumlah" if row > 20 else 37, "=1+1"]))
        return rewritten("xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</f><v>0</v>", b"</f>" + result))

    assert len(read(content(21))["Suhu"]) == 20
    with pytest.raises(RulegenError, match="formula in B5 has no stored result"):
        read(content(4))


def test_a_formula_whose_result_is_empty_text_is_an_empty_cell():
    with_cells(lambda _, sheet: sheet.write_formula("B2", '=""', None, "kosong"))
    assert read(rewritten("xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"kosong", b"")))["Demam"][0] is None


def test_an_ods_formula_without_a_result_is_refused():
    with pytest.raises(RulegenError, match="formula in A3 has no stored result"):
        column([1, ods_cell(None, formula="of:=1+1")], write_ods)


@pytest.mark.parametrize("write", SHEETS)
def test_the_main_sheet_is_found_beside_a_legend_and_empty_sheets(write, caplog):
    assert len(read_file(write({"Kosong": [], "Kode": LEGEND, "Data": TABLE, "Judul": [["Laporan"]]}))) == 20
    assert "--sheet chooses another" in caplog.text


def test_a_long_sheet_of_notes_is_skipped_by_its_name():
    assert len(read_file(write_xlsx({"Petunjuk": [[f"Langkah {n}", "isi"] for n in range(99)], "Data": TABLE}))) == 20


@pytest.mark.parametrize("write", WORKBOOKS)
@pytest.mark.parametrize("other", [TABLE[:2], [["A", "B", "C", "D"], *TABLE[1:]], [LEGEND[0], *LEGEND[1:] * 40]])
def test_several_tables_are_named(write, other):
    with pytest.raises(RulegenError, match=r"--sheet\. The sheets are: Mei, Juni"):
        read_file(write({"Mei": TABLE, "Juni": other}))


@pytest.mark.parametrize(("sheet", "count"), [("Mei", 20), ("mei ", 20), (2, 1), ("2", 1), (2024, 2), ("2024", 2)])
def test_a_sheet_is_chosen_by_name_or_number(sheet, count):
    assert len(read_file(write_xlsx({"Mei": TABLE, "Juni": TABLE[:2], "2024": TABLE[:3]}), sheet=sheet)) == count


@pytest.mark.parametrize(("sheet", "hint"), [("Jun", "Did you mean 'Juni'"), (0, "Mei, Juni"), (3, "Mei, Juni")])
def test_an_unknown_sheet_is_refused(sheet, hint):
    with pytest.raises(RulegenError, match=hint):
        read_file(write_xlsx({"Mei": TABLE, "Juni": TABLE}), sheet=sheet)


def test_a_hidden_sheet_is_read_only_when_named(caplog):
    path = write_xlsx({"Data": TABLE[:3], "Lama": TABLE}, hidden=["Lama"])
    assert len(read_file(path)) == 2
    assert "hidden sheets: Lama" in caplog.text
    assert len(read_file(path, sheet="Lama")) == 20


@pytest.mark.parametrize("write", WORKBOOKS)
def test_an_empty_workbook_has_no_records(write):
    with pytest.raises(RulegenError, match="has no records"):
        read_file(write({"Data": []}))


def test_a_note_on_a_cell_of_a_web_page_is_not_read():
    assert read("<table><tr><td>Suhu<tr><td><comment>ukur ulang</comment>38<tr><td>37</table>") == {
        "Suhu": ["38", "37"]
    }


def test_csv_lines_that_were_cut_at_their_decimal_commas_are_refused():
    with pytest.raises(RulegenError, match="Use the CSV file itself"):
        read_file(write_xlsx({"Data": [["Hasil;Suhu"], ["DBD;38"], ["Flu;36", 6], ["DBD;39"]]}))
    titled = write_xlsx({"Data": [["Mei;Juni"], ["Keluhan", "Hasil"], ["demam;batuk", "Flu"], ["mual;nyeri", "Maag"]]})
    assert list(read_file(titled)) == ["Keluhan", "Hasil"]


def test_a_loosely_written_web_page():
    page = (
        "<style>td {color: red}</style><h2>Laporan</h2><TABLE><tr><td><table><tr><th>No RM<th>Keluhan"
        "<tr><td>'007<td> demam &amp;\n <b>batuk</b><br>pilek<tr><td>008<td>&nbsp;</table></TABLE>"
    )
    assert read(page) == {"No RM": ["'007", "008"], "Keluhan": ["demam & batuk\npilek", None]}


@pytest.mark.parametrize("cell", ["XFD1048576", "XFD1", "CZ1048576"])
def test_a_far_cell_is_refused(cell):
    with pytest.raises(RulegenError, match="stray cell"):
        read(with_cells(lambda _, sheet: sheet.write(cell, 1)))


@pytest.mark.parametrize(
    ("text", "repeats", "message"), [("x", 1000, "stray cell"), ("x" * 30_000, 10, "unpacks")], ids=["cells", "text"]
)
def test_repeats_in_an_ods_file_are_counted_before_they_are_made(text, repeats, message):
    with pytest.raises(RulegenError, match=message):
        read_file(write_ods({"Data": [[ods_cell(text, numbercolumnsrepeated=repeats)]]}, rows_repeated=1_000_000))


def test_the_empty_repeats_that_end_an_ods_sheet_are_harmless():
    write_ods({"Data": [*TABLE, [ods_cell(None, numbercolumnsrepeated=16384)]]})
    last_row = rb'rows-repeated="1"(?=><[^<>]*16384)'
    content = rewritten("content.xml", lambda xml: re.sub(last_row, b'rows-repeated="1048000"', xml))
    assert len(read(content)["Suhu"]) == 20


@pytest.mark.parametrize("rows", [TABLE * 100, [["x" * 1000] * 10] * 20], ids=["parts", "shared text"])
def test_a_workbook_that_unpacks_too_far_is_refused(rows, monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 100_000)
    with pytest.raises(RulegenError, match="unpacks to more than"):
        read_file(write_xlsx({"Data": rows}))


def test_a_workbook_with_a_password_is_refused():
    write_ods({"Data": TABLE})
    ods = rewritten("META-INF/manifest.xml", lambda xml: xml + b"<manifest:encryption-data/>")
    plain = write_xls({"Data": TABLE}).read_bytes()
    xlsx = plain.replace("Workbook".encode("utf-16-le") + bytes(16), "EncryptedPackage".encode("utf-16-le"))
    xls = plain.replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x01\x00")  # The FILEPASS record.
    for content in ods, xlsx, xls:
        with pytest.raises(RulegenError, match="password"):
            read(content)
