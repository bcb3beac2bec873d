"""DataFrames into tables of rulegen's own, all or nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import sqlalchemy as sa

from rulegen.db import migrate
from rulegen.db.connection import backend_of
from rulegen.db.naming import new_column_names, new_table_name
from rulegen.db.notes import Note, discard_note, file_note
from rulegen.db.ownership import Table, declarations, drop_table, find_table, mark_of
from rulegen.db.rows import insert_rows, report_written
from rulegen.db.storage import Storage, converted, declared_storage, storage_of
from rulegen.errors import RulegenError

_ROWS_A_BLOCK = 5_000
_DRAFT, _DISCARDED = "rulegen_draft", "rulegen_discarded"


def write_table(connection: sa.Connection, table: str, frame: pd.DataFrame, mark: str, note: Note) -> None:
    """Make the table, or replace it. The caller has made sure that it is ours."""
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
        append_frame(connection, name, frame, layout)
        file_note(connection, mark, note)

    migrate.upgrade(connection)
    if connection.dialect.driver == "pymysql":
        # MySQL commits at every DROP and CREATE, so a full table takes the old one's place in a single step.
        try:
            _create(connection, _DRAFT, layout, mark)
            fill(_DRAFT)
            drop_table(connection, _DISCARDED)
            away = f"{backend.quoted(name)} TO {_DISCARDED}, " if existing else ""
            backend.run(f"RENAME TABLE {away}{_DRAFT} TO {backend.quoted(name)}")
        except Exception:
            with suppress(sa.exc.SQLAlchemyError):
                connection.rollback()
                drop_table(connection, _DRAFT)
            raise
        drop_table(connection, _DISCARDED)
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


def append_frame(connection: sa.Connection, table: str, frame: pd.DataFrame, layout: dict[str, Storage]) -> None:
    """`layout` has the name and the storage of each of the frame's columns, in order."""
    blocks = _blocks(frame, list(layout.values()))
    if connection.dialect.name == "postgresql":
        _copy(connection, table, list(layout), blocks)
    else:
        insert_rows(connection, table, list(layout), chain.from_iterable(map(_tuples, blocks)))


def _has_layout(connection: sa.Connection, table: str, layout: dict[str, Storage]) -> bool:
    return list(layout_of(connection, table).items()) == list(layout.items())


def _create(connection: sa.Connection, table: str, layout: dict[str, Storage], mark: str) -> None:
    backend = backend_of(connection)
    types = {"whole": "BIGINT", "real": "DOUBLE PRECISION", "text": backend.text_type}
    columns = "".join(f"{backend.quoted(name)} {types[storage]}, " for name, storage in layout.items())
    options = backend.table_options.format(mark=mark)
    drop_table(connection, table)
    backend.run(f"CREATE TABLE {backend.quoted(table)} ({columns}CONSTRAINT {mark} CHECK (1 = 1)){options}")


def _blocks(frame: pd.DataFrame, storages: Sequence[Storage]) -> Iterator[list["pd.Series[Any]"]]:
    columns = [column for _, column in frame.items()]
    for start in range(0, len(frame), _ROWS_A_BLOCK):
        yield list(map(converted, (column.iloc[start : start + _ROWS_A_BLOCK] for column in columns), storages))


def _tuples(block: list["pd.Series[Any]"]) -> Iterator[tuple[Any, ...]]:
    return zip(*(pa.array(column).to_pylist() for column in block), strict=True)


def _copy(connection: sa.Connection, table: str, columns: list[str], blocks: Iterator[list["pd.Series[Any]"]]) -> None:
    backend, count = backend_of(connection), 0
    statement = f"COPY {backend.quoted(table)} ({', '.join(map(backend.quoted, columns))}) FROM STDIN (FORMAT csv)"
    with backend.driver.cursor() as cursor, cursor.copy(statement) as copy:
        for block in blocks:
            text = pa.BufferOutputStream()
            rows = pa.table(list(map(_without_nul, block)), columns)
            pyarrow.csv.write_csv(rows, text, pyarrow.csv.WriteOptions(include_header=False))
            copy.write(text.getvalue().to_pybytes())
            count += len(rows)
            report_written(count)


def _without_nul(column: "pd.Series[Any]") -> Any:
    cells = pa.array(column)
    if cells.type == pa.string() and pc.any(pc.match_substring(cells, "\0")).as_py():
        raise RulegenError(
            "The column {name} holds a NUL character, which PostgreSQL cannot store. Remove it from the records.",
            name=column.name,
        )
    return cells
