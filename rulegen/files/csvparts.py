"""Reading a large CSV file a part at a time. Each part is judged below the file's first rows, as the whole would be."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from rulegen.errors import ReadWhole, RulegenError
from rulegen.files.csvfile import Rows, dialect_of, rows_of, short_lines, tell_short
from rulegen.files.grid import Grid, Indices
from rulegen.files.layout import find_layout, frame_in, tell_skipped
from rulegen.files.profile import SAMPLE_ROWS, Profile
from rulegen.files.rows import Body, find_body
from rulegen.files.separator import Dialect
from rulegen.files.text import decoded, tell_encoding

_ROWS_OF_CONTEXT = 2 * SAMPLE_ROWS


def csv_parts(file: BinaryIO, size: int, header_row: int | None) -> Iterator[pd.DataFrame]:
    encodings: set[str] = set()
    contents = _in_utf8(_whole_rows(file, size), encodings)
    dialect, content = dialect_of(next(contents), header_row)
    if dialect.width == 1:
        raise ReadWhole
    parts = _numbered(chain(iter([content]), contents), dialect)
    first = next(parts)
    layout = find_layout(first.grid, header_row)
    if layout is None or len(layout.body.records) <= _ROWS_OF_CONTEXT:
        raise ReadWhole
    head = _taken(first, np.arange(layout.body.records[_ROWS_OF_CONTEXT]))
    profile = Profile(first.grid.rows(layout.body.records[:SAMPLE_ROWS], layout.columns), with_header=False)
    # With records after it, the end of a part cannot pass for the foot of the table.
    sequel, skipped, short = _taken(first, layout.body.records[:3]), list[list[Indices]](), []
    pairs = pairwise(chain(iter([first]), parts, [None]))
    del first, content
    for part, following in pairs:
        assert part
        before = [head] * bool(skipped)
        renumbered = Grid(sequel.grid.table, part.grid.numbers[-1] + np.arange(1, 4))
        after = [sequel._replace(grid=renumbered)] * bool(following)
        window, start = _stacked([*before, part, *after]), len(head.widths) * len(before)
        end = start + len(part.widths)
        body = find_body(window.grid, layout.columns, layout.header, profile)
        own = layout._replace(body=Body(*(rows[(rows >= start) & (rows < end)] for rows in body)))
        short.append(short_lines(window, own, dialect))
        if before and np.delete(window.grid.filled, layout.columns, axis=0)[:, start:end].any():
            raise ReadWhole  # A column without a name begins to be filled.
        skipped.append([window.grid.numbers[rows] for rows in own.body[1:]])
        yield frame_in(window.grid, own)
    for encoding in encodings:
        tell_encoding(encoding)
    tell_short(np.concatenate(short))
    tell_skipped(head.grid, layout, [np.concatenate(numbers) for numbers in zip(*skipped, strict=True)])


def _whole_rows(file: BinaryIO, size: int) -> Iterator[bytes]:
    """The last is not short, so that it holds all of a footer."""
    content = file.read(size)
    while len(more := file.read(size)) == size:
        end = content.rfind(b"\n") + 1
        quotes = content.count(b'"', 0, end) if b'"' in content else 0
        if quotes % 2:  # It is inside a cell, unless a mark has strayed.
            start = _last_quoted_line(content, end)
            while start > size // 2 and content.count(b'"', start, end) % 2 == 0:
                start = _last_quoted_line(content, start)
            end = start if start > size // 2 else end
        if not end:
            raise ReadWhole
        yield content[:end]
        content = content[end:] + more
    yield content + more


def _last_quoted_line(content: bytes, end: int) -> int:
    """Where the last line with a quotation mark before `end` starts."""
    return content.rfind(b"\n", 0, content.rfind(b'"', 0, end)) + 1


def _in_utf8(contents: Iterator[bytes], encodings: set[str]) -> Iterator[bytes]:
    for content in contents:
        utf8, encoding = decoded(content)
        encodings |= set() if content.isascii() else {encoding}
        if not encodings <= {"utf-8"} and encodings != {"windows-1252"}:
            raise ReadWhole
        yield utf8


def _numbered(contents: Iterator[bytes], dialect: Dialect) -> Iterator[Rows]:
    rows_before = lines_before = 0
    for content in contents:
        try:
            grid, widths, lines = rows_of(content, dialect, is_a_sequel=rows_before > 0)[0]
        except RulegenError:  # The cut may be to blame.
            raise ReadWhole from None
        yield Rows(Grid(grid.table, grid.numbers + rows_before), widths, lines[:-1] + lines_before)
        rows_before, lines_before = rows_before + len(widths), lines_before + lines[-1] - 1


def _taken(rows: Rows, indices: Indices) -> Rows:
    grid = Grid(rows.grid.table.take(indices), rows.grid.numbers[indices])
    return Rows(grid, rows.widths[indices], rows.lines[indices])


def _stacked(parts: list[Rows]) -> Rows:
    table = pa.concat_tables([part.grid.table for part in parts], promote_options="default")
    numbers, widths, lines = map(np.concatenate, zip(*((grid.numbers, *rest) for grid, *rest in parts), strict=True))
    return Rows(Grid(table, numbers), widths, lines)
