"""The cases that the search sees: few cases are joined by blends of them, and very many are thinned."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.induction.sample import canonical_order
from rulegen.schema import Cases

FEWEST = 4000
MOST = 60_000
BLEND = (0.0, 1.0)


def shuffled(cases: Cases, random: np.random.Generator) -> Cases:
    """At most about MOST cases, in a random order. Thinning spares small classes and keeps each class's mass."""
    order = random.permutation(canonical_order(cases))
    sizes = np.bincount(cases.labels)
    chances = np.minimum(1, np.maximum(MOST / len(cases), MOST / 4 / len(sizes) / sizes.clip(1)))[cases.labels[order]]
    is_kept = random.random(len(order)) < chances
    kept = cases.taken(order[is_kept])
    return replace(kept, weights=kept.masses / chances[is_kept], counts=None)


def blended(cases: Cases, random: np.random.Generator) -> Cases:
    """With copies in which some values come from other cases of the class. The mass stays the same."""
    copies = FEWEST // len(cases)
    if copies < 2:
        return cases
    places = random.permutation(copies * len(cases))
    rows = places % len(cases)
    borrowed = random.uniform(*BLEND, len(rows)) * (places >= len(cases))
    columns = tuple(
        column[np.where(random.random(len(rows)) < borrowed, _classmates(cases, rows, random), rows)]
        for column in cases.columns
    )
    return Cases(cases.schema, columns, cases.labels[rows], weights=cases.masses[rows] / copies)


def _classmates(cases: Cases, rows: NDArray[Any], random: np.random.Generator) -> NDArray[Any]:
    """For each row a case of its class, drawn by mass."""
    order, totals = np.argsort(cases.labels, kind="stable"), np.bincount(cases.labels, cases.masses)
    labels = cases.labels[rows]
    draws = np.cumsum(totals)[labels] - random.random(len(rows)) * totals[labels]
    return np.asarray(order[np.searchsorted(np.cumsum(cases.masses[order])[:-1], draws)])
