from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest
import sqlalchemy as sa
from alembic import command
from places import everywhere, on
from support import TARGET

import rulegen
from rulegen.db import migrate
from rulegen.db.connection import Store


@everywhere
def test_a_database_of_the_first_format_is_read_as_it_is_and_upgraded_by_a_write(db, place, sql, dump):
    built = db.build()
    sql("DROP TABLE rulegen_notes")
    sql("UPDATE rulegen_alembic_version SET version_num = '0001'")
    before = dump()
    assert list(rulegen.Database(place.reader()).rules()) == list(built)
    assert repr(db.describe()) == repr(db.describe("Rekam_Medis"))
    assert dump() == before
    assert db.build().origin.derived_from == "Rekam_Medis"
    db.import_file("records.csv", append=True)
    assert db.build().tree.cases[0] == 400
    assert sql("SELECT * FROM rulegen_alembic_version") == [(migrate.REVISIONS[-1],)]


@everywhere
def test_tables_that_the_first_migration_made_come_to_hold_any_text(place, records, sql, monkeypatch):
    upgrade = command.upgrade
    with monkeypatch.context() as patch, place.engine.connect() as connection:
        patch.setattr(command, "upgrade", lambda settings, _: upgrade(settings, "0001"))
        migrate.upgrade(connection)
    assert "rulegen_notes" not in place.tables()
    records.assign(**{TARGET: records[TARGET] + "🙂"}).to_csv("emoji.csv", index=False)
    db = rulegen.Database(place.location)
    db.import_file("emoji.csv")
    assert list(db.build()) == list(db.rules())
    assert ("DBD🙂",) in sql("SELECT conclusion FROM Aturan")


@on("mariadb")
def test_a_migration_that_is_interrupted_at_any_step_is_finished_by_the_next(place, new_place):
    for step in count(1):
        store, changes = Store(new_place("mariadb").location), count(1)

        @sa.event.listens_for(store.engine, "after_cursor_execute")
        def interrupt(connection, cursor, statement, *_, step=step, changes=changes):
            if statement.split()[0] in ("CREATE", "INSERT", "ALTER", "UPDATE") and next(changes) == step:
                raise KeyboardInterrupt

        with suppress(KeyboardInterrupt):
            with store.transaction(writes=True) as connection:
                migrate.upgrade(connection)
            break
        db = rulegen.Database(store.engine)
        with pytest.raises(rulegen.RulegenError, match="no rule base"):
            db.rules()
        assert list(db.build(query=f"SELECT 1 AS x, 'A' AS {TARGET} UNION SELECT 2, 'B'")) == list(db.rules())
    assert step > 8


@everywhere
def test_first_imports_at_once_wait_for_each_other(place, records):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: rulegen.Database(place.location).import_file("records.csv", append=True), range(3)))
    assert place.sql("SELECT count(*) FROM Rekam_Medis") == [(600,)]


def test_rules_are_read_from_a_database_whose_upgrade_was_cut_short(db, sql):
    built = db.build()
    for table in "lists", "rules", "consultations":
        sql(f"DROP TABLE rulegen_{table}")
    sql("UPDATE rulegen_alembic_version SET version_num = '0002'")
    assert list(db.rules()) == list(built)
