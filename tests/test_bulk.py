"""The quick ways in and out of each database give the cells that a plain SELECT does."""

import numpy as np
import pandas as pd
import pytest
from places import everywhere

import rulegen
from rulegen.db import packed

TEXTS = ["", " ", "Ya", "it's", 'a "b", c', "baris\nkedua\r", "\\N", "\\.", "100%", "é🙂", "NULL", "\ufeffx"]
ODD = ["\x1f", "a\x1e", "\x01"]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(packed, "CELLS_A_BLOCK", 2500)


def cells_of(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


@pytest.mark.parametrize("seed", range(3))
@everywhere
def test_cells_come_back_as_they_went_in(place, seed):
    rng, rows = np.random.default_rng(seed), 333
    columns = {f"few {i}": rng.choice(rng.choice(TEXTS[1:], rng.integers(1, 5)), rows) for i in range(40)}
    columns |= {
        "many": [f"{text}{i}" for i, text in enumerate(rng.choice(TEXTS, rows))],
        "whole": rng.integers(-(2**63), 2**63, rows),
    }
    columns |= {
        "real": rng.normal(size=rows) * 10.0 ** rng.integers(-200, 200, rows),
        "small": rng.integers(3, size=rows),
    }
    columns |= {"odd": np.where(np.arange(rows) == 300, ODD[seed], "a")} if seed else {}
    frame = pd.DataFrame(columns).astype({"whole": "Int64", "small": "Int64"})
    frame = frame.mask(rng.random(frame.shape) < 0.2).assign(late=[None] * 200 + ["x"] * 133)
    frame.to_parquet("a.parquet")
    (database := rulegen.Database(place.location)).import_file("a.parquet")
    assert list(map(list, place.sql("SELECT * FROM Rekam_Medis"))) == cells_of(frame)
    pd.testing.assert_frame_equal(
        database.read_table("Rekam_Medis"), database.read_table(query="SELECT * FROM Rekam_Medis")
    )


@pytest.mark.parametrize("stray", ["'0x10'", "'tujuh'", "1.5", "x'ff00'", "''", "CAST(x'e9' AS TEXT)"])
@pytest.mark.parametrize("ending", ["", "WITHOUT ROWID"])
def test_a_sqlite_column_may_break_its_promise_anywhere(sql, stray, ending):
    sql(f"CREATE TABLE t (id INTEGER PRIMARY KEY, a INT, b TEXT, c REAL, d) {ending}")
    sql(
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) "
        "INSERT INTO t SELECT i * i - 99, i % 3, 'x', i / 7.0, i FROM n"
    )
    sql(f"UPDATE t SET a = {stray}, b = {stray}, c = {stray}, d = {stray} WHERE d = 1500")
    database = rulegen.Database("rulegen.db")
    pd.testing.assert_frame_equal(database.read_table("t"), database.read_table(query="SELECT * FROM t"))
