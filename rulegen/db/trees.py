"""A tree as rows: its nodes and, for the kinds that have them, its figures, surrogates and curves."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

import numpy as np
import sqlalchemy as sa

from rulegen.db import tables
from rulegen.schema import Floats, Schema
from rulegen.tree import LEAF, NOWHERE, PER_NODE, Curves, Integers, Surrogates, Tree

Rows = dict[sa.Table, list[Any]]

EXTRAS = (tables.figures, tables.surrogates, tables.curves)
"""The tables that only a tree with a row in `tables.trees` uses."""

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def as_json(value: object) -> str:
    return _ENCODER.encode(value)


def read_fills(stored: list[float | None] | None, schema: Schema) -> Floats | None:
    return None if stored is None else np.array(stored, np.float64).reshape(len(schema.attributes))


def rows_of(tree: Tree, schema: Schema) -> Iterator[tuple[sa.Table, Any]]:
    """Each table with its columns, without the version."""
    places, is_leaf = range(len(tree)), tree.attribute == LEAF
    numbers = [number or None for number in (np.cumsum(is_leaf) * is_leaf).tolist()]
    yield tables.nodes, (places, *_tests(tree), _by_label(tree.class_cases, schema), numbers)
    whole = {
        "has_surrogates": tree.surrogates is not None,
        "is_strict": tree.is_strict,
        "fills": None if tree.fills is None else numbers_of(tree.fills),
        "cp": tree.cp,
        "validation": tree.validation,
    }
    by_node = [getattr(tree, name) for name in PER_NODE]
    if has_figures := any(figures is not None for figures in by_node):
        listed = (_by_label(f, schema) if f is not None and f.ndim > 1 else numbers_of(f, len(tree)) for f in by_node)
        yield tables.figures, (places, *listed)
    if has_figures or any(whole.values()):
        yield tables.trees, ([schema.event], [as_json(whole)])
    if each := tree.surrogates:
        yield tables.surrogates, (range(len(each.node)), each.node.tolist(), *_tests(each), *map(numbers_of, each[-2:]))
    if tree.curves:
        yield tables.curves, (range(len(tree.curves.node)), *(column.tolist() for column in tree.curves))


def tree_of(rows: Rows, schema: Schema) -> Tree:
    """Damaged rows raise what `versions.undamaged` catches."""
    _, nodes, *tests, counted, _ = zip(*rows[tables.nodes], strict=True)
    tree = Tree(*_read_tests(nodes, tests, schema, len(nodes)), _read_by_label(counted, schema))
    if not rows[tables.trees]:
        return tree
    whole = json.loads(rows[tables.trees][0].figures)
    more: dict[str, Any] = {name: whole[name] for name in ("is_strict", "cp")}
    more["validation"] = tuple(map(tuple, whole["validation"]))
    more["fills"] = read_fills(whole["fills"], schema)
    for name, column in zip(PER_NODE, _columns(rows, tables.figures)[2:], strict=True):
        if column and column[0] is not None:
            figures = _read_by_label(column, schema) if isinstance(column[0], str) else np.array(column, np.float64)
            more[name] = figures.reshape(len(tree), *figures.shape[1:])
    if whole["has_surrogates"]:
        _, _, owners, *tests, agreement, adjusted = _columns(rows, tables.surrogates)
        read = _read_tests(owners, tests, schema, len(tree))
        more["surrogates"] = Surrogates(np.array(owners, np.int64), *read, np.array(agreement), np.array(adjusted))
    if schema.event:
        _, _, owners, *ends = _columns(rows, tables.curves)
        more["curves"] = Curves(np.array(owners, np.int64), *(np.array(column, np.float64) for column in ends))
    return replace(tree, **more)


def _columns(rows: Rows, table: sa.Table) -> list[Any]:
    return list(zip(*rows[table], strict=True)) or [()] * len(table.columns)


def _labels(schema: Schema) -> tuple[str, ...]:
    return schema.classes or (("censored", "event") if schema.event else ("cases",))


def numbers_of(numbers: Floats | None, count: int = 0) -> list[float | None]:
    return [None] * count if numbers is None else [None if number != number else number for number in numbers.tolist()]


def _by_label(figures: Floats, schema: Schema) -> list[str]:
    """JSON objects, without the labels that have 0."""
    keys, (rows, labels) = list(map(as_json, _labels(schema))), np.nonzero(figures)
    pairs = [f"{keys[label]}:{n}" for label, n in zip(labels.tolist(), figures[rows, labels].tolist(), strict=True)]
    starts = np.searchsorted(rows, np.arange(len(figures) + 1)).tolist()
    return ["{" + ",".join(pairs[start:end]) + "}" for start, end in pairwise(starts)]


def _read_by_label(texts: Sequence[str], schema: Schema) -> Floats:
    rows, place = json.loads(f"[{','.join(texts)}]"), {label: i for i, label in enumerate(_labels(schema))}
    figures, labels = np.zeros((len(rows), len(place))), _integers(map(place.__getitem__, chain.from_iterable(rows)))
    numbers = np.fromiter(chain.from_iterable(map(dict.values, rows)), np.float64)
    figures[np.repeat(np.arange(len(rows)), _integers(map(len, rows))), labels] = numbers
    return figures


def _integers(numbers: Iterable[int]) -> Integers:
    return np.fromiter(numbers, np.int64)


def _tests(tests: Tree | Surrogates) -> tuple[list[Any], ...]:
    routes = tests.routes.tolist()
    children = [as_json(routes[start:end]) for start, end in pairwise(tests.first_route.tolist())]
    return [None if a == LEAF else a for a in tests.attribute.tolist()], numbers_of(tests.threshold), children


def _read_tests(
    nodes: Sequence[int], tests: list[Any], schema: Schema, count: int
) -> tuple[Integers, Floats, Integers, Integers]:
    attribute, threshold = _integers(LEAF if a is None else a for a in tests[0]), np.array(tests[1], np.float64)
    children = json.loads(f"[{','.join(tests[2])}]")
    lengths, routes = _integers(map(len, children)), _integers(chain.from_iterable(children))
    # The compiled matcher trusts its indices.
    values = np.array([*(-1 if a.values is None else len(a.values) for a in schema.attributes), 0])[attribute]
    exists = (attribute >= LEAF) & (attribute < len(schema.attributes))
    fits = exists & (lengths == np.where(values < 0, 2, values)) & (np.isnan(threshold) == (values >= 0))
    leads_down = (np.repeat(_integers(nodes), lengths) < routes) & (routes < count) | (routes == NOWHERE)
    if not (fits.all() and leads_down.all() and min(nodes, default=0) >= 0):
        raise ValueError
    return attribute, threshold, np.append(0, np.cumsum(lengths)), routes
