"""Rule bases as rows. A version is written once and never changed."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import repeat
from typing import Any, NamedTuple

import sqlalchemy as sa

from rulegen.db import lists, tables, trees
from rulegen.db.ownership import find_table
from rulegen.db.rows import insert_rows
from rulegen.db.trees import EXTRAS, as_json
from rulegen.errors import RulegenError
from rulegen.records.recipe import Recipe
from rulegen.rules.listing import Listing
from rulegen.schema import Attribute, Origin, Schema
from rulegen.settings import Settings
from rulegen.tree import Tree


class Version(NamedTuple):
    schema: Schema
    knowledge: Tree | Listing
    recipe: Recipe
    settings: Settings
    origin: Origin


def next_version(connection: sa.Connection) -> int:
    return 1 + (connection.scalar(sa.select(sa.func.max(tables.versions.c.version))) or 0)


def numbers(connection: sa.Connection) -> list[int]:
    return list(connection.scalars(sa.select(tables.versions.c.version)))


def is_edited(connection: sa.Connection, number: int | None) -> bool:
    figures = connection.scalar(sa.select(tables.lists.c.figures).where(tables.lists.c.version == number))
    return bool(figures and json.loads(figures)["is_edited"])


def save(connection: sa.Connection, version: Version) -> None:
    schema, knowledge, recipe, settings, origin = version
    connection.execute(
        tables.versions.insert().values(
            **asdict(origin),
            created_at=datetime.now(UTC).replace(tzinfo=None),
            target=schema.target,
            classes=as_json(schema.classes),
            settings=as_json(asdict(settings)),
            recipe=as_json(asdict(recipe)),
        )
    )
    attributes = ((origin.version, i, a.name, a.values and as_json(a.values)) for i, a in enumerate(schema.attributes))
    _insert(connection, tables.attributes, attributes)
    parts = trees.rows_of(knowledge, schema) if isinstance(knowledge, Tree) else lists.rows_of(knowledge, schema)
    for table, columns in parts:
        _insert(connection, table, zip(repeat(origin.version), *columns))


def load(connection: sa.Connection, number: int) -> Version:
    def rows(table: sa.Table) -> list[Any]:
        selection = table.select().where(table.c.version == number).order_by(*table.primary_key)
        return list(connection.execute(selection).all())

    if number not in (stored := numbers(connection)):
        newest = max(stored, default=0)
        raise RulegenError("There is no version {version}. The newest is {last}.", version=repr(number), last=newest)
    (row,) = rows(tables.versions)
    attributes = (
        Attribute(a.name, a.known_values and tuple(json.loads(a.known_values))) for a in rows(tables.attributes)
    )
    # A database is not upgraded for reading, so it may lack the tables that a plain C4.5 tree does not need.
    is_upgraded = find_table(connection, tables.lists.name)  # made after the trees' tables
    kinds, listed = (rows(table) if is_upgraded else [] for table in (tables.trees, tables.lists))
    needed = (tables.nodes, *(EXTRAS if kinds else ()), *([tables.rules] if listed else ()))
    found = {tables.trees: kinds, tables.lists: listed} | {table: rows(table) for table in needed}
    schema = Schema(tuple(attributes), row.target, tuple(json.loads(row.classes)), kinds[0].event if kinds else None)
    with undamaged(number):
        knowledge = (lists.listing_of if listed else trees.tree_of)(found, schema)
    return Version(
        schema,
        knowledge,
        Recipe.of(json.loads(row.recipe)),
        Settings.of(json.loads(row.settings)),
        Origin(row.version, row.source, row.derived_from, row.records_without_case),
    )


@contextmanager
def undamaged(version: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise RulegenError("The rows of version {version} are damaged. Run: rulegen build", version=version) from None


def _insert(connection: sa.Connection, table: sa.Table, rows: Iterable[tuple[Any, ...]]) -> None:
    insert_rows(connection, table.name, table.columns.keys(), rows)
