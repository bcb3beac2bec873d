"""What one column is: numbers or values, and whether rules may test it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.records.cells import cell_text, is_dash
from rulegen.records.columns import Column
from rulegen.records.identifiers import nominal_reason, numeric_reason
from rulegen.records.recipe import Scale
from rulegen.schema import MISSING, Attribute, Floats

_MOST_JUNK = 0.1
_FEWEST_MEASURES = 10


class Finding(NamedTuple):
    attribute: Attribute
    column: NDArray[Any]
    scale: Scale | None
    reason: str | None  # to leave it out


def is_numeric_text(column: Column) -> bool:
    if column.stores_numbers or column.is_categorical or not column.is_number.any():
        return False
    numbers, others = column.distinct[column.is_number].astype(str).str.strip(), column.distinct[~column.is_number]
    is_code = numbers.str.match(r"0\d+$").any() and (numbers.str.len().nunique() == 1 or numbers.str.len().min() > 8)
    is_grade = numbers.str.startswith("+").any() and any(is_dash(cell_text(cell)) for cell in others)  # -, +1, +2
    # Words such as "not measured" may fill up to half of a measurement's cells.
    measures = (
        len(numbers) >= _FEWEST_MEASURES and not column.distinct[column.is_junk].astype(str).str.contains(r"\d").any()
    )
    junk_share = column.counts[column.is_junk].sum() / column.counts[column.is_junk | column.is_number].sum()
    return bool(junk_share <= (0.5 if measures else _MOST_JUNK) and not is_code and not is_grade)


def parsed_finding(column: Column, decimal: str | None, is_first: bool, is_kept: bool) -> Finding:
    if decimal is None and column.is_ambiguous.any():
        if not is_kept and (finding := nominal_finding(column)).reason == "identifier":
            return finding
        raise RulegenError(
            "In {name}, '{value}' can be a whole number or a fraction. "
            "Give the decimal mark with --decimal . or --decimal , (the other mark then groups thousands).",
            name=column.name,
            value=column.distinct[column.is_ambiguous][0],
        )
    return numeric_finding(column.name, column.spread(column.numbers(decimal), np.nan), decimal, is_first)


def numeric_finding(name: str, numbers: Floats, decimal: str | None, is_first: bool) -> Finding:
    low, high = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
    if np.isinf([low, high]).any():
        return numeric_finding(name, np.where(np.isinf(numbers), np.nan, numbers), decimal, is_first)
    has_fractions = low % 1 > 0 or high % 1 > 0 or (np.floor(numbers) < numbers).any()
    if (low, high) == (0, 1) and not has_fractions:
        return Finding(Attribute(name, ("0", "1")), np.nan_to_num(numbers, nan=MISSING).astype(np.int8), None, None)
    reason = "empty" if np.isnan(low) else "constant" if low == high else None
    reason = reason or numeric_reason(name, numbers, low, high, is_first)
    return Finding(Attribute(name), numbers, Scale(low, high, decimal if has_fractions else None), reason)


def nominal_finding(column: Column) -> Finding:
    values, codes = column.values()
    reason = "empty" if not values else "constant" if len(values) == 1 else None
    reason = reason or nominal_reason(column.name, values, int(column.counts.sum()))
    return Finding(Attribute(column.name, values), codes, None, reason)
