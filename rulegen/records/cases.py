"""From a table of records to cases: what each column is, and which are left out."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.errors import RulegenError, abridged
from rulegen.language import Message
from rulegen.notices import notices, progress
from rulegen.records.cells import is_dash
from rulegen.records.columns import Column, agreed_mark, columns_of
from rulegen.records.identifiers import nominal_reason, numeric_reason
from rulegen.records.names import Names
from rulegen.records.recipe import REASONS, Recipe, Scale
from rulegen.schema import MISSING, MOST_CASES, MOST_CLASSES, MOST_VALUES, Attribute, Cases, Floats, Schema
from rulegen.settings import Settings

_MOST_JUNK = 0.1


class _Finding(NamedTuple):
    attribute: Attribute
    column: NDArray[Any]
    scale: Scale | None
    reason: str | None  # to leave it out


def read_cases(records: pd.DataFrame, settings: Settings, keys: Collection[str] = ()) -> tuple[Cases, Recipe]:
    """`keys` are the columns that the database declares as the table's key."""
    progress.info(Message("Preparing the cases"))
    columns = columns_of(records)
    names = Names(columns)
    target = names.target(settings.target)
    kept, excluded = names.columns(settings.keep), names.columns(settings.exclude)
    classes, labels = _diagnoses(columns[target])
    rows = np.flatnonzero(labels != MISSING)
    if len(rows) < len(labels):
        notices.warning(Message("No diagnosis, so no case: {count:row/rows}.", count=len(labels) - len(rows)))
        columns, labels = columns_of(records.iloc[rows]), labels[rows]

    first = next(iter(columns))
    del columns[target]
    left_out = {name: "key" for name in columns if name in keys and name not in kept}
    left_out |= {name: "excluded" for name in columns if name in excluded}
    candidates = [column for column in columns.values() if column.name not in left_out]
    marks = {column.name: column.decimal_marks() for column in candidates if _is_numeric_text(column)}
    findings = []
    for column in candidates:
        if column.name in marks:
            decimal = agreed_mark([marks[column.name]]) or settings.decimal or agreed_mark(marks.values())
            finding = _numeric(column, _parsed(column, decimal), decimal, column.name == first)
        elif column.stores_numbers:
            finding = _numeric(column, column.stored_numbers(), ".", column.name == first)
        else:
            finding = _nominal(column)
        if finding.reason and (column.name not in kept or finding.reason == "empty"):
            left_out[column.name] = finding.reason
        else:
            findings.append(finding)
            _check(finding, column, rows)

    _report(left_out)
    schema = Schema(tuple(finding.attribute for finding in findings), target, classes)
    scales = {finding.attribute.name: finding.scale for finding in findings if finding.scale}
    return Cases(schema, tuple(finding.column for finding in findings), labels), Recipe(scales, left_out)


def _diagnoses(column: Column) -> tuple[tuple[str, ...], NDArray[Any]]:
    if len(column.cells) > MOST_CASES:
        raise RulegenError("There are more than {most} rows. Learn from a sample of them.", most=MOST_CASES)
    classes, labels = column.values()
    if "+" not in classes and any(map(is_dash, classes)):
        classes, labels = Column(
            column.name, column.cells.mask(column.spread(np.array([*map(is_dash, column.texts)]), False))
        ).values()
    if not classes:
        raise RulegenError(
            "No row has a diagnosis in {name}. Fill it in, or name another column with --target.", name=column.name
        )
    if len(classes) > MOST_CLASSES:
        raise RulegenError(
            "{name} has more than {most} different diagnoses. Group them, or name another column with --target.",
            name=column.name,
            most=MOST_CLASSES,
        )
    return classes, labels


def _is_numeric_text(column: Column) -> bool:
    if column.stores_numbers or column.is_categorical or not column.is_number.any():
        return False
    numbers, junk = column.counts[column.is_number].sum(), column.counts[column.is_junk].sum()
    digits = column.distinct[column.is_number].astype(str).str.strip()
    is_code = digits.str.match(r"0\d+$").any() and (digits.str.len().nunique() == 1 or digits.str.len().min() > 8)
    return bool(junk <= _MOST_JUNK * (numbers + junk) and not is_code)


def _parsed(column: Column, decimal: str | None) -> Floats:
    numbers = column.numbers(decimal)
    if (unsettled := column.is_number & np.isnan(numbers)).any():
        raise RulegenError(
            "In {name}, '{value}' can be a whole number or a fraction. "
            "Give the decimal mark with --decimal . or --decimal , (the other mark then groups thousands).",
            name=column.name,
            value=column.distinct[unsettled][0],
        )
    return column.spread(numbers, np.nan)


def _numeric(column: Column, numbers: Floats, decimal: str | None, is_first: bool) -> _Finding:
    low, high = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
    if np.isinf([low, high]).any():
        return _numeric(column, np.where(np.isinf(numbers), np.nan, numbers), decimal, is_first)
    if (low, high) == (0, 1) and not (numbers % 1 > 0).any():
        codes = np.nan_to_num(numbers, nan=MISSING).astype(np.int8)
        return _Finding(Attribute(column.name, ("0", "1")), codes, None, None)
    reason = "empty" if np.isnan(low) else "constant" if low == high else None
    reason = reason or numeric_reason(column.name, numbers, low, high, is_first)
    has_fractions = low % 1 or high % 1 or (np.floor(numbers) < numbers).any()
    return _Finding(Attribute(column.name), numbers, Scale(low, high, decimal if has_fractions else None), reason)


def _nominal(column: Column) -> _Finding:
    values, codes = column.values()
    reason = "empty" if not values else "constant" if len(values) == 1 else None
    reason = reason or nominal_reason(column.name, values, int(column.counts.sum()))
    return _Finding(Attribute(column.name, values), codes, None, reason)


def _check(finding: _Finding, column: Column, rows: NDArray[Any]) -> None:
    if len(finding.attribute.values or ()) > MOST_VALUES:
        raise RulegenError(
            "{name} has more than {most} different values. Group them, or leave it out with --exclude.",
            name=column.name,
            most=MOST_VALUES,
        )
    if _is_numeric_text(column) and column.is_junk.any():
        junk = rows[column.spread(column.is_junk, False)] + 1
        notices.warning(
            Message(
                "{name}: {count:cell/cells} without a number, counted as missing (row {rows}).",
                name=column.name,
                count=len(junk),
                rows=abridged(junk),
            )
        )


def _report(left_out: dict[str, str]) -> None:
    for reason, explanation in REASONS.items():
        if names := [name for name in left_out if left_out[name] == reason]:
            message = Message("Left out: {names} ({reason}).", names=names, reason=explanation)
            (notices.info if reason in ("excluded", "constant", "empty") else notices.warning)(message)
