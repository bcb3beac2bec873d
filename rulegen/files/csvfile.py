"""Reading a CSV file of records, with every cell as it was typed."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rulegen.errors import RulegenError
from rulegen.files import limits
from rulegen.files.grid import Grid, Indices, Mask, picked
from rulegen.files.layout import Layout, find_layout, listed, records_of
from rulegen.files.profile import SAMPLE_ROWS, Profile
from rulegen.files.quotes import first_lines, refuse_swallowed_rows, well_quoted
from rulegen.files.separator import Dialect, find_dialect
from rulegen.files.unsplit import lines_in, restored
from rulegen.language import Message
from rulegen.notices import notices

_DECLARATION = re.compile(rb'(?i)"?sep=([,;|\t:~])"?[,;\t]*(?=[\r\n])')
_BLANKS = ["\t", "\N{NO-BREAK SPACE}", *(" " * length for length in range(256))]
_BLOCK_BYTES = 16 << 20
"""A row has to fit in a block."""


class Rows(NamedTuple):
    grid: Grid
    widths: Indices  # the cells that each was written with
    lines: Indices  # on which each starts


def read_csv(content: bytes, header_row: int | None) -> pd.DataFrame:
    dialect, content = dialect_of(content, header_row)
    if not content or content.isspace():
        return pd.DataFrame()
    rows, content = rows_of(content, dialect)
    if dialect.width == 1 and (inner := lines_in(rows.grid)) and inner.count(b'"') < content.count(b'"'):
        return read_csv(inner, header_row)
    if layout := find_layout(rows.grid, header_row):
        tell_short(short_lines(rows, layout, dialect))
    return records_of(rows.grid, layout)


def dialect_of(content: bytes, header_row: int | None) -> tuple[Dialect, bytes]:
    """With the content after any `sep=;`."""
    declared = None
    if declaration := _DECLARATION.match(content):
        declared, content = declaration[1].decode(), content[declaration.end() :]
    return find_dialect(content, declared, header_row), content


def rows_of(content: bytes, dialect: Dialect, is_a_sequel: bool = False) -> tuple[Rows, bytes]:
    """With the content as it was mended."""
    content = restored(b"\n" + content, dialect)[1:] if is_a_sequel else restored(content, dialect)
    content = well_quoted(content, dialect.separator)
    table, widths = _cells(content, dialect)
    lines = first_lines(table) if b'"' in content else np.arange(1, len(table) + 2)
    refuse_swallowed_rows(content, dialect.separator, dialect.width, lines)
    if dialect.is_spaced:
        table = pa.table([pc.utf8_ltrim(column, " ") for column in table.columns], table.column_names)
    return Rows(Grid(table, np.arange(1, len(table) + 1)), widths, lines), content


def _cells(content: bytes, dialect: Dialect) -> tuple[Any, Indices]:
    """Every row, as wide as the widest, and how many cells each was written with."""
    uneven: list[Any] = []
    table = parse(content, dialect.separator, dialect.width, uneven)
    widths = np.full(len(table) + len(uneven), dialect.width)
    if not uneven:
        return table, widths
    places = np.array([row.number - 1 for row in uneven])
    widths[places] = [row.actual_columns for row in uneven]
    widest = int(widths.max())
    limits.check_table(len(widths), widest)
    padded = "".join(f"{row.text}{dialect.separator * (widest - row.actual_columns)}\n" for row in uneven)
    both = pa.concat_tables([table, parse(padded.encode(), dialect.separator, widest, [])], promote_options="default")
    order = np.insert(np.arange(len(table)), places - np.arange(len(places)), np.arange(len(table), len(both)))
    return picked(both, order), widths


def parse(content: bytes, separator: str, width: int, uneven: list[Any]) -> Any:
    """The rows of one width, as text. The others are added to `uneven`."""

    def set_aside(row: Any) -> str:
        uneven.append(row)
        return "skip"

    limits.check_table(0, width)
    if len(content) * width > limits.MOST_CELLS:  # Even an empty line becomes a row of cells.
        limits.check_table(content.count(b"\n") or content.count(b"\r"), width)
    names = [str(place) for place in range(width)]
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(content),
            # Only one thread knows the number of an uneven row.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=_BLANKS,
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        raise RulegenError("A row is longer than {most} MB. Shorten it.", most=_BLOCK_BYTES >> 20) from None


def short_lines(rows: Rows, layout: Layout, dialect: Dialect) -> Indices:
    """A row may leave off its empty cells, but a cell beyond the header means that the others have shifted."""
    (grid, widths, lines), records = rows, layout.body.records
    expected = max((widths[number - 1] for number in layout.header.numbers), default=dialect.width)
    long = records[grid.filled[expected:, records].any(axis=0)]
    if len(long) or len(long := _shifted(grid, records, widths[records] > max(expected, dialect.width))):
        raise RulegenError(
            "Line {line} has {found:cell/cells}, but the header has {width}. "
            "Mend the line; a value with the separator in it needs quotation marks.",
            line=lines[long[0]],
            found=widths[long[0]],
            width=expected,
        )
    return lines[records[widths[records] <= layout.columns[-1]]]


def tell_short(lines: Indices) -> None:
    if len(lines):
        notices.warning(
            Message(
                "The last cells of {count:row/rows} are left off, and were read as empty (line {lines}).",
                count=len(lines),
                lines=listed(lines),
            )
        )


def _shifted(grid: Grid, records: Indices, is_long: Mask) -> Indices:
    """Of the rows with a spare empty cell, those whose cells do not fit their columns."""
    long, others = records[is_long][:SAMPLE_ROWS], records[~is_long][:SAMPLE_ROWS]
    if not len(long) or not len(others):
        return long[:0]
    profile = Profile(grid.rows(others, grid.columns), with_header=False)
    return long[list(map(profile.is_shifted, grid.rows(long, grid.columns)))]
