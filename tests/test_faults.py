"""After any fault, the records and the rules are whole, old or new, and the next command works."""

import os
import re
import resource
import shutil
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from faults import copy_of, disconnect, failing, forked, interrupt, kill, points_of, settle, state_of
from places import everywhere, on_servers

from rulegen.db import packed, tables
from rulegen.demo import synthetic_records

COMMANDS = {
    "first import": "import new.csv --replace",
    "replace": "import new.csv --replace",
    "append": "import new.csv --append",
    "widen": "import wider.csv --append",
    "cases": "cases --exclude Batuk",
    "build": "build --algorithm cart --exclude Batuk",
    "load": "load edited.txt",
    "upgrade": "load edited.txt",
    "into": "diagnose --table Kasus --into Hasil",
}
READS = ("SELECT", "PRAGMA", "SHOW", "SET", "DESCRIBE", "SAVEPOINT", "RELEASE")
NOTICES = ("Left out", "Line ", "Compiling", "Reading", "Preparing", "Growing", "Pruning", "Writing")
TIMES = int(os.environ.get("RULEGEN_TEST_FAULTS", "1"))  # as many points


class Trial:
    """A command, with the database before and after it."""

    def __init__(self, name, original, cli):
        self.name, self.original, self.cli, self.old = name, original, cli, state_of(original)
        with copy_of(original) as place:
            self.points = points_of(self.arguments(place))
            self.new = state_of(place)
        assert self.new != self.old

    def arguments(self, place):
        return [*COMMANDS[self.name].split(), "--db", place.location]

    def check(self, place, ending, where=None):
        where = self.name, where, ending
        lines = [line for line in ending.err.splitlines() if line and not line.startswith(NOTICES)]
        if ending.status > 0:
            assert (ending.status, len(lines), lines[-1].split()[0]) in ((2, 1, "Error:"), (130, 1, "Stopped.")), where
        settle(place)
        state = state_of(place)
        assert [part for part in state if state[part] not in (self.old[part], self.new[part])] == [], where
        assert ending.status or state == self.new, where
        if state == self.new:
            assert self.cli("build", "--db", place.location).status == 0, where
        else:
            outcome = self.cli(*self.arguments(place))
            assert (outcome.status, state_of(place) == self.new) == (0, True), (where, outcome)
        assert {name for name in place.tables() if name.startswith(("rulegen_d", "_"))} == set(), where
        return "new" if state == self.new else "old"


@pytest.fixture
def trial(db, place, new_place, cli, monkeypatch):
    monkeypatch.setattr(packed, "CELLS_A_BLOCK", 2000)
    synthetic_records(150, 1).to_csv("new.csv", index=False)
    synthetic_records(150, 2).assign(Umur="dewasa").to_csv("wider.csv", index=False)
    Path("edited.txt").write_text("IF Suhu > 40 THEN Tifoid\n" + db.build().export())

    def made(name):
        original = place
        if name == "first import":
            original = new_place(place.kind, file="empty.db")
            original.tables()
        elif name == "upgrade":
            original = stack.enter_context(copy_of(place, "first.db"))
            first = (tables.versions, tables.attributes, tables.nodes, tables.active, tables.aturan)
            for table in set(tables.metadata.sorted_tables) - set(first):
                original.sql(f"DROP TABLE {table.name}")
            original.sql("UPDATE rulegen_alembic_version SET version_num = '0001'")
        return Trial(name, original, cli)

    with ExitStack() as stack:
        yield made


def sweep(trials, fault, count):
    """Seeded points, most of them where something is written."""
    rng, seen = np.random.default_rng(0), Counter()
    for trial in trials:
        odds = np.array([1 if word in READS else 10 for word in trial.points])
        points, hits = rng.choice(len(odds), len(odds), False, odds / odds.sum()).tolist(), 0
        while points and hits < count * TIMES:
            point, delay = points.pop(0), rng.choice([0, rng.uniform(0, 0.003)])
            with copy_of(trial.original) as place:
                ending = failing(trial.arguments(place), partial(fault, place), point, delay)
                seen[ending.status, trial.check(place, ending, (point, trial.points[point], delay))] += 1
            hits += ending.status != 0  # A late fault can miss.
    print(dict(seen))
    return Counter(status for status, _ in seen.elements())


