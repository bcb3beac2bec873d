"""Putting a file's records into a table, without harm to what is there."""

from collections.abc import Iterator
from dataclasses import replace as changed
from itertools import chain

import pandas as pd
import sqlalchemy as sa

from rulegen.db import migrate
from rulegen.db.derived import follow_records, is_derived
from rulegen.db.notes import Note, file_note, note_of
from rulegen.db.ownership import CASES, DERIVED, IMPORTED, RECORDS, Table, find_table, mark_of, new_mark, standard_name
from rulegen.db.reading import digest_of, headers_of, read_frame
from rulegen.db.storage import common_storage, converted, fits, storage_of
from rulegen.db.writing import append_frames, layout_of, nominal_headers, write_table
from rulegen.errors import ReadWhole, RulegenError, suggestion
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.names import Names

_ROWS_IN_A_FINGERPRINT = 5000


def import_frames(
    connection: sa.Connection,
    first: pd.DataFrame,
    more: Iterator[pd.DataFrame],
    table: str,
    append: bool,
    replace: bool,
) -> int:
    """The frames are the parts of one file. Return their rows."""
    existing, file = find_table(connection, table), _File(first, more)
    if existing and _keeps_its_rows(connection, Table(existing), append, replace):
        _append(connection, file, Table(existing))
    else:
        write_table(connection, table, first, new_mark(IMPORTED), Note(imports=file.imports), file.rest())
    if not existing and standard_name(table) == RECORDS:
        follow_records(connection)
    return file.rows


class _File:
    """Once all of it has been taken, its fingerprint joins `imports`."""

    def __init__(self, first: pd.DataFrame, more: Iterator[pd.DataFrame]) -> None:
        self.first, self._more, self.rows, self.imports = first, more, len(first), list[str]()

    def rest(self) -> Iterator[pd.DataFrame]:
        frame, storages, nominal = self.first, _storages(self.first), nominal_headers(self.first, Note())
        for frame in self._more:
            if _storages(frame) != storages or nominal_headers(frame, Note()) != nominal:
                raise ReadWhole
            self.rows += len(frame)
            yield frame
        self.imports.append(_fingerprint(self.first, frame, self.rows))


def was_imported(connection: sa.Connection, frame: pd.DataFrame, table: Table) -> bool:
    return _fingerprint(frame, frame, len(frame)) in note_of(connection, table).imports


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


def _append(connection: sa.Connection, file: _File, table: Table) -> None:
    note, stored = note_of(connection, table), layout_of(connection, table.name)
    columns = {header: name for name, header in headers_of(connection, table, note).items()}
    names = _names_in_table(file.first, list(columns), str(table))
    first = file.first.rename(columns=names)
    frames = (frame.rename(columns=names) for frame in chain([file.first], file.rest()))
    file.imports += note.imports
    note = changed(note, imports=file.imports, nominal=nominal_headers(first, note))
    layout = {columns[header]: stored[columns[header]] for header in first.columns}

    def fitting(frame: pd.DataFrame) -> bool:
        return all(map(fits, (column for _, column in frame.items()), layout.values()))

    def checked(frame: pd.DataFrame) -> pd.DataFrame:
        if not fitting(frame):
            raise ReadWhole
        return frame

    if fitting(first):
        migrate.upgrade(connection)
        append_frames(connection, table.name, map(checked, frames), layout)
        file_note(connection, str(mark_of(connection, table.name)), note)
    else:
        whole = pd.concat(frames, ignore_index=True)
        write_table(connection, table.name, _stacked(read_frame(connection, table), whole), new_mark(IMPORTED), note)
    if note.imports[-1] in note.imports[:-1]:
        notices.warning(
            Message(
                "The same rows were imported into {table} before, and have now been added again. "
                "To start afresh, import with --replace.",
                table=str(table),
            )
        )


def _storages(frame: pd.DataFrame) -> list[str]:
    return [storage_of(column) for _, column in frame.items()]


def _fingerprint(first: pd.DataFrame, last: pd.DataFrame, rows: int) -> str:
    """Enough to know a file again from its first and last parts, without a pass over a million rows."""
    return f"{rows}:{digest_of(first.iloc[:_ROWS_IN_A_FINGERPRINT])}{digest_of(last.iloc[-1:])}"


def _names_in_table(frame: pd.DataFrame, columns: list[str], table: str) -> dict[str, str]:
    in_table = {typed: name for name, typed in Names(columns).pair(frame.columns).items()}
    if strays := [name for name in frame.columns if name not in in_table]:
        raise RulegenError(
            "The file has a column '{name}' that {table} lacks. {hint}",
            name=strays[0],
            table=table,
            hint=suggestion(strays[0], columns),
        )
    return in_table


def _stacked(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Each column gets the narrowest storage that holds the cells of both."""
    columns = {}
    for header in old.columns:
        parts = old[header], new[header] if header in new else pd.Series([None] * len(new), dtype="str")
        storage = common_storage(parts)
        columns[header] = pd.concat([converted(part, storage) for part in parts], ignore_index=True)
    return pd.DataFrame(columns, copy=False)
