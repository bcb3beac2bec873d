"""Attributes, cases and patients, as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.language import Message

Floats = NDArray[np.float64]

Remarks = tuple[NDArray[Any], list[Message]]
"""A number for each patient, 0 or a place among the messages counted from 1."""

MISSING = -1
"""The code of a nominal value that is not known. An unknown number is NaN."""

# The learner packs codes, labels and row numbers into as many bits as these need.
MOST_VALUES = 65_535
MOST_CLASSES = 8_191
MOST_CASES = 33_554_431


@dataclass(frozen=True)
class Attribute:
    """A finding that rules can test. `values` is sorted, and None for a number."""

    name: str
    values: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Schema:
    attributes: tuple[Attribute, ...]
    target: str
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Origin:
    """Where a stored rule base came from."""

    version: int
    source: str  # the table that held the cases
    derived_from: str | None  # the records, if rulegen derived that table from them
    records_without_case: int | None  # None unless there were both records and cases


@dataclass(frozen=True)
class Cases:
    """A column for each attribute, of floats or of positions in its `values`, and each case's class."""

    schema: Schema
    columns: tuple[NDArray[Any], ...]
    labels: NDArray[Any]

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class Patients:
    """Columns as in `Cases`, and remarks on the cells that could not be used."""

    count: int
    columns: tuple[NDArray[Any], ...]
    remarks: tuple[Remarks, ...]

    def __len__(self) -> int:
        return self.count

    def block(self, start: int, end: int) -> Floats:
        """Attribute by patient, with NaN for everything unknown."""
        block = np.empty((len(self.columns), end - start))
        for row, column in zip(block, self.columns, strict=True):
            row[:] = column[start:end]
            if column.dtype.kind == "i":
                row[column[start:end] == MISSING] = np.nan
        return block
