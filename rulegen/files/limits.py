"""How large a file may be. Each limit is checked before the memory is spent."""

from typing import Any

import pyarrow.compute as pc

from rulegen.errors import RulegenError

GB = 10**9
MOST_BYTES = 8 * GB
MOST_UNPACKED_BYTES = 4 * GB
MOST_COLUMNS = 1_500
MOST_CELLS = 1_000_000_000
MOST_SHEET_CELLS = 100_000_000
MOST_CHARACTERS = 131_072


def check_file(size: int) -> None:
    if size > MOST_BYTES:
        raise RulegenError("It is larger than {most} GB. Split it, and use --append.", most=MOST_BYTES // GB)


def check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise RulegenError(
            "It unpacks to more than {most} GB. Split it, or save it as CSV.", most=MOST_UNPACKED_BYTES // GB
        )


def check_table(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise RulegenError("It has more than {most} columns. Remove some.", most=MOST_COLUMNS)
    if rows * columns > MOST_CELLS:
        raise RulegenError("It has more than {most} cells. Split it, and use --append.", most=MOST_CELLS)


def check_sheet(rows: int, columns: int) -> None:
    if rows * columns > MOST_SHEET_CELLS or columns > MOST_COLUMNS:
        raise sheet_too_large()


def sheet_too_large() -> RulegenError:
    return RulegenError(
        "A sheet spans more than {columns} columns or {cells} cells. "
        "Delete any stray cell far from the table (Ctrl+End finds it), or copy the records to a new workbook.",
        columns=MOST_COLUMNS,
        cells=MOST_SHEET_CELLS,
    )


def check_texts(texts: Any) -> None:
    # Bytes are counted first, because that needs no look at the text.
    if all((pc.max(length(texts)).as_py() or 0) > MOST_CHARACTERS for length in (pc.binary_length, pc.utf8_length)):
        raise RulegenError("A cell has more than {most} characters. Shorten it.", most=MOST_CHARACTERS)
