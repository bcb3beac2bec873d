"""What holds for every format."""

import gzip
import io
import random
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pandas as pd
import pytest
from filemakers import GRIDS, PATH, read, texts_of, write_csv, write_html, write_xlsx
from support import assert_same_rules

import rulegen
from rulegen import RulegenError
from rulegen.demo import synthetic_records
from rulegen.files import limits, read_file

TABLE = [["Suhu °C", "Kode", "Hasil"], [38.5, "007", 'Flu & "batuk"'], [37.25, "A+", "Jum'at, <5"], [None, "None", "-"]]


def write_parquet(sheets):
    (rows,) = sheets.values()
    pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(PATH)
    return PATH


def write_arff(sheets):
    ((header, *rows),) = sheets.values()
    kinds = [
        "string" if any(isinstance(cell, str) for cell in cells) else "numeric" for cells in zip(*rows, strict=True)
    ]
    lines = ["@relation r", *(f"@attribute {name!r} {kind}" for name, kind in zip(header, kinds, strict=True)), "@data"]
    lines += [",".join("?" if cell is None else repr(cell) for cell in row) for row in rows]
    PATH.write_text("\n".join(lines), encoding="utf-8")
    return PATH


FORMATS = [*GRIDS, write_parquet, write_arff]


@pytest.mark.parametrize("write", FORMATS)
@pytest.mark.parametrize("name", ["data.csv", "data.xlsx", "data.XLS", "data"])
def test_every_format_gives_the_same_cells_under_any_name(write, name):
    frame = read_file(write({"Data": TABLE}).rename(name))
    assert texts_of(frame) == {
        cells[0]: [cell and str(cell) for cell in cells[1:]] for cells in zip(*TABLE, strict=True)
    }
    assert all(isinstance(kind, pd.ArrowDtype) for kind in frame.dtypes)
    assert frame.index.equals(pd.RangeIndex(3))


@pytest.mark.parametrize("write", FORMATS)
def test_every_format_and_a_messy_copy_give_the_same_rules(write):
    records = synthetic_records(200).dropna().astype({"Tanggal_Kunjungan": "str"})
    rows = [list(records), *records.astype(object).to_numpy().tolist()]
    if write in GRIDS:
        rows = [["Laporan"], [], *rows[:50], [], *rows[50:], ["Jumlah", 200], [], ["Sumber: register"]]
    database = rulegen.Database("rulegen.db")
    database.import_file(write({"Data": rows}))
    assert_same_rules(database.build(), rulegen.learn(records))


@pytest.mark.parametrize("write", [write for write in FORMATS if write not in (write_csv, write_arff)])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_truncated_file_is_refused(write, share):
    content = write({"Data": TABLE * 100 if write in GRIDS else TABLE}).read_bytes()
    with pytest.raises(RulegenError, match="damaged or incomplete"):
        read(content[: int(share * len(content))])


@pytest.mark.parametrize("write", FORMATS)
def test_a_file_with_a_changed_byte_gives_a_table_or_a_message(write):
    rng, content, tables = random.Random(0), write({"Data": TABLE}).read_bytes(), []
    for place in rng.choices(range(len(content)), k=40):
        with suppress(RulegenError):
            tables.append(read(content[:place] + rng.randbytes(1) + content[place + 1 :]))
    assert all(len(set(map(len, table.values()))) == 1 for table in tables)


def zipped(name):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(name, "a,b\n1,2\n")
    return output.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped("word/document.xml"), "format is Word"),
        (zipped("data.csv"), "format is ZIP"),
        (gzip.compress(b"a,b\n1,2\n"), "format is gzip"),
        (b"%PDF-1.7\n1 0 obj\n", "format is PDF"),
        (b'[\n  {"a": 1, "b": 2},\n  {"a": 3, "b": 4}\n]', "format is JSON"),
        (b'<?xml version="1.0"?>\n<Workbook><Table><Row><Cell>a</Cell></Row></Table></Workbook>', "format is HTML/XML"),
        (random.Random(0).randbytes(2000), "binary data"),
        (b"Nama,Hasil\n\x81\x8d,Flu\n", "not UTF-8, UTF-16 or Windows-1252"),
        ("a,b\n1,2\n".encode("utf-16-le"), "binary data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_foreign_file_is_named(content, message):
    with pytest.raises(RulegenError, match=message):
        read(content)


def test_a_database_is_no_file_of_records():
    with closing(sqlite3.connect(PATH)) as connection:
        connection.execute("CREATE TABLE t (a)")
    with pytest.raises(RulegenError, match="format is SQLite"):
        read_file(PATH)


@pytest.mark.parametrize("name", ["missing.csv", "."])
def test_a_path_that_is_no_file_is_refused(name):
    with pytest.raises(RulegenError, match="Check the name and the folder"):
        read_file(Path(name))


def test_a_file_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 7)
    with pytest.raises(RulegenError, match="larger than"):
        read("a,b\n1,2\n")


@pytest.mark.parametrize("write", [write_xlsx, write_html, write_parquet, write_arff])
def test_too_many_columns_are_refused(write):
    with pytest.raises(RulegenError, match="more than 1500 columns"):
        read_file(write({"Data": [[f"c{n}" for n in range(1501)], [0] * 1501]}))


@pytest.mark.parametrize(
    ("write", "option"), [(write_csv, "sheet"), (write_parquet, "sheet"), (write_arff, "header_row")]
)
def test_an_option_that_does_not_apply_is_refused(write, option):
    with pytest.raises(RulegenError, match="does not apply"):
        read_file(write({"Data": TABLE}), **{option: 2})
