"""Telling records from the other rows under a header. A row that could be a record is kept."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rulegen.errors import RulegenError
from rulegen.files.grid import Grid, Indices, Mask, Row, matches, picked
from rulegen.files.header import Header, is_title
from rulegen.files.profile import SAMPLE_ROWS, Look, Profile, is_note, is_number, width
from rulegen.files.totals import find_totals, is_bare_sum

_MOST_HEAD_ROWS = 12


class Body(NamedTuple):
    records: Indices
    repeats: Indices
    totals: Indices
    notes: Indices


def find_body(grid: Grid, columns: Sequence[int], header: Header, profile: Profile | None = None) -> Body:
    counts = grid.filled[columns].sum(axis=0, dtype=np.int16)
    rows = np.flatnonzero((counts > 0) & (grid.numbers > header.end))
    table = grid.table.select(columns)
    repeats = _copies(table, grid.filled[columns], rows, _page_head(grid, columns, header))
    repeats = repeats[:0] if _are_values(grid, columns, repeats, _without(rows, repeats)) else repeats
    rows = _without(rows, repeats)
    if len(rows) < 2:
        return Body(rows, repeats, rows[:0], rows[:0])
    profile = profile or Profile(grid.rows(rows[:SAMPLE_ROWS], columns), with_header=False)
    totals = find_totals(table, rows, profile)
    rows = _without(rows, totals)
    if not len(rows):
        return Body(rows, repeats, totals, rows)
    follows_gap = np.diff(grid.numbers[rows], prepend=header.end) > 1
    end = len(rows) - _footer_length(grid, columns, rows, follows_gap, profile)
    rows, footer = rows[:end], rows[end:]
    if is_bare_sum(table, rows, profile):
        rows, totals = rows[:-1], np.union1d(totals, rows[-1:])
    lone = rows[counts[rows] == 1] if sum(profile.usual) >= 3 else rows[:0]
    captions = lone[_are_captions(picked(table, lone), profile)]
    _refuse_second_table(grid, columns, rows[follows_gap[: len(rows)] | np.isin(rows - 1, captions)], header, profile)
    return Body(_without(rows, captions), repeats, totals, np.concatenate([captions, footer]))


def _without(rows: Indices, others: Indices) -> Indices:
    return np.delete(rows, np.searchsorted(rows, others))


def _page_head(grid: Grid, columns: Sequence[int], header: Header) -> set[Row]:
    """The titles and the header, which a printed report repeats on each page."""
    above = grid.used_rows[grid.numbers[grid.used_rows] <= header.end][-_MOST_HEAD_ROWS:]
    rows = zip(grid.numbers[above], grid.rows(above, columns), strict=True)
    return {row for number, row in rows if len(row) > 1 and any(row) and (number >= header.numbers[0] or is_title(row))}


def _copies(table: Any, filled: Mask, rows: Indices, originals: set[Row]) -> Indices:
    copies = [rows[:0]]
    for original in originals:
        alike = rows
        for mask, cell in zip(filled, original, strict=True):
            alike = alike if cell else alike[~mask[alike]]
        for column, cell in zip(table.columns, original, strict=True):
            if cell and len(alike):
                alike = alike[matches(picked(column, alike), rf"(?i)^\s*{re.escape(cell[:1000])}\s*$")]
        copies.append(alike)
    return np.unique(np.concatenate(copies))


def _are_values(grid: Grid, columns: Sequence[int], copies: Indices, others: Indices) -> bool:
    """Where each column holds its own name or `Tidak`, a patient with every symptom repeats the header."""
    if not len(copies) or not len(others):
        return False
    (copy,), by_column = grid.rows(copies[:1], columns), zip(*grid.rows(others[:SAMPLE_ROWS], columns), strict=True)
    return all(cell in column for cell, column in zip(copy, by_column, strict=True))


def _footer_length(grid: Grid, columns: Sequence[int], rows: Indices, follows_gap: Mask, profile: Profile) -> int:
    """A footer starts with a note and has no full record after it."""
    length, has_records = 0, False
    batches = np.split(rows[-SAMPLE_ROWS:][:0:-1], [2])
    upwards = (row for batch in batches for row in grid.rows(batch[::-1], columns)[::-1])
    for count, (row, is_apart) in enumerate(zip(upwards, follows_gap[::-1], strict=False), 1):
        is_sparse = profile.share_filled(row) <= 0.75
        if _is_note(row, bool(is_apart), is_sparse, profile):
            length = count
        elif not is_sparse and not profile.is_names(row) and not (width(row) == 1 and not profile.has_values(row)):
            break
        elif is_sparse and is_apart and not has_records and _is_signature(row, profile):
            length = count
        has_records |= profile.is_record(row)
    return length


def _is_note(row: Row, is_apart: bool, is_sparse: bool, profile: Profile) -> bool:
    place, first = next((place, cell) for place, cell in enumerate(row) if cell)
    if is_note(first) and not profile.has_values(row):
        return is_sparse or is_apart or width(row) == 1 < len(row)
    if not is_sparse or first[0].isdigit() or profile.is_record(row):
        return False
    is_misfit = profile.numeric[place] or (profile.repeating[place] and not profile.has_values(row))
    is_labelled = bool(re.search(r"\S\s*:(\s|$)| = ", first))
    is_sentence = len(first.split()) > (2 if profile.numeric[place] else 3)
    if (is_labelled and (is_misfit or is_apart)) or (is_sentence and is_misfit):
        return True
    return profile.counting[place] or (is_apart and width(row) > 1 and profile.is_names(row))


def _is_signature(row: Row, profile: Profile) -> bool:
    """Words that do not start where a record does."""
    if sum(profile.usual) < 3 or profile.has_values(row) or any(map(is_number, row)):
        return False
    return not row[profile.usual.index(True)] or profile.strangers(row) > 0


def _are_captions(table: Any, profile: Profile) -> Mask:
    """Of rows with one cell, those with a word in the column of row numbers, such as the name of a month."""
    captions = np.zeros(len(table), bool)
    for column, counting in zip(table.columns, profile.counting, strict=True):
        captions |= matches(column, r"^\s*\pL" if counting else r"^# +\pL")
    return captions


def _refuse_second_table(grid: Grid, columns: Sequence[int], rows: Indices, header: Header, profile: Profile) -> None:
    names = {name.casefold() for name in header.names if name}
    rows = rows[:SAMPLE_ROWS]
    for index, row in zip(rows, grid.rows(rows, columns), strict=True):
        looks = profile.looks(row)
        known = sum(cell.casefold() in names for cell in row)
        has_names = known > max(width(row) / 2, 1) or looks[Look.WORD_AMONG_NUMBERS] > 1
        if has_names and not profile.has_values(row):
            raise RulegenError(
                "Row {row} looks like the header of a second table. "
                "Give each table its own sheet or file, or read the lower one with --header-row {row}.",
                row=grid.numbers[index],
            )
