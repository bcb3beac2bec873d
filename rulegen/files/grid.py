"""The cells of a sheet or a CSV file as text, before it is known which of them are records."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulegen.files.columns import stored_text

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Row = tuple[str, ...]
"""A row's cells without their outer spaces. An empty cell is ""."""

LONG_NUMBER = "9[0-9]{15}|[0-9]{17,30}"
_ROWS_A_SLICE = 200


class Merge(NamedTuple):
    """Merged cells: the first and last row number, and the first and last column index."""

    top: int
    bottom: int
    left: int
    right: int


class Extras(NamedTuple):
    """What calamine does not tell about a sheet. `merges` is None where it does tell those."""

    merges: list[Merge] | None
    uncomputed: set[tuple[int, int]]
    long_numbers: dict[tuple[int, int], int]
    """The whole numbers that a float could round, by row number and column index."""


@dataclass
class Grid:
    """A row's index is its place here. Its number is what a spreadsheet shows, so empty rows may be left out."""

    table: Any
    numbers: Indices
    stored_numbers: Sequence[Mask] = ()
    """For each column, the cells that the file stores as numbers."""
    merges: Sequence[Merge] = ()
    uncomputed: set[tuple[int, int]] = field(default_factory=set)
    """The row number and column index of each formula that has no stored result."""

    @property
    def columns(self) -> range:
        return range(self.table.num_columns)

    @cached_property
    def filled(self) -> Mask:
        """By column, then by row."""
        filled = np.ones((len(self.columns), len(self.numbers)), bool)
        for mask, column in zip(filled, self.table.columns, strict=True):
            if column.null_count:
                mask[:] = as_mask(column.is_valid())
        return filled

    @cached_property
    def used_rows(self) -> Indices:
        return np.flatnonzero(self.filled.any(axis=0))

    def rows(self, indices: Indices, columns: Iterable[int]) -> list[Row]:
        cells = (column.to_pylist() for column in picked(self.table.select(columns), indices).columns)
        return [tuple((cell or "").strip() for cell in row) for row in zip(*cells, strict=True)]


def grid_of(rows: dict[int, list[Any]], merges: Sequence[Merge]) -> Grid:
    """`rows` has rows of one length by their numbers, with None for an empty cell."""
    text_of = lru_cache(maxsize=100_000, typed=True)(_text)
    texts, stored_numbers = {}, []
    for place, cells in enumerate(zip(*rows.values(), strict=True)):
        texts[str(place)] = pa.chunked_array([pa.array(map(text_of, cells), pa.string())])
        stored_numbers.append(np.fromiter(map({int, float}.__contains__, map(type, cells)), bool))
    return Grid(pa.table(texts), np.fromiter(rows, np.intp), stored_numbers, merges)


def _text(cell: object) -> str | None:
    text = "" if cell is None else stored_text(cell)
    return text if text.strip() else None


def picked(table: Any, indices: Indices) -> Any:
    """Rows of a table or a column. Long runs of them are shared instead of copied."""
    starts = np.flatnonzero(np.diff(indices, prepend=-2) != 1)
    is_scattered = len(starts) > len(table) // _ROWS_A_SLICE + 10
    if is_scattered and (np.diff(indices) > 0).all():
        wanted = np.zeros(len(table), bool)
        wanted[indices] = True
        return table.filter(wanted)
    if is_scattered:
        return table.take(indices)
    if not len(indices):
        return table.slice(0, 0)
    runs = [table.slice(run[0], len(run)) for run in np.split(indices, starts[1:])]
    if isinstance(table, pa.Table):
        return pa.concat_tables(runs)
    return pa.chunked_array([chunk for run in runs for chunk in run.chunks], table.type)


def as_mask(truths: Any) -> Mask:
    return np.asarray(pc.fill_null(truths, False), bool)


def matches(texts: Any, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(texts, pattern))


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def spans(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    ordered = np.fromiter(numbers, np.intp)
    firsts, lasts = ordered[np.diff(ordered, prepend=-2) != 1], ordered[np.diff(ordered, append=-2) != 1]
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))
