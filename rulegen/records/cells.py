"""Reading one cell. This module stays free of pandas, because one patient is read with it."""

import math
import re
import unicodedata
from decimal import Decimal
from numbers import Real

import numpy as np

UNKNOWN = "?"

_MARKS = frozenset({"", UNKNOWN, "??", "NA", "n/a", "n.a.", "null", "NaN", "nan", "\\N", "<NA>", "NaT", "0000-00-00"})
_MARKS_IN_ANY_CASE = re.compile(r"#?n/a|n\.a\.?|\(?null\)?|#(div/0|value|ref|num|null)!|#name\?", re.IGNORECASE)
_DASHES = frozenset({"-", "--", "---", "_", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}"})
_UNSEEN = dict.fromkeys(map(ord, "\r\u200b\u200e\u200f\u2060\ufeff\xad"))
_SAME_SIGNS = str.maketrans("\u2010\u2011\u2013\u2014\u2212\u2018\u2019`", "-----'''")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # full-width letters

THOUSANDS_MARK = {".": ",", ",": "."}
_NUMBERS = {
    decimal: re.compile(
        rf"[-+]?(((?!0)\d{{1,3}}([{thousands}]\d{{3}})+|\d+)([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d{{1,3}})?"
    )
    for decimal, thousands in THOUSANDS_MARK.items()
}


def cell_text(cell: object) -> str:
    """A cell's text with its spacing tidied, or "" if it is blank. The number 1.0 is "1"."""
    if isinstance(cell, str):
        if cell.isascii() and cell.isprintable():
            return " ".join(cell.split())
        return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFC", cell).translate(_UNSEEN)).strip()
    if isinstance(cell, list | tuple | np.ndarray):
        return ", ".join(map(cell_text, cell))
    if (number := cell_number(cell)) is not None and number.is_integer():
        return str(int(cell) if abs(number) < 1e20 else number)  # type: ignore[call-overload]
    text = cell_text(str(cell))
    return "" if cell is None or text in _MARKS else text


def cell_number(cell: object) -> float | None:
    """The value of a cell that is stored as a number."""
    if isinstance(cell, np.float32):
        return float(str(cell))
    if isinstance(cell, float | int | Decimal | Real) and not isinstance(cell, bool | np.bool_):
        return math.inf if isinstance(cell, int) and cell.bit_length() > 1023 else float(cell)
    return None


def is_mark(text: str) -> bool:
    """Blank, or a mark that means "missing" in any column. `Na` is sodium and `None` can be a medicine."""
    return text in _MARKS or (len(text) < 8 and bool(_MARKS_IN_ANY_CASE.fullmatch(text)))


def is_dash(text: str) -> bool:
    """A dash is a missing number, but among words it can be a finding."""
    return text in _DASHES


def is_void(text: str) -> bool:
    """What stands where a number or a date is missing."""
    return is_mark(text) or is_dash(text) or text.casefold() in ("none", "nil", "na", "nan", "kosong", ".")


def value_key(text: str) -> str:
    """Spellings with the same key are one value: `Ya` and `YA`; `Laki-Laki`, `Laki - Laki` and `Laki Laki`."""
    key = " ".join(text.translate(_NARROW).casefold().translate(_SAME_SIGNS).split())
    if "-" in key:
        key = re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})", " ", re.sub(r" ?- ?", "-", key))
    return {"true": "1", "false": "0"}.get(key, key)  # SQLite and MySQL store a boolean as a number.


def decimal_marks(text: str) -> list[str]:
    """The decimal marks with which a text is a number. `1.250` fits both."""
    return [decimal for decimal, pattern in _NUMBERS.items() if pattern.fullmatch(text)]


def readings(text: str) -> dict[str, float]:
    """The number that a text is with each decimal mark that fits it."""
    numbers = {mark: float(text.replace(THOUSANDS_MARK[mark], "").replace(mark, ".")) for mark in decimal_marks(text)}
    return {mark: number for mark, number in numbers.items() if math.isfinite(number)}


def number_text(number: float) -> str:
    """Text that can be read as this number only: 1.125 is "1.1250", since "1.125" could be 1125."""
    text = repr(number).removesuffix(".0")
    return text + "0" if len(set(readings(text).values())) > 1 else text
