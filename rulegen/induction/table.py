"""Cases in the form that the kernels read.

A number is replaced by its rank among the attribute's distinct values, so no search depends on a unit.
Ranks and nominal codes count from 1; 0 is a missing value.
"""

from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner, kernel
from rulegen.schema import MOST_CASES, MOST_CLASSES, Cases, Floats

Integers = NDArray[np.int64]
Indices = NDArray[np.uint32]  # unsigned, which spares each access a test for a negative index
Records = NDArray[Any]

CASE = np.dtype([("row", "u4"), ("label", "u2"), ("branch", "u2"), ("weight", "f8")])
"""A training row, or the fraction of it that has reached a node, and the branch that it takes there."""

EPSILON = 1e-6
"""Weights and gains closer than this are equal, as in J48. Rounding then never decides a tie."""

# An entry of a sorted list packs a case's rank, its label and its position in the node, so that a sweep
# reads memory in order. The widths set the limits in `rulegen.schema`.
_POSITION_BITS = MOST_CASES.bit_length()
_LABEL_BITS = MOST_CLASSES.bit_length()

_ROWS_IN_CACHE = 16_384


class Table(NamedTuple):
    codes: NDArray[np.uint8 | np.uint16]  # row by nominal attribute, so that counting a case reads one cache line
    ranks: Indices  # numeric attribute by row
    column: Integers  # each attribute's place in `codes` or `ranks`
    values: Integers  # each attribute's number of values; 0 if it is numeric
    branches: Integers  # of a test on each attribute
    classes: int
    is_unweighted: bool  # every row weighs 1


class Training(NamedTuple):
    table: Table
    cases: Records
    distinct: dict[int, Floats]  # for each numeric attribute the value of each rank


@inner
def exceeds(a: float, b: float) -> bool:
    return a - b > EPSILON


@inner
def reaches(a: float, b: float) -> bool:
    return b - a < EPSILON


@inner
def rank_of(entry: int) -> int:
    return entry >> (_POSITION_BITS + _LABEL_BITS)


@inner
def label_of(entry: int) -> int:
    return entry >> _POSITION_BITS & ((1 << _LABEL_BITS) - 1)


@inner
def position_of(entry: int) -> int:
    return entry & ((1 << _POSITION_BITS) - 1)


def tabulate(cases: Cases, pool: Executor) -> tuple[Training, Integers]:
    """Also return the sorted lists: for each numeric attribute the cases in its order, and last those of a time."""
    values = np.array([len(attribute.values or ()) for attribute in cases.schema.attributes], np.int64)
    nominal = [cases.columns[a] for a in np.flatnonzero(values)]
    numeric = [cases.columns[a] for a in np.flatnonzero(values == 0)]
    numeric += [cases.outcomes] if cases.schema.event and cases.outcomes is not None else []
    column = np.where(values > 0, np.cumsum(values > 0), np.cumsum(values == 0)) - 1
    rows = len(cases)

    codes = np.empty((rows, len(nominal)), np.min_scalar_type(values.max(initial=0)))
    ranks = np.empty((len(numeric), rows), np.uint32)
    lists = np.empty((len(numeric), rows), np.int64)
    interleaved = pool.submit(_interleave, nominal, codes)
    ranked = pool.map(partial(_rank, cases.labels.astype(np.uint16)), numeric, ranks, lists)
    distinct = dict(zip(np.flatnonzero(values == 0).tolist(), list(ranked), strict=False))
    interleaved.result()

    whole = np.zeros(rows, CASE)
    whole["row"], whole["label"], whole["weight"] = np.arange(rows), cases.labels, cases.masses
    table = Table(
        codes,
        ranks,
        column,
        values,
        np.where(values, values, 2),
        cases.schema.labels,
        bool((whole["weight"] == 1).all()),
    )
    return Training(table, whole, distinct), lists


def _interleave(columns: list[NDArray[Any]], codes: NDArray[Any]) -> None:
    for start in range(0, len(codes) if columns else 0, _ROWS_IN_CACHE):
        rows = slice(start, start + _ROWS_IN_CACHE)
        codes[rows] = np.array([column[rows] for column in columns]).astype(codes.dtype).T + 1


def _rank(labels: NDArray[np.uint16], column: Floats, ranks: Indices, entries: Integers) -> Floats:
    keys = np.where(np.isnan(column), -np.inf, column)  # NumPy's vectorised sort refuses NaN.
    distinct = np.empty(len(keys) + 1)
    return distinct[: _rank_sorted(keys, np.argsort(keys), labels, ranks, entries, distinct)]


@kernel
def _rank_sorted(
    keys: Floats, order: Integers, labels: NDArray[np.uint16], ranks: Indices, entries: Integers, distinct: Floats
) -> int:
    rank = 0
    previous = distinct[0] = -np.inf
    for i in range(len(order)):
        row = order[i]
        rank += keys[row] != previous
        previous = distinct[rank] = keys[row]
        ranks[row] = rank
        entries[i] = (rank << _LABEL_BITS | labels[row]) << _POSITION_BITS | row
    return rank + 1
