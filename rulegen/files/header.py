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
from rulegen.files.profile import SAMPLE_ROWS, Look, Profile, is_number, width
from rulegen.files.subheads import is_subhead, units_of

_LABELLED = re.compile(r"^#+ +\w+ \w|\w\s*:(\s|$)")
_TITLE_WORDS = re.compile(
    r"(?i)(laporan|rekap\w*|daftar|report)\b|(register|tabel|table|data|periode|puskesmas|klinik) \w"
)
_HEADER_WORDS = re.compile(r"(?i)nama|name|hasil|(hasil.?)?diagnos(is|a|e)|penyakit|kelas|class")


class Line(NamedTuple):
    number: int
    cells: Row


class Header(NamedTuple):
    names: list[str]
    numbers: list[int]
    """The rows that the names come from."""
    subheads: list[int]
    """The rows of units or of column numbers under them."""
    unit_rows: list[int]
    """Those of the subheads that gave a name its unit."""

    @property
    def end(self) -> int:
        return max(self.numbers + self.subheads, default=0)


def find_header(grid: Grid, columns: Sequence[int], chosen: int | None) -> Header:
    """Only the cells in `columns` are judged, so that a side table has no say."""
    if chosen == 0:
        return Header([""] * len(grid.columns), [], [], [])
    rows = np.flatnonzero(grid.filled[columns].any(axis=0) & (grid.numbers >= (chosen or 0)))[:SAMPLE_ROWS]
    lines = list(map(Line, grid.numbers[rows].tolist(), grid.rows(rows, columns)))
    if chosen is None:
        widest = max(width(line.cells) for line in lines)
        lines = list(dropwhile(lambda line: is_title(line.cells) and width(line.cells) < widest, lines))
    elif not lines or lines[0].number != chosen:
        raise RulegenError("Row {row} is empty. Give --header-row the row that names the columns.", row=chosen)
    profile = Profile([line.cells for line in lines], with_header=True)
    tiers = _chosen_tiers(lines, profile) if chosen else _found_tiers(lines, profile)
    numbers = [tier.number for tier in tiers]
    header = Header(_names(grid, numbers, borrows=bool(chosen)), numbers, [], [])
    for line, following in pairwise(line for line in lines if line.number > tiers[-1].number):
        if not is_subhead(line.cells, following.cells, profile):
            break
        header.subheads.append(line.number)
        if units := units_of(line.cells, profile):
            header.unit_rows.append(line.number)
        for place, unit in units.items():
            header.names[columns[place]] = _with_unit(header.names[columns[place]], unit)
    return header


def _with_unit(name: str, unit: str) -> str:
    has_it = re.search(rf"(?i)(?<![^\W\d]){re.escape(unit)}\W*$", name)
    return name if has_it else f"{name} ({unit})".lstrip()


def is_title(row: Row) -> bool:
    """One text from the left edge, or a label and its value, as in `Bulan : Mei`."""
    first, *others = filter(None, row)
    is_alone = len(row) > 1 and first == row[0] and set(others) <= {first}
    return is_alone or bool(_LABELLED.search(first)) or "".join(others).startswith(":")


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
        if tiers and _is_next_tier(tiers, line, profile):
            tiers.append(line)
        elif profile.is_record(line.cells) if tiers else not _could_be_header(line.cells, profile):
            if profile.is_full(line.cells):
                break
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


def _has_header_word(row: Row) -> bool:
    return any(map(_HEADER_WORDS.fullmatch, row))


def _is_names(row: Row, profile: Profile) -> bool:
    """A short table gives the profile too little to compare, so a word such as `Diagnosis` counts too."""
    return profile.is_names(row) or (_has_header_word(row) and not profile.has_values(row))


def _could_be_header(row: Row, profile: Profile) -> bool:
    # A column may have a number for its name, or its name for a value, as `Batuk` has in Batuk/Tidak.
    looks = profile.looks(row)
    has_names = looks[Look.WORD_AMONG_NUMBERS] > looks[Look.NUMBER] or _has_header_word(row) or profile.is_names(row)
    return (
        has_names
        or not profile.has_values(row)
        or (not looks[Look.NUMBER] and profile.misfits(row) >= looks[Look.FAMILIAR])
    )


def _replaces(tiers: list[Line], line: Line, profile: Profile) -> bool:
    above, cells = tiers[-1], line.cells
    named = sum(map(any, zip(*(tier.cells for tier in tiers), strict=True)))
    is_apart, is_titled = line.number > above.number + 1, bool(_TITLE_WORDS.match(above.cells[0]))
    has_values = profile.has_values(cells) or any(map(is_number, cells))
    is_narrow = 2 * named <= width(cells) and (_has_header_word(cells) or not has_values)
    if is_narrow or cells == above.cells or (is_apart and is_titled and named == 1):
        return True
    if not _is_names(cells, profile) or not (named < width(cells) or profile.is_full(cells)):
        return False
    if named < width(cells) or is_title(above.cells) or is_titled:
        return named <= width(cells)
    if named > width(cells) or (profile.strangers(cells) < 2 and not _has_header_word(cells)):
        return False
    if is_apart:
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
    is_numbered = list(filter(None, lower)) == ["1", "2"] and profile.share_filled(lower) < 0.6
    return _is_names(lower, profile) or (leaves_gaps and fills_gaps and (is_numbered or not profile.has_values(lower)))


def _needs_top(tiers: list[Line]) -> bool:
    """The top tier adds nothing if those under it give each of its columns a name of its own."""
    lower = [cells[1:] for cells in zip(*(tier.cells for tier in tiers), strict=True) if any(cells)]
    return not all(map(any, lower)) or len(set(lower)) < len(lower)


def _names(grid: Grid, numbers: list[int], borrows: bool) -> list[str]:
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
    above = grid.rows(np.flatnonzero(grid.numbers == numbers[0] - 1), grid.columns)
    if borrows and above and any(above[0]) and not is_title(above[0]):  # The lower tier was chosen.
        return [name or upper for name, upper in zip(names, above[0], strict=True)]
    return names
