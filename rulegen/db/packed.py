"""Cells that the database has joined into one text. A Python object for each would cost ten times as much."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.records.frames import CONTROLS, compact, is_compact

SEPARATOR, NULL = "\x1f", "\x1e"
CELLS_A_BLOCK = 2_000_000


def rows_a_block(columns: int) -> int:
    return 1 + CELLS_A_BLOCK // columns


def unpacked(content: bytes, rows: int, columns: int = 1) -> list[Any] | None:
    """A chunk for each column, from the cells of each row in turn. None if some cell is no plain text."""
    letters = np.frombuffer(content, np.uint8)
    is_separator = letters == ord(SEPARATOR)
    ends = np.flatnonzero(is_separator)
    if len(ends) != rows * columns - 1:
        return None
    # Each cell gets the separator after it, so that the text need not be copied.
    offsets = np.empty(len(ends) + 2, np.int32)
    offsets[0], offsets[1:-1], offsets[-1] = 0, ends + 1, len(content) + 1
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(content + SEPARATOR.encode())]
    cells = pa.Array.from_buffers(pa.binary(), rows * columns, buffers)
    try:
        return [
            _texts(cells.take(np.arange(at, len(cells), columns)) if columns > 1 else cells) for at in range(columns)
        ]
    except pa.ArrowInvalid:
        return None


def _texts(cells: Any) -> Any:
    cells = compact(cells)
    texts = pc.binary_slice(cells.dictionary if is_compact(cells) else cells, 0, -1).cast(pa.string())
    is_null = pc.equal(texts, NULL)
    letters = np.frombuffer(texts.buffers()[2], np.uint8)
    has_controls = letters.min(initial=255) < ord(" ")
    if has_controls and pc.any(pc.and_not(pc.match_substring_regex(texts, CONTROLS), is_null)).as_py():
        raise pa.ArrowInvalid("binary data")
    if not pc.any(is_null).as_py():
        return pa.DictionaryArray.from_arrays(cells.indices, texts, safe=False) if is_compact(cells) else texts
    if not is_compact(cells):
        return pc.if_else(is_null, None, texts)
    mask = is_null.to_numpy(zero_copy_only=False)
    places = pa.array(np.cumsum(~mask) - 1, cells.indices.type, mask=mask)
    return pa.DictionaryArray.from_arrays(places.take(cells.indices), texts.filter(~mask), safe=False)
