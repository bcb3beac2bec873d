"""Choosing the sheet that holds the records."""

import re
from collections.abc import Callable, Collection, Sequence

import pandas as pd

from rulegen.errors import RulegenError, abridged, suggestion
from rulegen.files.csvfile import read_csv
from rulegen.files.grid import Grid
from rulegen.files.layout import find_layout, records_of
from rulegen.files.unsplit import lines_in
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.names import Names, name_key

_NOTES = re.compile(r"(?i)\W*(keterangan|catatan|petunjuk|legenda?|kamus|info|notes?|read ?me|codebook|cover|sampul)\b")
_MOST_NOTE_ROWS = 60


def read_sheet(
    names: Sequence[str],
    load: Callable[[str], Grid],
    sheet: str | int | None,
    header_row: int | None,
    hidden: Collection[str] = (),
) -> pd.DataFrame:
    grid = _main(names, load, hidden) if sheet is None else load(_named(names, sheet))
    if grid is None:
        return pd.DataFrame()
    lines = lines_in(grid)
    return read_csv(lines, header_row) if lines else records_of(grid, find_layout(grid, header_row))


def _named(names: Sequence[str], sheet: str | int) -> str:
    by_name = Names(names).find(str(sheet))
    by_number = {str(number): name for number, name in enumerate(names, 1)}.get(str(sheet))
    if found := (by_number or by_name) if isinstance(sheet, int) else (by_name or by_number):
        return found
    raise RulegenError("There is no sheet '{name}'. {hint}", name=sheet, hint=suggestion(str(sheet), names))


def _main(names: Sequence[str], load: Callable[[str], Grid], hidden: Collection[str]) -> Grid | None:
    grids = {name: grid for name in names if name not in hidden and len((grid := load(name)).used_rows)}
    if not grids and not hidden:
        return None
    main = max(grids, key=lambda name: (not _NOTES.match(name), grids[name].filled.sum()), default="")
    others = [name for name in grids if name != main]
    if not grids or not all(_is_minor(name, grids[name], grids[main]) for name in others):
        raise RulegenError(
            "It is not clear which sheet holds the records. Name it with --sheet. The sheets are: {names}",
            names=abridged([*grids, *hidden]),
        )
    if skipped := [*others, *hidden]:
        notices.warning(
            Message(
                "Read the sheet '{name}', and skipped notes or hidden sheets: {others}. --sheet chooses another.",
                name=main,
                others=abridged(skipped),
            )
        )
    return grids[main]


def _is_minor(name: str, grid: Grid, main: Grid) -> bool:
    """A legend or a page of notes. A few more records under the same header are neither."""
    if any(len(row & other) > max(len(row) / 2, 1) for row in _top_rows(grid) for other in _top_rows(main)):
        return False
    cells, main_cells = grid.filled.sum(), main.filled.sum()
    width, main_width = grid.filled.sum(axis=0).max(), main.filled.sum(axis=0).max()
    is_small = 10 * cells <= main_cells or (width <= 3 and cells < main_cells)
    return bool(_NOTES.match(name) or (is_small and width < main_width and len(grid.used_rows) <= _MOST_NOTE_ROWS))


def _top_rows(grid: Grid) -> list[set[str]]:
    rows = grid.rows(grid.used_rows[:10], grid.columns)
    return [{name_key(cell) for cell in row if re.search(r"[^\W\d]", cell)} for row in rows]
