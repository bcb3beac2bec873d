"""Which character separates the cells of a CSV file."""

import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from rulegen.files.grid import spans
from rulegen.files.profile import SAMPLE_ROWS
from rulegen.records.cells import readings

NONE = "\x1f"
"""Stands for the separator of a file with one column."""

_SEPARATORS = ";\t,|"  # Commas come late, because they are decimal marks too.
_SAMPLE_BYTES, _SAMPLE_LINES = 1_000_000, 10 * SAMPLE_ROWS


class Dialect(NamedTuple):
    separator: str
    width: int
    """The commonest number of cells in a row."""
    is_spaced: bool = False
    """A space follows each separator."""
    padding: str = ""
    """Another separator, with which a spreadsheet that did not split the lines has filled them out."""


class _Fit(NamedTuple):
    dialect: Dialect
    run: range
    """The longest run of rows that the separator splits."""
    agreeing: int
    rows: list[list[str]]


def find_dialect(content: bytes, declared: str | None, header_row: int | None) -> Dialect:
    lines = content[:_SAMPLE_BYTES].splitlines(keepends=True)
    sample = b"".join(lines[: (header_row or 0) + _SAMPLE_LINES]).decode(errors="ignore")
    fits = [fit for separator in declared or _SEPARATORS if (fit := _fit(sample, separator, header_row or 1))]
    if not fits:
        return Dialect(declared or NONE, 1)
    longest = max(len(fit.run) for fit in fits)
    # A mark inside the values may split as many rows as the separator does, but it does not split the header.
    best = max((fit for fit in fits if 2 * len(fit.run) >= longest), key=_rank)
    return Dialect(NONE, 1) if not declared and _is_one_column(best, bool(header_row)) else best.dialect


def _rank(fit: _Fit) -> tuple[bool, int, bool, int]:
    """A mark with a space after it is more likely the punctuation of a title, unless it splits every row."""
    is_plain = not fit.dialect.is_spaced
    return is_plain or len(fit.run) == len(fit.rows), -fit.run.start, is_plain, fit.agreeing


def _fit(sample: str, separator: str, first_row: int) -> _Fit | None:
    # Quoted text is blanked by hand: the csv module gives up on a long cell, and an open quote would hide the rest.
    unquoted = re.sub(rf'(?<![^{separator}\r\n])( *)"(?:[^"]|"")*+"(?= *[{separator}\r\n]| *$)', r"\1_", sample)
    lines = islice(io.StringIO(unquoted, newline=None), min(first_row, len(sample) + 1) - 1, None)
    rows = [line.rstrip("\n").split(separator) for line in islice(filter(str.strip, lines), SAMPLE_ROWS)]
    runs = [range(first, last + 1) for first, last in spans(index for index, row in enumerate(rows) if len(row) > 1)]
    if not runs:
        return None
    run = max(runs, key=len)
    ((width, agreeing),) = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    cells = [cell for index in run for cell in rows[index][1:] if cell]
    ending = rows[run.start][-1][-1:]
    dialect = Dialect(separator, width, all(cell[0] == " " for cell in cells), ending if ending in ",;" else "")
    return _Fit(dialect, run, agreeing, rows)


def _is_one_column(fit: _Fit, starts_at_header: bool) -> bool:
    """Under a header of one name, the marks are part of the values: `38,5`, or `demam, batuk`."""
    header, *rows = fit.rows
    if len(header) > 1:
        return False
    are_numbers = all(readings(fit.dialect.separator.join(row).strip()) for row in rows if len(row) > 1)
    is_prose = fit.dialect.is_spaced and fit.agreeing < 0.7 * len(rows)
    return len(fit.run) < 2 or are_numbers or is_prose or (starts_at_header and fit.dialect.is_spaced)
