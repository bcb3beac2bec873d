"""Running a command in a process of its own, and making it fail at a chosen point."""

import logging
import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa
from places import fresh_place

import rulegen
from rulegen.cli import run
from rulegen.db.notes import note_of
from rulegen.db.ownership import Table
from rulegen.notices import progress

_SESSIONS = {
    "postgresql": "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
    "AND backend_type = 'client backend'",
    "mariadb": "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()",
}


class Ending(NamedTuple):
    status: int
    err: str


def forked(arguments, prepare=lambda: None):
    """A fork is warm already, so that hundreds of them take little time."""

    def main():
        logging.root.handlers.clear()  # Those of pytest would hide what a library logs.
        with open("stderr.txt", "w", buffering=1) as sys.stderr, open(os.devnull, "w") as sys.stdout:
            sys.unraisablehook, threading.excepthook = sys.__unraisablehook__, threading.__excepthook__
            signal.signal(signal.SIGINT, signal.default_int_handler)
            prepare()
            try:
                status = run(arguments)
                signal.signal(signal.SIGINT, signal.SIG_IGN)
            except BaseException:
                sys.excepthook(*sys.exc_info())
                status = 1
            os._exit(status)

    child = multiprocessing.get_context("fork").Process(target=main)
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode is not None, "It hangs."
    return Ending(child.exitcode, Path("stderr.txt").read_text())


def at_each_point(act):
    """Before and after each statement, before a commit, and between blocks of rows. `act` is told what comes."""
    for event in "before_cursor_execute", "after_cursor_execute":
        sa.event.listen(sa.Engine, event, lambda _, __, statement, *___: act(statement.split()[0]))
    sa.event.listen(sa.Engine, "commit", lambda _: act("COMMIT"))
    progress.addFilter(lambda _: act("ROWS"))


def points_of(arguments):
    """Run a command undisturbed, and return the first word of each point."""
    with open("points.txt", "w", buffering=1) as file:
        ending = forked(arguments, lambda: at_each_point(lambda word: print(word, file=file)))
    assert ending.status == 0, ending.err
    return Path("points.txt").read_text().split()


def failing(arguments, fault, point, delay):
    """With a delay, the fault comes from outside and can fall within a statement or a commit."""
    passed = iter(range(sys.maxsize))

    def act(_):
        if next(passed) == point:
            threading.Timer(delay, fault).start() if delay else fault()

    return forked(arguments, lambda: at_each_point(act))


def kill(_):
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt(_):
    os.kill(os.getpid(), signal.SIGINT)


def disconnect(place):
    for (session,) in place.sql(_SESSIONS[place.kind]):
        with suppress(place.engine.dialect.loaded_dbapi.Error):  # It may have ended by itself.
            place.sql(f"KILL {session}" if place.kind == "mariadb" else f"SELECT pg_terminate_backend({session})")


def settle(place):
    """A server finishes the statement of a client that is gone."""
    deadline = time.monotonic() + 30
    while place.kind != "sqlite" and place.sql(_SESSIONS[place.kind]):
        assert time.monotonic() < deadline, "A session was left open."
        time.sleep(0.005)


def copy_tables(original, place):
    if place.kind == "sqlite":
        shutil.copy(original.location, place.location)
    elif place.kind == "mariadb":
        with place.engine.connect() as connection:
            connection.exec_driver_sql("SET foreign_key_checks = 0")
            for table in original.tables():
                source = f"{original.url.database}.{table}"
                connection.exec_driver_sql(connection.exec_driver_sql(f"SHOW CREATE TABLE {source}").one()[1])
                connection.exec_driver_sql(f"INSERT INTO {table} SELECT * FROM {source}")


@contextmanager
def copy_of(original, file="copy.db", options="", prepare=lambda place: None):
    settle(original)
    template = f"TEMPLATE {original.url.database} {options}" * (original.kind == "postgresql")
    with fresh_place(original.kind, file, template) as place:
        prepare(place)
        copy_tables(original, place)
        yield place
    for leftover in Path(file).parent.glob(f"{Path(file).name}*"):
        leftover.unlink()


def state_of(place):
    """What a user sees. Each part must be whole by itself."""
    db, state = rulegen.Database(place.location), dict.fromkeys(["Rekam_Medis", "Kasus", "Hasil"])
    with db._transaction(writes=False) as connection:
        for name in state.keys() & {name.title() for name in place.tables()}:
            rows = connection.exec_driver_sql(f"SELECT * FROM {name}")
            state[name] = (
                list(rows.keys()),
                sorted(map(repr, rows)),
                note_of(connection, Table(name.lower() if place.kind == "postgresql" else name)),
            )
    state["rules"] = db.versions() and (
        len(db.versions()),
        db.active_version(),
        db.rules().export("json"),
        sorted(place.sql("SELECT * FROM Aturan")),
    )
    return state
