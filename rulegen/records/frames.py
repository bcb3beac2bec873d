"""Rows from a file or a database, gathered into a DataFrame with nothing rounded or retyped."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa

from rulegen.language import Message
from rulegen.notices import progress

ROWS_A_CHUNK = 500
"""Few enough that their Python objects stay in the processor's cache."""


def frame_of(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    chunks: list[list[Any]] = [[] for _ in names]
    remaining, count = iter(rows), 0
    while chunk := list(islice(remaining, ROWS_A_CHUNK)):
        for column, cells in zip(chunks, zip(*chunk, strict=True), strict=True):
            column.append(_array(cells))
        count += len(chunk)
        progress.info(Message("Reading: {count:row/rows}", count=count))
    return pd.DataFrame({name: _joined(column) for name, column in zip(names, chunks, strict=True)}, copy=False)


def _array(cells: Sequence[Any]) -> Any:
    """An Arrow array where the cells are all text or all of one plain type, else the cells themselves."""
    try:
        array = pa.array(cells)
    except (pa.ArrowException, OverflowError):  # A SQLite column can mix numbers and text.
        return cells
    return array if array.type in (pa.string(), pa.int64(), pa.float64(), pa.bool_(), pa.null()) else cells


def _joined(chunks: list[Any]) -> "pd.Series[Any]":
    types = {getattr(chunk, "type", None) for chunk in chunks} - {pa.null()}
    if None in types or len(types) > 1:
        cells = (chunk.to_pylist() if isinstance(chunk, pa.Array) else chunk for chunk in chunks)
        return pd.Series(list(chain.from_iterable(cells)), dtype=object)
    common = types.pop() if types else pa.string()
    column = pa.chunked_array([chunk if chunk.type == common else chunk.cast(common) for chunk in chunks], common)
    return pd.Series(pd.arrays.ArrowExtensionArray(column))
