"""Random draws of patients. They depend neither on the order of the rows nor on how repeats are written."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.schema import Cases, Floats
from rulegen.tree import Integers

_MOST_PATIENTS = 1e15  # Floats count exactly up to here.
_MOST_IN_AN_URN = 10**9  # NumPy's limit


def canonical_order(cases: Cases) -> NDArray[Any]:
    """An order that depends on what the cases hold."""
    return np.lexsort([each for each in (cases.counts, cases.weights, digests(cases)) if each is not None])


def distinct(cases: Cases) -> tuple[Cases, Floats]:
    """Each different patient once, in the canonical order, and how many there are of each."""
    order = canonical_order(cases)
    keys = [each[order] for each in (cases.weights, digests(cases)) if each is not None]
    starts = np.flatnonzero(np.append(True, np.any([key[1:] != key[:-1] for key in keys], axis=0)))
    counts = np.add.reduceat(cases.sizes[order], starts)
    check_drawable(counts.sum(), _MOST_PATIENTS)
    return replace(cases.taken(order[starts]), counts=counts), counts


def check_drawable(patients: float, most: float) -> None:
    if patients > most:
        raise RulegenError("The frequencies add up to too many patients to draw from. Give them as --weights.")


def recounted(cases: Cases, counts: Floats) -> Cases:
    return replace(cases, counts=counts.astype(np.float64)).taken(np.flatnonzero(counts))


def resampled(cases: Cases, grows: bool, seed: int) -> Cases:
    """Every class as large as the largest, by more draws from it; or as small as the smallest."""
    random, (cases, counts) = np.random.default_rng(seed), distinct(cases)
    whole = rounded_up(counts)
    classes = [rows for label in range(cases.schema.labels) if len(rows := np.flatnonzero(cases.labels == label))]
    sizes = [int(whole[rows].sum()) for rows in classes]
    for rows, size in zip(classes, sizes, strict=True):
        if grows:
            whole[rows] += random.multinomial(max(sizes) - size, whole[rows] / size)
        else:
            whole[rows] = _drawn(whole[rows], min(sizes), random)
    return recounted(cases, whole.astype(np.float64))


def dealt(counts: Floats, folds: int, seed: int) -> Iterator[Floats]:
    """For each fold, how many patients of each case it holds."""
    random, whole = np.random.default_rng(seed), rounded_up(counts)
    left = whole.copy()
    for to_fill in range(min(folds, int(whole.sum())), 0, -1):
        held = _drawn(left, int(left.sum()) // to_fill, random)
        left -= held
        yield counts * (held / whole)


def one_by_one(cases: Cases, most: int) -> Cases:
    """A case for each patient. Of more than `most` with repeats among them, an even share is taken."""
    cases, counts = distinct(cases)
    ends = np.cumsum(counts)
    size = int(np.clip(round(ends[-1]), 1, max(len(cases), most)))
    return replace(cases.taken(np.searchsorted(ends, (np.arange(size) + 0.5) * (ends[-1] / size))), counts=None)


def digests(cases: Cases) -> NDArray[np.uint64]:
    """Without the weights, whose last digits change when they are scaled."""
    found = np.zeros(len(cases), np.uint64)
    for column in (*cases.columns, cases.labels, cases.outcomes):
        if column is not None:
            numbers = np.nan_to_num(column.astype(np.float64), nan=np.inf) + 0.0
            found = pd.util.hash_array(found + pd.util.hash_array(numbers))
    return found


def rounded_up(counts: Floats) -> Integers:
    whole: Integers = np.maximum(np.ceil(counts.round(9)), 1).astype(np.int64)
    return whole


def _drawn(counts: Integers, size: int, random: np.random.Generator) -> Integers:
    """Without replacement. From a vast urn, by drawing with it and putting back what was drawn too often."""
    if counts.sum() < _MOST_IN_AN_URN:
        return random.multivariate_hypergeometric(counts, size)
    drawn = np.zeros_like(counts)
    while lacking := size - int(drawn.sum()):
        left = counts - drawn
        drawn += np.minimum(random.multinomial(lacking, left / left.sum()), left)
    return drawn
