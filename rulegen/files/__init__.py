"""Files of records, as people save them."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import pandas as pd

from rulegen.ahead import ahead
from rulegen.errors import ReadWhole, RulegenError
from rulegen.files import limits
from rulegen.files.arff import is_arff, read_arff
from rulegen.files.csvfile import read_csv
from rulegen.files.csvparts import csv_parts
from rulegen.files.htmlfile import is_html, read_html
from rulegen.files.parquet import parquet_parts, read_parquet
from rulegen.files.text import as_utf8, foreign
from rulegen.files.workbook import is_workbook, read_workbook

T = TypeVar("T")

BYTES_A_PART = 8 << 20
_BYTES_THAT_TELL = 1 << 16
_PARQUET = b"PAR1\x15"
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
    with _reading(path):
        frame = _read(path.read_bytes(), sheet, header_row)
    if frame.empty:
        raise RulegenError("{path} has no records. It needs a header and a row for each record.", path=path)
    return frame


def in_parts(
    use: Callable[[Iterator[pd.DataFrame]], T],
    path: Path,
    *,
    sheet: str | int | None = None,
    header_row: int | None = None,
) -> T:
    """Hand over the records of `read_file`: those of a large CSV or Parquet file in parts, which are read as it goes.

    If the parts prove unlike each other, `use` fails with ReadWhole and is called again with all the records.
    """
    if sheet is None and (header_row or 0) >= 0:
        with suppress(ReadWhole), closing(ahead(_parts(path, header_row))) as parts:
            return use(parts)
    return use(iter([read_file(path, sheet=sheet, header_row=header_row)]))


def _parts(path: Path, header_row: int | None) -> Iterator[pd.DataFrame]:
    with _reading(path):
        if path.stat().st_size < BYTES_A_PART // 100:  # A pipe has no size, and cannot be read twice.
            raise ReadWhole
        with path.open("rb") as file:
            start = file.read(_BYTES_THAT_TELL)
            file.seek(0)
            if start.startswith(_PARQUET) and header_row is None:
                frames = parquet_parts(file, BYTES_A_PART // 4)
            elif path.stat().st_size > 2 * BYTES_A_PART and _is_csv(start):
                frames = csv_parts(file, BYTES_A_PART * _stretch(start), header_row)
            else:
                raise ReadWhole
            for frame in frames:
                if frame.empty:
                    raise ReadWhole
                yield frame


def _stretch(start: bytes) -> int:
    """Each part costs a little for each column, so long rows get larger parts."""
    return min(1 + len(start) // (start.count(b"\n") + 1) // 1000, 8)


def _is_csv(start: bytes) -> bool:
    is_foreign = any(re.match(signature, start) for signature in _FOREIGN.values()) or start.startswith(_PARQUET)
    text = start.removeprefix(codecs.BOM_UTF8)
    return not (is_foreign or b"\0" in start or is_workbook(start) or is_html(text) or is_arff(text))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        try:
            limits.check_file(path.stat().st_size)
            yield
        except OSError as error:
            raise RulegenError("{reason}. Check the name and the folder.", reason=error.strerror) from None
    except RulegenError as error:
        raise RulegenError("Cannot read {path}. {problem}", path=path, problem=error.message) from None


def _read(content: bytes, sheet: str | int | None, header_row: int | None) -> pd.DataFrame:
    for kind, signature in _FOREIGN.items():
        if re.match(signature, content):
            raise foreign(kind)
    if is_workbook(content):
        return read_workbook(content, sheet, header_row)
    if content.startswith(_PARQUET) or content.endswith(b"\0PAR1"):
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


def _refuse_options(kind: str, sheet: str | int | None, header_row: int | None = None) -> None:
    if sheet not in (None, 1, "1") or header_row is not None:
        option = "--sheet" if header_row is None else "--header-row"
        raise RulegenError("{option} does not apply to {kind} files. Leave it out.", option=option, kind=kind)
