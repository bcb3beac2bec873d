"""Reading a whole column. The work is done on its distinct values, not cell by cell."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.records.cells import NUMBER_PATTERNS, THOUSANDS_MARK, cell_number, cell_text, is_dash, value_key
from rulegen.records.names import distinct_names
from rulegen.schema import MISSING, Floats


class Column:
    def __init__(self, name: str, cells: "pd.Series[Any]") -> None:
        self.name, self.cells = name, cells
        self.is_categorical = isinstance(cells.dtype, pd.CategoricalDtype)
        self.stores_numbers = cells.dtype.kind in "iuf"

    @cached_property
    def _factorized(self) -> tuple[NDArray[Any], "pd.Index[Any]"]:
        if self.is_categorical:
            return self.cells.array.codes, self.cells.cat.categories
        if self.cells.dtype.kind in "iufbM" or pd.api.types.infer_dtype(self.cells) == "string":
            return pd.factorize(self.cells)
        # Left as they are, True would pass for 1, and a list could not be hashed.
        return pd.factorize(self.cells.astype(object).map(_text_or_number, na_action="ignore"))

    @property
    def distinct(self) -> "pd.Index[Any]":
        return self._factorized[1]

    @cached_property
    def counts(self) -> NDArray[Any]:
        """The rows that have each distinct cell."""
        return (
            pd.Series(self._factorized[0])
            .value_counts(sort=False)
            .reindex(range(len(self.distinct)), fill_value=0)
            .to_numpy()
        )

    def spread(self, by_distinct: NDArray[Any], missing: float) -> NDArray[Any]:
        """From an entry for each distinct cell to an entry for each row."""
        rows: NDArray[Any] = np.append(by_distinct, np.array(missing, by_distinct.dtype)).take(self._factorized[0])
        return rows

    @cached_property
    def texts(self) -> list[str]:
        return [cell_text(cell) for cell in self.distinct.tolist()]

    @cached_property
    def readings(self) -> dict[str, Floats]:
        """Each distinct cell as a number with either decimal mark, or NaN: `cells.readings`, in bulk."""
        if self.stores_numbers:
            stored, texts = _widened(self.distinct), pa.nulls(len(self.distinct), pa.string())
        elif self.distinct.inferred_type == "string":
            stored, texts = np.full(len(self.distinct), np.nan), pa.array(self.distinct, pa.large_string())
        else:
            cells = self.distinct.tolist()
            stored = np.array([cell_number(cell) for cell in cells], np.float64)
            texts = pa.array([cell if isinstance(cell, str) else None for cell in cells], pa.large_string())
        texts, readings = pc.utf8_trim_whitespace(texts), {}
        for decimal, pattern in NUMBER_PATTERNS.items():
            fitting = pc.if_else(pc.match_substring_regex(texts, pattern), texts, None)
            digits = pc.replace_substring(pc.replace_substring(fitting, THOUSANDS_MARK[decimal], ""), decimal, ".")
            numbers = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
            numbers = np.where(np.isnan(stored), numbers, stored)
            readings[decimal] = np.where(np.isfinite(numbers), numbers, np.nan)
        return readings

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        either: NDArray[np.bool_] = ~np.isnan(self.readings["."]) | ~np.isnan(self.readings[","])
        return either

    @cached_property
    def is_junk(self) -> NDArray[np.bool_]:
        """The distinct cells that are neither a number nor a mark for a missing one."""
        junk = ~self.is_number
        junk[junk] = [bool(text) and not is_dash(text) for text in map(cell_text, self.distinct[junk].tolist())]
        return junk

    @cached_property
    def is_ambiguous(self) -> NDArray[np.bool_]:
        """The distinct cells that are another number with each decimal mark, as `1.250` is."""
        return self.is_number & np.isnan(self.numbers(None))

    def decimal_marks(self) -> set[str]:
        """The marks that some cell proves, as `38,5` proves the comma."""
        return {
            mark for mark, other in THOUSANDS_MARK.items() if (self.is_number & np.isnan(self.readings[other])).any()
        }

    def numbers(self, decimal: str | None) -> Floats:
        """Each distinct cell's number. One that has two readings is NaN unless `decimal` settles it."""
        dot, comma = self.readings["."], self.readings[","]
        settled = self.readings[decimal] if decimal else np.nan
        return np.where(np.isnan(dot), comma, np.where(np.isnan(comma) | (dot == comma), dot, settled))

    def stored_numbers(self) -> Floats:
        return _widened(self.cells)

    def values(self) -> tuple[tuple[str, ...], NDArray[Any]]:
        """The sorted values, each in its commonest spelling, and every row's position among them."""
        spellings: dict[str, dict[str, int]] = {}
        for text, count in zip(self.texts, self.counts.tolist(), strict=True):
            if text and count:
                counts = spellings.setdefault(value_key(text), {})
                counts[text] = counts.get(text, 0) + count
        commonest = sorted((max(sorted(counts), key=counts.__getitem__), key) for key, counts in spellings.items())
        position = {text: i for i, (_, key) in enumerate(commonest) for text in spellings[key]}
        codes = np.array([position.get(text, MISSING) for text in self.texts], np.min_scalar_type(-1 - len(commonest)))
        unchanged = (codes == np.arange(len(codes))).all()
        return tuple(text for text, _ in commonest), self._factorized[0] if unchanged else self.spread(codes, MISSING)


def _widened(numbers: "pd.Series[Any] | pd.Index[Any]") -> Floats:
    if getattr(numbers.dtype, "numpy_dtype", numbers.dtype) == np.float32:
        # Widened bit for bit, 37.3 would be 37.29999923706055.
        as_typed: Floats = pa.array(numbers).cast(pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
        return as_typed
    return numbers.to_numpy(np.float64, na_value=np.nan)


def _text_or_number(cell: object) -> object:
    return str(cell) if cell_number(cell) is None else cell


def columns_of(frame: pd.DataFrame) -> dict[str, Column]:
    if not isinstance(frame, pd.DataFrame):
        raise RulegenError("This takes a pandas DataFrame, not {kind}.", kind=type(frame).__name__)
    names = distinct_names(frame.columns)
    return {name: Column(name, frame.iloc[:, i]) for i, name in enumerate(names)}


def agreed_mark(marks: Iterable[set[str]]) -> str | None:
    found = set[str]().union(*marks)
    return found.pop() if len(found) == 1 else None
