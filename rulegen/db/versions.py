"""Rule bases as rows. A version is written once and never changed."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from rulegen.db import tables
from rulegen.db.rows import insert_rows
from rulegen.errors import RulegenError
from rulegen.records.recipe import Recipe
from rulegen.schema import Attribute, Origin, Schema
from rulegen.settings import Settings
from rulegen.tree import LEAF, Tree


class Version(NamedTuple):
    schema: Schema
    tree: Tree
    recipe: Recipe
    settings: Settings
    origin: Origin


def next_version(connection: sa.Connection) -> int:
    return 1 + (connection.scalar(sa.select(sa.func.max(tables.versions.c.version))) or 0)


def save(connection: sa.Connection, version: Version) -> None:
    schema, tree, recipe, settings, origin = version
    connection.execute(
        tables.versions.insert().values(
            **asdict(origin),
            created_at=datetime.now(UTC).replace(tzinfo=None),
            target=schema.target,
            classes=_json(schema.classes),
            settings=_json(asdict(settings)),
            recipe=_json(asdict(recipe)),
        )
    )
    attributes = ((origin.version, i, a.name, a.values and _json(a.values)) for i, a in enumerate(schema.attributes))
    _insert(connection, tables.attributes, attributes)
    _insert(connection, tables.nodes, ((origin.version, *row) for row in _node_rows(tree, schema)))


def load(connection: sa.Connection, number: int) -> Version:
    def rows(table: sa.Table) -> list[Any]:
        return list(connection.execute(table.select().where(table.c.version == number).order_by(*table.primary_key)))

    newest = next_version(connection) - 1
    if number not in range(1, newest + 1):
        raise RulegenError("There is no version {version}. The newest is {last}.", version=repr(number), last=newest)
    (row,) = rows(tables.versions)
    attributes = (
        Attribute(a.name, a.known_values and tuple(json.loads(a.known_values))) for a in rows(tables.attributes)
    )
    schema = Schema(tuple(attributes), row.target, tuple(json.loads(row.classes)))
    try:
        tree = _tree(rows(tables.nodes), schema)
    except (ValueError, LookupError, TypeError):
        raise RulegenError("The rows of version {version} are damaged. Run: rulegen build", version=number) from None
    return Version(
        schema,
        tree,
        Recipe.of(json.loads(row.recipe)),
        Settings.of(json.loads(row.settings)),
        Origin(row.version, row.source, row.derived_from, row.records_without_case),
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _insert(connection: sa.Connection, table: sa.Table, rows: Iterable[tuple[Any, ...]]) -> None:
    insert_rows(connection, table.name, table.columns.keys(), rows)


def _node_rows(tree: Tree, schema: Schema) -> Iterator[tuple[Any, ...]]:
    rule = 0
    for node, (attribute, threshold) in enumerate(zip(tree.attribute.tolist(), tree.threshold.tolist(), strict=True)):
        class_cases = {name: n for name, n in zip(schema.classes, tree.class_cases[node].tolist(), strict=True) if n}
        if attribute == LEAF:
            rule += 1
            yield node, None, None, "[]", _json(class_cases), rule
        else:
            numeric = schema.attributes[attribute].values is None
            yield (
                node,
                attribute,
                threshold if numeric else None,
                _json(tree.routes_of(node).tolist()),
                _json(class_cases),
                None,
            )


def _tree(rows: list[Any], schema: Schema) -> Tree:
    _, _, attribute, threshold, children, counted, _ = zip(*rows, strict=True)
    routes, counts = (json.loads(f"[{','.join(column)}]") for column in (children, counted))
    label = {name: i for i, name in enumerate(schema.classes)}
    class_cases = np.zeros((len(rows), len(label)))
    cells = (np.repeat(np.arange(len(rows)), list(map(len, counts))), [label[name] for node in counts for name in node])
    class_cases[cells] = [n for node in counts for n in node.values()]
    # The compiled matcher trusts its indices.
    for node, (tested, targets) in enumerate(zip(attribute, routes, strict=True)):
        outcomes = 0 if tested is None else len(schema.attributes[tested].values or ()) or 2
        if len(targets) != outcomes or not all(node < child < len(rows) for child in targets):
            raise ValueError(node)
    return Tree(
        attribute=np.array([LEAF if a is None else a for a in attribute], np.int64),
        threshold=np.array(threshold, np.float64),
        first_route=np.cumsum([0, *map(len, routes)]),
        routes=np.array([child for node in routes for child in node], np.int64),
        class_cases=class_cases,
    )
