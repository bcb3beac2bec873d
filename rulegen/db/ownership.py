"""Which tables there are, and which of them rulegen made.

A table of ours that could have been a user's carries a mark: a constraint that is always true, named
`rulegen_KIND_TOKEN`. Unlike an entry in a list, it goes when the table is dropped and is not copied with the rows.
"""

import re
import secrets

import sqlalchemy as sa

from rulegen.errors import RulegenError, suggestion

RECORDS, CASES, ATURAN = "Rekam_Medis", "Kasus", "Aturan"
RULES, IMPORTED, DERIVED = "rules", "imported", "derived"


def as_typed(name: str) -> str:
    """Leave a standard name unquoted, so that `SELECT * FROM Aturan` finds it on PostgreSQL too."""
    return sa.quoted_name(name, quote=False) if name in (RECORDS, CASES, ATURAN) else name


def find_table(connection: sa.Connection, name: str) -> str | None:
    """The table or view's name as the database has it, whatever its case."""
    spellings = [table for table in _tables(connection) if table.casefold() == name.casefold()]
    return name if name in spellings else min(spellings, default=None)


def require_table(connection: sa.Connection, name: str) -> str:
    if found := find_table(connection, name):
        return found
    if others := [table for table in _tables(connection) if not is_reserved(table)]:
        raise RulegenError("There is no table '{name}'. {hint}", name=name, hint=suggestion(name, others))
    raise RulegenError("There is no table '{name}'. Make it with: rulegen import FILE --table {name}", name=name)


def drop_table(connection: sa.Connection, name: str) -> None:
    """Not by IF EXISTS, which could reach a table of that name in an attached database or another schema."""
    if found := find_table(connection, name):
        sa.Table(found, sa.MetaData()).drop(connection)


def is_reserved(name: str) -> bool:
    return name.casefold() == ATURAN.casefold() or name.casefold().startswith("rulegen_")


def mark(kind: str, token: str | None = None) -> sa.CheckConstraint:
    return sa.CheckConstraint("1 = 1", name=f"rulegen_{kind}_{token or secrets.token_hex(8)}")


def mark_of(connection: sa.Connection, table: str, kind: str) -> str | None:
    """The token, if the table carries this kind of mark."""
    for constraint in sa.inspect(connection).get_check_constraints(table):
        if match := re.fullmatch(rf"rulegen_{kind}_(\w+)", constraint["name"] or ""):
            return match[1]
    return None


def _tables(connection: sa.Connection) -> list[str]:
    inspector = sa.inspect(connection)
    return [*inspector.get_table_names(), *inspector.get_view_names()]
