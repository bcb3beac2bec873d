"""Steps that make attributes out of raw columns. They are stored with the rules, and run again on new patients.

`apply` gets those of its `sources` that were given. It returns a column for each of its `products`, and remarks on
the rows that it could not read; or None if it was given too little.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from rulegen.language import Message
from rulegen.records.cells import cell_number, cell_text, is_void, number_text
from rulegen.records.coded import Coded, Source
from rulegen.records.dates import ORDERS, date_number, date_readings, months_between
from rulegen.schema import Floats, Remarks


class Derived(NamedTuple):
    columns: list[Coded | Floats]
    remarks: list[Remarks]


@dataclass(frozen=True)
class WithUnit:
    """A number and the unit beside it become one cell, such as `8 Bl`."""

    sources: list[str]
    products: list[str]
    kind: str = "unit"

    def apply(self, given: Mapping[str, Source]) -> Derived | None:
        if any(name not in given for name in self.sources):
            return None
        return Derived([with_units(*(given[name].coded() for name in self.sources))], [])


def with_units(numbers: Coded, units: Coded) -> Coded:
    cells, suffixes, width = [None, *numbers.cells], ["", *map(cell_text, units.cells)], len(units.cells) + 1
    keys = (numbers.codes.astype(np.int64) + 1) * width + units.codes + 1
    pairs, codes = np.unique(keys, return_inverse=True)
    return Coded(codes, [_with_unit(cells[pair // width], suffixes[pair % width]) for pair in pairs.tolist()])


def _with_unit(cell: object, unit: str) -> object:
    text = cell_text(cell) if (number := cell_number(cell)) is None else number_text(number)
    return f"{text} {unit}" if text[-1:].isdigit() and not is_void(unit) else cell


@dataclass(frozen=True)
class Pressure:
    """`120/80` becomes systolic and diastolic."""

    sources: list[str]
    products: list[str]
    kind: str = "pressure"

    def apply(self, given: Mapping[str, Source]) -> Derived:
        ((name, source),) = given.items()
        coded = source.coded()
        texts = list(map(cell_text, coded.cells))
        pairs = list(map(pressure, texts))
        faults = [
            None if pair else Message("{name} must be like 120/80, not '{value}'.", name=name, value=text)
            for pair, text in zip(pairs, texts, strict=True)
        ]
        numbers = np.array([pair or (np.nan, np.nan) for pair in pairs], np.float64).reshape(-1, 2)
        return Derived([coded.spread(column, np.nan) for column in numbers.T], coded.remarks(faults))


def pressure(text: str) -> tuple[float, float] | None:
    """NaN for a pressure that was not taken, and None for a text that is no pressure."""
    if is_void(text) or re.fullmatch(r"[-0/ ]+(mm ?hg)?", text, re.IGNORECASE):
        return np.nan, np.nan
    match = re.fullmatch(r"(?:[a-z]+[: ]+)?(\d{2,3}) ?[/\\] ?(\d{2,3}|-|p[a-z]*)(?: ?mm ?/?hg)?\.?", text.casefold())
    if not match:
        return None
    systolic, diastolic = float(match[1]), float(match[2]) if match[2].isdigit() else np.nan
    return (systolic, diastolic) if 40 <= systolic <= 350 and not diastolic >= systolic else None


@dataclass(frozen=True)
class Age:
    """A birth date and a visit date become completed years or months. Without a visit date it is today."""

    sources: list[str]
    products: list[str]
    orders: list[str | None]  # of day and month in each source, where the records showed it
    months_a_unit: int
    kind: str = "age"

    def apply(self, given: Mapping[str, Source]) -> Derived | None:
        if self.sources[0] not in given:
            return None
        read = [
            Dates(name, given[name].days(), order)
            for name, order in zip(self.sources, self.orders, strict=True)
            if name in given
        ]
        ages, impossible, ambiguous = self.between(read[0], read[1] if read[1:] else date_number(date.today()))
        faults = [
            Message("{name} is after the visit, or too long before it.", name=read[0].name),
            Message("Day and month cannot be told apart in {names}. Write it as 1990-08-05.", names=list(given)),
        ]
        remarks = [remark for dates in read for remark in dates.remarks]
        return Derived([ages], [*remarks, (impossible + 2 * ambiguous.view(np.uint8), faults)])

    def between(self, births: "Dates", visits: "Dates | int") -> tuple[Floats, Any, Any]:
        """The ages, the rows whose dates give none, and the rows whose age depends on the order of day and month."""
        visit_readings: list[Any] = [visits] if isinstance(visits, int) else visits.readings
        pairs = list(product(births.readings, visit_readings))
        ages = np.floor(np.array([months_between(*pair) for pair in pairs]) / self.months_a_unit)
        least, most = np.fmin.reduce(ages), np.fmax.reduce(ages)
        impossible = np.isnan(least) & ~np.isnan(pairs[0][0] + pairs[0][1])
        return np.where(least == most, least, np.nan), impossible, least < most


class Dates:
    """A column of dates. `readings` has every row's date: once, or in both orders if that is open."""

    def __init__(self, name: str, coded: Coded, order: str | None) -> None:
        self.name, self._coded, self.order = name, coded, order
        texts = list(map(cell_text, coded.cells))
        self._dates = list(map(date_readings, texts))
        self.proved = {next(iter(dates)) for dates in self._dates if len(dates) == 1}
        self.is_ambiguous = any(len(set(dates.values())) > 1 for dates in self._dates)
        fault = Message("{name} must be a date, such as 1990-08-05.", name=name)
        is_blank = (is_void(text) or not text.strip("0-/.: ") for text in texts)
        self.remarks = coded.remarks([None if d or b else fault for d, b in zip(self._dates, is_blank, strict=True)])

    @property
    def readings(self) -> list[Floats]:
        orders = ORDERS if self.is_ambiguous and not self.order else [self.order or ORDERS[0]]
        return [
            self._coded.spread([float(d.get(order) or max(d.values(), default=np.nan)) for d in self._dates], np.nan)
            for order in orders
        ]
