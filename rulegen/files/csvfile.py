"""Reading a CSV file of records, with every cell as it was typed."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from bs4 import UnicodeDammit

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.frames import frame_of
from rulegen.records.names import distinct_names

MOST_COLUMNS = 1_500

_SEPARATORS = ";\t,|"  # Commas come late, because they are decimal marks too.
_ROWS_TO_JUDGE = 100


def read_csv(path: Path) -> pd.DataFrame:
    text = _text(path)
    separator, width = _layout(text[:1_000_000])
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes 4 bytes a letter.
    del text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        header = _header(reader, width, path)
        frame = frame_of(distinct_names(header), _records(reader, header, path))
    except csv.Error as error:
        raise RulegenError(
            "{path} cannot be read near line {line} ({reason}). Look for a quotation mark that is not closed.",
            path=path,
            line=reader.line_num,
            reason=error,
        ) from None
    if frame.empty:
        raise RulegenError("{path} has no records. It needs a header and a row for each record.", path=path)
    padding = [
        name for name, typed in zip(frame, header, strict=True) if not typed.strip() and (frame[name] == "").all()
    ]
    frame = frame.drop(columns=padding)
    return frame.mask(frame == "")


def _text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise RulegenError(
            "Cannot read {path}: {reason}. Check the name and the folder.", path=path, reason=error.strerror
        ) from None
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or "\0" in text:
        raise RulegenError("{path} is not a CSV file: it holds binary data. Save it as CSV UTF-8.", path=path)
    if not str(decoded.original_encoding).startswith("utf"):
        notices.warning(
            Message("{path} is not UTF-8, so it was read as {encoding}.", path=path, encoding=decoded.original_encoding)
        )
    return text


def _layout(start: str) -> tuple[str, int]:
    """The separator that gives the most rows one width, and the number of cells that they fill."""

    def fit(separator: str) -> tuple[int, int]:
        try:
            reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
            rows = list(islice(filter(any, reader), _ROWS_TO_JUDGE))
        except csv.Error:
            return 0, 1
        widths = Counter(len(row) for row in rows if len(row) > 1)
        count = max(widths.values(), default=0)
        return (count, max(map(_filled, rows))) if count >= max(len(rows) / 2, 1) else (0, 1)

    fits = {separator: fit(separator) for separator in _SEPARATORS}
    separator = max(fits, key=lambda separator: fits[separator][0])
    return separator, fits[separator][1]


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _header(reader: Any, width: int, path: Path) -> list[str]:
    """The first row that fills most of the columns. What stands above it is a title."""
    titles = 0
    for row in reader:
        if len(row) > MOST_COLUMNS:
            raise RulegenError("{path} has more than {most} columns. Remove some.", path=path, most=MOST_COLUMNS)
        if _filled(row) > width / 2:
            if titles:
                notices.warning(
                    Message("Skipped {count:line/lines} above the header of {path}.", count=titles, path=path)
                )
            return list(row)
        titles += _filled(row) > 0
    return [""]


def _records(reader: Any, header: list[str], path: Path) -> Iterator[list[str]]:
    width = len(header)
    for row in reader:
        if not any(map(str.strip, row)) or row == header:
            continue
        if len(row) < width or any(map(str.strip, row[width:])):
            raise RulegenError(
                "Line {line} of {path} has {found:cell/cells}, but the header has {width}. "
                "Mend the line; a value with the separator in it needs quotation marks.",
                line=reader.line_num,
                path=path,
                found=len(row),
                width=width,
            )
        yield row if len(row) == width else row[:width]
