"""Which tables there are, and which of them rulegen made.

A table of ours that could have been a user's carries a mark: a constraint that is always true, named
`rulegen_KIND_TOKEN`. Unlike an entry in a list, it goes when the table is dropped and is not copied with the rows.
MariaDB forgets such a constraint when any column is dropped, so there the table's comment repeats it.
"""

import re
import secrets
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import sqlalchemy as sa

from rulegen.db.connection import backend_of
from rulegen.errors import RulegenError, suggestion

RECORDS, CASES, ATURAN = "Rekam_Medis", "Kasus", "Aturan"
RULES, IMPORTED, DERIVED = "rules", "imported", "derived"


class Table(NamedTuple):
    """A table or view, spelled as the database has it."""

    name: str
    schema: str | None = None

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else standard_name(self.name)


def standard_name(name: str) -> str:
    return _spelling(name, (RECORDS, CASES, ATURAN)) or name


def find_table(connection: sa.Connection, name: str, schema: str | None = None) -> str | None:
    """The table or view's name as the database has it, whatever its case."""
    return _spelling(name, _tables(connection, schema))


def require_table(connection: sa.Connection, name: str) -> Table:
    """A dot is part of the name if such a table exists, and otherwise follows a schema."""
    if found := find_table(connection, name):
        return Table(found)
    schema, rest = split_schema(connection, name)
    if schema and (found := find_table(connection, rest, schema)):
        return Table(found, None if schema == connection.dialect.default_schema_name else schema)
    others = [str(Table(table, schema)) for table in _tables(connection, schema) if not is_reserved(table)]
    if others := _namesakes(connection, rest) or others:
        raise RulegenError("There is no table '{name}'. {hint}", name=name, hint=suggestion(name, others))
    raise RulegenError("There is no table '{name}'. Make it with: rulegen import FILE --table {name}", name=name)


def split_schema(connection: sa.Connection, name: str) -> tuple[str | None, str]:
    prefix, dot, rest = name.partition(".")
    schema = _spelling(prefix, sa.inspect(connection).get_schema_names()) if dot else None
    return (schema, rest) if schema else (None, name)


def drop_table(connection: sa.Connection, name: str) -> None:
    """Not by IF EXISTS, which could reach a table of that name in an attached database or another schema."""
    if found := find_table(connection, name):
        backend = backend_of(connection)
        backend.run(f"DROP TABLE {backend.quoted(found)}")


def users_tables(connection: sa.Connection) -> list[str]:
    return sorted(standard_name(name) for name in _tables(connection, None) if not is_reserved(name))


def is_reserved(name: str) -> bool:
    return name.casefold() == ATURAN.casefold() or name.casefold().startswith("rulegen_")


def new_mark(kind: str, digest: str = "") -> str:
    return f"rulegen_{kind}_{digest}{secrets.token_hex(6)}"


def mark_of(connection: sa.Connection, table: str, kind: str = r"[a-z]+") -> str | None:
    """The table's mark, if it has one of this kind. Until the transaction ends, no other table can take its place."""
    backend = backend_of(connection)
    with declarations(connection, Table(table)) as inspector:
        if inspector:
            backend.run(f"SELECT 1 FROM {backend.quoted(table)} LIMIT 0").close()
        names = [check["name"] for check in inspector.get_check_constraints(table)] if inspector else []
        if inspector and connection.dialect.driver == "pymysql":
            names.append(inspector.get_table_comment(table)["text"])
    return next((name for name in names if name and re.fullmatch(rf"rulegen_{kind}_\w+", name)), None)


@contextmanager
def declarations(connection: sa.Connection, table: Table) -> Iterator[sa.Inspector | None]:
    """None for a view: it declares nothing, and asking can take a privilege that a reader lacks."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sa.exc.SAWarning)  # about types and indexes that SQLAlchemy does not know
        yield sa.inspect(connection) if table.name in backend_of(connection).table_names(table.schema) else None


def _namesakes(connection: sa.Connection, name: str) -> list[str]:
    """The tables of this name in every schema. MariaDB's schemas are other people's databases."""
    schemas = sa.inspect(connection).get_schema_names() if connection.dialect.name == "postgresql" else []
    return [str(Table(found, schema)) for schema in schemas if (found := find_table(connection, name, schema))]


def _tables(connection: sa.Connection, schema: str | None) -> list[str]:
    backend = backend_of(connection)
    return [*backend.table_names(schema), *backend.view_names(schema)]


def _spelling(name: str, names: Iterable[str]) -> str | None:
    spellings = [other for other in names if other.casefold() == name.casefold()]
    return name if name in spellings else min(spellings, default=None)
