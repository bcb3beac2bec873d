"""Quotation marks in a CSV file. Arrow reads an open one to the end of the file, so they are checked first."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.errors import RulegenError
from rulegen.files.grid import Indices

_QUOTED = '"(?:[^"]|"")*"'
_LINE_END = r"\r\n|\r|\n"


def well_quoted(content: bytes, separator: str) -> bytes:
    """The content with no spaces around quoted cells, and with a cell such as `"A" plus` quoted as a whole."""
    ends = rf"{re.escape(separator)}\r\n"
    if b'"' not in content or _has_only(content, rf' *(?:[^ "{ends}][^{ends}]*)?|{_QUOTED}', ends):
        return content
    if _has_only(content, rf'[^"{ends}]*| *{_QUOTED} *', ends):  # Every other piece is then outside the quotes.
        pieces = content.split(b'"')
        pieces[::2] = [piece.strip(b" ") for piece in pieces[::2]]
        return b'"'.join(pieces)

    def mended(match: re.Match[bytes]) -> bytes:
        if match.lastgroup is None:
            raise _open_quote(1 + len(re.findall(_LINE_END.encode(), content[: match.start()])))
        return match["whole"] or b'"' + match["part"].replace(b'"', b'""') + b'"'

    whole, part = '"(?:[^"]++|"")*+"', rf'"[^"{ends}]*"[^{ends}]*'
    quoted = rf'(?<![^{ends}]) *+(?:(?P<whole>{whole}) *(?![^{ends}])|(?P<part>{part})|")'
    return re.sub(quoted.encode(), mended, content)


def _has_only(content: bytes, cell: str, ends: str) -> bool:
    """True if each cell fits a pattern."""
    offsets = pa.py_buffer(np.array([0, len(content)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(content)])
    return bool(pc.match_substring_regex(whole, rf"\A(?:{cell})(?:[{ends}](?:{cell}))*\z")[0].as_py())


def first_lines(table: Any) -> Indices:
    """The line on which each row starts, and then the line after the last."""
    heights = np.ones(len(table), np.intp)
    for column in table.columns:
        texts = (np.frombuffer(chunk.buffers()[2] or b"", np.uint8) for chunk in column.chunks)
        if any(text.min(initial=255) <= ord("\r") for text in texts):
            heights += np.asarray(pc.count_substring_regex(column, _LINE_END).fill_null(0))
    return np.concatenate([[1], 1 + heights.cumsum()])


def refuse_swallowed_rows(content: bytes, separator: str, width: int, starts: Indices) -> None:
    """Two stray quotes make one valid cell of the lines between them. Each of those lines is then a full row.

    So may the lines of a list of complaints be, but they do not start with a number as their record does.
    """
    heights = np.diff(starts)
    tall = np.flatnonzero((heights - 1) * (width - 1) >= 2)
    lines = content.splitlines() if len(tall) else []
    for first, end in zip(starts[tall].tolist(), starts[tall + 1].tolist(), strict=True):
        rows = [line.split(separator.encode()) for line in lines[first - 1 : end - 1] if line]
        is_numbered = [bool(re.search(b"[0-9]", row[0])) for row in rows]
        is_wrapped_text = is_numbered[0] and not any(is_numbered[1:]) and all(row[0] for row in rows)
        if len(rows) > 1 and sum(len(row) == width for row in rows) > 0.7 * len(rows) and not is_wrapped_text:
            raise _open_quote(first)


def _open_quote(line: int) -> RulegenError:
    return RulegenError(
        "Line {line} has a quotation mark that is not closed. Close it or remove it, or save the file as xlsx.",
        line=line,
    )
