"""Finding the cases that a build learns from."""

from typing import NamedTuple

import pandas as pd
import sqlalchemy as sa

from rulegen.db.derived import is_derived, store_derived
from rulegen.db.frames import key_columns, read_frame
from rulegen.db.ownership import CASES, DERIVED, RECORDS, find_table, mark_of, require_table
from rulegen.db.rows import column_names
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.cases import read_cases
from rulegen.records.coverage import links, records_without_case
from rulegen.records.recipe import Recipe
from rulegen.schema import Cases
from rulegen.settings import Settings


class Source(NamedTuple):
    cases: Cases
    recipe: Recipe
    table: str
    derived_from: str | None
    records_without_case: int | None


def may_derive(connection: sa.Connection, table: str | None) -> bool:
    """A quick look at whether `read_source` could write Kasus."""
    cases = find_table(connection, CASES)
    if table is not None and (cases is None or find_table(connection, table) != cases):
        return False
    return bool(find_table(connection, RECORDS)) and (cases is None or bool(mark_of(connection, cases, DERIVED)))


def read_source(connection: sa.Connection, table: str | None, settings: Settings) -> Source:
    cases, records = find_table(connection, CASES), find_table(connection, RECORDS)
    if records and may_derive(connection, table):
        if cases is None or is_derived(connection, cases):
            return _derive(connection, records, settings)
        notices.warning(
            Message("{table} was changed by hand, so it is no longer derived from the records.", table=cases)
        )
    if table is None and cases is None:
        raise RulegenError(
            "The database has no table Kasus or Rekam_Medis. "
            "Make one with: rulegen import FILE, or name another with --table."
        )
    chosen = require_table(connection, table or CASES)
    frame = read_rows(connection, chosen)
    learned, recipe = read_cases(frame, settings, key_columns(connection, chosen))
    lag = None
    if records and chosen == cases:
        shared = links(column_names(connection, records), list(frame.columns), recipe)
        lag = _lag(connection, records, frame, shared)
    return Source(learned, recipe, chosen, None, lag)


def read_rows(connection: sa.Connection, table: str) -> pd.DataFrame:
    frame = read_frame(connection, table)
    if frame.empty:
        raise RulegenError("The table {table} is empty. Fill it, or name another with --table.", table=table)
    return frame


def _derive(connection: sa.Connection, records: str, settings: Settings) -> Source:
    frame = read_rows(connection, records)
    cases, recipe = read_cases(frame, settings, key_columns(connection, records))
    store_derived(connection, cases)
    return Source(cases, recipe, CASES, records, len(frame) - len(cases))


def _lag(connection: sa.Connection, records: str, cases: pd.DataFrame, shared: dict[str, str]) -> int:
    if shared:
        return records_without_case(read_frame(connection, records, list(shared)), cases[list(shared.values())])
    count = connection.scalar(sa.select(sa.func.count()).select_from(sa.table(records))) or 0
    return max(count - len(cases), 0)
