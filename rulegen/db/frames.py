"""Tables of records and cases, in and out as DataFrames."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa
import sqlalchemy as sa

from rulegen.db.ownership import as_typed
from rulegen.db.rows import insert_rows
from rulegen.records.frames import frame_of
from rulegen.records.names import distinct_names

_ROWS_A_FETCH = 5_000


def column_names(connection: sa.Connection, table: str) -> list[str]:
    return list(connection.execute(sa.select(sa.text("*")).select_from(sa.table(table)).limit(0)).keys())


def primary_key(connection: sa.Connection, table: str) -> list[str]:
    return distinct_names(sa.inspect(connection).get_pk_constraint(table)["constrained_columns"])


def read_frame(connection: sa.Connection, table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """The cells as the driver gives them: a declared type is no promise of what a SQLite column holds."""
    names = columns or column_names(connection, table)
    query: sa.Select[Any] = sa.select(*map(sa.column, names)).select_from(sa.table(table))
    with closing(connection.execute(query)) as result:
        chunks = iter(lambda: list(result.cursor.fetchmany(_ROWS_A_FETCH)), [])
        return frame_of(distinct_names(names), chain.from_iterable(chunks))


def create_table(connection: sa.Connection, table: str, frame: pd.DataFrame, mark: sa.CheckConstraint) -> None:
    types: dict[str, Any] = {"f": sa.Double, "i": sa.Integer}
    columns = [sa.Column(name, types.get(frame[name].dtype.kind, sa.Text)) for name in map(str, frame)]
    sa.Table(as_typed(table), sa.MetaData(), *columns, mark).create(connection)
    append_frame(connection, table, frame)


def append_frame(connection: sa.Connection, table: str, frame: pd.DataFrame) -> None:
    insert_rows(connection, as_typed(table), list(frame.columns), _rows(frame))


def drop_table(connection: sa.Connection, table: str) -> None:
    sa.Table(table, sa.MetaData()).drop(connection)


def _rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for batch in pa.Table.from_pandas(frame, preserve_index=False).to_batches(_ROWS_A_FETCH):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
