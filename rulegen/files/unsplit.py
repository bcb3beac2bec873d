"""A CSV file that a spreadsheet opened with the wrong separator, so that each line became a cell, and saved again."""

import csv
import re

import numpy as np

from rulegen.errors import RulegenError
from rulegen.files.grid import Grid
from rulegen.files.profile import SAMPLE_ROWS
from rulegen.files.separator import Dialect, find_dialect


def lines_in(grid: Grid) -> bytes | None:
    """The text of the CSV file that a grid holds in its only column."""
    rows, columns = grid.used_rows, np.flatnonzero(grid.filled.any(axis=1)).tolist()
    if not columns or grid.filled[:, rows[0]].sum() > 1:
        return None
    sample = list(map("".join, grid.rows(rows[:SAMPLE_ROWS], columns)))
    dialect = find_dialect(sample[0].encode(), None, None)
    if dialect.width == 1 or dialect.is_spaced:
        return None
    if len(columns) > 1:
        # The pieces cannot be joined again: the spreadsheet has made 5 of the 05 in `38,05`.
        if all(line.count(dialect.separator) >= dialect.width - 1 for line in sample):
            raise RulegenError(
                "Its rows are the lines of a CSV file, cut in the wrong places. Use the CSV file itself."
            )
        return None
    gaps = np.diff(grid.numbers[rows], prepend=1).tolist()
    return "".join("\n" * gap + line for gap, (line,) in zip(gaps, grid.rows(rows, columns), strict=True)).encode()


def restored(content: bytes, dialect: Dialect) -> bytes:
    """Without the padding that the spreadsheet put after the lines, and the quotes around those that had some."""

    def unwrapped(match: re.Match[bytes]) -> bytes:
        line = match[1].replace(b'""', b'"')
        cells = next(csv.reader([line.decode()], delimiter=dialect.separator))
        return b"\n" + line if len(cells) == dialect.width > 1 else match[0]

    if mark := dialect.padding:
        content = re.sub(rf"{mark}(?<!{mark}{mark}){mark}*+(?![^\r\n])".encode(), b"", content)
    if b'"' not in content or b'""' not in content:  # One byte is found far sooner than two.
        return content
    return re.sub(rb'\n"((?:[^"\r\n]|""){1,9999}+)"(?![^\r\n])', unwrapped, content)
