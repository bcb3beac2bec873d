"""A large file is read in parts, and gives what it would give whole."""

import json
import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from places import everywhere

import rulegen
from rulegen import files
from rulegen.db import packed
from rulegen.demo import synthetic_records

PART = 40_000


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(files, "BYTES_A_PART", PART)


@pytest.fixture(scope="module")
def lines():
    frame = synthetic_records(4000)[["No_RM", "Umur", "Demam", "Suhu", "Trombosit", "Hasil_Diagnosis"]]
    return frame.to_csv(index=False).splitlines()


def changed(lines, **at):
    return [at.get(f"at{place}", line) for place, line in enumerate(lines)]


def quoted(lines):
    return [
        f"{lines[0]},Catatan",
        *(f'{line},"baris ""{i % 7}""\nkedua\n\nketiga"' for i, line in enumerate(lines[1:])),
    ]


IN_PARTS = {
    "plain": lambda lines: "\n".join(lines).encode(),
    "windows": lambda lines: "\r\n".join(changed(lines, at3000="Désiré,5,Ya,38.0,90,DBD")).encode("cp1252"),
    "marked": lambda lines: "\n".join(["sep=;", *lines]).replace(",", ";").encode("utf-8-sig"),
    "report": lambda lines: "\n".join(
        ["LAPORAN KUNJUNGAN", "", *changed(lines, at1500=lines[0], at2900="Jumlah,120,,,,"), "", "Sumber: SIMPUS"]
    ).encode(),
    "short rows": lambda lines: "\n".join(changed(lines, at10="X1,4,Ya", at3500="X2,5")).encode(),
    "cells of several lines": lambda lines: "\n".join(quoted(lines)).encode(),
    "a stray mark": lambda lines: "\n".join(changed(lines, at2000='X1,4,5" tinggi,38.0,90,DBD')).encode(),
}
WHOLE = {
    "a late column": lambda lines: "\n".join(
        [line + ("," + "x" * (i > 3000)) for i, line in enumerate(lines)]
    ).encode(),
    "two encodings": lambda lines: "\n".join(changed(lines, at5="é,5,Ya,38.0,90,DBD")).encode() + b"\n\xe9,1,Ya,1,1,A",
    "utf-16": lambda lines: "\n".join(lines).encode("utf-16"),
    "old line ends": lambda lines: "\r".join(lines).encode(),
}


@pytest.mark.parametrize("form", [*IN_PARTS, *WHOLE])
def test_the_records_and_the_notices_are_those_of_the_whole(lines, form, caplog):
    (path := Path("a.csv")).write_bytes((IN_PARTS | WHOLE)[form](lines))
    caplog.set_level(logging.WARNING)
    whole, told = files.read_file(path), caplog.messages
    caplog.clear()
    parts = files.in_parts(list, path)
    assert (len(parts) > 2) == (form in IN_PARTS)
    pd.testing.assert_frame_equal(pd.concat(parts, ignore_index=True), whole)
    assert caplog.messages == told


@pytest.mark.parametrize("line", ["X,1,Ya,38,5,90,DBD", 'X,1,"Ya,38,90,DBD'])
@everywhere
def test_a_late_mistake_is_told_by_its_line_and_nothing_is_imported(lines, line, place, dump):
    Path("a.csv").write_text("\n".join(lines[:50]))
    (database := rulegen.Database(place.location)).import_file("a.csv")
    before = dump()
    Path("a.csv").write_text("\n".join(changed(lines, at3456=line)))
    for how in "append", "replace":
        with pytest.raises(rulegen.RulegenError, match="Line 3457 "):
            database.import_file("a.csv", **{how: True})
        assert dump() == before


@pytest.mark.parametrize("late", [1.0, 1.5])
@everywhere
def test_a_parquet_file_is_imported_in_parts_or_again_whole(place, late, caplog):
    frame = synthetic_records(3000).assign(Skor=np.where(np.arange(3000) > 2500, late, 1.0)).rename_axis("No")
    frame.to_parquet("a.parquet", row_group_size=700)
    assert len(files.in_parts(list, Path("a.parquet"))) > 2
    database = rulegen.Database(place.location)
    assert database.import_file("a.parquet") == 3000
    pd.testing.assert_frame_equal(database.read_table("Rekam_Medis"), files.read_file(Path("a.parquet")))
    assert database.import_file("a.parquet", append=True) == 3000
    assert "imported into Rekam_Medis before" in caplog.text
    assert len(database.read_table("Rekam_Medis")) == 6000


def test_a_batch_in_parts_is_the_batch_whole(cli, db, lines, monkeypatch):
    db.build()
    Path("a.csv").write_bytes(IN_PARTS["windows"](lines))

    def results():
        assert cli("diagnose", "--file", "a.csv", "-o", "b.csv").status == 0
        return Path("b.csv").read_bytes(), json.loads(cli("diagnose", "--file", "a.csv", "--json").out)

    in_parts = results()
    monkeypatch.setattr(files, "BYTES_A_PART", 10**9)
    assert in_parts == results()
    assert cli("diagnose", "--file", "a.csv", "-o", "b.xlsx").status == 0
    assert pd.read_excel("b.xlsx", engine="openpyxl")["conclusion"].tolist() == [
        row["conclusion"] for row in in_parts[1]
    ]


def test_a_table_in_parts_is_the_table_whole(cli, db, monkeypatch):
    db.build()
    whole = [cli("diagnose", "--table", "Rekam_Medis", *more).out for more in ([], ["--json"])]
    monkeypatch.setattr(packed, "CELLS_A_BLOCK", 500)
    parts = list(db.read_parts("Rekam_Medis"))
    assert len(parts) > 2
    pd.testing.assert_frame_equal(pd.concat(parts), db.read_table("Rekam_Medis"))
    assert [cli("diagnose", "--table", "Rekam_Medis", *more).out for more in ([], ["--json"])] == whole
    assert len(json.loads(whole[1])) == sum(map(len, parts))
