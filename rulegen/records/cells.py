"""Reading one cell. This module stays free of pandas, because one patient is read with it."""

import math
import re
import unicodedata
from decimal import Decimal
from numbers import Real

import numpy as np

_MISSING_MARKS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "\\N", "<NA>", "NaT"})
_DASHES = ("-", "--", "\N{EN DASH}", "\N{EM DASH}")

THOUSANDS_MARK = {".": ",", ",": "."}
NUMBER_PATTERNS = {
    decimal: rf"^[-+]?(([1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+|[0-9]+)([{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    r"([eE][-+]?[0-9]{1,3})?$"
    for decimal, thousands in THOUSANDS_MARK.items()
}
"""What a number looks like with each decimal mark. `1.250` fits both."""


def cell_text(cell: object) -> str:
    """A cell's text with its spacing tidied, or "" if it is missing. The number 1.0 is "1"."""
    if cell is None:
        return ""
    if not isinstance(cell, str) and (number := cell_number(cell)) is not None and number.is_integer():
        cell = int(cell) if abs(number) < 1e20 else number  # type: ignore[call-overload]
    text = unicodedata.normalize("NFC", str(cell))
    text = re.sub(r"[^\S\n]+", " ", re.sub("[\r\u200b\ufeff]", "", text)).strip()
    return "" if text in _MISSING_MARKS else text


def cell_number(cell: object) -> float | None:
    """The value of a cell that is stored as a number."""
    if isinstance(cell, np.float32):
        return float(str(cell))
    if isinstance(cell, float | int | Decimal | Real) and not isinstance(cell, bool | np.bool_):
        return float(cell)
    return None


def number_text(number: float) -> str:
    """Text that can be read as this number only: 1.125 is "1.1250", since "1.125" could be 1125."""
    text = repr(number).removesuffix(".0")
    return text + "0" if len(set(readings(text).values())) > 1 else text


def is_dash(text: str) -> bool:
    """A dash is a missing number, but among words it can be a finding."""
    return text in _DASHES


def value_key(text: str) -> str:
    """Spellings with the same key are one value: `Ya` and `YA`, `Laki-Laki` and `Laki - Laki`."""
    key = re.sub(r" ?- ?", "-", " ".join(text.casefold().split()))
    return {"true": "1", "false": "0"}.get(key, key)  # SQLite and MySQL store a boolean as a number.


def readings(text: str) -> dict[str, float]:
    """The number that a text is with each decimal mark that fits it."""
    numbers = {
        decimal: float(text.replace(THOUSANDS_MARK[decimal], "").replace(decimal, "."))
        for decimal, pattern in NUMBER_PATTERNS.items()
        if re.match(pattern, text)
    }
    return {decimal: number for decimal, number in numbers.items() if math.isfinite(number)}
