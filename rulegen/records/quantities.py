"""The numbers and units in many cells at once.

Cells that differ only in their digits have one shape, such as `99,9 °C`. One cell of each shape goes through
`units.quantity`, and Arrow cuts the numbers out of the others.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulegen.records.cells import THOUSANDS_MARK, cell_number, cell_text, decimal_marks, is_void
from rulegen.records.parallel import lazy
from rulegen.records.units import MEASURE, quantity, unit_named
from rulegen.schema import Floats

WHOLE, FRACTION = "whole", "fraction"
"""Ways to settle `1.250` and `1,250` alike, beside naming the decimal mark."""

_FEW = 40


class Quantities:
    def __init__(self, cells: "pd.Index[Any]") -> None:
        self.readings = {mark: np.full(len(cells), np.nan) for mark in THOUSANDS_MARK}
        self.is_void = np.zeros(len(cells), bool)
        self.units: dict[str, int] = {"": 0}
        self.unit = np.zeros(len(cells), np.int32)  # of each cell, as numbered in `units`
        unread: Any = slice(None)
        if cells.dtype.kind in "iuf":
            self.readings, unread = dict.fromkeys(THOUSANDS_MARK, widened(cells)), slice(0)
        elif len(cells) > 10 * _FEW and cells.inferred_type == "string":
            shapes = _by_shape(arrow_texts(cells))
            unread = np.concatenate([places[:0] if self._cut(places, texts) else places for places, texts in shapes])
        for place, cell in zip(np.arange(len(cells))[unread].tolist(), cells[unread].tolist(), strict=True):
            self._read(place, cell)
        for numbers in self.readings.values():
            if np.isinf(numbers).any():
                self.readings = {mark: np.where(np.isinf(n), np.nan, n) for mark, n in self.readings.items()}

    @lazy
    def is_number(self) -> NDArray[np.bool_]:
        either: NDArray[np.bool_] = ~np.isnan(self.readings["."]) | ~np.isnan(self.readings[","])
        return either

    @lazy
    def is_ambiguous(self) -> NDArray[np.bool_]:
        """The cells that are another number with each decimal mark, as `1.250` is."""
        differ: NDArray[np.bool_] = np.abs(self.readings["."] - self.readings[","]) > 0
        return differ

    def proved_marks(self) -> set[str]:
        """The decimal marks that some cell proves, as `38,5` proves the comma."""
        return {
            mark for mark, other in THOUSANDS_MARK.items() if (self.is_number & np.isnan(self.readings[other])).any()
        }

    def numbers(self, settled_by: str | None) -> Floats:
        """Each cell's number. One that has two readings is NaN unless a decimal mark, WHOLE or FRACTION settles it."""
        dot, comma = self.readings["."], self.readings[","]
        numbers: Floats = np.fmax(dot, comma)
        both = np.flatnonzero(self.is_ambiguous)
        if settled_by in (WHOLE, FRACTION):
            dot_is_whole = np.abs(dot[both]) > np.abs(comma[both])
            numbers[both] = np.where(dot_is_whole == (settled_by == WHOLE), dot[both], comma[both])
        else:
            numbers[both] = self.readings[settled_by][both] if settled_by else np.nan
        return numbers

    def where_unit(self, fits: Callable[[str], bool]) -> NDArray[np.bool_]:
        fitting: NDArray[np.bool_] = np.array(list(map(fits, self.units)))[self.unit]
        return fitting

    def _read(self, place: int, cell: object) -> None:
        if (number := cell_number(cell)) is not None:
            self.readings["."][place] = self.readings[","][place] = number
            self.is_void[place] = np.isnan(number)
        elif written := quantity(text := cell_text(cell)):
            for mark, number in written.readings.items():
                self.readings[mark][place] = number
            self.unit[place] = self.units.setdefault(written.unit, len(self.units))
        else:
            self.is_void[place] = is_void(text)

    def _cut(self, places: NDArray[Any], texts: Any) -> bool:
        """Read the cells of one shape, if they are many and each is one plain number."""
        first = texts[0].as_py()
        match, written = MEASURE.fullmatch(first), quantity(cell_text(first))
        if len(places) < _FEW or not (match and written and first[: match.end("number")].isascii()):
            return False
        if written.unit != unit_named(match["unit"] or ""):
            return False
        number, marks = match["number"], decimal_marks(match["number"])
        digits = pc.binary_slice(texts.view(pa.large_binary()), *match.span("number"))
        for mark in marks:
            plain = pc.replace_substring(digits, THOUSANDS_MARK[mark], "") if THOUSANDS_MARK[mark] in number else digits
            plain = pc.replace_substring(plain, ",", ".") if mark == "," and "," in number else plain
            self.readings[mark][places] = plain.cast(pa.float64()).to_numpy()
        self.unit[places] = self.units.setdefault(written.unit, len(self.units))
        return True


def arrow_texts(cells: "pd.Index[Any]") -> Any:
    texts = pa.array(cells).cast(pa.large_string())
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def widened(numbers: "pd.Series[Any] | pd.Index[Any]") -> Floats:
    if getattr(numbers.dtype, "numpy_dtype", numbers.dtype) == np.float32:
        # Widened bit for bit, 37.3 would be 37.29999923706055.
        as_typed: Floats = pa.array(numbers).cast(pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
        return as_typed
    return numbers.to_numpy(np.float64, na_value=np.nan)


def _by_shape(texts: Any) -> Iterator[tuple[NDArray[Any], Any]]:
    _, offsets, content = texts.buffers()
    letters = np.frombuffer(content, np.uint8)
    is_digit = letters - ord("0") < 10
    # A zero that starts a number stays, since 0.125 has one reading and 1.125 has two.
    stays = letters == ord("0")
    stays[1:] &= ~is_digit[:-1]
    starts = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts)]
    starts = starts[starts < len(letters)]
    stays[starts] = letters[starts] == ord("0")
    masked = np.maximum(letters, (is_digit & ~stays) * np.uint8(ord("9")))
    shapes = pa.Array.from_buffers(texts.type, len(texts), [None, offsets, pa.py_buffer(masked)], offset=texts.offset)
    codes = shapes.dictionary_encode().indices.to_numpy()
    order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    grouped, start = texts.take(order), 0
    for count in np.bincount(codes).tolist():
        yield order[start : start + count], grouped.slice(start, count)
        start += count
