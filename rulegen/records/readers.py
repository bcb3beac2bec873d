"""Reading one cell of a new patient as the value of an attribute."""

import math
from itertools import zip_longest
from typing import NamedTuple

from rulegen.errors import suggestion
from rulegen.language import Message
from rulegen.records.bands import Bands
from rulegen.records.cells import UNKNOWN, cell_number, cell_text, is_dash, is_mark, is_void, readings, value_key
from rulegen.records.recipe import Recipe, Scale
from rulegen.records.units import Quantity, converted, family, is_plain_unit, quantity, relatives
from rulegen.schema import Attribute


class Reading(NamedTuple):
    value: float  # a number or a value's position, else NaN
    remark: Message | None = None
    is_mistake: bool = False  # which stops the diagnosis of one patient


ANY_OTHER = "<any other>"
"""A key among the synonyms of an attribute whose values are not all known, as in hand-written rules."""

DONT_KNOW = frozenset(
    [
        *("unknown", "don't know", "dont know", "i don't know", "not tested", "not done", "tt", "tidak diketahui"),
        *(
            f"{no} {what}"
            for no in ("tidak", "tdk", "ga", "gak", "nggak", "belum")
            for what in ("tahu", "tau", "diperiksa")
        ),
    ]
)

_NOT_KNOWN = Reading(math.nan)


class NominalReader:
    def __init__(self, attribute: Attribute, synonyms: dict[str, str], verbatim: bool = False) -> None:
        self.name, self._values = attribute.name, attribute.values or ()
        self.exact = {value: Reading(float(i)) for i, value in enumerate(self._values)}
        spellings = {} if verbatim else synonyms | {value_key(value): value for value in self._values}
        self._by_key = {key: self.exact[value] for key, value in spellings.items() if value in self.exact}

    def read(self, cell: object) -> Reading:
        if isinstance(cell, str) and cell in self.exact:
            return self.exact[cell]
        text = cell_text(cell)
        if reading := self.exact.get(text) or self._by_key.get(value_key(text)):
            return reading
        if is_mark(text) or is_dash(text):
            return _NOT_KNOWN if text == UNKNOWN else self._by_key.get("", _NOT_KNOWN)
        # A spreadsheet may have turned the code 1 into 1.0, or 01 into 1.
        numbers = set(readings(text).values())
        alike = [value for value in self._values if numbers & set(readings(value).values())] if numbers else []
        if len(alike) == 1:
            return self.exact[alike[0]]
        if ANY_OTHER in self._by_key and value_key(text) in DONT_KNOW:
            return _NOT_KNOWN
        if ANY_OTHER in self._by_key and not any(_is_a_slip(value_key(text), key) for key in self._by_key):
            other = Message(
                "No rule names '{value}' for {name}, so it is none of those that they do.", value=text, name=self.name
            )
            return self._by_key[ANY_OTHER]._replace(remark=other)
        return Reading(
            math.nan,
            Message(
                "'{value}' was never seen for {name}, so it counts as unknown. {hint}",
                value=text,
                name=self.name,
                hint=suggestion(text, self._values),
            ),
        )


def class_named(typed: str, classes: tuple[str, ...]) -> str | None:
    place = NominalReader(Attribute("", classes), {}).read(typed).value
    return None if math.isnan(place) else classes[int(place)]


