"""The columns that every reader hands back: text, whole numbers, fractions, or declared codes."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.files import limits
from rulegen.records.cells import cell_text, is_mark, number_text, readings
from rulegen.records.names import distinct_names

NO_TEXT = pa.scalar(None, pa.string())


def as_frame(headers: Iterable[str], columns: Sequence[Any]) -> pd.DataFrame:
    names = distinct_names(headers)
    limits.check_texts(pa.array(names, pa.string()))
    return pd.DataFrame(dict(zip(names, map(_series, columns), strict=True)), copy=False)


def _series(column: Any) -> "pd.Series[Any]":
    if pa.types.is_dictionary(column.type):
        return pd.Series(column.to_pandas())
    if column.type == pa.string():
        limits.check_texts(column)
    return pd.Series(pd.arrays.ArrowExtensionArray(column))


def stored_text(cell: object) -> str:
    """The text of a cell that is stored as a number, a date, a time or a truth value."""
    if isinstance(cell, float):
        # By way of its shortest text, because int(1.98503302003121e17) ends in 992.
        return str(int(Decimal(repr(cell)))) if cell.is_integer() and abs(cell) < 2**63 else number_text(cell)
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)


def parsed_numbers(texts: Any) -> Any:
    """Whole numbers are not taken through floats, which would round a long ID number."""
    floats = texts.cast(pa.float64())
    if (pc.max(pc.abs(floats)).as_py() or 0) >= 2**53:
        digits = pc.replace_substring_regex(texts, r"^\+|\.0*$", "")
        if pc.all(pc.match_substring_regex(digits, "^-?[0-9]+$")).as_py():
            return whole_numbers(digits)
    return narrowed(floats)


def whole_numbers(column: Any) -> Any:
    try:
        return column.cast(pa.int64())
    except pa.ArrowInvalid:  # Only text can hold all of their digits.
        return column.cast(pa.string())


def narrowed(floats: Any) -> Any:
    """Floats as integers if all are whole. NaN is an empty cell."""
    floats = pc.if_else(pc.is_nan(floats), None, floats)
    try:
        return floats.cast(pa.int64())
    except pa.ArrowInvalid:
        return floats


def nominal(texts: Any) -> Any:
    """Text that the file declares nominal. Codes that look like numbers are marked, so that they stay codes."""
    values = [text for text in map(cell_text, pc.unique(texts).to_pylist()) if not is_mark(text)]
    return texts.dictionary_encode() if values and all(map(readings, values)) else texts
