"""Rows from a file or a database, gathered into a DataFrame with nothing rounded or retyped."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.language import Message
from rulegen.notices import progress
from rulegen.records.names import distinct_names

ROWS_A_CHUNK = 500
"""Few enough that their Python objects stay in the processor's cache."""

Kind = Literal["decimal", "single", "boolean", "padded", "nominal"]
"""What a database declares of a column that its cells do not show."""


def frame_of(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    chunks: list[list[Any]] = [[] for _ in names]
    remaining, count = iter(rows), 0
    while chunk := list(islice(remaining, ROWS_A_CHUNK)):
        for column, cells in zip(chunks, zip(*chunk, strict=True), strict=True):
            column.append(_array(cells))
        count += len(chunk)
        progress.info(Message("Reading: {count:row/rows}", count=count))
    return pd.DataFrame({name: _joined(column) for name, column in zip(names, chunks, strict=True)}, copy=False)


def frame_of_cursor(cursor: Any, names: Sequence[str], kinds: Sequence[Kind | None] = ()) -> pd.DataFrame:
    """Whole numbers, other numbers, text or codes, whichever type a database keeps them in."""
    rows = chain.from_iterable(iter(lambda: list(cursor.fetchmany(ROWS_A_CHUNK)), []))
    frame = frame_of(distinct_names(names), rows)
    for name, kind in zip(frame.columns, kinds, strict=False):
        if kind == "nominal":
            frame[name] = as_nominal(frame[name])
        elif kind:
            frame[name] = _series(_CONVERSIONS[kind](pa.array(frame[name])))
    return frame


def as_nominal(column: "pd.Series[Any]") -> "pd.Series[Any]":
    codes, values = pd.factorize(column)
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(values.tolist())))


def holds_binary(column: "pd.Series[Any]") -> bool:
    return column.dtype == object and bytes in set(map(type, column))


def _decimals(texts: Any) -> Any:
    """Whole numbers stay exact, as text if they are too long for 64 bits. A fraction is the nearest float."""
    texts = pc.replace_substring_regex(texts, r"\.0*$", "")
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.int64())
    return texts if pc.all(pc.match_substring_regex(texts, r"^-?\d+$")).as_py() else texts.cast(pa.float64())


_CONVERSIONS: dict[Kind, Callable[[Any], Any]] = {
    "decimal": _decimals,
    "single": lambda cells: cells.cast(pa.float32()).cast(pa.string()).cast(pa.float64()),  # 37.6, not 37.599998
    "boolean": lambda cells: cells.cast(pa.int64()),  # as SQLite and MySQL keep it
    "padded": lambda cells: pc.utf8_rtrim(cells, " "),
}


def _array(cells: Sequence[Any]) -> Any:
    """An Arrow array where the cells are all text or all of one plain type, else the cells themselves."""
    try:
        array = pa.array(cells)
    except (pa.ArrowException, OverflowError):  # A SQLite column can mix numbers and text.
        return cells
    return array if array.type in (pa.string(), pa.int64(), pa.float64(), pa.bool_(), pa.null()) else cells


def _joined(chunks: list[Any]) -> "pd.Series[Any]":
    types = {getattr(chunk, "type", None) for chunk in chunks} - {pa.null()}
    if pa.float64() in types:
        types.discard(pa.int64())
    if len(types) <= 1 and None not in types:
        common = types.pop() if types else pa.string()
        with suppress(pa.ArrowInvalid):  # A float would round a long whole number.
            return _series(pa.chunked_array([c if c.type == common else c.cast(common) for c in chunks], common))
    cells = list(chain.from_iterable(chunk.to_pylist() if isinstance(chunk, pa.Array) else chunk for chunk in chunks))
    with suppress(pa.ArrowException, OverflowError):  # Some applications keep their text in binary columns.
        texts = pa.array(cells, pa.binary()).cast(pa.string())
        if not pc.any(pc.match_substring_regex(texts, r"[\x00-\x08\x0e-\x1f]")).as_py():
            return _series(texts)
    return pd.Series(cells, dtype=object)


def _series(cells: Any) -> "pd.Series[Any]":
    if cells.type == pa.float64() and pc.any(pc.is_nan(cells)).as_py():
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    return pd.Series(pd.arrays.ArrowExtensionArray(cells))
