"""Telling a legend or a tally beside the records from columns that only follow an empty one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from rulegen.errors import RulegenError
from rulegen.files.grid import Grid, Indices, Row, column_letters, spans
from rulegen.files.header import Header
from rulegen.files.profile import SAMPLE_ROWS, SUMMARY, is_number, width
from rulegen.files.rows import Body

_SURE_LEGEND_NAME = re.compile(r"(?i)arti|legenda?|rekap\w*|meaning")
_LEGEND_NAME = re.compile(
    r"(?i)(keterangan|ket|kode|arti|legenda?|catatan|rekap\w*|ringkasan|code|meaning|notes?|summary)\b.*"
    r"|(jumlah|jml|total|banyak|frekuensi|count)( (pasien|kasus|data|cases))?|persen\w*|entrop[iy]|gain"
)


def blocks(grid: Grid, rows: Indices, names: Sequence[str] = ()) -> list[list[int]]:
    """The runs of columns between those that are unnamed and empty in `rows`, the fullest run first."""
    cells = grid.filled[:, rows[:SAMPLE_ROWS]].sum(axis=1)
    used = (place for place in grid.columns if cells[place] or (names and names[place]))
    runs = [list(range(first, last + 1)) for first, last in spans(used)]
    return sorted(runs, key=lambda run: (_is_headed_as_legend(grid, run), -grid.filled[run[0] : run[-1] + 1].sum()))


def main_columns(grid: Grid, header_row: int | None) -> list[int]:
    """Before the header is known: the fullest block of columns, and those that reach as far down."""
    rows = grid.used_rows[grid.numbers[grid.used_rows] >= (header_row or 0)][:SAMPLE_ROWS]
    main, *others = blocks(grid, rows) or [[0]]

    def height(block: list[int]) -> int:
        return int(grid.filled[:, rows][block].any(axis=0).sum())

    tall = (block for block in others if height(block) >= 0.75 * height(main) and not _is_headed_as_legend(grid, block))
    return sorted(chain(main, *tall))


def _is_headed_as_legend(grid: Grid, block: list[int]) -> bool:
    cells = _top_cells(grid, block)
    return len(cells) > 1 and all(map(_LEGEND_NAME.fullmatch, cells))


def _top_cells(grid: Grid, block: list[int]) -> list[str]:
    top = grid.filled[block[0] : block[-1] + 1].any(axis=0).argmax()
    return list(filter(None, grid.rows(np.array([top]), block)[0]))


def is_side_table(grid: Grid, block: list[int], main: list[int], header: Header, body: Body) -> bool:
    """A side table is one clump of rows that does not run along the records."""
    records = body.records
    rows = np.flatnonzero(grid.filled[block].any(axis=0) & (grid.numbers > header.end))
    names = [header.names[place] for place in block]
    is_legend = any(map(_LEGEND_NAME.fullmatch, [*names, *_top_cells(grid, block)]))
    if not len(rows) or not len(records) or len(rows) > SAMPLE_ROWS:
        return not len(rows) and is_legend and is_number(names[-1]) is not None  # as in `Jumlah pasien`, `3`
    is_signature = (rows > records[-1]) & (np.diff(grid.numbers[rows], prepend=grid.numbers[rows[0]]) > 1)
    rows = rows[is_signature.cumsum() == 0]
    first, last = np.searchsorted(records, [rows[0], rows[-1] + 1])
    share = (last - first) / len(records)
    cells = grid.rows(rows, block)
    keys = [row[0] for row in cells]
    are_distinct = all(keys) and len(set(keys)) == len(keys)
    if are_distinct and len(records) <= SAMPLE_ROWS and _is_tally(cells, grid.rows(records, main)):
        return True
    runs_along = share > 0.8 and rows[-1] <= max(records[-1], *body.totals[-1:], 0)
    is_list = are_distinct and len(block) > 1 and len(keys) > 1 and not _are_measurements(keys)
    if not any(names):
        return is_legend or share <= 0.5 or (is_list and not runs_along)
    if runs_along or first > 1 or last - first > len(rows) + 1:
        return is_list and any(map(_SURE_LEGEND_NAME.fullmatch, names))
    if len(block) == 1:
        return is_legend and all(re.search("[=:]", key) for key in keys)
    if is_legend and (share <= 0.5 or (are_distinct and min(map(width, cells)) > 1)):
        return True
    if is_list:
        raise RulegenError(
            "Columns {first}-{last} could be a side table or a part of the records. "
            "Delete them, or delete the empty column between them and the records.",
            first=column_letters(block[0]),
            last=column_letters(block[-1]),
        )
    return False


def _is_tally(rows: list[Row], records: list[Row]) -> bool:
    """Each row has a value from one column of the records, and the number of records with it."""
    counted = [row for row in rows if not re.match(SUMMARY, row[0]) and any(map(is_number, row[1:]))]
    if not 0 < len(counted) < len(records) or any(is_number(row[0]) for row in counted):
        return False
    tallies = (Counter(map(str.casefold, column)) for column in zip(*records, strict=True))
    return any(
        all(tally[key.casefold()] and str(tally[key.casefold()]) in others for key, *others in counted)
        for tally in tallies
    )


def _are_measurements(keys: list[str]) -> bool:
    return all(map(is_number, keys)) and keys[:2] not in (["0", "1"], ["1", "2"], ["1", "0"])
