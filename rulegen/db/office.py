"""What the web application keeps. The tables are small, so each is read and written whole."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa

from rulegen.db import tables
from rulegen.db.rows import insert_rows


class Account(NamedTuple):
    role: str
    password_hash: str


class Key(NamedTuple):
    name: str
    created_on: str


@dataclass
class Office:
    accounts: dict[str, Account] = field(default_factory=dict)  # by name
    keys: dict[str, Key] = field(default_factory=dict)  # by the digest of the secret
    advice: dict[tuple[str, str], str] = field(default_factory=dict)  # by target and diagnosis
    choices: dict[str, Any] = field(default_factory=dict)


@contextmanager
def changed(connection: sa.Connection) -> Iterator[Office]:
    """What is changed in it is stored."""
    yield (office := load(connection))
    _save(connection, office)


def load(connection: sa.Connection) -> Office:
    def rows(table: sa.Table) -> list[Any]:
        return [row[1:] for row in connection.execute(table.select().order_by(table.c.place))]

    return Office(
        {name: Account(*rest) for name, *rest in rows(tables.accounts)},
        {digest: Key(*rest) for digest, *rest in rows(tables.keys)},
        {(target, diagnosis): text for target, diagnosis, text in rows(tables.advice)},
        {name: json.loads(value) for name, value in rows(tables.choices)},
    )


def _save(connection: sa.Connection, office: Office) -> None:
    contents: dict[sa.Table, list[tuple[str, ...]]] = {
        tables.accounts: [(name, *account) for name, account in office.accounts.items()],
        tables.keys: [(digest, *key) for digest, key in office.keys.items()],
        tables.advice: [(*subject, text) for subject, text in office.advice.items()],
        tables.choices: [(name, json.dumps(value)) for name, value in office.choices.items()],
    }
    for table, rows in contents.items():
        connection.execute(table.delete())
        insert_rows(connection, table.name, table.columns.keys(), ((i, *row) for i, row in enumerate(rows)))
