"""Numbers with units: `38,5 °C`, `12 kg`, `24 Th 3 Bl`."""

import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rulegen.records.cells import readings


class _Unit(NamedTuple):
    family: str
    size: float
    spellings: str
    zero: float = 0


_UNITS = {
    "tahun": _Unit("time", 365.25, "th thn taun year years yr yrs y yo yearsold"),
    "bulan": _Unit("time", 365.25 / 12, "bl bln month months mo mos mth"),
    "minggu": _Unit("time", 7, "mgg mgu mng pekan week weeks wk wks"),
    "hari": _Unit("time", 1, "hr day days d"),
    "jam": _Unit("time", 1 / 24, "hour hours hrs"),
    "menit": _Unit("time", 1 / 1440, "mnt minute minutes min"),
    "detik": _Unit("time", 1 / 86400, "dtk second seconds sec"),
    "kg": _Unit("mass", 1000, "kgs kilo kilogram"),
    "g": _Unit("mass", 1, "gr gram grm"),
    "mg": _Unit("mass", 0.001, "miligram"),
    "lb": _Unit("mass", 453.59237, "lbs"),
    "m": _Unit("length", 100, "meter"),
    "cm": _Unit("length", 1, "senti sentimeter centimeter"),
    "mm": _Unit("length", 0.1, "milimeter"),
    "l": _Unit("volume", 1000, "liter"),
    "ml": _Unit("volume", 1, "cc"),
    "°C": _Unit("temperature", 1, "c °c oc 'c ° celcius celsius derajat derajatc derajatcelcius derajatcelsius"),
    "°F": _Unit("temperature", 5 / 9, "f °f fahrenheit", zero=32),
    "x/menit": _Unit("rate", 1, "x kali bpm /menit /mnt /min x/mnt x/m x/min x/i kali/menit"),
    "/µL": _Unit("count", 1, "/μl /ul /mm3 sel/μl sel/ul sel/mm3"),
    "ribu": _Unit("count", 1e3, "rb ribu/μl ribu/ul rb/μl rb/ul ribu/mm3 x10^3/μl x10^3/ul 10^3/μl 10^3/ul"),
    "juta": _Unit("count", 1e6, "jt juta/μl juta/ul jt/μl jt/ul juta/mm3 x10^6/μl x10^6/ul 10^6/μl 10^6/ul"),
    "g/dL": _Unit("concentration", 1000, "g/dl gr/dl g% gr%"),
    "g/L": _Unit("concentration", 100, "g/l"),
    "mg/dL": _Unit("concentration", 1, "mg/dl mg%"),
    "mg/L": _Unit("concentration", 0.1, "mg/l"),
    "mmHg": _Unit("pressure", 1, "mmhg"),
    "%": _Unit("share", 1, "persen"),
}
_BY_SPELLING = {spelling: name for name, unit in _UNITS.items() for spelling in (name, *unit.spellings.split())}

MEASURE = re.compile(
    r"\s*(?:(?:Rp\.?|IDR|\$)\s*)?(?P<number>[-+]?[\d.,]*\d(?:[.,]|[eE][-+]?\d{1,3})?)\s*"
    r"(?P<unit>(?:[^\W\d_]|[%°℃℉']|/(?!\s*\d)|(?<=\s)10\^)\S{0,15}(?:\s[^\s\d]{1,8}){0,2})?\s*"
)
_TERM = re.compile(r"(\d+(?:[.,]\d\d?)?) ?([^\W\d]+)\.?[-,; ]*(?:dan |and )?")


class Quantity(NamedTuple):
    readings: dict[str, float]  # by decimal mark
    unit: str  # "" if none is written


def quantity(text: str) -> Quantity | None:
    if len(text) > 80:
        return None
    text = text.replace("\N{MINUS SIGN}", "-")
    if re.match(r"[1-9]\d{0,2}( \d{3})+(?!\d)", text):
        text = re.sub(r"(?<=\d) (?=\d{3})", "", text)
    if duration := _duration(text):
        return duration
    match = MEASURE.fullmatch(text)
    if match and match["unit"] and re.search(r"[eE][-+]?\d{3}", match["number"]):  # Converting it would overflow.
        return None
    numbers = readings(match["number"]) if match else {}
    return Quantity(numbers, unit_named(match["unit"] or "")) if match and numbers else None


def _duration(text: str) -> Quantity | None:
    """Several terms, added up in the unit of the first."""
    terms = _TERM.findall(text) if text[-1:].isalpha() or text.endswith(".") else []
    units = [_UNITS.get(unit_named(unit)) for _, unit in terms]
    sizes = [unit.size for unit in units if unit and unit.family == "time"]
    if len(terms) < 2 or len(set(sizes)) < len(terms) or _TERM.sub("", text):
        return None
    total = sum(float(number.replace(",", ".")) * size for (number, _), size in zip(terms, sizes, strict=True))
    return Quantity(dict.fromkeys(".,", total / sizes[0]), unit_named(terms[0][1]))


@lru_cache(maxsize=1024)
def unit_named(spelling: str) -> str:
    key = "".join(unicodedata.normalize("NFKC", spelling).casefold().split()).rstrip(".")
    return _BY_SPELLING.get(key, key)


def is_known(unit: str) -> bool:
    return unit in _UNITS


def is_plain_unit(unit: str) -> bool:
    """Beyond doubt a unit, though perhaps none that can be converted."""
    return is_known(unit) or "/" in unit


def family(unit: str) -> str:
    """Units of one family convert to each other. An unknown one is alone, also if it is called `time`."""
    return _UNITS[unit].family if unit in _UNITS else unit and f"only {unit}"


def relatives(unit: str) -> list[str]:
    return [other for other in _UNITS if family(other) == family(unit)]


def converted(numbers: Any, unit: str, wanted: str) -> Any:
    """Takes arrays too. Rounding makes 3200 g equal 3.2 kg, and keeps the days of an age apart."""
    if unit == wanted and family(unit) != "time":
        return numbers
    given, target = _UNITS[unit], _UNITS[wanted]
    exact = (numbers - given.zero) * given.size / target.size + target.zero
    return np.round(exact, 4 if given.family in ("time", "temperature") else 9)


def unit_in_header(name: str) -> str | None:
    """As in `Umur (bulan)`, `berat_kg` and `Suhu °C`. A lone letter counts only in brackets."""
    match = re.search(r"[(\[](?:dalam |in )?([^()\[\]]+)[)\]]$|[ _]([^ _()]{2,})$|(?<=[a-z])([A-Z][a-z]+)$", name)
    unit = unit_named(match[match.lastindex or 0]) if match else ""
    return unit if is_known(unit) else None
