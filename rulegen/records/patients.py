"""Reading a table of new patients. No row is refused: a cell that cannot be used gets a remark."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.errors import RulegenError, abridged, nearest
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.cells import value_key
from rulegen.records.choices import Choices
from rulegen.records.coded import Coded, spread
from rulegen.records.columns import Column, columns_of
from rulegen.records.decisions import Ledger
from rulegen.records.judging.targets import take_targets
from rulegen.records.judging.values import read_values
from rulegen.records.names import Names
from rulegen.records.parallel import for_each
from rulegen.records.patient import PatientReader
from rulegen.records.pivot import pivot_patients
from rulegen.records.readers import NumericReader, Reader
from rulegen.schema import MISSING, Cases, Floats, Patients, Remarks, Schema
from rulegen.settings import Settings


def read_patients(frame: pd.DataFrame, reader: PatientReader, tested: Collection[str]) -> Patients:
    """`tested` names the attributes that some rule needs."""
    given, recipe = columns_of(frame), reader.recipe
    if recipe.long:
        given = pivot_patients(given, recipe.long)
    spellings = reader.names.pair(given)
    found = {name: given[typed].replaced(recipe.replacements.get(name)) for name, typed in spellings.items()}
    remarks: list[Remarks] = []
    for step in recipe.derivations:
        sources = {name: found[name] for name in step.sources if name in found}
        if sources and (derived := step.apply(sources)):
            remarks += derived.remarks
            for name, cells in zip(step.products, derived.columns, strict=True):
                product = Column(name, cells).replaced(None if name in sources else recipe.replacements.get(name))
                found[name] = found[name].filled_from(product) if name in found.keys() - sources else product
    check_columns(tested, found, [name for name in given if name not in spellings.values()])
    readers = {attribute.name: attribute for attribute in reader.readers}
    read = for_each(
        lambda column: _values(column, readers[column.name]),
        {name: found[name].named(name) for name in readers if name in found},
    )
    columns = tuple(read[name][0] if name in read else np.broadcast_to(np.nan, len(frame)) for name in readers)
    return Patients(len(frame), columns, (*remarks, *(each for _, noted in read.values() for each in noted)))


def read_cases(
    frame: pd.DataFrame, reader: PatientReader, schema: Schema, tested: Collection[str] = ()
) -> Cases | None:
    """The rows that have a diagnosis, read as new patients are. One that `schema` lacks is added to its classes."""
    columns, recipe = columns_of(frame), reader.recipe
    if not (name := Names(columns).find(schema.target)) or (recipe.long and recipe.long.attribute in columns):
        return None
    diagnoses = columns[name].replaced(recipe.replacements.get(schema.target))
    values, codes, synonyms = read_values(diagnoses, Ledger(), "diagnosis")
    known = {synonyms.get(value_key(each), value_key(each)): each for each in schema.classes}
    named = [
        value if value in schema.classes else known.get(synonyms.get(value_key(value), value_key(value)), value)
        for value in values
    ]
    classes = (*schema.classes, *(each for each in named if each not in schema.classes))
    labels = spread(np.array([classes.index(each) for each in named], np.int64), codes, MISSING)
    cases = Cases(replace(schema, classes=classes), read_patients(frame, reader, tested).columns, labels)
    counts = [columns[name] for name, reason in recipe.left_out.items() if reason == "frequency" and name in columns]
    if counts:
        cases = replace(cases, counts=np.nan_to_num(counts[0].spread(counts[0].quantities.numbers("."), 0)))
    return cases.taken(np.flatnonzero(labels != MISSING)) if (labels != MISSING).any() else None


def read_outcomes(
    frame: pd.DataFrame, reader: PatientReader, settings: Settings, tested: Collection[str]
) -> Cases | None:
    """As `read_cases`, for a number or a time."""
    columns = columns_of(frame)
    if reader.recipe.long:
        return None
    choices = Choices(replace(settings, weights=None), columns)
    columns = {name: column.replaced(reader.recipe.replacements.get(name)) for name, column in columns.items()}
    targets = take_targets(columns, choices, np.arange(len(frame)), Ledger())
    cases = replace(targets, columns=read_patients(frame, reader, tested).columns)
    return cases.taken(np.flatnonzero(cases.labels != MISSING))


def check_columns(tested: Collection[str], found: Collection[str], strays: Collection[str]) -> None:
    absent = [name for name in tested if name not in found]
    if absent and len(absent) == len(tested):
        raise RulegenError(
            "None of the columns that the rules test is there. They are: {names}", names=abridged(absent)
        )
    if absent:
        notices.warning(
            Message("Unknown for every patient, as there is no such column: {names}.", names=abridged(absent))
        )
    for stray in strays:
        if meant := nearest(stray, absent):
            notices.warning(Message("If the column '{stray}' is {name}, rename it.", stray=stray, name=meant))


def _values(column: Column, reader: Reader) -> tuple[NDArray[Any], list[Remarks]]:
    if isinstance(reader, NumericReader):
        return _numbers(column, reader)
    positions = np.full(len(column.distinct), np.nan)
    remarks = _read_the_rest(column, reader, positions)
    codes = np.nan_to_num(np.append(positions, reader.read(None).value), nan=MISSING)
    if codes.tolist() == [*range(len(positions)), MISSING]:  # as where the categories are the training's
        return column.codes, remarks
    return column.spread(codes[:-1].astype(np.min_scalar_type(-1 - int(codes.max(initial=0)))), codes[-1]), remarks


def _numbers(column: Column, reader: NumericReader) -> tuple[NDArray[Any], list[Remarks]]:
    if column.stores_numbers:
        outside = reader.scale.is_outside(numbers := column.stored_numbers())
        strays, marks = numbers[outside], outside.view(np.uint8)
        if not np.isinf(strays if np.isfinite(reader.scale.high - reader.scale.low) else numbers).any():
            marks[outside] += reader.scale.is_far_from(strays)
            return numbers, [(marks, [reader.outside, reader.far_out])] * bool(len(strays))
    quantities = column.quantities
    numbers = quantities.numbers(None)
    numbers[~quantities.where_unit(reader.takes) | reader.scale.is_outside(numbers)] = np.nan
    remarks = _read_the_rest(column, reader, numbers)
    return column.spread(numbers, np.nan), remarks


def _read_the_rest(column: Column, reader: Reader, values: Floats) -> list[Remarks]:
    """Fill in the distinct cells that are still NaN, each as it would be read for one patient."""
    unread = np.flatnonzero(np.isnan(values))
    read = [reader.read(cell) for cell in column.distinct[unread].tolist()]
    values[unread] = [reading.value for reading in read]
    if not any(reading.remark for reading in read):
        return []
    places = np.full(len(values), MISSING)
    places[unread] = np.arange(len(unread))
    return Coded(column.spread(places, MISSING), read).remarks([reading.remark for reading in read])
