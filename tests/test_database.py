import os
import stat
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from places import everywhere
from support import assert_same_rules

import rulegen
from rulegen import RulegenError
from rulegen.db import aturan, migrate, tables
from rulegen.db.ownership import find_table


@everywhere
def test_a_build_stores_the_rules_that_learn_gives(db, records, sql, place):
    built = db.build()
    assert_same_rules(built, rulegen.learn(records))
    assert list(rulegen.Database(place.location).rules()) == list(built)
    assert sql("SELECT * FROM Aturan") == [
        (1, r.number, r.premise, r.conclusion, r.confidence, r.cases, r.errors, r.inherited) for r in built
    ]


@everywhere
def test_each_build_is_a_new_version_and_aturan_holds_the_newest(db, sql):
    first, second = db.build(), db.build(min_cases=30)
    assert (first.version, second.version, db.rules().version) == (1, 2, 2)
    assert sql("SELECT version, count(*) FROM Aturan GROUP BY version") == [(2, len(second))]
    assert list(db.rules(version=1)) == list(first)
    assert db.rules().settings.min_cases == 30
    with pytest.raises(RulegenError, match="no version 3"):
        db.rules(version=3)


@pytest.mark.parametrize(
    "location", ["sqlite:///other.db", "sqlite://", lambda: sa.create_engine("sqlite:///other.db")]
)
def test_a_url_or_an_engine(records, location):
    db = rulegen.Database(location() if callable(location) else location)
    db.import_file("records.csv")
    assert list(db.build()) == list(db.rules())
    db.engine.dispose()


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX's")
def test_only_the_owner_can_read_a_new_database(db):
    assert stat.S_IMODE(os.stat("rulegen.db").st_mode) == 0o600


@everywhere
def test_the_migrations_make_the_declared_tables(db):
    scripts = ScriptDirectory(str(files("rulegen.migrations").joinpath("env.py").parent))
    assert [script.revision for script in scripts.walk_revisions()] == list(reversed(migrate.REVISIONS))
    with db.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": migrate.VERSION_TABLE})
        declared = sa.MetaData()
        for table in tables.metadata.sorted_tables:
            table.to_metadata(declared, name=find_table(connection, table.name))
        differences = [d for d in compare_metadata(context, declared) if d[0] != "remove_table_comment"]  # a mark
    assert [(kind, table.name.lower()) for kind, table in differences] == [("remove_table", "rekam_medis")]


@everywhere
def test_a_database_from_a_newer_release_is_refused(db, sql, dump):
    db.build()
    sql("UPDATE rulegen_alembic_version SET version_num = '9999'")
    before = dump()
    for use in db.rules, db.build, lambda: db.import_file("records.csv", replace=True):
        with pytest.raises(RulegenError, match="newer release"):
            use()
    assert dump() == before


@everywhere
def test_a_foreign_aturan_is_left_alone(records, sql, dump, place):
    sql("CREATE TABLE aturan AS SELECT 1 AS id, 'jika demam' AS isi")
    records.to_sql("kasus", place.engine, index=False)
    before = dump()
    with pytest.raises(RulegenError, match="table aturan that rulegen did not make"):
        rulegen.Database(place.location).build(force=True)
    assert dump() == before


@everywhere
def test_a_foreign_table_in_the_place_of_ours_is_left_alone(db, sql, dump):
    db.build()
    for table in "Aturan", "Rekam_Medis":
        sql(f"CREATE TABLE salinan AS SELECT * FROM {table}")
        sql(f"DROP TABLE {table}")
        sql(f"ALTER TABLE salinan RENAME TO {table}")
    before = dump()
    with pytest.raises(RulegenError, match="did not make"):
        db.build(force=True)
    assert dump() == before
    sql("DROP TABLE Aturan")
    for mode in "replace", "append":
        with pytest.raises(RulegenError, match="did not make the table Rekam_Medis"):
            db.import_file("records.csv", **{mode: True})
    assert len(db.build()) == len(sql("SELECT * FROM Aturan"))


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE Aturan SET conclusion = 'Campak' WHERE number = 1",
        "DELETE FROM Aturan",
        "ALTER TABLE Aturan ADD catatan TEXT",
        "ALTER TABLE Aturan DROP errors",
    ],
)
@everywhere
def test_changes_in_aturan_are_not_overwritten_silently(db, sql, dump, caplog, edit):
    built = db.build()
    sql(edit)
    before = dump()
    with pytest.raises(RulegenError, match="--force"):
        db.build()
    assert dump() == before
    assert list(db.rules()) == list(built)
    assert "Aturan was changed by hand" in caplog.text
    assert [db.build(force=True).version, db.build().version] == [2, 3]


