"""SQLite, through Python's own driver."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from rulegen.db.backend import Backend, Trouble, legacy_text, without_ending

if TYPE_CHECKING:
    import pandas as pd


class SQLite(Backend):
    title = "SQLite"
    most_columns = 2000

    @contextmanager
    def session(self, writes: bool) -> Iterator[None]:
        was_read_only = self.run("PRAGMA query_only").scalar()
        try:
            self.run(f"PRAGMA query_only = {was_read_only if writes else 1}")
            # The driver would begin only at the first INSERT, after the tables had been dropped or made.
            if not self.driver.in_transaction:
                self.run("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield
        finally:
            if not self.connection.invalidated:
                self.connection.rollback()
                self.driver.execute(f"PRAGMA query_only = {was_read_only}")

    def read(self, statement: str) -> "pd.DataFrame":
        try:
            return self._read(statement)
        except sqlite3.OperationalError as error:
            if not str(error).startswith("Could not decode"):
                raise
        # Decoding in Python is slow, so it waits until it is needed.
        usual, self.driver.text_factory = self.driver.text_factory, legacy_text
        try:
            return self._read(statement)
        finally:
            self.driver.text_factory = usual

    def _read(self, statement: str) -> "pd.DataFrame":
        from rulegen.records.frames import frame_of_cursor

        with closing(self.driver.execute(statement)) as cursor:
            return frame_of_cursor(cursor, [column[0] for column in cursor.description])

    def lone_select(self, query: str) -> str:
        query = without_ending(query, r"""'[^']*'|"[^"]*"|\[[^]]*]""", "--")
        self.run(f"EXPLAIN SELECT EXISTS ({query}\n)").close()
        return query

    @staticmethod
    def reason(error: BaseException) -> str:
        return re.split(r"\n| with text |(?<=JSON path)|(?<=unrecognized token)", str(error))[0]

    @staticmethod
    def trouble(error: BaseException) -> Trouble:
        return "forbidden" if getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY") else None
