"""Files of records, as people save them."""

import re
from pathlib import Path

import pandas as pd

from rulegen.errors import RulegenError
from rulegen.files import limits
from rulegen.files.arff import is_arff, read_arff
from rulegen.files.csvfile import read_csv
from rulegen.files.htmlfile import is_html, read_html
from rulegen.files.parquet import read_parquet
from rulegen.files.text import as_utf8, foreign
from rulegen.files.workbook import is_workbook, read_workbook

_FOREIGN = {
    "PDF": rb"%PDF-",
    "SQLite": rb"SQLite format 3\0",
    "gzip": rb"\x1f\x8b",
    "RAR": rb"Rar!\x1a",
    "7z": rb"7z\xbc\xaf",
    "SPSS": rb"\$FL[23]@",
    "RTF": rb"\{\\rtf",
    "JSON": rb'\s*(\[\s*)?\{\s*"',
}


def read_file(path: Path, *, sheet: str | int | None = None, header_row: int | None = None) -> pd.DataFrame:
    """The records of a file, with each cell as it was typed. The content tells the format.

    `sheet` is a name, or a number from 1. `header_row` counts from 1 too, and 0 says that there is no header.
    """
    if header_row is not None and header_row < 0:
        raise RulegenError("--header-row counts rows from 1, and 0 means that there is no header.")
    try:
        frame = _read(path, sheet, header_row)
    except RulegenError as error:
        raise RulegenError("Cannot read {path}. {problem}", path=path, problem=error.message) from None
    if frame.empty:
        raise RulegenError("{path} has no records. It needs a header and a row for each record.", path=path)
    return frame


def _read(path: Path, sheet: str | int | None, header_row: int | None) -> pd.DataFrame:
    content = _content(path)
    for kind, signature in _FOREIGN.items():
        if re.match(signature, content):
            raise foreign(kind)
    if is_workbook(content):
        return read_workbook(content, sheet, header_row)
    if content.startswith(b"PAR1\x15") or content.endswith(b"\0PAR1"):
        _refuse_options("Parquet", sheet, header_row)
        return read_parquet(content)
    content = as_utf8(content)
    if is_html(content):
        return read_html(content, sheet, header_row)
    if is_arff(content):
        _refuse_options("ARFF", sheet, header_row)
        return read_arff(content)
    _refuse_options("CSV", sheet)
    return read_csv(content, header_row)


def _content(path: Path) -> bytes:
    try:
        limits.check_file(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise RulegenError("{reason}. Check the name and the folder.", reason=error.strerror) from None


def _refuse_options(kind: str, sheet: str | int | None, header_row: int | None = None) -> None:
    if sheet not in (None, 1, "1") or header_row is not None:
        option = "--sheet" if header_row is None else "--header-row"
        raise RulegenError("{option} does not apply to {kind} files. Leave it out.", option=option, kind=kind)
