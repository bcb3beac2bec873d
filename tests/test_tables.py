"""Other people's tables are read as they are, and never altered."""

import os
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from places import SERVERS, cells, everywhere, on, on_servers
from support import TARGET, assert_same_rules, random_cases

import rulegen
from rulegen import RulegenError

FEVERS = [("36,5", "A"), ("36,9", "A"), ("37", "A"), ("39,5", "B"), ("39", "B"), ("40,1", "B")]


def fill_fevers(place, table):
    place.fill(table, f'"Suhu" VARCHAR(5), "{TARGET}" VARCHAR(5)', FEVERS)


def premises(rules):
    return [rule.premise for rule in rules]


@everywhere
@pytest.mark.parametrize("table", ["rekam_medis", '"REKAM_MEDIS"'])
def test_records_in_any_case_with_numbers_as_text(place, sql, table):
    fill_fevers(place, table)
    rules = rulegen.Database(place.location).build()
    assert (premises(rules), rules.origin.derived_from) == (["Suhu <= 37", "Suhu > 37"], "Rekam_Medis")
    assert (sql(f"SELECT * FROM {table}"), len(sql("SELECT * FROM Kasus"))) == (FEVERS, 6)


@everywhere
def test_views_and_dotted_names_through_an_account_that_only_reads(place, sql):
    fill_fevers(place, '"poli.umum"')
    sql('CREATE VIEW rekam_medis AS SELECT * FROM "poli.umum"')
    sql(f'CREATE {"MATERIALIZED" if place.kind == "postgresql" else ""} VIEW ringkas AS SELECT * FROM "poli.umum"')
    reader, before = place.reader(), place.dump()
    for table in None, "Ringkas", "poli.umum":
        assert premises(rulegen.Database("rules.db").build(table, source=reader)) == ["Suhu <= 37", "Suhu > 37"]
    with pytest.raises(RulegenError, match=r"Cannot write.*--source"):
        rulegen.Database(reader).build()
    assert place.dump() == before


