"""Tables of records and cases, in and out as DataFrames."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

import pandas as pd
import sqlalchemy as sa

from rulegen.db.ownership import as_typed, drop_table
from rulegen.db.rows import column_names, insert_rows
from rulegen.records.frames import ROWS_A_CHUNK, frame_of
from rulegen.records.names import distinct_names

_ROWS_A_BLOCK = 5_000
_DRAFT = "rulegen_draft"


def key_columns(connection: sa.Connection, table: str) -> list[str]:
    """Foreign keys, and columns that are declared unique alone. A key of several columns can be made of findings."""
    inspector = sa.inspect(connection)
    unique = [inspector.get_pk_constraint(table)["constrained_columns"]]
    unique += [constraint["column_names"] for constraint in inspector.get_unique_constraints(table)]
    foreign = [name for key in inspector.get_foreign_keys(table) for name in key["constrained_columns"]]
    return distinct_names({*foreign, *(names[0] for names in unique if len(names) == 1)})


def read_frame(connection: sa.Connection, table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """The cells as the driver gives them: a declared type is no promise of what a SQLite column holds."""
    names = columns or column_names(connection, table)
    query = sa.select(*(sa.column(name, sa.types.NullType) for name in names)).select_from(sa.table(table))
    with closing(connection.execute(query)) as result:
        chunks = iter(lambda: list(result.cursor.fetchmany(ROWS_A_CHUNK)), [])
        return frame_of(distinct_names(names), chain.from_iterable(chunks))


def write_table(connection: sa.Connection, table: str, frame: pd.DataFrame, mark: sa.CheckConstraint) -> None:
    """Make the table, or replace it. The caller has made sure that it is ours."""
    if connection.dialect.name not in ("mysql", "mariadb"):
        _make_table(connection, table, frame, mark)
        return
    # MySQL commits at every DROP and CREATE, so the old table must outlive any failure of the new one.
    _make_table(connection, _DRAFT, frame, mark)
    drop_table(connection, table)
    connection.exec_driver_sql(f"RENAME TABLE {_DRAFT} TO {connection.dialect.identifier_preparer.quote(table)}", ())


def _make_table(connection: sa.Connection, name: str, frame: pd.DataFrame, mark: sa.CheckConstraint) -> None:
    types: dict[str, Any] = {"f": sa.Double, "i": sa.Integer}
    columns = [sa.Column(column, types.get(frame[column].dtype.kind, sa.Text)) for column in map(str, frame)]
    drop_table(connection, name)
    sa.Table(as_typed(name), sa.MetaData(), *columns, mark).create(connection)
    append_frame(connection, name, frame)


def append_frame(connection: sa.Connection, table: str, frame: pd.DataFrame) -> None:
    insert_rows(connection, as_typed(table), list(frame.columns), _rows(frame))


def _rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    columns: list[Any] = [column for _, column in frame.items()]
    for start in range(0, len(frame), _ROWS_A_BLOCK):
        cells = (column.iloc[start : start + _ROWS_A_BLOCK].to_numpy(object, na_value=None) for column in columns)
        yield from zip(*(block.tolist() for block in cells), strict=True)
