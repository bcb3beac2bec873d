"""Reading a new patient."""

import math
from collections.abc import Iterable
from typing import Any

from rulegen.errors import RulegenError, suggestion
from rulegen.language import Message
from rulegen.records.cells import cell_number, cell_text, is_dash, readings, value_key
from rulegen.records.names import Names
from rulegen.records.recipe import Recipe, Scale
from rulegen.schema import Attribute, Schema

Reading = tuple[float, Message | None]
"""A number or a value's position, else NaN; and why, if the cell held something that could not be used."""


class NominalReader:
    def __init__(self, attribute: Attribute) -> None:
        self.name, self._values = attribute.name, attribute.values or ()
        self._exact = {value: (float(i), None) for i, value in enumerate(self._values)}
        self._by_key = {value_key(value): reading for value, reading in self._exact.items()}

    def read(self, cell: object) -> Reading:
        if isinstance(cell, str) and cell in self._exact:
            return self._exact[cell]
        text = cell_text(cell)
        # A spreadsheet may have turned the code 1 into 1.0.
        for spelling in (text, *map(cell_text, readings(text).values())):
            if reading := self._by_key.get(value_key(spelling)):
                return reading
        if not text or is_dash(text):
            return math.nan, None
        return math.nan, Message(
            "'{value}' was never seen for {name}, so it counts as unknown. {hint}",
            value=text,
            name=self.name,
            hint=suggestion(text, self._values),
        )


class NumericReader:
    def __init__(self, attribute: Attribute, scale: Scale) -> None:
        self.name, self.scale = attribute.name, scale
        self.far_out = Message(
            "{name} is far outside what the training cases had. Check it and its unit.", name=self.name
        )

    def read(self, cell: object) -> Reading:
        number = cell_number(cell)
        if number is not None and not math.isinf(number):
            return number, None
        text = cell_text(cell)
        if not text or is_dash(text):
            return math.nan, None
        possible = readings(text)
        if not possible:
            return math.nan, Message("{name} must be a number, not '{value}'.", name=self.name, value=text)
        if (number := self.scale.settle(possible)) is not None:
            return number, None
        return math.nan, Message(
            "'{value}' for {name} can be {one:g} or {other:.0f}. Write it without a thousands mark.",
            value=text,
            name=self.name,
            one=min(possible.values(), key=abs),
            other=max(possible.values(), key=abs),
        )


class PatientReader:
    def __init__(self, schema: Schema, recipe: Recipe) -> None:
        self.readers = [
            NominalReader(attribute) if attribute.values else NumericReader(attribute, recipe.scales[attribute.name])
            for attribute in schema.attributes
        ]
        self._place = {attribute.name: place for place, attribute in enumerate(schema.attributes)}
        # A whole record may be given, with the columns that learning left out.
        self.names = Names([*self._place, schema.target, *recipe.left_out])

    def read(self, findings: Iterable[tuple[Any, object]]) -> tuple[list[float], list[Message]]:
        """The patient's value for each attribute, and remarks on values unlike any in training."""
        values, remarks = [math.nan] * len(self.readers), {}
        given: set[int] = set()
        for typed, cell in findings:
            place = self._place.get(typed)
            if place is None and (place := self._place.get(self._name(str(typed)))) is None:
                continue
            reader = self.readers[place]
            if place in given:
                raise RulegenError("{name} is given twice. Give it once.", name=reader.name)
            given.add(place)
            values[place], remark = reader.read(cell)
            if isinstance(reader, NumericReader):
                if remark:
                    raise RulegenError("{remark}", remark=remark)
                remark = reader.far_out if reader.scale.is_far_from(values[place]) else None
            if remark:
                remarks[place] = remark
        return values, [remarks[place] for place in sorted(remarks)]

    def _name(self, typed: str) -> str:
        name = self.names.find(typed)
        if name is None:
            raise RulegenError(
                "The rules know no attribute '{name}'. {hint}", name=typed, hint=suggestion(typed, self._place)
            )
        return name
