"""A text file's bytes as UTF-8, and the refusal of files that are something else."""

import re

from bs4 import UnicodeDammit

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices

_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")


def as_utf8(content: bytes) -> bytes:
    utf8, encoding = decoded(content)
    tell_encoding(encoding)
    return utf8


def decoded(content: bytes) -> tuple[bytes, str]:
    """In UTF-8, and the encoding that it had."""
    if not content:
        return content, "utf-8"
    found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    start = text[:4096]
    if len(_CONTROLS.findall(start)) > max(len(start) / 20, 1):
        raise RulegenError("It holds binary data, not a table. Save the records as xlsx or CSV UTF-8.")
    if text and found.contains_replacement_characters:
        raise RulegenError("Its text is not UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    utf8 = found.markup if encoding == "utf-8" else text.encode()
    # Old systems pad with NUL and end a file with Ctrl+Z.
    return utf8.replace(b"\0", b"").removesuffix(b"\x1a"), encoding


def tell_encoding(encoding: str) -> None:
    if not encoding.startswith("utf"):
        notices.warning(Message("The file is not UTF-8, so it was read as {encoding}.", encoding=encoding))


def foreign(kind: str) -> RulegenError:
    return RulegenError(
        "Its format is {kind}. Save the records as CSV, xlsx, xls, ods, Parquet or ARFF, not compressed.", kind=kind
    )


def damaged() -> RulegenError:
    return RulegenError("It is damaged or incomplete. Copy or download it again, or open it and save it anew.")