@on_servers
def test_another_schema(place, new_place, sql, records):
    schema = new_place("mariadb").url.database if place.kind == "mariadb" else "poli"
    sql(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    place.fill(
        f"{schema}.kasus", f'k INT PRIMARY KEY, suhu TEXT, "{TARGET}" TEXT', [(7 * i, *FEVERS[i]) for i in range(6)]
    )
    db = rulegen.Database(place.location)
    rules = db.build(f"{schema}.Kasus")
    assert (len(rules), rules.origin.source, rules.recipe.left_out) == (2, f"{schema}.kasus", {"k": "key"})
    with pytest.raises(RulegenError, match=f"Did you mean '{schema}.kasus'"):
        db.build(f"{schema}.kasu")
    if place.kind == "postgresql":
        with pytest.raises(RulegenError, match=r"Did you mean 'poli\.kasus'"):
            db.build("kasus")
    with pytest.raises(RulegenError, match="without a schema"):
        db.import_file("records.csv", f"{schema}.kasus", replace=True)


@on_servers
def test_an_account_that_may_read_one_table_only(db, place, records):
    db.build()
    reader = place.reader("Rekam_Medis")
    assert repr(rulegen.Database(reader).describe("Rekam_Medis")) == repr(db.describe())
    assert_same_rules(rulegen.Database("rules.db").build("Rekam_Medis", source=reader), rulegen.learn(records))


@on_servers
def test_declared_types(place, sql):
    is_mariadb = place.kind == "mariadb"
    if not is_mariadb:
        sql("CREATE TYPE tingkat AS ENUM ('1', '2', '3')")
    columns = {  # the type, the cell as SQL, and the cell as it is read
        "single": ("FLOAT" if is_mariadb else "REAL", "37.6", 37.6),
        "seven_digits": ("FLOAT" if is_mariadb else "REAL", "1234.567", 1234.567),
        "exact": ("DECIMAL(6, 3)", "1.250", 1.25),
        "nik": ("DECIMAL(20, 2)", "9999999999999999", 9999999999999999),
        "longer": ("DECIMAL(25)", "1" * 25, "1" * 25),
        "grade": ("ENUM('1', '2', '3')" if is_mariadb else "tingkat", "'2'", "2"),
        "yes": ("BOOLEAN", "TRUE", 1),
        "flag": ("BIT(1)", "b'1'", 1 if is_mariadb else "1"),
        "padded": ("CHAR(9)", "'Ya'", "Ya"),
        "born": ("DATE", "'1990-08-05'", "1990-08-05"),
        "never": ("DATE", *(("'0000-00-00'", "0000-00-00") if is_mariadb else ("'infinity'", "infinity"))),
        "seen": ("DATETIME" if is_mariadb else "TIMESTAMP", "'2024-03-01 08:30:00'", "2024-03-01 08:30:00"),
        "clock": ("TIME", "'08:30:00'", "08:30:00"),
        "document": ("JSON", "'[1, null]'", "[1, null]"),
        "several": (*(("SET('a', 'b')", "'a,b'", "a,b") if is_mariadb else ("TEXT[]", "'{a,b}'", "a, b")),),
        "photo": (*(("BLOB", "x'ffd8'") if is_mariadb else ("BYTEA", r"'\xffd8'")), b"\xff\xd8"),
        "bytes": ("VARBINARY(9)" if is_mariadb else "BYTEA", "'Ya'", "Ya"),
    }
    sql(f"CREATE TABLE t ({', '.join(f'{name} {kind}' for name, (kind, _, _) in columns.items())})")
    sql(f"INSERT INTO t VALUES ({', '.join(cell for _, cell, _ in columns.values())}), ({'NULL, ' * 16}NULL)")
    if not is_mariadb:
        sql(f"ALTER DATABASE {place.url.database} SET datestyle = 'SQL, MDY'")
    db, expected = rulegen.Database(place.location), {name: [cell, None] for name, (_, _, cell) in columns.items()}
    table, queried = db.read_table("t"), db.read_table(query="SELECT * FROM t")
    assert cells(table) == expected
    assert cells(queried) == expected | ({"seven_digits": [1234.57, None]} if is_mariadb else {})
    assert table["grade"].dtype == queried["grade"].dtype == "category"
    assert list(table.select_dtypes(object, exclude="str").columns) == ["photo"]
    assert list(cells(db.read_table(query="SELECT * FROM t WHERE yes IS NULL")).values()) == [[None]] * len(columns)


@on("postgresql")
def test_an_array_is_a_list_of_its_items(place, sql):
    sql("CREATE TYPE gejala AS ENUM ('mual', 'nyeri otot')")
    arrays = (
        """ARRAY['nyeri otot', 'mual']::gejala[] AS a, ARRAY['5" x', NULL, 'NULL', '{y}'] AS b, ARRAY[[1], [2]] AS c"""
    )
    frame = rulegen.Database(place.location).read_table(query=f"SELECT {arrays}")
    assert cells(frame) == {"a": ["nyeri otot, mual"], "b": ['5" x, NULL, {y}'], "c": ["1, 2"]}


@on("mariadb")
def test_an_enum_of_numbers_stays_nominal_through_kasus(place):
    place.fill("t", f"Derajat ENUM('1', '2', '3'), {TARGET} TEXT", [("123"[i % 3], "ABA"[i % 3]) for i in range(12)])
    db = rulegen.Database("rules.db")
    assert premises(db.build("t", source=place.location)) == ["Derajat = 1", "Derajat = 2", "Derajat = 3"]
    assert list(db.build()) == list(db.rules(version=1))


@everywhere
def test_a_photo_reaches_no_rule(place, caplog):
    rows = [(bytes([255, i // 3]), *fever) for i, fever in enumerate(FEVERS)]
    place.fill(
        "rekam_medis", f"foto {'BYTEA' if place.kind == 'postgresql' else 'BLOB'}, suhu TEXT, {TARGET} TEXT", rows
    )
    assert [attribute.name for attribute in rulegen.Database(place.location).build().schema.attributes] == ["suhu"]
    assert "Binary data" in caplog.text


@pytest.mark.parametrize(
    ("kind", "options", "cell"),
    [
        ("sqlite", "", "CAST(x'3338b043' AS TEXT)"),
        ("mariadb", "CHARACTER SET latin1", "x'3338b043'"),
        ("postgresql", "ENCODING LATIN1 LOCALE 'C' TEMPLATE template0", r"E'38\260C'"),
        ("postgresql", "ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0", r"E'38\260C'"),
    ],
)
def test_old_encodings(new_place, kind, options, cell):
    place = new_place(kind, options=options)
    place.sql('CREATE TABLE t ("Suhu °C" VARCHAR(9))')
    place.sql(f"INSERT INTO t VALUES ({cell}), ('39°C')")
    db = rulegen.Database(place.location)
    assert cells(db.read_table("t")) == {"Suhu °C": ["38°C", "39°C"]}
    assert cells(db.read_table(query="SELECT * FROM t UNION ALL SELECT '40°C'"))["Suhu °C"] == ["38°C", "39°C", "40°C"]


@pytest.mark.parametrize("kind", SERVERS)
def test_rules_are_identical_to_the_last_bit(new_place, kind):
    place, rng = new_place(kind), np.random.default_rng(0)
    if kind == "postgresql":
        place.sql(f"ALTER DATABASE {place.url.database} SET extra_float_digits = -3")
    edges = [5e-324, 1e-323, 2.2250738585072014e-308, 1e-6, 3e-6, 0.1 + 0.2, 37.6, 1e22, 1e23, 1.7976931348623157e308]
    numbers = np.repeat([*edges, *rng.normal(size=30) * 10.0 ** rng.integers(-300, 300, 30)], 8)
    hard = pd.DataFrame({"Kadar": numbers, TARGET: [f"Ω🙂{i // 8}" for i in range(len(numbers))]})
    for frame in hard, *map(random_cases, range(3)):
        frame.to_parquet("cases.parquet")
        server, local = rulegen.Database(place.location), rulegen.Database("rules.db")
        for db in server, local:
            db.import_file("cases.parquet", replace=True)
            db.build(prune=False)
        assert list(server.rules()) == list(local.rules()) == list(rulegen.learn(frame, prune=False))
        assert server.rules().export("json") == local.rules().export("json")
        assert cells(server.read_table(query="SELECT * FROM Kasus")) == cells(
            local.read_table(query="SELECT * FROM Kasus")
        )


@on_servers
def test_single_precision_and_decimals_give_the_thresholds_as_typed(place):
    rows = [
        (Decimal(t), label) for t, label in zip(["36.1", "36.8", "37.6", "37.7", "38.3", "39.9"], "AAABBB", strict=True)
    ]
    for table, kind in ("a", "FLOAT(24)"), ("b", "DECIMAL(4, 1)"):
        place.fill(table, f"suhu {kind}, {TARGET} TEXT", rows)
        assert rulegen.Database(place.location).build(table).rule(1).conditions[0].value == 37.6


def test_a_sqlite_source_is_never_created():
    for source in "missing.db", "sqlite:///missing.db", "sqlite:///file:missing.db?uri=true&mode=rwc":
        with pytest.raises(RulegenError, match="--source"):
            rulegen.Database().build(source=source)
    assert os.listdir() == []
