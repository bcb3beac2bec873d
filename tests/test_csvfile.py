import csv
import io

import pytest
from filemakers import GRIDS, read, write_csv
from hypothesis import assume, given
from hypothesis import strategies as st

from rulegen import RulegenError

CLEAN = 'Suhu °C;Keluhan;Hasil\n38,5;"demam; ""batuk""\npilek";DBD\n037;;Flu\n'
EXPECTED = {"Suhu °C": ["38,5", "037"], "Keluhan": ['demam; "batuk"\npilek', None], "Hasil": ["DBD", "Flu"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert read(CLEAN.encode(encoding)) == EXPECTED


def test_valid_utf8_is_never_taken_for_a_code_page():
    assert read("No,Suhu °C\n\x1b[31mA\x1b[0m,37\n")["Suhu °C"] == ["37"]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_separators_and_line_ends(separator, line_end):
    assert read(f"a{separator}b{line_end}1{separator}x y{line_end}") == {"a": ["1"], "b": ["x y"]}


@pytest.mark.parametrize(
    "content",
    [
        "Laporan Puskesmas\n\n" + CLEAN,
        "Laporan;;\n;;\n" + CLEAN + ";;\n\n",
        "Laporan, Mei 2024\nPuskesmas Contoh, Kota Contoh\n" + CLEAN + "\nKota Contoh, 5 Mei 2024\n",
        "# Exported: 2024-05-05\n" + CLEAN + "Total;75,5\n",
        "sep=;\n" + CLEAN,
        CLEAN.replace("Hasil\n", "Hasil;\n").replace("DBD", "DBD;").replace("Flu", "Flu;"),
        CLEAN.replace("037", "Suhu °C;Keluhan;Hasil\n037"),
        CLEAN.replace("037", "   \n037").removesuffix("\n"),
        CLEAN.replace("Flu", "Flu\0") + "\x1a",
        CLEAN.replace(";K", "; K").replace(";H", "; H").replace(';"', '; "').replace(";D", "; D").replace(";;", "; ; "),
    ],
    ids=[
        "title",
        "padded title",
        "commas around",
        "comment and total",
        "separator line",
        "empty column",
        "repeated header",
        "line of spaces",
        "padding",
        "spaces",
    ],
)
def test_what_surrounds_the_records_is_skipped(content):
    assert read(content) == EXPECTED


def test_a_title_with_as_many_commas_as_the_header():
    content = "Laporan Kunjungan, Puskesmas Contoh, Mei\nNama,Suhu,Hasil\nPasien 1,38,DBD\nPasien 2,37,Flu\n"
    assert list(read(content)) == ["Nama", "Suhu", "Hasil"]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Suhu;Hb\n38,5;12,1\n37,2;13,4\n", ["Suhu", "Hb"]),
        ("Keluhan;Hasil\ndemam,batuk,pilek;Flu\nmual,muntah,diare;GE\n", ["Keluhan", "Hasil"]),
        ("Keluhan,Hasil\ndemam;batuk;pilek,Flu\nmual;muntah;diare,GE\n", ["Keluhan", "Hasil"]),
        ("Berat, kg\tHasil\n38,5\tFlu\n37,2\tDBD\n", ["Berat, kg", "Hasil"]),
        ("Berat,kg;Tinggi;Hasil\n38,5;150;Flu\n37,2;160;DBD\n", ["Berat,kg", "Tinggi", "Hasil"]),
        ("Suhu; Keluhan; Hasil\n38,5; demam; Flu\n37,1; mual; Maag\n", ["Suhu", "Keluhan", "Hasil"]),
        ("Suhu\n38,5\n37,2\n36\n", ["Suhu"]),
        ("Keluhan\ndemam, batuk\nmual, muntah, diare\npusing\n", ["Keluhan"]),
        ('Keluhan\n"demam, batuk"\n"mual, muntah"\n', ["Keluhan"]),
    ],
)
def test_a_mark_inside_the_values_is_no_separator(content, names):
    found = read(content)
    assert list(found) == names
    assert len(found[names[0]]) == content.count("\n") - 1


def test_a_list_of_complaints_may_have_as_many_commas_on_each_line_as_a_row():
    found = read('No,Keluhan,Hasil\n1,"demam, batuk\npilek, mual",Flu\n2,pusing,DBD\n')
    assert found["Keluhan"] == ["demam, batuk\npilek, mual", "pusing"]


def test_a_spare_separator_after_a_row_that_fits_is_harmless():
    assert read("Suhu,Hasil\n38,DBD,\n37,Flu\n36,Flu\n") == {"Suhu": ["38", "37", "36"], "Hasil": ["DBD", "Flu", "Flu"]}


@pytest.mark.parametrize("write", GRIDS)
@pytest.mark.parametrize("separator", ",;")
def test_lines_that_a_spreadsheet_left_in_one_column(write, separator):
    lines = ["Suhu,Keluhan,Hasil", '38,"demam, batuk",DBD', "", "37,,Flu"]
    path = write({"Data": [[line.replace(",", separator)] for line in lines]})
    expected = {"Suhu": ["38", "37"], "Keluhan": [f"demam{separator} batuk", None], "Hasil": ["DBD", "Flu"]}
    assert read(path.read_bytes()) == expected


