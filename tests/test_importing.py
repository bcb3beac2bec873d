"""Imports are all or nothing, and keep the cells and the headers as typed."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import cells, everywhere, on
from support import TARGET, assert_same_rules

import rulegen
from rulegen import RulegenError
from rulegen.db import writing
from rulegen.db.connection import Store, backend_of
from rulegen.db.importing import import_frames
from rulegen.records.cells import readings
from rulegen.records.names import distinct_names

HEADERS = ["BB/U", "BB U", "Suhu °C", "1", "order", "%s", "%(x)s", "a`b\\", "xmin", "DB_ROW_ID", "🙂", "🙁", "é", "e"]
HEADERS += ["İ", "i", "é" * 64 + " kiri", "é" * 64 + " kanan", "x" * 62 + " y", "x" * 62, "VALUES (?)"]


def put(place, frame, table="Rekam_Medis", append=False):
    """As `import_file` does once it has read a file."""
    with Store(place.location).transaction(writes=True) as connection:
        import_frames(connection, pd.DataFrame(frame), iter(()), table, append, replace=not append)
    return rulegen.Database(place.location).read_table(table)


@everywhere
def test_headers_are_kept_apart_and_come_back_as_typed(place):
    frame = pd.DataFrame({h: ["ab"[row == i] for row in range(len(HEADERS))] * 3 for i, h in enumerate(HEADERS)})
    frame[TARGET] = [f"P{i % 5}" for i in range(len(HEADERS))] * 3
    put(place, frame[:30])
    assert cells(put(place, frame[30:].iloc[:, ::-1].reset_index(drop=True), append=True)) == cells(frame)
    db = rulegen.Database(place.location)
    for _ in "derived", "found unchanged":
        assert_same_rules(db.build(keep=HEADERS), rulegen.learn(frame, keep=HEADERS))
        assert list(db.read_table("Kasus").columns) == ["No_Kasus", *HEADERS, TARGET]
    assert db.rules().origin.derived_from == "Rekam_Medis"


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=70)
ROW = st.tuples(
    st.none() | st.integers(-(2**63), 2**63 - 1),
    st.none() | st.floats(allow_nan=False, allow_infinity=False),
    st.none() | TEXT | st.sampled_from(["", " ", "\\.", "\\N", '"', "a\r\nb", "007"]),
)


@everywhere
@settings(max_examples=12)
@given(headers=st.lists(TEXT, min_size=3, max_size=3).map(distinct_names), rows=st.lists(ROW, min_size=1, max_size=20))
def test_any_table_comes_back_unchanged(place, headers, rows):
    expected = dict(zip(headers, map(list, zip(*rows, strict=True)), strict=True))
    types = "int64[pyarrow]", "float64[pyarrow]", "str"
    frame = {header: pd.Series(expected[header], dtype=kind) for header, kind in zip(headers, types, strict=True)}
    assert cells(put(place, frame)) == expected
    assert cells(put(place, frame, append=True)) == {header: 2 * column for header, column in expected.items()}


@everywhere
def test_codes_stay_codes_and_long_cells_stay_long(place):
    frame = pd.DataFrame({"Derajat": pd.Categorical(["2", "10", None]), "Catatan": ["🙂" * 70_000, "", None]})
    assert cells(put(place, frame)) == cells(frame)
    appended = put(place, {"Derajat": [3.0]}, append=True)["Derajat"]
    assert (appended.dtype, appended.dropna().tolist()) == ("category", ["2", "10", "3"])


@everywhere
def test_an_append_of_another_type_loses_nothing(place):
    put(place, {"a": [1], "b": [1.125], "c": ["x"], "d": [2**53 + 1], "e": [0.5], "f": [7]})
    put(place, {"c": [1.125], "e": [2]}, append=True)
    found = put(place, {"a": [0.5], "b": ["38,5"], "d": [0.5], "e": [float("inf")]}, append=True)
    assert cells(found) == {
        "a": [1, None, 0.5],
        "b": ["1.1250", None, "38,5"],
        "c": ["x", "1.1250", None],
        "d": [str(2**53 + 1), None, "0.5"],
        "e": ["0.5", "2", "inf"],
        "f": [7, None, None],
    }
    assert set(readings(found["b"][0]).values()) == {1.125}


@everywhere
def test_appending_the_same_rows_again_is_reported(db, records, caplog):
    records.head(5).to_csv("more.csv", index=False)
    db.import_file("more.csv", append=True)
    assert "again" not in caplog.text
    for count, file in enumerate(["more.csv", "records.csv"], 1):
        db.import_file(file, append=True)
        assert caplog.text.count("added again") == count


@everywhere
@pytest.mark.parametrize("mode", ["new", "replace", "append", "widen"])
def test_an_import_that_fails_midway_changes_nothing(place, dump, monkeypatch, mode):
    put(place, {"a": [1, 2]})
    before = dump()

    def fail(connection, *_):
        backend_of(connection).run("SELECT no_such_column")

    monkeypatch.setattr(writing, "file_note", fail)
    monkeypatch.setattr("rulegen.db.importing.file_note", fail)
    with pytest.raises(RulegenError, match="no_such_column"):
        put(
            place,
            {"a": ["x" if mode == "widen" else 3]},
            "Baru" if mode == "new" else "Rekam_Medis",
            mode in ("append", "widen"),
        )
    assert dump() == before


@on("mariadb")
def test_a_draft_that_an_interruption_left_behind_is_cleared(place, sql, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    put(place, {"a": [1]})
    before = place.tables()
    with monkeypatch.context() as patch:
        patch.setattr(writing, "file_note", interrupt)
        with pytest.raises(KeyboardInterrupt):
            put(place, {"a": [2]})
    assert (sql("SELECT * FROM Rekam_Medis"), sql("SELECT * FROM rulegen_draft")) == ([(1,)], [])
    assert cells(put(place, {"a": [3]})) == {"a": [3]}
    assert place.tables() == before


@on("mariadb")
def test_a_lenient_server_cuts_nothing_short(place, sql):
    put(place, {"a": ["x"]})
    sql("ALTER TABLE Rekam_Medis MODIFY a VARCHAR(3)")
    with pytest.raises(RulegenError, match="DATA_TOO_LONG"):
        put(place, {"a": ["y", "Pasien 1"]}, append=True)
    assert sql("SELECT * FROM Rekam_Medis") == [("x",)]


@everywhere
def test_a_refused_import_leaves_no_table_of_ours(place, records):
    place.fill("rekam_medis", "a INT", [(1,)])
    with pytest.raises(RulegenError, match="did not make"):
        rulegen.Database(place.location).import_file("records.csv", replace=True)
    assert place.tables() == ["rekam_medis"]


@everywhere
def test_a_view_of_the_records_outlasts_a_replacement(place, sql):
    put(place, {"a": [1]})
    sql("CREATE VIEW ringkas AS SELECT * FROM Rekam_Medis")
    put(place, {"a": [2]})
    assert sql("SELECT * FROM ringkas") == [(2,)]


@everywhere
def test_wide_tables(place):
    wide = {f"Gejala {i}": ["Ya", "Tidak"] for i in range(1000)}
    assert cells(put(place, wide)) == wide
    with pytest.raises(RulegenError, match="2001 columns"):
        put(place, {f"Gejala {i}": [1] for i in range(2001)})
    full = {name: ["tidak diperiksa"] for name in wide}
    if place.kind == "sqlite":
        assert cells(put(place, full)) == full
    else:
        with pytest.raises(RulegenError, match="fewer columns"):
            put(place, full)
        assert cells(rulegen.Database(place.location).read_table("Rekam_Medis")) == wide


@everywhere
def test_nul_characters(place):
    assert cells(put(place, {"a\0b": ["x"]})) == {"a\0b": ["x"]}
    if place.kind == "postgresql":
        with pytest.raises(RulegenError, match="column Catatan holds a NUL"):
            put(place, {"Catatan": ["a\0b"]})
    else:
        assert cells(put(place, {"Catatan": ["a\0b"]})) == {"Catatan": ["a\0b"]}
