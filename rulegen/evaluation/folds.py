"""Holding patients out. Each part has its share of every class, and one patient's visits stay together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.induction.draws import canonical_order, check_drawable, digests, rounded_up
from rulegen.schema import MOST_CASES, Cases, Floats
from rulegen.tree import Integers


@dataclass(frozen=True)
class Cohort:
    cases: Cases
    patients: Integers | None = None  # each case's serial, if some patients have several

    def __sizeof__(self) -> int:
        """By this, Dask knows that it is worth sending only once."""
        return sum(column.nbytes for column in (*self.cases.columns, self.cases.labels))

    @property
    def size(self) -> int:
        """In patients."""
        return int(self.cases.sizes.sum()) if self.patients is None else len(np.unique(self.patients))

    def part(self, counts: Floats) -> "Cohort":
        """With so many of the patients that each case stands for."""
        rows = np.flatnonzero(counts > 1e-9)
        cases = self.cases if self.cases.counts is None else replace(self.cases, counts=counts)
        return Cohort(cases.taken(rows), None if self.patients is None else self.patients[rows])


@dataclass(frozen=True)
class Split:
    """It is small until `parts` is called, so that many can wait their turn."""

    cohort: Cohort
    rows: Integers  # the case of each draw
    folds: NDArray[Any]  # of each draw
    held: int

    def parts(self) -> tuple[Cohort, Cases]:
        """To learn from, and to test on."""
        counts, size = self.cohort.cases.sizes, len(self.cohort.cases)
        held = counts * np.bincount(self.rows, self.folds == self.held, size) / np.bincount(self.rows, minlength=size)
        return self.cohort.part(counts - held), self.cohort.part(held).cases


def cross_validation(cohort: Cohort, folds: int, repeats: int, seed: int) -> Iterator[Split]:
    for repeat in range(repeats):
        rows, places = _lined_up(cohort, np.random.default_rng([seed, repeat]))
        if places.max() + 1 < folds:
            raise RulegenError(
                "{folds} folds need as many patients, and there are {count}. Give a smaller --folds.",
                folds=folds,
                count=int(places.max()) + 1,
            )
        fold_of = (places % folds).astype(np.min_scalar_type(folds))
        yield from (Split(cohort, rows, fold_of, held) for held in range(folds))


def hold_out(cohort: Cohort, share: float, seed: int) -> Split:
    rows, places = _lined_up(cohort, np.random.default_rng(seed))
    is_held = np.floor((places + 1) * share + 0.5) > np.floor(places * share + 0.5)
    if is_held.all() or not is_held.any():
        raise RulegenError("There are too few patients to hold out {share:.0%} of them.", share=share)
    return Split(cohort, rows, is_held, 1)


def _lined_up(cohort: Cohort, random: np.random.Generator) -> tuple[Integers, Integers]:
    """The case of each draw, and its patient's place in a line that is sorted by class and else at random."""
    cases = cohort.cases
    strata = cases.labels.astype(np.int64)
    if cases.outcomes is not None:
        strata = 5 * strata + np.searchsorted(np.quantile(cases.outcomes, [0.2, 0.4, 0.6, 0.8]), cases.outcomes)
    if cohort.patients is None:
        order, whole = canonical_order(cases), rounded_up(np.minimum(cases.sizes, MOST_CASES + 1))
        check_drawable(whole.sum(), MOST_CASES)
        rows = np.repeat(order, whole[order])
        patients, kinds, order = np.arange(len(rows)), strata[rows], np.arange(len(rows))
    else:
        rows, patients = np.arange(len(cases)), np.unique(cohort.patients, return_inverse=True)[1]
        kinds, contents = np.zeros(patients.max() + 1, np.int64), np.zeros(patients.max() + 1, np.uint64)
        np.maximum.at(kinds, patients, strata)
        np.add.at(contents, patients, digests(cases))
        order = np.argsort(contents)
    order = random.permutation(order)
    return rows, np.argsort(order[np.argsort(kinds[order], kind="stable")])[patients]
