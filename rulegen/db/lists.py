"""An ordered list as rows. If it was edited from a tree, that tree is stored with it."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from rulegen.db import tables, trees
from rulegen.db.trees import Rows, as_json, numbers_of
from rulegen.rules.listing import Listed, Listing
from rulegen.rules.rule import Condition
from rulegen.schema import Schema

_RULES_AT_ONCE = 500
_AS_FLOATS = json.JSONDecoder(parse_int=float)


def rows_of(listing: Listing, schema: Schema) -> Iterator[tuple[sa.Table, Any]]:
    """Each table with its columns, without the version."""
    whole = {name: getattr(listing, name) for name in ("class_cases", "is_edited", "leaves", "otherwise")}
    yield tables.lists, ([as_json(whole | {"fills": None if listing.fills is None else numbers_of(listing.fills)})],)
    yield tables.rules, _columns(listing.rules)
    if listing.tree:
        yield from trees.rows_of(listing.tree, schema)


def listing_of(rows: Rows, schema: Schema) -> Listing:
    """Damaged rows raise what `versions.undamaged` catches."""
    whole, classes = json.loads(rows[tables.lists][0].figures), len(schema.classes)
    tree = trees.tree_of(rows, schema) if rows[tables.nodes] else None
    fills = trees.read_fills(whole["fills"], schema)
    condition = cache(Condition)  # The rules of a tree repeat a few conditions.
    rules = tuple(_listed(row, condition) for row in rows[tables.rules])
    for rule in rules:  # The compiled matcher trusts these lengths.
        shares_fit = not rule.shares or len(rule.shares) == 2 * len(rule.conditions)
        if not shares_fit or len(rule.probabilities or schema.classes) != classes:
            raise ValueError(rule)
    return Listing(
        rules, _tuple(whole["class_cases"]), whole["is_edited"], fills, tree, tuple(whole["leaves"]), whole["otherwise"]
    )


def _columns(rules: Sequence[Listed]) -> Iterator[Iterable[Any]]:
    condition_json = cache(lambda condition: as_json([condition.attribute, condition.op, condition.value]))
    yield range(1, len(rules) + 1)
    yield (f"[{','.join(map(condition_json, listed.conditions))}]" for listed in rules)
    yield (listed.conclusion for listed in rules)
    yield (listed.concludes for listed in rules)
    for name in "shares", "class_cases", "probabilities":
        yield _as_json_arrays([getattr(listed, name) for listed in rules])
    yield (listed.is_new for listed in rules)


def _as_json_arrays(figures: list[tuple[float, ...] | None]) -> Iterator[str | None]:
    """Arrow writes numbers as exactly as `json` does, and faster."""
    import pyarrow as pa
    import pyarrow.compute as pc

    for start in range(0, len(figures), _RULES_AT_ONCE):
        numbers = pa.array(figures[start : start + _RULES_AT_ONCE], pa.list_(pa.float64()))
        for text in pc.binary_join(numbers.cast(pa.list_(pa.string())), ",").to_pylist():
            yield None if text is None else f"[{text}]"


def _listed(row: Any, condition: Callable[..., Condition]) -> Listed:
    conditions = tuple([condition(name, op, _tuple(value)) for name, op, value in json.loads(row.conditions)])
    shares, cases, probabilities = (
        text and _tuple(_AS_FLOATS.decode(text)) for text in (row.shares, row.class_cases, row.probabilities)
    )
    return Listed(conditions, row.conclusion, row.concludes, shares, cases, probabilities, bool(row.is_new))


def _tuple(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
