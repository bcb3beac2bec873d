"""SQLite, through Python's own driver."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from rulegen.ahead import ahead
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
        return self._in_any_encoding(lambda: self._read(statement))

    def read_table(self, schema: str | None, table: str, columns: list[str]) -> "pd.DataFrame":
        from rulegen.db.sqlite_bulk import blocks_of
        from rulegen.records.frames import frame_of

        declared = dict(self.driver.execute("SELECT name, type FROM pragma_table_xinfo(?, ?)", (table, schema)))
        name = self.quoted(schema, table)
        hides_row_ids = "_rowid_" in map(str.lower, declared)
        if table not in self.table_names(schema) or hides_row_ids or not self._can_pack(name):
            return self.read(self.selection(schema, table, columns))
        names, types = list(map(self.quoted, columns)), [declared[column] for column in columns]
        return self._in_any_encoding(lambda: frame_of(columns, blocks_of(self.driver, name, names, types)))

    def append(self, table: str, columns: list[str], blocks: Iterable[list[Any]]) -> None:
        from rulegen.db.sqlite_bulk import insertions

        into = self.target(table, columns)
        for statements in ahead(insertions(into, block) for block in blocks):
            for statement, rows in statements:
                self.driver.executemany(statement, rows)

    def _can_pack(self, table: str) -> bool:
        try:
            self.driver.execute(f"SELECT _rowid_ FROM {table} LIMIT 0")
        except sqlite3.OperationalError:  # WITHOUT ROWID
            return False
        return bool(self.run("PRAGMA encoding").scalar() == "UTF-8")

    def _in_any_encoding(self, read: Callable[[], "pd.DataFrame"]) -> "pd.DataFrame":
        try:
            return read()
        except sqlite3.OperationalError as error:
            if not str(error).startswith("Could not decode"):
                raise
        # Decoding in Python is slow, so it waits until it is needed.
        usual, self.driver.text_factory = self.driver.text_factory, legacy_text
        try:
            return read()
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
