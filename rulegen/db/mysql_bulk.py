"""Many rows out of MariaDB and into it. PyMySQL spends a microsecond on each cell, so it gets whole rows as text."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.ahead import behind
from rulegen.db.packed import NULL, SEPARATOR, rows_a_block, unpacked
from rulegen.records.frames import is_compact

_BYTES_A_STATEMENT = 900_000  # Old servers take 1 MB.


def packed_row(expressions: list[str]) -> str:
    cells = (f"IFNULL(CAST(CONVERT({each} USING utf8mb4) AS BINARY), X'{NULL.encode().hex()}')" for each in expressions)
    return f"CONCAT_WS(X'{SEPARATOR.encode().hex()}', {', '.join(cells)})"


def blocks_of(cursor: Any, width: int) -> Iterator[list[Any]]:
    """Of a selection of `packed_row`. Raises ArrowInvalid if some cell is no plain text."""

    def split(rows: list[tuple[bytes | None]]) -> list[Any]:
        texts = [text for (text,) in rows if text is not None]  # A row over max_allowed_packet comes as NULL.
        if (chunks := unpacked(SEPARATOR.encode().join(texts), len(rows), width)) is None:
            raise pa.ArrowInvalid("binary data")
        return chunks

    return behind(split, iter(lambda: list(cursor.fetchmany(rows_a_block(width))), []))


def insertions(into: str, block: list[Any], escape: Callable[[str], str]) -> Iterator[bytes]:
    rows = pc.binary_join_element_wise(*(_literals(cells, escape) for cells in block), ",")
    statement = np.cumsum(pc.binary_length(rows).to_numpy() + 3) // _BYTES_A_STATEMENT
    starts = np.flatnonzero(np.diff(statement, prepend=-1, append=-1)).astype(np.int32)
    for values in pc.binary_join(pa.ListArray.from_arrays(starts, rows), "),(").to_pylist():
        yield f"INSERT INTO {into} VALUES ({values})".encode()


def _literals(cells: Any, escape: Callable[[str], str]) -> Any:
    if is_compact(cells):
        return _literals(cells.dictionary, escape).take(cells.indices).fill_null("NULL")
    if cells.type == pa.string():
        return pa.array(["NULL" if text is None else escape(text) for text in cells.to_pylist()], pa.string())
    texts = cells.cast(pa.string())
    if cells.type == pa.float64():  # Without an exponent the server would read a decimal, of limited digits.
        texts = pc.if_else(pc.match_substring(texts, "e"), texts, pc.binary_join_element_wise(texts, "e0", ""))
    return texts.fill_null("NULL")
