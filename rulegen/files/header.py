"""Finding the rows that name the columns, under any titles.

A tier is one row of a header. Most headers have one; a group such as `Gejala` over `Demam` and `Batuk` makes two.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

import numpy as np

from rulegen.errors import RulegenError
from rulegen.files.grid import Grid, Row
from rulegen.files.profile import SAMPLE_ROWS, Look, Profile, width
from rulegen.files.subheads import is_subhead

_LABELLED = re.compile(r"^#+ +\w+ \w|^:|\w\s*:(\s|$)")
_TITLE_WORDS = re.compile(r"(?i)(laporan|rekap\w*|daftar|register|report|tabel|table|data|periode|puskesmas|klinik) \w")
_HEADER_WORDS = re.compile(r"(?i)nama|name|hasil|(hasil.?)?diagnos\w+|penyakit|kelas|class")


class Line(NamedTuple):
    number: int
    cells: Row


class Header(NamedTuple):
    names: list[str]
    numbers: list[int]
    """The rows that the names come from."""
    subheads: list[int]
    """The rows of units or of column numbers under them."""

    @property
    def end(self) -> int:
        return max(self.numbers + self.subheads, default=0)


def find_header(grid: Grid, columns: Sequence[int], chosen: int | None) -> Header:
    """Only the cells in `columns` are judged, so that a side table has no say."""
    if chosen == 0:
        return Header([""] * len(grid.columns), [], [])
    rows = np.flatnonzero(grid.filled[columns].any(axis=0) & (grid.numbers >= (chosen or 0)))[:SAMPLE_ROWS]
    lines = list(map(Line, grid.numbers[rows].tolist(), grid.rows(rows, columns)))
    if chosen is None:
        widest = max(width(line.cells) for line in lines)
        lines = list(dropwhile(lambda line: is_title(line.cells) and width(line.cells) < widest, lines))
    elif not lines or lines[0].number != chosen:
        raise RulegenError("Row {row} is empty. Give --header-row the row that names the columns.", row=chosen)
    profile = Profile([line.cells for line in lines], with_header=True)
    tiers = _chosen_tiers(lines, profile) if chosen else _found_tiers(lines, profile)
    subheads = []
    for line, following in pairwise(line for line in lines if line.number > tiers[-1].number):
        if not is_subhead(line.cells, following.cells, profile):
            break
        subheads.append(line.number)
    numbers = [tier.number for tier in tiers]
    return Header(_names(grid, numbers), numbers, subheads)


def is_title(row: Row) -> bool:
    """One text from the left edge, or a label and its value, as in `Bulan : Mei`."""
    cells = list(filter(None, row))
    return (len(row) > 1 and len(set(cells)) == 1 and bool(row[0])) or any(map(_LABELLED.search, cells[:2]))


def _chosen_tiers(lines: list[Line], profile: Profile) -> list[Line]:
    tiers = lines[:1]
    for line in lines[1:-1]:
        if not _is_next_tier(tiers, line, profile):
            break
        tiers.append(line)
    return tiers


def _found_tiers(lines: list[Line], profile: Profile) -> list[Line]:
    """Go down to the first record. A row that names the columns better makes titles of the rows before it."""
    tiers: list[Line] = []
    for line, following in pairwise(lines):
        if _is_record(line.cells, profile, is_first=not tiers):
            if profile.is_full(line.cells):
                break
        elif tiers and _is_next_tier(tiers, line, profile):
            tiers.append(line)
        elif tiers and is_subhead(line.cells, following.cells, profile) and profile.is_full(tiers[0].cells):
            break
        elif not tiers or _replaces(tiers, line, profile):
            tiers = [line]
        elif profile.is_full(line.cells):
            break
    if not tiers:
        raise RulegenError(
            "No row looks like a header. If there is none, use --header-row 0; otherwise give --header-row its number."
        )
    while len(tiers) > 1 and not _needs_top(tiers):
        del tiers[0]
    return tiers


def _is_record(row: Row, profile: Profile, is_first: bool) -> bool:
    looks = profile.looks(row)
    # A column may have its own name for a value, as `Batuk` has in Batuk/Tidak.
    if (
        is_first
        and not looks[Look.NUMBER]
        and (looks[Look.WORD_AMONG_NUMBERS] or any(map(_HEADER_WORDS.fullmatch, row)))
    ):
        return False
    return profile.is_record(row)


def _replaces(tiers: list[Line], line: Line, profile: Profile) -> bool:
    above, cells = tiers[-1], line.cells
    named = sum(map(any, zip(*(tier.cells for tier in tiers), strict=True)))
    if 2 * named <= width(cells):
        return True
    if not profile.is_names(cells) or not (named < width(cells) or profile.is_full(cells)):
        return False
    if named < width(cells) or is_title(above.cells) or _TITLE_WORDS.match(above.cells[0]):
        return named <= width(cells)
    if named > width(cells) or profile.strangers(cells) < 2:
        return False
    if line.number > above.number + 1:
        return True
    raise RulegenError(
        "Row {first} and row {second} both look like the header. Choose one with --header-row.",
        first=above.number,
        second=line.number,
    )


def _is_next_tier(tiers: list[Line], line: Line, profile: Profile) -> bool:
    upper, lower = tiers[-1].cells, line.cells
    if line.number != tiers[-1].number + 1 or is_title(upper):
        return False
    starts = [place for place, cell in enumerate(upper) if cell and (place == 0 or cell != upper[place - 1])]
    if not any(lower[start] and width(lower[start:end]) > 1 for start, end in pairwise([*starts, len(upper)])):
        return False
    leaves_gaps = any(
        top and used and not cell for top, used, cell in zip(tiers[0].cells, profile.used, lower, strict=True)
    )
    fills_gaps = any(cell and not top for top, cell in zip(upper, lower, strict=True))
    return profile.is_names(lower) or (leaves_gaps and fills_gaps and not profile.has_values(lower))


def _needs_top(tiers: list[Line]) -> bool:
    """The top tier adds nothing if those under it give each of its columns a name of its own."""
    lower = [cells[1:] for cells in zip(*(tier.cells for tier in tiers), strict=True) if any(cells)]
    return not all(map(any, lower)) or len(set(lower)) < len(lower)


def _names(grid: Grid, numbers: list[int]) -> list[str]:
    """Each column's name: the groups that it stands under, then its own cell."""
    tiers = grid.rows(np.searchsorted(grid.numbers, numbers), grid.columns)
    group_ends = {(merge.top, merge.right) for merge in grid.merges if merge.top in numbers}
    names: list[str] = []
    path = [""] * len(numbers)
    for place, cells in enumerate(zip(*tiers, strict=True)):
        first = next((level for level, cell in enumerate(cells) if cell), 0)
        groups = ["" if (number, place - 1) in group_ends else name for name, number in zip(path, numbers, strict=True)]
        path = [*groups[:first], *cells[first:]]
        names.append(" ".join(dict.fromkeys(filter(None, path))))
    return names
