"""Reading xlsx, xls and ods workbooks."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rulegen.errors import RulegenError
from rulegen.files import limits, ods, xlsx
from rulegen.files.grid import Extras, Grid, Merge, grid_of
from rulegen.files.sheets import read_sheet
from rulegen.files.text import damaged, foreign

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XLS_PASSWORD = re.compile(rb"(?s)\x09\x08\x10\0\0\x06\x05\0.{12}(\x86\0\0\0)?\x2f\0")
"""A FILEPASS record at the start of the workbook. calamine tells of it only if the file's name ends in .xls."""
_DAMAGE = (CalamineError, BadZipFile, zlib.error, ParseError, EOFError, LookupError, NotImplementedError, ValueError)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_workbook(content: bytes, sheet: str | int | None, header_row: int | None) -> pd.DataFrame:
    book, extras, sheets = _opened(content)
    hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
    return read_sheet([sheet.name for sheet in sheets], partial(_grid, book, extras), sheet, header_row, hidden)


def sheet_names(content: bytes) -> list[str]:
    return [sheet.name for sheet in _opened(content)[2]] if is_workbook(content) else []


def _opened(content: bytes) -> tuple[CalamineWorkbook, dict[str, Extras], list[Any]]:
    with _refusals():
        extras = _inspect_zip(content) if content.startswith(_ZIP) else _inspect_ole(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return book, extras, [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except RulegenError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust code arrives as a class that cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise limits.sheet_too_large() if "Cell limit" in str(error) else damaged() from None


def _protected() -> RulegenError:
    return RulegenError("It is protected by a password. Open it, and save a copy without one.")


def _inspect_zip(content: bytes) -> dict[str, Extras]:
    archive = ZipFile(io.BytesIO(content))
    limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
    names = archive.namelist()
    if any(part.flag_bits & 1 for part in archive.infolist()):
        raise _protected()
    if "xl/workbook.xml" in names:
        return xlsx.inspect(archive)
    if "mimetype" in names and b"spreadsheet" in archive.read("mimetype"):
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise _protected()
        return ods.inspect(archive)
    raise foreign("Word" if "word/document.xml" in names else "xlsb" if "xl/workbook.bin" in names else "ZIP")


def _inspect_ole(content: bytes) -> dict[str, Extras]:
    def has_stream(name: str) -> bool:
        return f"{name}\0".encode("utf-16-le") in content

    if has_stream("EncryptedPackage") or _XLS_PASSWORD.search(content):
        raise _protected()
    if has_stream("WordDocument") and not has_stream("Workbook"):
        raise foreign("Word")
    return {}


def _grid(book: CalamineWorkbook, all_extras: dict[str, Extras], name: str) -> Grid:
    merges, uncomputed, long_numbers = all_extras.get(name, Extras(None, set(), {}))
    with _refusals():
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges is None)
        if merges is None:
            merges = [Merge(top + 1, end + 1, left, right) for (top, left), (end, right) in sheet.merged_cell_ranges]
        bottom, right = sheet.end or (0, 0)
        width = max([right, *(place for _, place in uncomputed)]) + 1
        limits.check_sheet(max([bottom + 1, *(number for number, _ in uncomputed)]), width)
        rows: dict[int, list[Any]] = {
            number: [None] * (right + 1 - len(row)) + row + [None] * (width - right - 1)
            for number, row in enumerate(sheet.iter_rows(empty_as_none=True) if sheet.end else (), 1)
            if row.count(None) + row.count("") < len(row)
        }
        for (number, place), exact in long_numbers.items():
            if isinstance(rows[number][place], float):
                rows[number][place] = exact
    for number, place in uncomputed:
        rows.setdefault(number, [None] * width)[place] = 0  # The layout takes a formula for a number.
    grid = grid_of(dict(sorted(rows.items())), merges)
    grid.uncomputed = uncomputed
    return grid
