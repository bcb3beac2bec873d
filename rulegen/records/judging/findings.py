"""What each column is: numbers or values, and whether rules may test it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.records.bands import Bands
from rulegen.records.choices import Choices
from rulegen.records.coded import Coded
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.identifiers import is_prose, numeric_reason, stray_identifiers
from rulegen.records.judging.leaks import Leaks
from rulegen.records.judging.measures import Measure, agreed_mark, has_mixed_units, is_measure, read_measure, usual_unit
from rulegen.records.judging.values import has_genotypes, is_yes_no, note_strays, read_values, verbatim_values
from rulegen.records.parallel import for_each
from rulegen.records.recipe import Scale
from rulegen.records.units import unit_in_header
from rulegen.schema import MISSING, MOST_VALUES, Attribute, Floats


class Finding(NamedTuple):
    attribute: Attribute
    column: NDArray[Any]
    scale: Scale | None = None
    synonyms: dict[str, str] | None = None
    is_verbatim: bool = False


def read_findings(
    columns: Mapping[str, Column],
    reasons: Mapping[str, str | None],
    choices: Choices,
    leaks: Leaks,
    rows: NDArray[Any],
    first: Mapping[str, int],
    ledger: Ledger,
) -> dict[str, Finding]:
    """Read the columns that have no reason yet to be left out.

    `rows` has each case's row among the records, and `first` their number under the name of their first column.
    """
    reader = _Reader({name: columns[name] for name in columns if not reasons[name]}, choices, rows, first)
    findings = {}
    for name, column in columns.items():
        draft = Ledger()  # How a column was read is of no interest if it is then left out.
        finding = reasons[name] or reader.read(column, draft)
        if isinstance(finding, Finding) and name not in choices.kept:
            finding = leaks.by_values(finding.attribute, finding.column) or finding
        if isinstance(finding, Finding):
            findings[name] = finding
            ledger.adopt(draft)
        else:
            ledger.leave_out(name, finding, column.filled())
    return findings


class _Reader:
    def __init__(
        self, columns: dict[str, Column], choices: Choices, rows: NDArray[Any], first: Mapping[str, int]
    ) -> None:
        self._choices, self._rows, self._first = choices, rows, first
        self._parsed = {name for name, needs_it in for_each(self._needs_parsing, columns).items() if needs_it}
        self._decimal = agreed_mark(columns[name].quantities.proved_marks() for name in self._parsed)

    def read(self, column: Column, ledger: Ledger) -> Finding | str:
        """The finding, or the reason to leave the column out."""
        name, choices = column.name, self._choices
        unit = choices.units.get(name)
        if name in self._parsed:
            measure = read_measure(column, ledger, self._rows, unit, choices.settings.decimal, self._decimal)
        elif column.stores_numbers and choices.types.get(name, "numeric") == "numeric":
            measure = Measure(column.stored_numbers(), ".", unit or unit_in_header(name))
        else:
            return self._nominal(column, ledger)
        return self._numeric(name, measure, ledger)

    def _needs_parsing(self, column: Column) -> bool:
        name, choices = column.name, self._choices
        if column.stores_numbers:
            return False
        if name in choices.types or name in choices.units:
            return choices.types.get(name, "numeric") == "numeric"
        return is_measure(column) and not is_yes_no(column)

    def _numeric(self, name: str, measure: Measure, ledger: Ledger) -> Finding | str:
        (numbers, decimal, unit), choices = measure, self._choices
        low, high = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
        if np.isnan(low):
            return "empty"
        if np.isinf([low, high]).any():
            return self._numeric(name, measure._replace(numbers=np.where(np.isinf(numbers), np.nan, numbers)), ledger)
        is_kept, bands = name in choices.kept, choices.bands.get(name)
        if not is_kept and (strays := stray_identifiers(numbers, high)) is not None:
            note_strays(ledger, name, len(strays))
            without_strays = np.where(numbers >= strays.min(), np.nan, numbers)
            return self._numeric(name, measure._replace(numbers=without_strays), ledger)
        has_fractions = low % 1 > 0 or high % 1 > 0 or (np.floor(numbers) < numbers).any()
        if low in (0, 1) and high == 1 and not (has_fractions or unit or bands or name in choices.types):
            codes = np.nan_to_num(numbers, nan=MISSING).astype(np.int8)
            return self._nominal(Column(name, Coded(codes, ["0", "1"])), ledger)
        reason = "constant" if low == high else numeric_reason(name, numbers, low, high, self._first.get(name, 0))
        if reason and not is_kept:
            return reason
        assumed = None if unit else usual_unit(name, low, high)
        scale = Scale(low, high, decimal if has_fractions else None, unit or assumed, bool(assumed))
        known = len(numbers) - np.count_nonzero(np.isnan(numbers))
        ledger.note(name, "numeric", Message("a number in {unit}", unit=unit) if unit else Message("a number"), known)
        if bands:
            ledger.note(name, "bands", Message("in the bands {names}", names=bands.labels), known)
            return _banded(name, numbers, bands)._replace(scale=scale)
        return Finding(Attribute(name), numbers, scale)

    def _nominal(self, column: Column, ledger: Ledger) -> Finding | str:
        name, kind = column.name, self._choices.types.get(column.name)
        is_kept = name in self._choices.kept or kind is not None
        if name in self._choices.bands:
            raise RulegenError("{name} does not hold numbers, so it cannot have bands.", name=name)
        if not is_kept and len(column.distinct) > 500 and is_prose(column, len(column.distinct)):
            return "text"  # before a million spellings are compared
        is_verbatim = kind == "verbatim" or has_genotypes(column)
        values, codes, synonyms = (
            verbatim_values(column) if is_verbatim else read_values(column, ledger, kind, name in self._choices.kept)
        )
        if not values or (len(values) == 1 and name not in self._choices.kept):
            return "constant" if values else "empty"
        if not is_kept and len(values) >= 20 and has_mixed_units(column):
            return "units"
        if not is_kept and is_prose(column, len(values)):
            return "text"
        if len(values) > MOST_VALUES:
            raise RulegenError(
                "{name} has more than {most} different values. Group them, or leave it out with --exclude.",
                name=name,
                most=MOST_VALUES,
            )
        known = np.count_nonzero(codes != MISSING)
        ledger.note(name, "nominal", Message("{count:value/values}", count=len(values)), known)
        return Finding(Attribute(name, values), codes, None, synonyms, is_verbatim)


def _banded(name: str, numbers: Floats, bands: Bands) -> Finding:
    places = np.where(np.isnan(numbers), MISSING, bands.place(numbers))
    values, codes, _ = verbatim_values(Column(name, Coded(places, bands.labels)))
    return Finding(Attribute(name, values), codes, None, {})