@pytest.mark.parametrize(
    ("rows", "separator", "expected"),
    [
        ([["Suhu;Hasil"], ["38", "5;DBD"], ["37;Flu"]], ",", ["38,5", "37"]),
        ([["Suhu,Hasil", ""], ['"38,5",DBD'], ["37,Flu"]], ";", ["38,5", "37"]),
    ],
)
def test_lines_that_a_spreadsheet_padded(rows, separator, expected):
    content = write_csv({"Data": rows}, separator=separator).read_bytes()
    assert read(content) == {"Suhu": expected, "Hasil": ["DBD", "Flu"]}


@pytest.mark.parametrize("last", ["x", '5" x'])
def test_spaces_around_quotes_are_no_part_of_a_cell(last):
    assert read(f'a,b,c\n "1" , " ""y"" " ,{last}\n') == {"a": ["1"], "b": [' "y" '], "c": [last]}


def test_cells_stay_as_typed():
    cells = ["007", "NA", "None", "-", "null", "=1+1", "1e5", " x ", '5" tinggi', '"A" plus', "2024-01-02", "True"]
    assert read("Nilai,Hasil\n" + "".join(f"{cell},Flu\n" for cell in cells))["Nilai"] == cells


def test_a_row_may_leave_off_its_last_cells(caplog):
    assert read("a,b,c\n1,x\n2,y,z\n3\n4,x\n") == {
        "a": list("1234"),
        "b": ["x", "y", None, "x"],
        "c": [None, "z", None, None],
    }
    assert caplog.messages == ["The last cells of 3 rows are left off, and were read as empty (line 2, 4-5)."]


def test_many_uneven_and_blank_rows_keep_their_order():
    lines = (f"{n},x\n\n" if n % 3 else f"{n},y,z\n" for n in range(5000))
    found = read("Laporan\na,b,c\n" + "".join(lines) + "Jumlah,5000\n")
    assert found["a"] == [str(n) for n in range(5000)]
    assert found["c"] == [None if n % 3 else "z" for n in range(5000)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no records"),
        ("a,b\n", "has no records"),
        (",,\n,,\n", "has no records"),
        ("a,b\n1,2\n3,4\n38,5,x\n", "file.dat. Line 4 has 3 cells, but the header has 2"),
        ('a,b\n1,"x\ny"\n\n38,5,x\n', "Line 5 has 3 cells"),
        ("Suhu,Demam,Hasil\n38,5,Ya,\n37,Tidak,Flu\n36,Ya,Flu\n", "Line 2 has 4 cells"),
        ("Keluhan,Hasil,Ket\nmual,Maag,\ndemam, batuk,Flu,\npilek,Flu,\n", "Line 3 has 4 cells"),
        ("Suhu,Hasil\n38,5,DBD\n37,2,Flu\n", "Line 2 has 3 cells"),
        ('a,b\n1,"open\n2,x\n', "Line 2 has a quotation mark that is not closed"),
        ('a,b\r\n0,x\r\n1,"open\r\n2,"x"\r\n', "Line 3 has a quotation mark that is not closed"),
        ('a,b,c\n1,x,y\n2,"open,y\n3,5",y\n4,x,y\n', "Line 3 has a quotation mark that is not closed"),
        ('a,b,c\n1,x,y\n2,",y\n3,x,y\n4,x,"\n5,x,y\n', "Line 3 has a quotation mark that is not closed"),
        (",".join(f"c{i}" for i in range(1501)), "more than 1500 columns"),
        ("a,b\n1,2\n3,4\n" + "," * 1500, "more than 1500 columns"),
        ("a,b\n1," + "é" * 131_073, "more than 131072 characters"),
        ("é" * 131_073 + ",b\n1,2", "more than 131072 characters"),
        ("a," * 1400 + "\n" * 1_000_000, "more than 1000000000 cells"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(RulegenError, match=message):
        read(content)


def test_the_longest_cell_is_read():
    assert read("a,b\n1," + "é" * 131_072)["b"] == ["é" * 131_072]


@given(
    st.lists(st.lists(st.text('ab1 ,;|\t"\n\r°', max_size=6).map("x{}".format), min_size=4, max_size=4), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_comes_back(records, separator, quoting):
    for record in records:  # Several full lines in one record are refused, as the work of stray quotation marks.
        assume(sum(line.count(separator) == 3 for line in separator.join(record).splitlines()) < 2)
    output = io.StringIO()
    csv.writer(output, delimiter=separator, quoting=quoting).writerows([list("ABCD"), *records])
    assert read(output.getvalue()) == dict(zip("ABCD", map(list, zip(*records, strict=True)), strict=True))


@given(st.text('a1 ,;"\n\r-:(', max_size=40), st.sampled_from([None, 0, 1, 2]))
def test_any_text_gives_a_table_or_a_message(content, header_row):
    try:
        lengths = {len(cells) for cells in read(content, header_row=header_row).values()}
    except RulegenError:
        return
    assert len(lengths) == 1
