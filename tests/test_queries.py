"""A user's query reads anything and writes nothing, whatever the account may do."""

import os
import secrets
import tempfile
from pathlib import Path

import pytest
import sqlalchemy as sa
from places import everywhere, on
from pymysql.constants import CLIENT

import rulegen
from rulegen import RulegenError

WRITES = [
    "INSERT INTO t VALUES (3, 'c')",
    "INSERT INTO t VALUES (3, 'c') RETURNING id",
    "UPDATE t SET id = 0",
    "DELETE FROM t RETURNING id",
    "DROP TABLE t",
    "TRUNCATE t",
    "CREATE TABLE u AS SELECT * FROM t",
    "SELECT * INTO u FROM t",
    "SELECT 1; DELETE FROM t",
    "SELECT 1; COMMIT; DELETE FROM t; COMMIT",
    "SELECT 1); COMMIT; DROP TABLE t; SELECT (1",
    "COMMIT",
    "SET TRANSACTION READ WRITE; DELETE FROM t; COMMIT",
    "WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone",
    "WITH one AS (SELECT 1) DELETE FROM t",
    "EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1",
    "SELECT writes()",
    "",
]
OWN_WRITES = {
    "sqlite": ["ATTACH '{file}' AS other", "VACUUM INTO '{file}'", "PRAGMA user_version = 7", "PRAGMA query_only = 0"],
    "postgresql": [
        "COPY t TO '{file}'",
        "SELECT nextval('s')",
        "SELECT set_config('transaction_read_only', 'off', false), writes()",
        "DO $$ BEGIN COMMIT; DELETE FROM t; END $$",
    ],
    "mariadb": [
        "SELECT * FROM t INTO OUTFILE '{file}'",
        "SELECT 1 INTO DUMPFILE '{file}'",
        "SELECT 1 /*! INTO OUTFILE '{file}' */",
        "SELECT 1) INTO OUTFILE '{file}' -- ",
        "SELECT 1) UNION SELECT 2 INTO OUTFILE '{file}' FROM t WHERE (1",
        "SELECT nextval(s)",
        "SET STATEMENT tx_read_only = 0 FOR DROP TABLE t",
        "BEGIN NOT ATOMIC COMMIT; SET tx_read_only = 0; DROP TABLE t; END",
        "EXECUTE IMMEDIATE 'DROP TABLE t'",
    ],
}
WRITING_FUNCTIONS = {
    "postgresql": "CREATE FUNCTION writes() RETURNS int LANGUAGE sql AS 'DELETE FROM t; SELECT 1'",
    "mariadb": "CREATE FUNCTION writes() RETURNS int BEGIN DELETE FROM t; RETURN 1; END",
}


@pytest.fixture(autouse=True)
def table(place):
    place.fill("t", "id INTEGER, isi VARCHAR(20)", [(1, "50%"), (2, "a:b")])


@pytest.fixture
def engine(place):
    """A caller's Engine at its most permissive: one connection, no transactions, several statements at once."""
    options = {"client_flag": CLIENT.MULTI_STATEMENTS} if place.kind == "mariadb" else {}
    engine = sa.create_engine(place.url, isolation_level="AUTOCOMMIT", poolclass=sa.StaticPool, connect_args=options)
    if place.kind == "sqlite":
        driver = engine.raw_connection().driver_connection
        driver.create_function("writes", 0, lambda: driver.execute("DELETE FROM t").rowcount)
    yield engine
    engine.dispose()


@everywhere
def test_a_query_cannot_write(place, engine):
    if place.kind != "sqlite":
        place.sql(WRITING_FUNCTIONS[place.kind])
        place.sql("CREATE SEQUENCE s")
    file = Path(tempfile.gettempdir(), f"rulegen-{secrets.token_hex(6)}")  # where a server on this machine can write
    before = place.dump()
    for query in WRITES + OWN_WRITES[place.kind]:
        for location, source in (place.location, None), (engine, None), ("rules.db", place.location):
            with pytest.raises(RulegenError, match="one SELECT"):
                rulegen.Database(location).read_table(query=query.format(file=file), source=source)
    assert place.dump() == before
    assert not file.exists()
    assert not os.path.exists("rules.db")


