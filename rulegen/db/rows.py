"""Plain rows, without pandas."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import sqlalchemy as sa

from rulegen.language import Message
from rulegen.notices import progress

_CELLS_A_STATEMENT = 20_000


def column_names(connection: sa.Connection, table: str) -> list[str]:
    return list(connection.execute(sa.select(sa.text("*")).select_from(sa.table(table)).limit(0)).keys())


def insert_rows(connection: sa.Connection, table: str, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Tuples go straight to the driver, several times faster than SQLAlchemy's dictionaries."""
    quote = connection.dialect.identifier_preparer.quote
    marks = ", ".join(["?" if connection.dialect.paramstyle == "qmark" else "%s"] * len(columns))
    statement = f"INSERT INTO {quote(table)} ({', '.join(map(quote, columns))}) VALUES ({marks})"
    remaining, count = iter(rows), 0
    while chunk := list(islice(remaining, 1 + _CELLS_A_STATEMENT // len(columns))):
        connection.exec_driver_sql(statement, chunk)
        count += len(chunk)
        progress.info(Message("Writing: {count:row/rows}", count=count))
