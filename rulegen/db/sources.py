"""Choosing and reading the rows that cases are made from."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import pandas as pd
import sqlalchemy as sa

from rulegen.db.connection import backend_of
from rulegen.db.derived import is_derived, without_serials
from rulegen.db.notes import Note, note_of
from rulegen.db.ownership import CASES, DERIVED, RECORDS, Table, find_table, mark_of, require_table
from rulegen.db.reading import headers_of, key_columns, read_frame, read_query
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.cases import Preparation, prepare, reprepare
from rulegen.records.coverage import links, records_without_case
from rulegen.records.frames import holds_binary
from rulegen.records.recipe import Recipe
from rulegen.settings import Settings

QUERY = "query"
"""Stands for a query wherever a table would be named. Its text can hold a patient's name."""


@dataclass(frozen=True)
class Rows:
    name: str
    frame: pd.DataFrame
    keys: Collection[str] = ()
    note: Note = field(default_factory=Note)
    is_derived: bool = False  # by rulegen, and unchanged since

    def prepared(self, settings: Settings) -> Preparation:
        frame, patients = without_serials(self.frame, self.note) if self.is_derived else (self.frame, None)
        if binary := [str(name) for name, column in frame.items() if holds_binary(column)]:
            notices.warning(Message("Binary data is no finding, so it is read as empty: {names}.", names=binary))
            frame = frame.assign(**dict.fromkeys(binary, float("nan")))
        if self.note.recipe is None or self.note.target is None:
            return prepare(frame, settings, self.keys)
        return reprepare(frame, settings, Recipe.of(self.note.recipe), self.note.target, self.keys, patients)


def query_rows(connection: sa.Connection, query: str) -> Rows:
    frame = read_query(connection, query)
    if frame.empty:
        raise RulegenError("The query gave no rows. Check its conditions.")
    return Rows(QUERY, frame)


def table_rows(connection: sa.Connection, name: str) -> Rows:
    rows = _rows(connection, require_table(connection, name))
    if rows.frame.empty:
        raise RulegenError("The table {table} is empty. Fill it, or name another with --table.", table=rows.name)
    return rows


def default_rows(connection: sa.Connection, is_source: bool = False) -> Rows:
    """Kasus, unless it only mirrors Rekam_Medis. In a source, any derived Kasus gives way to the records."""
    cases, records = find_table(connection, CASES), find_table(connection, RECORDS)
    if not cases and not records:
        if is_source:
            raise RulegenError("The source has no table Kasus or Rekam_Medis. Give --table or --query.")
        raise RulegenError(
            "The database has no table Kasus or Rekam_Medis. "
            "Make one with: rulegen import FILE, or name another with --table."
        )
    if not cases:
        return table_rows(connection, RECORDS)
    if records and (is_source or may_derive(connection, None)) and is_derived(connection, cases):
        return table_rows(connection, RECORDS)
    rows = table_rows(connection, CASES)
    if not rows.is_derived and mark_of(connection, cases, DERIVED):
        notices.warning(
            Message("{table} was changed by hand, so it is no longer derived from the records.", table=CASES)
        )
    elif rows.is_derived and records:
        notices.warning(
            Message(
                "Kasus was derived from {origin}, not from the records here. To derive it from them: rulegen cases",
                origin=rows.note.derived_from,
            )
        )
    return rows


def is_default(connection: sa.Connection, table: str | None) -> bool:
    """Naming Kasus is the same as naming nothing, so that a stale one is never learned from."""
    return table is None or str(require_table(connection, table)) == CASES


def may_derive(connection: sa.Connection, table: str | None) -> bool:
    """A quick look at whether a build from this table could derive Kasus from Rekam_Medis."""
    cases = find_table(connection, CASES)
    if not is_default(connection, table) or not find_table(connection, RECORDS):
        return False
    return not cases or (
        bool(mark_of(connection, cases, DERIVED)) and note_of(connection, Table(cases)).follows_records
    )


def lag(connection: sa.Connection, cases: Rows, recipe: Recipe) -> int | None:
    """The records that a user's Kasus has no case for."""
    name = find_table(connection, RECORDS)
    if not name or cases.name != CASES or cases.is_derived or not cases.note.follows_records:
        return None
    records = Table(name)
    headers = headers_of(connection, records, note_of(connection, records))
    if shared := links(list(headers.values()), list(cases.frame.columns), recipe):
        linked = read_frame(connection, records, shared)[list(shared)]
        return records_without_case(linked, cases.frame[list(shared.values())])
    return max(backend_of(connection).row_count(name) - len(cases.frame), 0)


def _rows(connection: sa.Connection, table: Table) -> Rows:
    note = note_of(connection, table)
    rows = Rows(str(table), read_frame(connection, table), key_columns(connection, table, note), note)
    return replace(rows, is_derived=not table.schema and is_derived(connection, table.name, rows.frame))