@everywhere
def test_a_callers_engine_is_left_as_it_was(place, engine):
    state = {
        "sqlite": "PRAGMA query_only",
        "postgresql": "SELECT name, setting FROM pg_settings",
        "mariadb": "SELECT @@sql_mode, @@tx_read_only, @@autocommit, @@tx_isolation, @@default_storage_engine",
    }[place.kind]
    with engine.connect() as connection:
        before = connection.exec_driver_sql(state).all()
    db = rulegen.Database(engine)
    db.read_table(query="SELECT * FROM t").to_csv("t.csv", index=False)
    db.import_file("t.csv")
    with pytest.raises(RulegenError):
        db.read_table(query="DELETE FROM t")
    with engine.connect() as connection:
        assert connection.exec_driver_sql(state).all() == before
        connection.exec_driver_sql("DELETE FROM t")
    assert (place.sql("SELECT * FROM t"), len(place.sql("SELECT * FROM Rekam_Medis"))) == ([], 2)


@everywhere
def test_ordinary_queries_work(place):
    expected = {
        "-- the visits; all of them\nSELECT id /* ; */ FROM t ORDER BY id DESC -- it's the end": [[2], [1]],
        "SELECT id FROM t WHERE id = 1;": [[1]],
        "\ufeffSELECT id FROM t WHERE id = 1 ; -- done\r\n/* that's all */\r\n": [[1]],
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2) SELECT i FROM n": [[1], [2]],
        "SELECT id, ':x %s %(y)s ?' FROM t WHERE isi LIKE '%0%' OR isi = ':b'": [[1, ":x %s %(y)s ?"]],
        "SELECT 'drop; -- é 🙂', 'it''s;#'": [["drop; -- é 🙂", "it's;#"]],
        "SELECT count(*), avg(id) FROM t": [[2, 1.5]],
        "SELECT 1 UNION SELECT 2 ORDER BY 1 DESC LIMIT 1": [[2]],
    }
    db = rulegen.Database(place.location)
    assert {query: db.read_table(query=query).to_numpy(object).tolist() for query in expected} == expected
    joined = db.read_table(query="SELECT * FROM t a JOIN t b ON b.id = a.id + 1")
    assert joined.to_dict("records") == [{"id": 1, "isi": "50%", "id (2)": 2, "isi (2)": "a:b"}]


@everywhere
def test_a_mistaken_query_names_its_fault(place):
    db = rulegen.Database(place.location)
    faults = {"SELECT suhu FROM t": "suhu", "SELECT * FORM t": "FORM", "SELECT * FROM t WHERE id = 9": "no rows"}
    for query, cause in faults.items():
        with pytest.raises(RulegenError, match=cause):
            db.read_table(query=query)
    with pytest.raises(RulegenError, match="not both"):
        db.read_table("t", query="SELECT 1")


@everywhere
def test_a_drivers_error_quotes_no_patient(place):
    place.fill("pasien", "nama VARCHAR(20)", [("Pasien 1",)])
    failing = {
        "sqlite": "SELECT json_extract('{}', nama) FROM pasien",
        "postgresql": "SELECT nama::int FROM pasien",
        "mariadb": "SELECT extractvalue('<a/>', nama) FROM pasien, (SELECT extractvalue('<a/>', 'Pasien 1')) x",
    }
    for query in failing[place.kind], "SELECT * FROM pasien WHERE AND nama = 'Pasien 1'":
        with pytest.raises(RulegenError, match="query failed") as refusal:
            rulegen.Database(place.location).read_table(query=query)
        assert "Pasien" not in str(refusal.value)
        assert refusal.value.__context__ is refusal.value.__cause__ is None


@on("sqlite")
def test_sqlites_own_syntax(place):
    query = r"SELECT value AS [a;], '\' AS b FROM json_each('[7]');--x"
    assert rulegen.Database().read_table(query=query).to_dict("records") == [{"a;": 7, "b": "\\"}]
