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
from rulegen.schema import MISSING, Patients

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
        values, remark = _read(given[found[attribute.name]], attribute)
        columns.append(values)
        remarks += [remark] if remark else []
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


def _read(column: Column, reader: NominalReader | NumericReader) -> tuple[NDArray[Any], _Remarks | None]:
    """Whatever is not plainly a number goes through the reader, so that a row is read as it would be alone."""
    if isinstance(reader, NominalReader):
        values = np.full(len(column.distinct), np.nan)
    elif column.stores_numbers and not np.isinf(numbers := column.stored_numbers()).any():
        far_out = reader.scale.is_far_from(numbers)
        return numbers, (far_out.view(np.uint8), [reader.far_out]) if far_out.any() else None
    else:
        values = column.numbers(None)
        values[reader.scale.is_far_from(values)] = np.nan

    which, messages = np.zeros(len(values), np.int32), []
    unread = np.flatnonzero(np.isnan(values))
    for i, cell in zip(unread, column.distinct[unread].tolist(), strict=True):
        values[i], message = reader.read(cell)
        if message:
            messages.append(message)
            which[i] = len(messages)
    remarks = (column.spread(which, 0), messages) if messages else None
    if isinstance(reader, NumericReader):
        return column.spread(values, np.nan), remarks
    codes = np.nan_to_num(values, nan=MISSING)
    return column.spread(codes.astype(np.min_scalar_type(-1 - int(codes.max(initial=0)))), MISSING), remarks
