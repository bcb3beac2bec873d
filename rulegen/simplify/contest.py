"""The search for one rule at one place in the list, while the other rules stand still.

A rule gives each case that it takes a *reward*, by the case's class. A case that it lets pass gets its score *below*,
from the later rules. The difference is one number a case, so the best test is found by adding up.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.schema import Floats
from rulegen.simplify.grid import Grid, Premise, Test
from rulegen.simplify.scan import Crowd, add_up, best_test, passing, tally

POWER = 4.0
GLIMPSE = 2000
MOST_TESTS = 8


def rewards_of(counts: NDArray[Any]) -> Floats:
    """The spherical score of each class."""
    powers = (counts / (counts.max() or 1)) ** (POWER - 1)
    rewards: Floats = powers / ((powers ** (POWER / (POWER - 1))).sum() or 1) ** (1 - 1 / POWER)
    return rewards


def price_of(premise: Premise, prices: Floats) -> float:
    return float(sum(prices[test.attribute] * test.length for test in premise))


@dataclass
class Contest:
    grid: Grid
    crowd: Crowd  # the cases that reach the place
    below: Floats
    prices: Floats  # of a condition on each attribute
    least: float  # the mass that a rule must take, and leave

    def __post_init__(self) -> None:
        codes = self.grid.first_code[-1]
        self._sums, self._passes, self._marks = np.empty((codes, 2)), np.empty(codes), np.empty(codes)

    def tallied(self, crowd: Crowd) -> tuple[Floats, float]:
        counts = np.zeros(self.grid.classes)
        return counts, tally(self.grid.labels, self.below, *crowd, counts)

    def worth(self, premise: Premise) -> float:
        """What the list gains by the rule, less its price."""
        counts, score = self.tallied(passing(self.grid, self.crowd, premise))
        if not premise or not self.least - 1e-6 <= counts.sum() <= self.crowd.masses.sum() - self.least + 1e-6:
            return -np.inf
        return float((rewards_of(counts) * counts).sum()) - score - price_of(premise, self.prices)

    def drafted(self, label: int, random: np.random.Generator) -> Premise:
        """Close in on cases that would gain by a rule for this class, until the gains outweigh the losses."""
        rewards = rewards_of(np.eye(1, self.grid.classes, label)[0])
        premise: Premise = ()
        crowd = self.crowd
        while len(premise) < MOST_TESTS:
            start = random.integers(max(len(crowd.rows) - GLIMPSE, 0) + 1)
            glimpse = Crowd(crowd.rows[start:][:GLIMPSE], crowd.masses[start:][:GLIMPSE])
            counts, score = self.tallied(glimpse)
            mean = (counts[label] - score) / counts.sum()
            if mean > 0 and premise:
                break
            prices = self.prices * random.exponential(1, len(self.prices))
            net, test = self._best(glimpse, premise, rewards - mean, prices)
            if net <= 0:
                break
            premise, crowd = (*premise, test), passing(self.grid, crowd, (test,))
        return premise

    def polished(self, premise: Premise) -> Premise:
        """Replace or drop each test in turn, then add tests while they pay."""
        rewards = rewards_of(self.tallied(passing(self.grid, self.crowd, premise))[0])
        for _ in premise:
            premise = self._extended(premise[1:], rewards)
        while 0 < len(premise) < MOST_TESTS:
            premise, before = self._extended(premise, None), premise
            if premise is before:
                break
        return premise

    def _extended(self, premise: Premise, rewards: Floats | None) -> Premise:
        crowd = passing(self.grid, self.crowd, premise)
        counts, score = self.tallied(crowd)
        rewards = rewards_of(counts) if rewards is None else rewards
        net, test = self._best(crowd, premise, rewards, self.prices)
        return (*premise, test) if net > ((rewards * counts).sum() - score if premise else -np.inf) else premise

    def _best(self, crowd: Crowd, premise: Premise, rewards: Floats, prices: Floats) -> tuple[float, Test]:
        barred = np.zeros(len(prices), np.int64)
        for test in premise:
            barred[test.attribute] |= test.kind
        add_up(self.grid, *crowd, rewards, self.below, self._sums)
        net, attribute, kind, length = best_test(self.grid, self._sums, barred, prices, self._passes, self._marks)
        codes = self.grid.first_code[attribute + 1] - self.grid.first_code[attribute]
        return net, Test(attribute, kind, self._passes[:codes].copy(), length)
