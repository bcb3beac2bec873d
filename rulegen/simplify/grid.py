"""Cases as small codes, and tests on those codes.

A nominal value is its position, and a number the band between two thresholds. Both count from 1; 0 is unknown.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.rules.rule import Condition
from rulegen.schema import Attribute, Cases, Floats, Schema

MOST_THRESHOLDS = 255

ABOVE, UP_TO, AMONG = 1, 2, 3
"""The kinds of test, as bits. Two tests of one attribute in one rule share no bit."""


class Grid(NamedTuple):
    codes: NDArray[np.uint16]  # case by attribute
    columns: NDArray[np.uint16]  # the same, attribute by case
    first_code: NDArray[np.int64]  # each attribute's place in a row of all codes; one longer, to end the last
    is_nominal: NDArray[np.bool_]
    labels: NDArray[np.uint16]
    masses: Floats
    classes: int

    @property
    def choices(self) -> NDArray[np.int64]:
        """For each attribute its thresholds, or its values but one."""
        return np.asarray(np.maximum(np.diff(self.first_code) - 2, 1))


class Test(NamedTuple):
    attribute: int
    kind: int
    passes: Floats  # for each code 1 or 0; for an unknown value the share that passes
    length: float  # in conditions, with a part of one for each further value of a group


Premise = tuple[Test, ...]


def price_of(premise: Premise, prices: Floats) -> float:
    """Given that of one condition on each attribute."""
    return float(sum(prices[test.attribute] * test.length for test in premise))


def thresholds_of(cases: Cases) -> list[Floats | None]:
    """For each numeric attribute the training values that a test may name."""
    return [None if column.dtype.kind == "i" else _thresholds(column, cases.labels) for column in cases.columns]


def grid_of(cases: Cases, thresholds: list[Floats | None]) -> Grid:
    columns, sizes = np.empty((len(thresholds), len(cases)), np.uint16), [0]
    for codes, attribute, column, cuts in zip(columns, cases.schema.attributes, cases.columns, thresholds, strict=True):
        codes[:] = column.astype(int) + 1 if cuts is None else (np.searchsorted(cuts, column) + 1) * ~np.isnan(column)
        sizes.append(len(attribute.values or ()) + 1 if cuts is None else len(cuts) + 2)
    is_nominal = np.array([cuts is None for cuts in thresholds], bool)
    labels, masses = cases.labels.astype(np.uint16), cases.masses.astype(np.float64)
    return Grid(columns.T.copy(), columns, np.cumsum(sizes), is_nominal, labels, masses, cases.schema.labels)


def conditions_of(premise: Premise, schema: Schema, thresholds: list[Floats | None]) -> tuple[Condition, ...]:
    tests = sorted(premise, key=lambda test: (test.attribute, test.kind))
    return tuple(_condition(test, schema.attributes[test.attribute], thresholds[test.attribute]) for test in tests)


def _condition(test: Test, attribute: Attribute, thresholds: Floats | None) -> Condition:
    passes = test.passes[1:] > 0
    if thresholds is not None:
        return Condition(attribute.name, ">" if test.kind == ABOVE else "<=", float(thresholds[np.diff(passes)][0]))
    is_listed = 2 * passes.sum() <= len(passes)
    named = tuple(value for value, fits in zip(attribute.values or (), passes, strict=True) if fits == is_listed)
    if is_listed and len(named) == 1:
        return Condition(attribute.name, "=", named[0])
    return Condition(attribute.name, "in" if is_listed else "not in", named)


def _thresholds(column: Floats, labels: NDArray[Any]) -> Floats:
    """Every value but the largest. Of too many, an even choice of those after which the class can change."""
    known = ~np.isnan(column)
    values, ranks = np.unique(column[known] + 0.0, return_inverse=True)
    if len(values) <= MOST_THRESHOLDS + 1:
        return values[:-1]
    lowest, highest = np.full(len(values), labels.max()), np.zeros(len(values), labels.dtype)
    np.minimum.at(lowest, ranks, labels[known])
    np.maximum.at(highest, ranks, labels[known])
    borders: Floats = values[:-1][(lowest[:-1] != highest[1:]) | (highest[:-1] != lowest[1:])]
    return borders.take(np.linspace(0, len(borders) - 1, min(len(borders), MOST_THRESHOLDS)).round().astype(int))
