"""Where the records stand in a grid, and the frame that they make. CSV files and sheets share this."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rulegen.errors import RulegenError, abridged
from rulegen.files.columns import as_frame, parsed_numbers
from rulegen.files.grid import Grid, Indices, column_letters, picked, spans
from rulegen.files.header import Header, find_header
from rulegen.files.rows import Body, find_body
from rulegen.files.sides import blocks, is_side_table, main_columns
from rulegen.language import Message
from rulegen.notices import notices


class Layout(NamedTuple):
    header: Header
    body: Body
    columns: list[int]
    side_columns: list[int]


def find_layout(grid: Grid, header_row: int | None) -> Layout | None:
    """None if there are no records."""
    if len(grid.used_rows) < (1 if header_row == 0 else 2):
        return None
    header = find_header(grid, main_columns(grid, header_row), header_row)
    below = grid.used_rows[grid.numbers[grid.used_rows] > header.end]
    if not len(below):
        return None
    # A signature may stand in the empty column before a side table, so only the upper rows say what is empty.
    main, *others = blocks(grid, below[: max(len(below) // 2, 1)], header.names)
    sides = []
    if others:
        body = find_body(grid, main, header)
        sides = sorted(place for block in others if is_side_table(grid, block, main, header, body) for place in block)
    columns = [place for place in grid.columns if place not in sides]
    body = find_body(grid, columns, header)
    columns = [place for place in columns if header.names[place] or grid.filled[place][body.records].any()]
    return Layout(header, body, columns, sides) if len(body.records) else None


def records_of(grid: Grid, layout: Layout | None) -> pd.DataFrame:
    if layout is None:
        return pd.DataFrame()
    _refuse_uncomputed(grid, layout)
    frame = frame_in(grid, layout)
    tell_skipped(grid, layout, [grid.numbers[rows] for rows in layout.body[1:]])
    return frame


def frame_in(grid: Grid, layout: Layout) -> pd.DataFrame:
    rows = layout.body.records
    table = picked(grid.table.select(layout.columns), rows)
    columns = [_column(grid, place, rows, cells) for place, cells in zip(layout.columns, table.columns, strict=True)]
    return as_frame([layout.header.names[place] for place in layout.columns], columns)


def _column(grid: Grid, place: int, rows: Indices, cells: Any) -> Any:
    if merges := [merge for merge in grid.merges if merge.left == place and merge.bottom > merge.top]:
        numbers, rows = grid.numbers[rows], rows.copy()
        for merge in merges:  # A cell that is merged down the rows belongs to each of them.
            first, end = np.searchsorted(numbers, [merge.top, merge.bottom + 1])
            if first < end and numbers[first] == merge.top:
                rows[first:end] = rows[first]
        cells = grid.table[place].take(rows)
    if grid.stored_numbers and 0 < grid.stored_numbers[place][rows].sum() == len(cells) - cells.null_count:
        return parsed_numbers(cells)
    return cells


def _refuse_uncomputed(grid: Grid, layout: Layout) -> None:
    if not grid.uncomputed:
        return
    rows, columns = {*layout.header.numbers, *grid.numbers[layout.body.records].tolist()}, set(layout.columns)
    if cell := min(((row, place) for row, place in grid.uncomputed if row in rows and place in columns), default=None):
        raise RulegenError(
            "The formula in {cell} has no stored result. Open the workbook, recalculate it and save it.",
            cell=f"{column_letters(cell[1])}{cell[0]}",
        )


def listed(numbers: Iterable[int], name: Callable[[int], str] = str) -> list[object]:
    """Rows or columns for a message, such as `1-3, 7`."""
    return abridged(name(first) if first == last else f"{name(first)}-{name(last)}" for first, last in spans(numbers))


def tell_skipped(grid: Grid, layout: Layout, in_the_body: list[Indices]) -> None:
    """`in_the_body` has the numbers of its repeats, totals and notes."""
    header, (repeats, totals, notes) = layout.header, in_the_body
    used = grid.numbers[grid.used_rows]
    kinds = [
        (Message("above the header"), used[used < min(header.numbers, default=0)]),
        (Message("of choices or column numbers"), np.setdiff1d(header.subheads, header.unit_rows)),
        (Message("repeating the header"), repeats),
        (Message("of totals"), totals),
        (Message("of notes"), notes),
    ]
    parts = [
        Message("{count:row/rows} {kind} (row {rows})", count=len(rows), kind=kind, rows=listed(rows))
        for kind, rows in kinds
        if len(rows)
    ]
    if layout.side_columns:
        parts.append(Message("a side table (column {columns})", columns=listed(layout.side_columns, column_letters)))
    if parts:
        notices.warning(Message("Skipped {parts:; }.", parts=parts))
    if len(joined := header.numbers + header.unit_rows) > 1:
        notices.warning(Message("Rows {rows} were joined into one header.", rows=listed(joined)))
