"""Reading a new patient, given in raw form or as attributes."""

import math
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from rulegen.errors import RulegenError, suggestion
from rulegen.language import Message
from rulegen.records.cells import UNKNOWN, cell_text, is_void, value_key
from rulegen.records.coded import Coded, OneCell
from rulegen.records.names import Names
from rulegen.records.readers import ANY_OTHER, BandReader, NominalReader, NumericReader, Reader, reader_for
from rulegen.records.recipe import Recipe
from rulegen.records.symptoms import Symptoms
from rulegen.schema import Schema

if TYPE_CHECKING:
    import pandas as pd

Findings: TypeAlias = "Mapping[Any, object] | pd.Series[Any] | Iterable[tuple[Any, object]]"

_NO_ATTRIBUTE: tuple[int, dict[str, float], float, float] = (-1, {}, math.inf, -math.inf)


class PatientReader:
    def __init__(self, schema: Schema, recipe: Recipe) -> None:
        self.recipe, self._attributes = recipe, schema.attributes
        self.readers = [reader_for(attribute, recipe) for attribute in schema.attributes]
        # A whole record may be given, with the columns that learning left out.
        self.names = Names(
            [*(reader.name for reader in self.readers), schema.target, *filter(None, [schema.event]), *recipe.columns]
        )
        altered = {*recipe.replacements, *(name for step in recipe.derivations for name in step.sources)}
        self._plain = {reader.name for reader in self.readers} - altered
        self._places = {reader.name: (place, *_evident(reader)) for place, reader in enumerate(self.readers)}

    def read(self, findings: Findings) -> tuple[list[float], list[Message]]:
        """The patient's value for each attribute, and remarks on values unlike any in training."""
        is_plain = isinstance(findings, dict) and findings.keys() <= self._plain
        cells: Any
        cells, remarks = (findings, []) if is_plain else self.cells(findings)
        values, others, places = [math.nan] * len(self.readers), [], self._places
        for name, cell in cells.items():
            place, exact, low, high = places.get(name, _NO_ATTRIBUTE)
            if (kind := type(cell)) is str and cell in exact:
                values[place] = exact[cell]
            elif (kind is float or kind is int) and low <= cell <= high:
                values[place] = float(cell)
            elif cell is not None and place >= 0:
                others.append(place)
        for place in sorted(others):
            reader = self.readers[place]
            values[place], remark, is_mistake = reader.read(cells[reader.name])
            if is_mistake:
                raise RulegenError("{remark}", remark=remark)
            if remark:
                remarks.append(remark)
        return values, remarks

    def attributes(self, findings: Findings) -> dict[str, str | float]:
        """The values that are known, as the rules spell them. A number in a band stays a number."""
        cells, found = self.cells(findings)[0], dict[str, str | float]()
        for attribute, reader in zip(self._attributes, self.readers, strict=True):
            cell = cells.get(reader.name, UNKNOWN)
            number = reader.numbers.read(cell).value if isinstance(reader, BandReader) else math.nan
            if not math.isnan(number):
                found[reader.name] = number
            elif reader.name in cells and not math.isnan(value := reader.read(cell).value):
                named = attribute.values[int(value)] if attribute.values else float(value)
                is_other = named == self.recipe.synonyms.get(reader.name, {}).get(ANY_OTHER)
                found[reader.name] = cell_text(cell) if is_other else named
        return found

    def cells(self, findings: Findings) -> tuple[dict[str, object], list[Message]]:
        """What was given and what follows from it, by the names that the rules know."""
        cells: dict[str, object] = {}
        for typed, cell in findings.items() if hasattr(findings, "items") else findings:
            name = self.names.find(str(typed)) or self._refuse(str(typed))
            if name in cells:
                raise RulegenError("{name} is given twice. Give it once.", name=name)
            cells[name] = cell
        # A blank can mean no, as in a tick column. None never does.
        cells = {name: cell for name, cell in cells.items() if cell is not None}
        cells |= {name: self._replaced(name, cells[name]) for name in self.recipe.replacements if name in cells}
        return cells, self._derive(cells)

    def _derive(self, cells: dict[str, object]) -> list[Message]:
        """Add what the raw cells give. An attribute that is given itself stands."""
        remarks = []
        for step in self.recipe.derivations:
            given = {name: OneCell(cells[name]) for name in step.sources if name in cells}
            if not given or not (derived := step.apply(given)):
                continue
            remarks += [messages[which[0] - 1] for which, messages in derived.remarks if which[0]]
            if not isinstance(step, Symptoms) and any(which[0] for which, _ in derived.remarks):
                raise RulegenError("{remark}", remark=remarks[-1])
            for name, column in zip(step.products, derived.columns, strict=True):
                if name in step.sources or is_void(cell_text(cells.get(name))):
                    cell = column.cells[column.codes[0]] if isinstance(column, Coded) else column[0]
                    cells[name] = cell if name in step.sources else self._replaced(name, cell)
        return remarks

    def _replaced(self, name: str, cell: object) -> object:
        replacements = self.recipe.replacements.get(name)
        return replacements.get(value_key(cell_text(cell)), cell) if replacements else cell

    def _refuse(self, typed: str) -> str:
        sources = [name for step in self.recipe.derivations for name in step.sources]
        known = dict.fromkeys([*sources, *(reader.name for reader in self.readers)])
        raise RulegenError("The rules know no attribute '{name}'. {hint}", name=typed, hint=suggestion(typed, known))


def _evident(reader: Reader) -> tuple[dict[str, float], float, float]:
    """The texts, and the range of numbers, that a reader would take as they are and without a remark."""
    if isinstance(reader, NumericReader):
        return {}, max(reader.scale.low, -sys.float_info.max), min(reader.scale.high, sys.float_info.max)
    exact = reader.exact if isinstance(reader, NominalReader) else {}
    return {text: reading.value for text, reading in exact.items()}, math.inf, -math.inf
