from pathlib import Path

import pytest

from rulegen import RulegenError
from rulegen.files.csvfile import read_csv

CLEAN = 'Suhu °C;Keluhan;Hasil\n38,5;"demam; ""batuk""\npilek";DBD\n037;;Flu\n'
EXPECTED = {"Suhu °C": ["38,5", "037"], "Keluhan": ['demam; "batuk"\npilek', None], "Hasil": ["DBD", "Flu"]}


def read(content):
    Path("file.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_csv(Path("file.csv")).to_dict("list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert read(CLEAN.encode(encoding)) == EXPECTED


def test_valid_utf8_is_never_taken_for_a_code_page():
    assert read("No,Suhu °C\n\x1b[31mA\x1b[0m,37\n")["Suhu °C"] == ["37"]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(separator, line_end):
    assert read(f"a{separator}b{line_end}1{separator}x y{line_end}") == {"a": ["1"], "b": ["x y"]}


@pytest.mark.parametrize(
    "content",
    [
        "Laporan Puskesmas\n\n" + CLEAN,
        "Laporan;;\n;;\n" + CLEAN + ";;\n\n",
        "sep=;\n" + CLEAN,
        CLEAN.replace("Hasil\n", "Hasil;\n").replace("DBD", "DBD;").replace("Flu", "Flu;"),
        CLEAN.replace("037", "Suhu °C;Keluhan;Hasil\n037"),
    ],
    ids=["title", "padded title", "separator line", "empty column", "repeated header"],
)
def test_what_surrounds_the_records_is_skipped(content):
    assert read(content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no records"),
        ("a,b\n", "has no records"),
        ("a,b\n1,2\n3,4\n38,5,x\n", "Line 4 of file.csv has 3 cells, but the header has 2"),
        ("a,b,c\n1,2,3\n4,5\n", "Line 3 of file.csv has 2 cells"),
        ('a,b\n1,"open\n2,x\n', "quotation mark that is not closed"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x90\xff", "not a CSV file"),
        (",".join(f"c{i}" for i in range(1501)), "more than 1500 columns"),
    ],
    ids=["empty", "header", "long row", "short row", "open quote", "workbook", "wide"],
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(RulegenError, match=message):
        read(content)
