"""Putting a file's records into a table, without harm to what is there."""

import pandas as pd
import sqlalchemy as sa

from rulegen.db.derived import is_derived
from rulegen.db.frames import append_frame, write_table
from rulegen.db.ownership import CASES, DERIVED, IMPORTED, find_table, mark, mark_of
from rulegen.db.rows import column_names
from rulegen.errors import RulegenError, suggestion
from rulegen.records.names import Names


def import_frame(connection: sa.Connection, frame: pd.DataFrame, table: str, append: bool, replace: bool) -> None:
    existing = find_table(connection, table)
    if existing and _keeps_its_rows(connection, existing, append, replace):
        append_frame(connection, existing, _renamed(frame, column_names(connection, existing), existing))
    else:
        write_table(connection, existing or table, frame, mark(IMPORTED))


def _keeps_its_rows(connection: sa.Connection, table: str, append: bool, replace: bool) -> bool:
    """True if the table's rows are to stay, False if it may be replaced. Anything else is refused."""
    if mark_of(connection, table, DERIVED):
        if append:
            raise RulegenError("{table} is derived from the records. Append to Rekam_Medis instead.", table=table)
        if not replace and not (table == find_table(connection, CASES) and is_derived(connection, table)):
            raise RulegenError("{table} was changed by hand. To lose those changes, use --replace.", table=table)
    elif not mark_of(connection, table, IMPORTED):
        raise RulegenError(
            "rulegen did not make the table {table} and will not change it. Import into another with --table.",
            table=table,
        )
    elif not (append or replace):
        raise RulegenError(
            "{table} already has rows. Add to them with --append, or discard them with --replace.", table=table
        )
    return append


def _renamed(frame: pd.DataFrame, columns: list[str], table: str) -> pd.DataFrame:
    in_table = {typed: name for name, typed in Names(columns).pair(frame.columns).items()}
    if strays := [name for name in frame.columns if name not in in_table]:
        raise RulegenError(
            "The file has a column '{name}' that {table} lacks. {hint}",
            name=strays[0],
            table=table,
            hint=suggestion(strays[0], columns),
        )
    return frame.rename(columns=in_table)
