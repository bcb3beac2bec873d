"""The cases that the search sees: very many are thinned, and few are joined by blends of them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import thread_pool
from rulegen.induction.draws import canonical_order
from rulegen.schema import Cases

FEWEST_CASES = 4000
MOST_CASES = 500_000
MOST_CELLS = 20_000_000
MOST_BORROWED = 0.6  # of the values of a blend


def thinned(cases: Cases, random: np.random.Generator) -> tuple[Cases, float]:
    """A sample in random order, and the mass that a unit of the given mass has in it.

    Its patients weigh 1 on average, since weights are not evidence. Small classes lose fewer cases, and weigh less.
    """
    with thread_pool() as pool:
        unitless = replace(cases, columns=tuple(pool.map(_ranks, cases.columns)))
    order = random.permutation(canonical_order(unitless))
    wanted, sizes = max(min(MOST_CASES, MOST_CELLS // len(cases.columns)), FEWEST_CASES), np.bincount(cases.labels)
    chances = np.maximum(wanted / len(cases), wanted / (4 * len(sizes) * sizes[cases.labels[order]])).clip(max=1)
    is_kept = random.random(len(order)) < chances
    kept = cases.taken(order[is_kept])
    weights = (1 if kept.weights is None else kept.weights) / chances[is_kept]
    unit = 1 / float(np.average(weights, weights=kept.counts))
    return replace(kept, weights=weights * unit), unit


def blended(cases: Cases, random: np.random.Generator) -> Cases:
    """The cases and copies of them, of the same mass in all. A copy takes some of its values from others of its class.

    A chance pairing of findings fades in the copies, while what is typical of a class stays.
    """
    copies = FEWEST_CASES // max(len(cases), round(cases.masses.sum()))
    if copies < 2:
        return cases
    places = random.permutation(copies * len(cases))
    rows = places % len(cases)
    borrowed = np.where(places < len(cases), 0, random.uniform(0, MOST_BORROWED, len(rows)))
    columns = tuple(
        column[np.where(random.random(len(rows)) < borrowed, _classmates(cases, rows, random), rows)]
        for column in cases.columns
    )
    return Cases(cases.schema, columns, cases.labels[rows], weights=cases.masses[rows] / copies)


def _ranks(column: NDArray[Any]) -> NDArray[Any]:
    if column.dtype.kind == "i":
        return column
    keys = np.where(np.isnan(column), -np.inf, column)  # NumPy's vectorised sort refuses NaN.
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def _classmates(cases: Cases, rows: NDArray[Any], random: np.random.Generator) -> NDArray[Any]:
    """For each row a case of its class, drawn by mass."""
    order, totals = np.argsort(cases.labels, kind="stable"), np.bincount(cases.labels, cases.masses)
    labels = cases.labels[rows]
    draws = np.cumsum(totals)[labels] - random.random(len(rows)) * totals[labels]
    return np.asarray(order[np.searchsorted(np.cumsum(cases.masses[order])[:-1], draws)])