@everywhere
def test_a_build_that_fails_while_storing_changes_nothing(db, dump, monkeypatch):
    db.build()
    before, activate = dump(), aturan.activate

    def activate_and_stop(*arguments):
        activate(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(aturan, "activate", activate_and_stop)
    with pytest.raises(KeyboardInterrupt):
        db.build(min_cases=30)
    assert dump() == before


@everywhere
def test_builds_at_once_each_get_a_version(db, sql, place):
    with ThreadPoolExecutor(4) as pool:
        built = list(pool.map(lambda m: rulegen.Database(place.location).build(min_cases=m), range(2, 6)))
    assert sorted(rules.version for rules in built) == [1, 2, 3, 4]
    assert sql("SELECT DISTINCT version FROM Aturan") == [(4,)]


@everywhere
def test_an_import_neither_replaces_nor_doubles_unasked(db, records, sql):
    with pytest.raises(RulegenError, match="--append"):
        db.import_file("records.csv")
    records.head(5).rename(columns=str.lower).iloc[:, ::-1].to_csv("more.csv", index=False)
    assert db.import_file("more.csv", append=True) == 5
    stored = sql("SELECT * FROM Rekam_Medis")
    assert (len(stored), stored[200:]) == (205, stored[:5])
    db.import_file("more.csv", replace=True)
    assert sql("SELECT count(*) FROM Rekam_Medis") == [(5,)]


@everywhere
def test_a_refused_import_changes_nothing(db, records, dump):
    before = dump()
    records.rename(columns={"Suhu": "Suhuu"}).to_csv("other.csv", index=False)
    with pytest.raises(RulegenError, match="Did you mean 'Suhu'"):
        db.import_file("other.csv", append=True)
    for table in "aturan", "rulegen_nodes":
        with pytest.raises(RulegenError, match="cannot go into"):
            db.import_file("other.csv", table, replace=True)
    assert dump() == before


@everywhere
def test_awkward_names_stay_names(records, place):
    awkward = {"Suhu": 'Suhu "°C"); DROP TABLE x; --', "Demam": "order", "Batuk": "100% :b ?", "Umur": "No_Kasus"}
    renamed = records.rename(columns=awkward)
    renamed.to_csv("awkward.csv", index=False)
    db = rulegen.Database(place.location)
    db.import_file("awkward.csv")
    db.import_file("awkward.csv", 'a "table".x')
    for table in None, None, 'a "table".x':
        assert_same_rules(db.build(table, keep="No_Kasus"), rulegen.learn(renamed, keep="No_Kasus"))


def test_tables_in_an_attached_database_are_left_alone(records, sql, dump):
    for table in "Rekam_Medis", "Kasus":
        sql(f"CREATE TABLE {table} AS SELECT 1 AS x")
    before, engine = dump(), sa.create_engine("sqlite:///other.db", poolclass=sa.NullPool)
    sa.event.listen(engine, "connect", lambda connection, _: connection.execute("ATTACH 'rulegen.db' AS hospital"))
    rulegen.Database(engine).import_file("records.csv")
    rulegen.Database(engine).build()
    assert dump() == before


@pytest.mark.parametrize(
    "damage",
    [
        "children = '[1,9999]'",
        "children = '[1]'",
        "attribute = 99",
        "attribute = -2",
        "attribute = (SELECT count(*) FROM rulegen_attributes), threshold = NULL, children = '[]'",
        "threshold = NULL, attribute = NULL",
        "children = '[0,0]'",
        "class_cases = '{'",
    ],
)
@everywhere
def test_a_damaged_version_is_refused(db, sql, damage):
    db.build()
    sql(f"UPDATE rulegen_nodes SET {damage} WHERE node = 0")
    with pytest.raises(RulegenError, match="damaged"):
        db.rules()
    assert db.build().version == db.active_version() == 2


@everywhere
def test_the_list_of_versions_agrees_with_their_rules(db, sql):
    built = [db.build(algorithm="cart"), db.build(simplify=True), db.build(balance="oversample")]
    built += [
        db.load_text("IF Suhu > 38 THEN DBD\nIF Batuk = Ya THEN ISPA"),
        db.build(target="Suhu", task="regression"),
    ]
    listed = db.versions()
    assert [(each.rules, each.cases, each.target) for each in listed] == [
        (len(rules), round(rules.cases), rules.schema.target) for rules in built
    ]
    assert [each.method for each in listed] == ["cart", "simplify", "c45", "edited", "cart"]
    assert [each.version for each in listed if each.is_active] == [4]
    sql("UPDATE rulegen_nodes SET class_cases = '[]' WHERE version = 3")
    with pytest.raises(RulegenError, match="version 3 are damaged"):
        db.versions()
