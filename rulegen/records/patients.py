"""Reading a table of new patients. No row is refused: a cell that cannot be used gets a remark."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.errors import RulegenError, abridged, nearest
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.columns import Column, columns_of
from rulegen.records.patient import NominalReader, NumericReader, PatientReader
from rulegen.schema import MISSING, Floats, Patients

_Remarks = tuple[NDArray[Any], list[Message]]


def read_patients(frame: pd.DataFrame, reader: PatientReader, tested: Collection[str]) -> Patients:
    """`tested` names the attributes that some rule needs."""
    given = columns_of(frame)
    found = reader.names.pair(given)
    _check_columns(tested, found, given)
    columns, remarks = [], []
    for attribute in reader.readers:
        if attribute.name not in found:
            columns.append(np.broadcast_to(np.nan, len(frame)))
            continue
        column = given[found[attribute.name]]
        values, noted = (
            _numbers(column, attribute) if isinstance(attribute, NumericReader) else _codes(column, attribute)
        )
        columns.append(values)
        remarks += noted
    return Patients(len(frame), tuple(columns), tuple(remarks))


def _check_columns(tested: Collection[str], found: dict[str, str], given: Collection[str]) -> None:
    absent = [name for name in tested if name not in found]
    if absent and len(absent) == len(tested):
        raise RulegenError(
            "None of the columns that the rules test is there. They are: {names}", names=abridged(absent)
        )
    if absent:
        notices.warning(
            Message("Unknown for every patient, as there is no such column: {names}.", names=abridged(absent))
        )
    for stray in (name for name in given if name not in found.values()):
        if meant := nearest(stray, absent):
            notices.warning(Message("If the column '{stray}' is {name}, rename it.", stray=stray, name=meant))


def _codes(column: Column, reader: NominalReader) -> tuple[NDArray[Any], list[_Remarks]]:
    positions = np.full(len(column.distinct), np.nan)
    remarks = _read_the_rest(column, reader, positions)
    codes = np.nan_to_num(positions, nan=MISSING)
    return column.spread(codes.astype(np.min_scalar_type(-1 - int(codes.max(initial=0)))), MISSING), remarks


def _numbers(column: Column, reader: NumericReader) -> tuple[NDArray[Any], list[_Remarks]]:
    remarks = []
    if not column.stores_numbers or np.isinf(numbers := column.stored_numbers()).any():
        by_distinct = column.numbers(None)
        remarks = _read_the_rest(column, reader, by_distinct)
        numbers = column.spread(by_distinct, np.nan)
    if (far_out := reader.scale.is_far_from(numbers)).any():
        remarks.append((far_out.view(np.uint8), [reader.far_out]))
    return numbers, remarks


def _read_the_rest(column: Column, reader: NominalReader | NumericReader, values: Floats) -> list[_Remarks]:
    """Fill in the distinct cells that are still NaN, each as it would be read for one patient."""
    which, messages = np.zeros(len(values), np.int32), []
    unread = np.flatnonzero(np.isnan(values))
    for i, cell in zip(unread, column.distinct[unread].tolist(), strict=True):
        values[i], message = reader.read(cell)
        if message:
            messages.append(message)
            which[i] = len(messages)
    return [(column.spread(which, 0), messages)] if messages else []
