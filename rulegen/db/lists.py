"""An ordered list as rows. If it was edited from a tree, that tree is stored with it."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from rulegen.db import tables, trees
from rulegen.db.trees import Rows, as_json, numbers_of
from rulegen.rules.listing import Listed, Listing
from rulegen.rules.rule import Condition
from rulegen.schema import Schema


def rows_of(listing: Listing, schema: Schema) -> Iterator[tuple[sa.Table, Any]]:
    """Each table with its columns, without the version."""
    whole = {name: getattr(listing, name) for name in ("class_cases", "is_edited", "leaves", "otherwise")}
    yield tables.lists, ([as_json(whole | {"fills": None if listing.fills is None else numbers_of(listing.fills)})],)
    yield tables.rules, zip(*(_row(number, listed) for number, listed in enumerate(listing.rules, 1)), strict=True)
    if listing.tree:
        yield from trees.rows_of(listing.tree, schema)


def listing_of(rows: Rows, schema: Schema) -> Listing:
    """Raises ValueError, LookupError or TypeError if the rows are damaged."""
    whole, classes = json.loads(rows[tables.lists][0].figures), len(schema.classes)
    tree = trees.tree_of(rows, schema) if rows[tables.nodes] else None
    fills = trees.read_fills(whole["fills"], schema)
    rules = tuple(map(_listed, rows[tables.rules]))
    for rule in rules:  # The compiled matcher trusts these lengths.
        shares_fit = not rule.shares or len(rule.shares) == 2 * len(rule.conditions)
        if not shares_fit or len(rule.probabilities or schema.classes) != classes:
            raise ValueError(rule)
    return Listing(
        rules, _tuple(whole["class_cases"]), whole["is_edited"], fills, tree, tuple(whole["leaves"]), whole["otherwise"]
    )


def _row(number: int, listed: Listed) -> tuple[Any, ...]:
    conditions = as_json([[c.attribute, c.op, c.value] for c in listed.conditions])
    figures = (
        None if each is None else as_json(each) for each in (listed.shares, listed.class_cases, listed.probabilities)
    )
    return number, conditions, listed.conclusion, listed.concludes, *figures, listed.is_new


def _listed(row: Any) -> Listed:
    conditions = tuple(Condition(name, op, _tuple(value)) for name, op, value in json.loads(row.conditions))
    shares, cases, probabilities = (
        text and _tuple(json.loads(text)) for text in (row.shares, row.class_cases, row.probabilities)
    )
    return Listed(conditions, row.conclusion, row.concludes, shares, cases, probabilities, bool(row.is_new))


def _tuple(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
