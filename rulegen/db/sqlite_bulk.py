"""Many rows out of SQLite and into it. The driver's cost is for each cell, so cells go several at a time."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.ahead import behind
from rulegen.db.packed import NULL, SEPARATOR, rows_a_block, unpacked
from rulegen.records.frames import chunks_of, is_compact

_FEW_VALUES, _CODES_IN_A_NUMBER = 3, 31  # With NULL, a code takes two bits.
_MOST_PARAMETERS = 2000
_ROWS_IN_CACHE = 500


def blocks_of(driver: sqlite3.Connection, table: str, names: list[str], types: list[str]) -> Iterator[list[Any]]:
    """Of a table with row IDs. The names are quoted, and the types are the declared ones.

    A column of text or whole numbers is joined by the database. It would print other numbers to only 15 digits.
    """
    is_whole = [bool(re.search("INT", declared, re.IGNORECASE)) for declared in types]
    joined = [i for i, declared in enumerate(types) if re.search("INT|CHAR|CLOB|TEXT", declared, re.IGNORECASE)]
    within = f"FROM {table} NOT INDEXED WHERE _rowid_ BETWEEN ? AND ?"

    def one_by_one(places: list[int], span: tuple[int, int]) -> dict[int, Any]:
        rows = driver.execute(f"SELECT {', '.join(names[i] for i in places)} {within}", span) if places else ()
        return dict(zip(places, chunks_of(rows, len(places)), strict=True))

    def fetched() -> Iterator[tuple[Any, ...]]:
        for span in _spans(driver, table, rows_a_block(len(names))):
            places, texts, count = list(joined), [], 0
            lists = "".join(
                f", CAST(group_concat(ifnull({names[i]}, '{NULL}'), '{SEPARATOR}') AS BLOB)" for i in places
            )
            with suppress(sqlite3.DataError):  # The text of a block is too long.
                count, *texts = driver.execute(f"SELECT count(*){lists} {within}", span).fetchone()
            others = one_by_one([i for i in range(len(names)) if i not in places], span)
            yield span, count, dict(zip(places, texts, strict=False)), others

    def split(block: tuple[Any, ...]) -> tuple[tuple[int, int], dict[int, Any]]:
        span, count, texts, chunks = block
        found = {i: _chunk(text or b"", count, is_whole[i]) for i, text in texts.items()}
        return span, chunks | {i: chunk for i, chunk in found.items() if chunk is not None}

    for span, chunks in behind(split, fetched()):
        unfit = [i for i in range(len(names)) if i not in chunks]
        chunks |= one_by_one(unfit, span)
        joined[:] = [i for i in joined if i not in unfit]
        yield [chunks[i] for i in range(len(names))]


def _spans(driver: sqlite3.Connection, table: str, rows: int) -> Iterator[tuple[int, int]]:
    """The first and the last row ID of each block."""
    following = f"SELECT _rowid_ FROM {table} NOT INDEXED WHERE _rowid_ >= ? ORDER BY 1 LIMIT 1 OFFSET ?"
    found = driver.execute(following, (-(2**63), 0)).fetchone()
    while found:
        first, found = found[0], driver.execute(following, (found[0], rows)).fetchone()
        yield first, found[0] - 1 if found else 2**63 - 1


def _chunk(text: bytes, count: int, is_whole: bool) -> Any:
    """None if the cells are not what the column's type promises."""
    cells, *_ = unpacked(text, count) or [None]
    if cells is None or not is_whole:
        return cells
    texts = cells.dictionary if is_compact(cells) else cells
    with suppress(pa.ArrowInvalid):
        numbers = texts.cast(pa.int64())
        if numbers.cast(pa.string()).equals(texts):
            return numbers.take(cells.indices) if is_compact(cells) else numbers
    return None


def insertions(into: str, block: Sequence[Any]) -> list[tuple[str, Iterator[list[Any]]]]:
    """Statements for a block of Arrow columns, each with its rows of parameters.

    Columns with few values, as symptoms are, travel as bits of one number, and the statement spells them out.
    """
    parameters: list[Any] = []
    selected, codes = [], 0
    few = [i for i, cells in enumerate(block) if is_compact(cells) and _are_literals(cells.dictionary)]
    for start in range(0, len(few), _CODES_IN_A_NUMBER):
        parts = (
            pc.fill_null(block[i].indices, _FEW_VALUES).to_numpy().astype(np.int64)
            for i in few[start:][:_CODES_IN_A_NUMBER]
        )
        parameters.append(sum(part << 2 * place for place, part in enumerate(parts)))
    for i, cells in enumerate(block):
        if i in few:
            (number, place), codes = divmod(codes, _CODES_IN_A_NUMBER), codes + 1
            values = (value.replace("'", "''") for value in cells.dictionary.to_pylist())
            cases = "".join(f" WHEN {code << 2 * place} THEN '{value}'" for code, value in enumerate(values))
            selected.append(f"CASE column{number + 1} & {3 << 2 * place}{cases} END" if cases else "NULL")
        else:
            parameters.append(_for_numpy(cells))
            selected.append(f"column{len(parameters)}")
    abreast, count = max(min(_MOST_PARAMETERS // len(parameters), 200), 1), len(block[0])
    head, marks = f"INSERT INTO {into} SELECT {', '.join(selected)} FROM", f"({', '.join('?' * len(parameters))})"
    even = count - count % abreast
    return [
        (f"{head} (VALUES {', '.join([marks] * rows)})", _rows([column[start:end] for column in parameters], rows))
        for start, end, rows in ((0, even, abreast), (even, count, count - even))
        if start < end
    ]


def _rows(columns: list[Any], abreast: int) -> Iterator[list[Any]]:
    """Python objects are made just before the driver takes them, which halves their cost."""
    step = abreast * (1 + _ROWS_IN_CACHE // abreast)
    for start in range(0, len(columns[0]), step):
        table = np.empty((min(step, len(columns[0]) - start), len(columns)), object)
        for place, column in enumerate(columns):
            table[:, place] = column[start : start + step]
        yield from table.reshape(-1, abreast * len(columns)).tolist()


def _are_literals(values: Any) -> bool:
    return len(values) <= _FEW_VALUES and all(len(text) < 100 and "\0" not in text for text in values.to_pylist())


def _for_numpy(cells: Any) -> Any:
    """An array that NumPy turns into the cells' objects, with None or NaN for NULL."""
    if is_compact(cells):
        return np.array([*cells.dictionary.to_pylist(), None], object)[cells.indices.fill_null(-1).to_numpy()]
    if cells.type != pa.int64() or not cells.null_count:
        return cells
    return np.where(cells.is_null(), None, cells.fill_null(0).to_numpy())  # NaN would make floats of them.