class NumericReader:
    def __init__(self, name: str, scale: Scale) -> None:
        self.name, self.scale = name, scale
        self.far_out = Message("{name} is far outside what the training cases had. Check it and its unit.", name=name)
        self.outside = Message(
            "{name} is outside what the training cases had ({low:g} to {high:g}).",
            name=name,
            low=scale.low,
            high=scale.high,
        )
        if math.isinf(scale.low):  # There were no cases.
            self.outside = Message("{name} is far beyond the numbers in the rules. Check it and its unit.", name=name)

    def read(self, cell: object) -> Reading:
        number = cell_number(cell)
        reading = Reading(number) if number is not None and not math.isinf(number) else self._parse(cell_text(cell))
        if not self.scale.is_outside(reading.value):
            return reading
        remark = self.far_out if self.scale.is_far_from(reading.value) else reading.remark or self.outside
        return Reading(reading.value, remark)

    def takes(self, unit: str) -> bool:
        """Whether a number in this unit needs neither conversion nor remark."""
        return not unit or (unit == self.scale.unit and not self.scale.unit_is_assumed)

    def _parse(self, text: str) -> Reading:
        if is_void(text):
            return _NOT_KNOWN
        written, remark = quantity(text), None
        unit = self.scale.unit or (written and self._likeliest_unit(written))
        if written and unit and written.unit and family(written.unit) == family(unit):
            possible = {mark: float(converted(n, written.unit, unit)) for mark, n in written.readings.items()}
            may_be_months = unit == "tahun" and self.scale.high <= 72
            if (written.unit != unit or may_be_months) and (self.scale.unit_is_assumed or not self.scale.unit):
                remark = Message("{name} is taken to have been in {unit} in training.", name=self.name, unit=unit)
        elif written and not written.unit:
            possible = written.readings
        elif written and unit:
            return _mistake(Message("{name} must be in {unit}, not '{value}'.", name=self.name, unit=unit, value=text))
        else:
            return _mistake(Message("{name} must be a number, not '{value}'.", name=self.name, value=text))
        if (number := self.scale.settle(possible)) is not None:
            return Reading(number, remark)
        return _mistake(
            Message(
                "'{value}' for {name} can be {one:g} or {other:.0f}. "
                "Write it without a thousands mark, or with a fourth decimal.",
                value=text,
                name=self.name,
                one=min(possible.values(), key=abs),
                other=max(possible.values(), key=abs),
            )
        )

    def _likeliest_unit(self, written: Quantity) -> str | None:
        """For cases that had none: the written one, unless only another brings the number into their range."""
        low, high = self.scale.low, self.scale.high
        fitting = [
            unit
            for unit in relatives(written.unit)
            if any(low / 2 <= converted(n, written.unit, unit) <= high * 2 for n in written.readings.values())
        ]
        if len(fitting) == 1:
            return fitting[0]
        return written.unit if is_plain_unit(written.unit) else None


class BandReader:
    """Takes a number, or the name of its band."""

    def __init__(self, attribute: Attribute, scale: Scale, bands: Bands) -> None:
        self.name, self._bands = attribute.name, bands
        self._labels, self.numbers = NominalReader(attribute, {}), NumericReader(attribute.name, scale)
        self._keys = set(map(value_key, bands.labels))

    def read(self, cell: object) -> Reading:
        if isinstance(cell, str) and value_key(cell_text(cell)) in self._keys:
            return self._labels.read(cell)
        number = self.numbers.read(cell)
        if math.isnan(number.value):
            return number
        band = self._labels.read(self._bands.labels[self._bands.place(number.value)])
        return Reading(band.value, band.remark or number.remark)


Reader = NominalReader | NumericReader | BandReader


def reader_for(attribute: Attribute, recipe: Recipe) -> Reader:
    name = attribute.name
    if name in recipe.bands:
        return BandReader(attribute, recipe.scales[name], recipe.bands[name])
    if attribute.values is None:
        return NumericReader(name, recipe.scales[name])
    return NominalReader(attribute, recipe.synonyms.get(name, {}), name in recipe.verbatim)


def _is_a_slip(typed: str, known: str) -> bool:
    """One letter wrong, or two swapped, in a word too long for that to make another."""
    same = next((i for i, (a, b) in enumerate(zip_longest(typed, known)) if a != b), 0)
    a, b = typed[same:], known[same:]
    is_near = a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]
    return is_near and min(len(typed), len(known)) > 4 and (typed + known).isalpha()


def _mistake(remark: Message) -> Reading:
    return Reading(math.nan, remark, is_mistake=True)
