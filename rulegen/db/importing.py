"""Putting a file's records into a table, without harm to what is there."""

from dataclasses import replace as changed

import pandas as pd
import sqlalchemy as sa

from rulegen.db import migrate
from rulegen.db.derived import follow_records, is_derived
from rulegen.db.notes import Note, file_note, note_of
from rulegen.db.ownership import CASES, DERIVED, IMPORTED, RECORDS, Table, find_table, mark_of, new_mark, standard_name
from rulegen.db.reading import digest_of, headers_of, read_frame
from rulegen.db.storage import common_storage, converted, fits
from rulegen.db.writing import append_frame, layout_of, nominal_headers, write_table
from rulegen.errors import RulegenError, suggestion
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.names import Names

_ROWS_IN_A_FINGERPRINT = 20_000


def import_frame(connection: sa.Connection, frame: pd.DataFrame, table: str, append: bool, replace: bool) -> None:
    existing = find_table(connection, table)
    if existing and _keeps_its_rows(connection, Table(existing), append, replace):
        _append(connection, frame, Table(existing))
    else:
        write_table(connection, table, frame, new_mark(IMPORTED), Note(imports=[_fingerprint(frame)]))
    if not existing and standard_name(table) == RECORDS:
        follow_records(connection)


def was_imported(connection: sa.Connection, frame: pd.DataFrame, table: Table) -> bool:
    return _fingerprint(frame) in note_of(connection, table).imports


def _keeps_its_rows(connection: sa.Connection, table: Table, append: bool, replace: bool) -> bool:
    """True if the table's rows are to stay, False if it may be replaced. Anything else is refused."""
    name = str(table)
    if mark_of(connection, table.name, DERIVED):
        if append:
            raise RulegenError("{table} is derived from the records. Append to Rekam_Medis instead.", table=name)
        if not replace and not (name == CASES and is_derived(connection, table.name)):
            raise RulegenError("{table} was changed by hand. To lose those changes, use --replace.", table=name)
    elif not mark_of(connection, table.name, IMPORTED):
        raise RulegenError(
            "rulegen did not make the table {table} and will not change it. Import into another with --table.",
            table=name,
        )
    elif not (append or replace):
        raise RulegenError(
            "{table} already has rows. Add to them with --append, or discard them with --replace.", table=name
        )
    return append


def _append(connection: sa.Connection, frame: pd.DataFrame, table: Table) -> None:
    note, digest, stored = note_of(connection, table), _fingerprint(frame), layout_of(connection, table.name)
    columns = {header: name for name, header in headers_of(connection, table, note).items()}
    frame = _renamed(frame, list(columns), str(table))
    is_repeat = digest in note.imports
    note = changed(note, imports=[*note.imports, digest], nominal=nominal_headers(frame, note))
    if all(fits(frame[header], stored[columns[header]]) for header in frame.columns):
        migrate.upgrade(connection)
        append_frame(connection, table.name, frame, {columns[h]: stored[columns[h]] for h in frame.columns})
        file_note(connection, str(mark_of(connection, table.name)), note)
    else:
        write_table(connection, table.name, _stacked(read_frame(connection, table), frame), new_mark(IMPORTED), note)
    if is_repeat:
        notices.warning(
            Message(
                "The same rows were imported into {table} before, and have now been added again. "
                "To start afresh, import with --replace.",
                table=str(table),
            )
        )


def _fingerprint(frame: pd.DataFrame) -> str:
    """Enough to know a file again, without a pass over a million rows."""
    return f"{len(frame)}:{digest_of(frame.iloc[:: 1 + len(frame) // _ROWS_IN_A_FINGERPRINT])}"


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


def _stacked(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Each column gets the narrowest storage that holds the cells of both."""
    columns = {}
    for header in old.columns:
        parts = old[header], new[header] if header in new else pd.Series([None] * len(new), dtype="str")
        storage = common_storage(parts)
        columns[header] = pd.concat([converted(part, storage) for part in parts], ignore_index=True)
    return pd.DataFrame(columns, copy=False)
