"""Plain rows, without pandas."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import sqlalchemy as sa

from rulegen.db.connection import backend_of
from rulegen.language import Message
from rulegen.notices import progress

_CELLS_A_STATEMENT = 20_000


def column_names(connection: sa.Connection, table: str, schema: str | None = None) -> list[str]:
    backend = backend_of(connection)
    with backend.run(f"SELECT * FROM {backend.quoted(schema, table)} LIMIT 0") as result:
        return [column[0] for column in result.cursor.description]


def insert_rows(connection: sa.Connection, table: str, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Tuples go straight to the driver, several times faster than SQLAlchemy's dictionaries."""
    into, mark = backend_of(connection).target(table, list(columns)), "?"
    if connection.dialect.paramstyle != "qmark":
        into, mark = into.replace("%", "%%"), "%s"
    statement = f"INSERT INTO {into} VALUES ({', '.join([mark] * len(columns))})"
    remaining, count = iter(rows), 0
    while chunk := list(islice(remaining, 1 + _CELLS_A_STATEMENT // len(columns))):
        connection.exec_driver_sql(statement, chunk)
        count += len(chunk)
        report_written(count)


def report_written(count: int) -> None:
    progress.info(Message("Writing: {count:row/rows}", count=count))
