"""Attributes, cases and patients, as plain data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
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
    classes: tuple[str, ...]  # none if the target is a number or a time
    event: str | None = None  # the column that says whether a time ended in the event

    @property
    def task(self) -> str:
        return "classification" if self.classes else "survival" if self.event else "regression"

    @property
    def labels(self) -> int:
        """How many the cases can have: a class each, one for a number, and censored or not for a time."""
        return len(self.classes) or 1 + bool(self.event)


@dataclass(frozen=True)
class Origin:
    """Where a stored rule base came from."""

    version: int
    source: str  # the table that held the cases
    derived_from: str | None  # the records, if rulegen derived that table from them
    records_without_case: int | None  # None unless there were both records and cases


@dataclass(frozen=True)
class Cases:
    """A column for each attribute, of floats or of positions in its `values`, and each case's label."""

    schema: Schema
    columns: tuple[NDArray[Any], ...]
    labels: NDArray[Any]
    outcomes: Floats | None = None  # the number or the time to predict
    weights: Floats | None = None  # of each patient
    counts: Floats | None = None  # the patients that each case stands for

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def sizes(self) -> Floats:
        """The patients that each case stands for."""
        return np.ones(len(self)) if self.counts is None else self.counts

    @property
    def masses(self) -> Floats:
        """What each case weighs in all."""
        return self.sizes if self.weights is None else self.sizes * self.weights

    def taken(self, rows: NDArray[Any]) -> "Cases":
        extras = (None if each is None else each[rows] for each in (self.outcomes, self.weights, self.counts))
        return Cases(self.schema, tuple(column[rows] for column in self.columns), self.labels[rows], *extras)

    def joined(self, more: "Cases") -> "Cases":
        """`more` has no weights, and may have further classes after these. The classes are sorted anew."""
        classes = tuple(sorted(more.schema.classes))
        place = np.array([classes.index(name) for name in more.schema.classes], np.int16)
        columns = (
            np.append(own, np.nan_to_num(other, nan=MISSING).astype(own.dtype) if own.dtype.kind == "i" else other)
            for own, other in zip(self.columns, more.columns, strict=True)
        )
        weights, counts = (
            None if each is None else np.append(each, np.ones(len(more))) for each in (self.weights, self.counts)
        )
        labels = place[np.append(self.labels, more.labels)]
        return Cases(replace(self.schema, classes=classes), tuple(columns), labels, None, weights, counts)

    @property
    def is_complete(self) -> NDArray[np.bool_]:
        return reduce(np.logical_and, self.known(), np.ones(len(self), bool))

    def known(self) -> Iterator[NDArray[np.bool_]]:
        return (column != MISSING if column.dtype.kind == "i" else ~np.isnan(column) for column in self.columns)


@dataclass(frozen=True)
class Patients:
    """Columns as in `Cases`, and remarks on the cells that could not be used."""

    count: int
    columns: tuple[NDArray[Any], ...]
    remarks: tuple[Remarks, ...]

    def __len__(self) -> int:
        return self.count

    def block(self, rows: NDArray[Any]) -> Floats:
        """Attribute by patient, with NaN for everything unknown."""
        block = np.empty((len(self.columns), len(rows)))
        for row, column in zip(block, self.columns, strict=True):
            row[:] = cells = column[rows]
            if column.dtype.kind == "i":
                row[cells == MISSING] = np.nan
        return block
