"""Rows from a database, gathered into a DataFrame with nothing rounded or retyped.

A column arrives in *chunks*: Arrow arrays, or lists of cells where those are of several types. Text that repeats is
kept as a dictionary, which unlike a pandas category does not say that its values are codes.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.language import Message
from rulegen.notices import progress
from rulegen.records.names import distinct_names

ROWS_A_CHUNK = 2000
"""Few enough that their Python objects stay in the processor's cache."""

CONTROLS = r"[\x00-\x08\x0e-\x1f]"

Kind = Literal["whole", "real", "decimal", "single", "boolean", "padded", "nominal"]
"""What a database declares of a column that its cells do not show."""


def frame_of_cursor(cursor: Any, names: Sequence[str], kinds: Sequence[Kind | None] = ()) -> pd.DataFrame:
    """Whole numbers, other numbers, text or codes, whichever type a database keeps them in."""
    blocks = (chunks_of(rows, len(names)) for rows in iter(lambda: list(cursor.fetchmany(ROWS_A_CHUNK)), []))
    return frame_of(names, blocks, kinds)


def frame_of(names: Sequence[str], blocks: Iterable[Sequence[Any]], kinds: Sequence[Kind | None] = ()) -> pd.DataFrame:
    """A block has a chunk for each column."""
    columns: list[list[Any]] = [[] for _ in names]
    count = 0
    for block in blocks:
        for chunks, chunk in zip(columns, block, strict=True):
            chunks.append(chunk)
        progress.info(Message("Reading: {count:row/rows}", count=(count := count + len(block[0]))))
    frame = pd.DataFrame({name: _joined(columns.pop(0)) for name in distinct_names(names)}, copy=False)
    for name, kind in zip(frame.columns, kinds, strict=False):
        if kind == "nominal":
            frame[name] = as_nominal(frame[name])
        elif kind and frame[name].count():
            frame[name] = _series(_converted(_CONVERSIONS[kind], pa.array(frame[name])))
    return frame


def chunks_of(rows: Iterable[Sequence[Any]], width: int) -> list[Any]:
    cells = list(chain.from_iterable(rows))
    return [_array(cells[place::width]) for place in range(width)]


def is_compact(cells: Any) -> bool:
    """Of an Arrow array or a Series."""
    kind = getattr(cells.dtype, "pyarrow_dtype", None) if isinstance(cells, pd.Series) else cells.type
    return isinstance(kind, pa.DictionaryType)


def compact(texts: Any) -> Any:
    """As a dictionary, unless most of its first cells differ."""
    if all(len(pc.unique(start)) > 0.6 * len(start) for start in (texts[:100], texts[:5000])):
        return texts
    encoded = texts.dictionary_encode()
    return _dictionary(encoded.indices, encoded.dictionary)


def written_out(frame: pd.DataFrame) -> pd.DataFrame:
    """With plain text in place of dictionaries, as users expect it."""
    return frame.astype({name: pd.ArrowDtype(pa.string()) for name, column in frame.items() if is_compact(column)})


def factorized(column: "pd.Series[Any]") -> "tuple[Any, pd.Index[Any]]":
    """As `pd.factorize`, which is slow on a dictionary. The values of one may be in any order, and unused."""
    if not is_compact(column):
        return pd.factorize(column)
    cells = pa.array(column)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return cells.indices.fill_null(-1).to_numpy(), pd.Index(pd.arrays.ArrowExtensionArray(cells.dictionary))


def as_nominal(column: "pd.Series[Any]") -> "pd.Series[Any]":
    codes, values = factorized(column)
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
    "whole": lambda texts: texts.cast(pa.int64()),
    "real": lambda texts: texts.cast(pa.float64()),
    "decimal": _decimals,
    "single": lambda cells: cells.cast(pa.float32()).cast(pa.string()).cast(pa.float64()),  # 37.6, not 37.599998
    "boolean": lambda cells: cells.cast(pa.int64()),  # as SQLite and MySQL keep it
    "padded": lambda cells: pc.utf8_rtrim(cells, " "),
}


def _converted(convert: Callable[[Any], Any], cells: Any) -> Any:
    return convert(cells.dictionary).take(cells.indices) if is_compact(cells) else convert(cells)


def _array(cells: Sequence[Any]) -> Any:
    """An Arrow array where the cells are all text or all of one plain type, else the cells themselves."""
    try:
        array = pa.array(cells)
    except (pa.ArrowException, OverflowError):  # A SQLite column can mix numbers and text.
        return cells
    if array.type == pa.string():
        return compact(array)
    return array if array.type in (pa.int64(), pa.float64(), pa.bool_(), pa.null()) else cells


def _dictionary(indices: Any, values: Any) -> Any:
    narrow = pa.from_numpy_dtype(np.min_scalar_type(-1 - len(values)))
    return pa.DictionaryArray.from_arrays(indices.cast(narrow, safe=False), values, safe=False)


def _unified(chunks: list[Any]) -> Any:
    values = pa.concat_arrays([chunk.dictionary for chunk in chunks]).dictionary_encode()
    places = _dictionary(values.indices, values.dictionary).indices
    starts = np.cumsum([0, *(len(chunk.dictionary) for chunk in chunks)])
    indices = [places[start:].take(chunk.indices) for chunk, start in zip(chunks, starts.tolist(), strict=False)]
    return _dictionary(pa.concat_arrays(indices), values.dictionary)


def _joined(chunks: list[Any]) -> "pd.Series[Any]":
    arrays = [chunk for chunk in chunks if isinstance(chunk, pa.Array)]
    types = {pa.string() if is_compact(each) else each.type for each in arrays if each.null_count < len(each)}
    if pa.float64() in types:
        types.discard(pa.int64())
    if len(types) <= 1 and len(arrays) == len(chunks):
        common = types.pop() if types else pa.string()
        if common == pa.string() and 2 * sum(len(each) for each in arrays if is_compact(each)) > sum(map(len, arrays)):
            return _series(_unified([c if is_compact(c) else c.cast(common).dictionary_encode() for c in arrays]))
        with suppress(pa.ArrowInvalid):  # A float would round a long whole number.
            return _series(pa.chunked_array([c if c.type == common else c.cast(common) for c in chunks], common))
    cells = list(chain.from_iterable(chunk.to_pylist() if isinstance(chunk, pa.Array) else chunk for chunk in chunks))
    with suppress(pa.ArrowException, OverflowError):  # Some applications keep their text in binary columns.
        texts = pa.array(cells, pa.binary()).cast(pa.string())
        if not pc.any(pc.match_substring_regex(texts, CONTROLS)).as_py():
            return _series(texts)
    return pd.Series(cells, dtype=object)


def _series(cells: Any) -> "pd.Series[Any]":
    if cells.type == pa.float64() and pc.any(pc.is_nan(cells)).as_py():
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    return pd.Series(pd.arrays.ArrowExtensionArray(cells))
