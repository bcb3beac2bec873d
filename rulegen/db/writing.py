"""DataFrames into tables of rulegen's own, all or nothing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd
import sqlalchemy as sa

from rulegen.db import migrate
from rulegen.db.backend import DISCARDED, DRAFT
from rulegen.db.connection import backend_of
from rulegen.db.naming import new_column_names, new_table_name
from rulegen.db.notes import Note, discard_note, file_note
from rulegen.db.ownership import Table, declarations, drop_table, find_table, mark_of
from rulegen.db.packed import rows_a_block
from rulegen.db.rows import report_written
from rulegen.db.storage import Storage, declared_storage, storage_of, stored_cells
from rulegen.errors import RulegenError


def write_table(
    connection: sa.Connection, table: str, frame: pd.DataFrame, mark: str, note: Note, more: Iterable[pd.DataFrame] = ()
) -> None:
    """Make the table, or replace it. The caller has made sure that it is ours, and that `more` rows fit its columns."""
    backend, existing = backend_of(connection), find_table(connection, table)
    if len(frame.columns) > backend.most_columns:
        raise RulegenError(
            "{table} would have {count} columns, and {database} allows {most}. Leave some out.",
            table=table,
            count=len(frame.columns),
            database=backend.title,
            most=backend.most_columns,
        )
    name, columns = existing or new_table_name(connection, table), new_column_names(connection, frame.columns)
    layout = {column: storage_of(frame[header]) for column, header in zip(columns, frame.columns, strict=True)}
    headers = {column: header for column, header in zip(columns, frame.columns, strict=True) if column != header}
    note = replace(note, headers=headers, nominal=nominal_headers(frame, note))
    old_mark = existing and mark_of(connection, existing)

    def fill(name: str) -> None:
        append_frames(connection, name, chain([frame], more), layout)
        file_note(connection, mark, note)

    migrate.upgrade(connection)
    if connection.dialect.driver == "pymysql":
        # MySQL commits at every DROP and CREATE, so a full table takes the old one's place in a single step.
        try:
            _create(connection, DRAFT, layout, mark)
            fill(DRAFT)
            away = f"{backend.quoted(name)} TO {DISCARDED}, " if existing else ""
            backend.run(f"RENAME TABLE {away}{DRAFT} TO {backend.quoted(name)}")
        except Exception:
            with suppress(sa.exc.SQLAlchemyError):
                connection.rollback()
                drop_table(connection, DRAFT)
            raise
        drop_table(connection, DISCARDED)
    elif old_mark and connection.dialect.name == "postgresql" and _has_layout(connection, name, layout):
        # Dropping it would lose its grants, and is refused while a view shows it.
        backend.run(f"TRUNCATE {backend.quoted(name)}")
        backend.run(f"ALTER TABLE {backend.quoted(name)} RENAME CONSTRAINT {old_mark} TO {mark}")
        fill(name)
    else:
        _create(connection, name, layout, mark)
        fill(name)
    discard_note(connection, old_mark)


def nominal_headers(frame: pd.DataFrame, note: Note) -> list[str]:
    declared = [str(header) for header, dtype in frame.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)]
    return list(dict.fromkeys([*note.nominal, *declared]))


def layout_of(connection: sa.Connection, table: str) -> dict[str, Storage]:
    with declarations(connection, Table(table)) as inspector:
        columns = inspector.get_columns(table) if inspector else []
    return {column["name"]: declared_storage(column["type"]) for column in columns}


def append_frames(
    connection: sa.Connection, table: str, frames: Iterable[pd.DataFrame], layout: dict[str, Storage]
) -> None:
    """`layout` has the name and the storage of each of the frames' columns, in order."""
    backend_of(connection).append(table, list(layout), _blocks(frames, list(layout.values())))


def _has_layout(connection: sa.Connection, table: str, layout: dict[str, Storage]) -> bool:
    return list(layout_of(connection, table).items()) == list(layout.items())


def _create(connection: sa.Connection, table: str, layout: dict[str, Storage], mark: str) -> None:
    backend = backend_of(connection)
    types = {"whole": "BIGINT", "real": "DOUBLE PRECISION", "text": backend.text_type}
    columns = "".join(f"{backend.quoted(name)} {types[storage]}, " for name, storage in layout.items())
    options = backend.table_options.format(mark=mark)
    drop_table(connection, table)
    backend.run(f"CREATE TABLE {backend.quoted(table)} ({columns}CONSTRAINT {mark} CHECK (1 = 1)){options}")


def _blocks(frames: Iterable[pd.DataFrame], storages: Sequence[Storage]) -> Iterator[list[Any]]:
    count, step = 0, rows_a_block(len(storages))
    for frame in frames:
        columns = list(map(stored_cells, (column for _, column in frame.items()), storages))
        for start in range(0, len(frame), step):
            yield [cells[start : start + step] for cells in columns]
            report_written(count := count + min(step, len(frame) - start))
