"""Time `rulegen import` and `rulegen build` on each database, whole process, beside pandas and scikit-learn.

.ci/servers python benchmarks/databases.py [--rows 1000000] [--shapes symptoms] [--seed 0] [--repeats 1]
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager

import sqlalchemy as sa
from harness import TARGET, Spent, arguments, print_table, python, save, workload

CONNECT = """
import sys, pandas
if "://" in sys.argv[1]:
    import sqlalchemy
    database = sqlalchemy.create_engine(sys.argv[1])
else:
    import sqlite3
    database = sqlite3.connect(sys.argv[1])
"""
IMPORT = CONNECT + 'pandas.read_csv("cases.csv").to_sql("peer", database, index=False, if_exists="replace")'
BUILD = f"""{CONNECT}
import harness
cases = pandas.read_sql("SELECT * FROM peer", database)
harness.peer_tree().fit(harness.encoded(cases.drop(columns="{TARGET}")), cases["{TARGET}"])
"""


@contextmanager
def database_at(server: str) -> Iterator[str]:
    with sa.create_engine(server, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool).connect() as connection:
        connection.exec_driver_sql("CREATE DATABASE rulegen_benchmark")
        try:
            yield sa.make_url(server).set(database="rulegen_benchmark").render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql("DROP DATABASE rulegen_benchmark")


def databases() -> Iterator[tuple[str, str]]:
    yield "SQLite", "rulegen.db"
    for name in "PostgreSQL", "MariaDB":
        if server := os.environ.get(f"RULEGEN_TEST_{name.upper()}"):
            with database_at(server) as url:
                yield name, url


def compare(database: str, repeats: int) -> Iterator[str]:
    for command, script in (["import", "cases.csv", "--table=Kasus", "--replace"], IMPORT), (["build"], BUILD):
        turns = [
            (python("-m", "rulegen", *command, "--db", database), python("-c", script, database))
            for _ in range(repeats)
        ]
        ours, theirs = (Spent(*map(min, zip(*side, strict=True))) for side in zip(*turns, strict=True))
        yield f"**{theirs.seconds / ours.seconds:.1f}x** ({ours.seconds:.1f} s, {theirs.seconds:.1f} s)"
        yield f"{ours.gigabytes / theirs.gigabytes:.2f} ({ours.gigabytes:.2f} GB)"


def table_rows(shape: str, rows: int, seed: int, repeats: int) -> Iterator[list[str]]:
    save(workload(shape, rows, seed), "cases.csv")
    for name, database in databases():
        yield [name, shape, f"{rows:,}", *compare(database, repeats)]


if __name__ == "__main__":
    chosen = arguments(__doc__, rows=[1_000_000], shapes=["symptoms"], repeats=1)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        python("-m", "rulegen", "demo")  # Compiles.
        print_table(
            ["Database", "Shape", "Rows", "`import`", "Its memory", "`build`", "Its memory"],
            (
                row
                for rows in chosen.rows
                for shape in chosen.shapes
                for row in table_rows(shape, rows, chosen.seed, chosen.repeats)
            ),
        )
