"""Sums for every value of every nominal attribute, gathered in one pass over a node's cases."""

from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.table import Indices, Integers, Records, Table
from rulegen.schema import Floats


class Cells(NamedTuple):
    sums: Floats  # `width` numbers for each value, a missing one first; all zero between nodes
    first: Indices  # of each nominal attribute
    width: np.uint32
    is_seen: Indices


def new_cells(table: Table, width: int) -> Cells:
    first = np.cumsum([0, *(table.values[table.values > 0] + 1)]) * width
    is_seen = np.zeros(int(table.branches.max(initial=0)) + 1, np.uint32)
    return Cells(np.zeros(first[-1]), first.astype(np.uint32), np.uint32(width), is_seen)


@inner
def add_to_cells(table: Table, row: int, slot: int, amount: float, cells: Cells) -> None:
    for column in range(table.codes.shape[1]):
        cells.sums[cells.first[column] + table.codes[row, column] * cells.width + np.uint32(slot)] += amount


@inner
def cell(cells: Cells, column: int, code: int) -> slice:
    start = np.int64(cells.first[column]) + code * np.int64(cells.width)
    return slice(start, start + np.int64(cells.width))


@inner
def likely_codes(table: Table, attribute: int, cases: Records, is_seen: Indices, codes: Integers) -> int:
    """List the cases' values in order and count them. A large node gets all values, as looking would cost more."""
    values, count = table.values[attribute], 0
    if values <= 4 * len(cases):
        for code in range(values):
            codes[code] = code + 1
        return int(values)
    for i in range(len(cases)):
        code = table.codes[cases[i].row, table.column[attribute]]
        if code and not is_seen[code]:
            is_seen[code], codes[count] = 1, code
            count += 1
    for code in codes[:count]:
        is_seen[code] = 0
    sort(codes[:count], is_seen)
    return count


@inner
def sort(items: Integers, keys: Records) -> None:
    """By key, then by item. Shell's method needs no memory."""
    gap = 1
    while gap < len(items) // 9:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, len(items)):
            item, at = items[i], i
            while at >= gap and (
                keys[items[at - gap]] > keys[item] or (keys[items[at - gap]] == keys[item] and items[at - gap] > item)
            ):
                items[at] = items[at - gap]
                at -= gap
            items[at] = item
        gap //= 3


@inner
def size_of(case: Any, sizes: Floats) -> float:
    """What a case counts for in `min_cases` and `min_split`: its patients, whatever they weigh."""
    return float(sizes[case.row] if len(sizes) else case.weight)