@pytest.mark.long
@everywhere
def test_a_kill(trial):
    assert sweep(map(trial, COMMANDS), kill, 12)[-9] >= 100


@pytest.mark.long
@everywhere
def test_ctrl_c(trial):
    assert sweep(map(trial, COMMANDS), interrupt, 3)[130] >= 27


@pytest.mark.long
@on_servers
def test_a_dropped_connection(trial):
    assert sweep(map(trial, COMMANDS), disconnect, 3)[2] >= 27


def test_a_few_kills_of_a_build(trial):
    assert sweep([trial("build")], kill, 3)[-9]


def limit_files(size):
    """To a process, this limit is much like a full disk, and it needs no privilege."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


def test_an_import_that_outgrows_the_limit_on_files(trial):
    append = trial("append")
    with copy_of(append.original) as place:
        ending = forked(append.arguments(place), limit_files(os.path.getsize(place.location)))
        assert (ending.status, append.check(place, ending)) == (2, "old")


@pytest.mark.parametrize(
    "command",
    [
        *("rules -o x.html", "rules -o x.xlsx", "tree -o x.svg", "worksheet -o x.xlsx"),
        *("diagnose --file records.csv -o x.csv", "diagnose --file records.csv -o x.xlsx"),
    ],
)
def test_an_export_that_finds_no_room_leaves_the_file_as_it_was(db, command):
    db.build()
    (path := Path(command.split()[-1])).write_text("earlier")
    ending = forked(command.split(), limit_files(3000))
    assert (ending.status, path.read_text()) == (2, "earlier"), ending.err
    assert "File too large" in ending.err.splitlines()[-1]
    assert list(Path().glob(".rulegen*")) == []


@contextmanager
def small_disk(folder):
    owner = os.stat(folder)
    options = f"size=64m,mode=700,uid={owner.st_uid},gid={owner.st_gid}"
    if subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("this account may not mount a tmpfs")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def on_a_small_disk(original):
    """A copy of the database, and the folder of the disk that holds its tables."""
    with ExitStack() as stack:
        if original.kind == "sqlite":
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir="."))
            stack.enter_context(small_disk(folder))
            yield stack.enter_context(copy_of(original, f"{folder}/copy.db")), folder
            return
        ((data,),) = original.sql("SELECT @@datadir" if original.kind == "mariadb" else "SHOW data_directory")
        if not data.startswith("/tmp/rulegen-servers."):
            pytest.skip("only the disk of a server that .ci/servers started is filled")
        folder = Path(data).parent / f"small-{original.kind}"
        folder.mkdir()
        stack.callback(shutil.rmtree, folder)
        shutil.chown(folder, os.stat(data).st_uid)
        stack.enter_context(small_disk(folder))
        if original.kind == "postgresql":
            original.sql(f"CREATE TABLESPACE small LOCATION '{folder}'")
            stack.callback(original.sql, "DROP TABLESPACE small")

        def move(place):
            if place.kind == "mariadb":
                usual = Path(data, place.url.database)
                usual.symlink_to(shutil.move(usual, folder))
                shutil.chown(usual, os.stat(data).st_uid)

        yield stack.enter_context(copy_of(original, options="TABLESPACE small", prepare=move)), folder


def relieve(place, filler):
    """MariaDB aborts if a rollback finds no room within five seconds."""
    while place.kind == "mariadb":
        time.sleep(0.5)
        if place.sql("SELECT 1 FROM information_schema.innodb_trx WHERE trx_state = 'ROLLING BACK'"):
            filler.truncate(0)


@pytest.mark.long
@everywhere
def test_a_full_disk(trial):
    synthetic_records(4000, 1).to_csv("new.csv", index=False)
    seen = Counter()
    for each in map(trial, COMMANDS):
        for room in 0, 40_000, 200_000:
            with (
                on_a_small_disk(each.original) as (place, folder),
                open(filler := Path(folder, "filler"), "wb") as file,
            ):
                place.tables()  # PostgreSQL writes a cache at the first connection.
                os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(folder).free - room)
                ending = forked(each.arguments(place), threading.Thread(target=relieve, args=(place, file)).start)
                file.truncate(0)
                filler.unlink()
                assert not ending.status or re.search("is full|No space|No more room|could not extend", ending.err)
                seen[ending.status, each.check(place, ending, room)] += 1
    print(dict(seen))
    assert sum(count for (status, *_), count in seen.items() if status) >= 10
