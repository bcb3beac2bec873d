"""From a table of records to cases: the diagnoses, the findings, and what is left out."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.errors import RulegenError, abridged
from rulegen.language import Message
from rulegen.notices import notices, progress
from rulegen.records.cells import is_dash
from rulegen.records.columns import Column, agreed_mark, columns_of
from rulegen.records.findings import is_numeric_text, nominal_finding, numeric_finding, parsed_finding
from rulegen.records.names import Names
from rulegen.records.recipe import REASONS, Recipe
from rulegen.schema import MISSING, MOST_CASES, MOST_CLASSES, MOST_VALUES, Attribute, Cases, Schema
from rulegen.settings import Settings


@dataclass(frozen=True)
class Preparation:
    cases: Cases
    recipe: Recipe
    decisions: tuple[Message, ...]
    rows: int
    rows_without_case: int


def prepare(records: pd.DataFrame, settings: Settings, keys: Collection[str] = ()) -> Preparation:
    cases, recipe = read_cases(records, settings, keys)
    return Preparation(cases, recipe, (), len(records), len(records) - len(cases))


def reprepare(
    cases: pd.DataFrame, settings: Settings, stored: Recipe, target: str, keys: Collection[str] = ()
) -> Preparation:
    fresh = prepare(cases, replace(settings, target=settings.target or target), keys)
    return replace(fresh, recipe=replace(fresh.recipe, left_out=stored.left_out | fresh.recipe.left_out))


def read_cases(records: pd.DataFrame, settings: Settings, keys: Collection[str] = ()) -> tuple[Cases, Recipe]:
    """`keys` are the columns that the database declares as keys."""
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
    marks = {column.name: column.decimal_marks() for column in candidates if is_numeric_text(column)}
    findings = []
    for column in candidates:
        name = column.name
        if name in marks:
            own = agreed_mark([marks[name]]) or settings.decimal
            decimal = own or agreed_mark(marks.values())
            finding = parsed_finding(column, decimal, name == first, name in kept)
        elif column.stores_numbers:
            finding = numeric_finding(name, column.stored_numbers(), ".", name == first)
        else:
            finding = nominal_finding(column)
        if finding.reason and (name not in kept or finding.reason == "empty"):
            left_out[name] = finding.reason
            continue
        findings.append(finding)
        _check_size(finding.attribute)
        if name in marks:
            _report_junk(column, rows)
            _report_borrowed_mark(column, None if own else decimal)

    _report_left_out(left_out)
    schema = Schema(tuple(finding.attribute for finding in findings), target, classes)
    scales = {finding.attribute.name: finding.scale for finding in findings if finding.scale}
    return Cases(schema, tuple(finding.column for finding in findings), labels), Recipe(scales, left_out)


def _diagnoses(column: Column) -> tuple[tuple[str, ...], NDArray[Any]]:
    if len(column.cells) > MOST_CASES:
        raise RulegenError("There are more than {most} rows. Learn from a sample of them.", most=MOST_CASES)
    classes, labels = column.values()
    if any(map(is_dash, classes)) and not any(name.startswith("+") for name in classes):
        dashes = column.spread(np.array([is_dash(text) for text in column.texts]), False)
        classes, labels = Column(column.name, column.cells.mask(dashes)).values()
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


def _check_size(attribute: Attribute) -> None:
    if len(attribute.values or ()) > MOST_VALUES:
        raise RulegenError(
            "{name} has more than {most} different values. Group them, or leave it out with --exclude.",
            name=attribute.name,
            most=MOST_VALUES,
        )


def _report_junk(column: Column, rows: NDArray[Any]) -> None:
    if column.is_junk.any():
        junk = rows[column.spread(column.is_junk, False)] + 1
        notices.warning(
            Message(
                "{name}: {count:cell/cells} without a number, counted as missing (row {rows}).",
                name=column.name,
                count=len(junk),
                rows=abridged(junk),
            )
        )


def _report_borrowed_mark(column: Column, mark: str | None) -> None:
    if mark and column.is_ambiguous.any():
        notices.warning(
            Message(
                "{name}: '{mark}' is read as the decimal mark, as in the other columns. If it is not, use --decimal.",
                name=column.name,
                mark=mark,
            )
        )


def _report_left_out(left_out: dict[str, str]) -> None:
    for reason, explanation in REASONS.items():
        if names := [name for name in left_out if left_out[name] == reason]:
            message = Message("Left out: {names} ({reason}).", names=names, reason=explanation)
            (notices.info if reason in ("excluded", "constant", "empty") else notices.warning)(message)
