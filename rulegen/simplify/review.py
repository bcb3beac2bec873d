"""The last step: only the real cases can say whether a rule is more than chance."""

import numpy as np

from rulegen.schema import Floats
from rulegen.simplify.contest import price_of
from rulegen.simplify.grid import Grid, Premise
from rulegen.simplify.scan import Crowd, passing

DOUBTS = (0.0, 0.25, 0.5, 0.75, 1.0)
WHOLE = 0.75


def reviewed(grid: Grid, premises: list[Premise], least: float) -> list[Premise]:
    premises = [*premises, ()]
    choices = np.log(2 * len(grid.is_nominal) * np.maximum(np.diff(grid.first_code) - 2, 1))
    for doubt in DOUBTS:
        crowds = _routed(grid, Crowd(np.arange(len(grid.masses), dtype=np.uint32), grid.masses), premises)
        counts = _counts(grid, crowds)
        prior = counts.sum(axis=0) / counts.sum()
        for place in reversed(range(len(premises) - 1)):
            later = premises[place + 1 :]
            without = counts[place + 1 :] + _counts(grid, _routed(grid, crowds[place], later))
            evidence = _likelihood(counts[place:], prior) - _likelihood(without, prior)
            is_idle = len(later) == 1 and counts[place].argmax() == counts[-1].argmax()
            if is_idle or counts[place].sum() < least - 1e-6 or evidence < doubt * price_of(premises[place], choices):
                del premises[place]
                counts = np.vstack([counts[:place], without])
        evidence = _likelihood(counts, prior) - _likelihood(counts.sum(axis=0, keepdims=True), prior)
        if evidence >= WHOLE * sum(price_of(premise, choices) for premise in premises):
            return premises
    return [()]


def _routed(grid: Grid, crowd: Crowd, premises: list[Premise]) -> list[Crowd]:
    left, crowds = np.zeros(len(grid.masses)), []
    left[crowd.rows] = crowd.masses
    for premise in premises:
        rows, masses = passing(grid, crowd, premise)
        crowds.append(Crowd(rows.copy(), masses.copy()))
        if len(rows):
            left[rows] -= masses
            rows = crowd.rows[left[crowd.rows] > 1e-9]
            crowd = Crowd(rows, left[rows])
    return crowds


def _counts(grid: Grid, crowds: list[Crowd]) -> Floats:
    return np.array([np.bincount(grid.labels[rows], masses, grid.classes) for rows, masses in crowds], float)


def _likelihood(counts: Floats, prior: Floats) -> float:
    """The log probability of the classes, with each case judged by the others of its rule."""
    rules, labels = np.nonzero(counts)
    own = counts[rules, labels]
    others = np.maximum(own - 1, 0) + prior[labels]
    return float((own * np.log(others / np.maximum(counts.sum(axis=1), 1)[rules])).sum())
