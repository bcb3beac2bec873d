"""The search for one rule at one place in the list, while the other rules stand still.

A rule gives each case that it takes a *reward*, by the case's class. A case that it lets pass gets its score *below*,
from the later rules. The difference is one number a case, so the best test is found by adding up.
"""

import numpy as np

from rulegen.schema import Floats
from rulegen.simplify.grid import Grid, Premise, Test, price_of
from rulegen.simplify.scan import Crowd, add_up, best_test, everyone, has_least, passing, tally, without

MOST_TESTS = 8

# A draft is rough, so it reads only this many cases, or as many as hold this many of its class.
_GLIMPSE = 2000
_GLIMPSE_OF_CLASS = 30


def rewards_of(counts: Floats) -> Floats:
    """The pseudospherical score of power 4, for each class.

    It is near 1 for the commonest class and near 0 for the others. Unlike a count of errors, it also rewards a purer
    rule, which leads the search on where no conclusion changes yet.
    """
    shares = counts / (counts.max() or 1)
    cubes = shares * shares * shares
    rewards: Floats = cubes / ((cubes * shares).sum() or 1) ** 0.75
    return rewards


class Contest:
    """It begins at the top of the list, and moves down a place with each winner."""

    def __init__(self, grid: Grid, below: Floats, prices: Floats, least: float) -> None:
        self.grid, self.below, self.least = grid, below, least
        self.prices = prices  # of a condition on each attribute
        self.crowd = everyone(grid)  # the cases that reach the place
        self.winners: list[Premise] = []
        codes = grid.first_code[-1]
        self._sums, self._passes, self._marks = np.empty((codes, 2)), np.empty(codes), np.empty(codes)

    def award(self, premises: list[Premise]) -> bool:
        """Give the place to the best of these, if it pays its price."""
        worth, premise = max(((self._worth(premise), premise) for premise in premises), key=lambda each: each[0])
        if worth > 0:
            self.winners.append(premise)
            self.crowd = without(self.crowd, passing(self.grid, self.crowd, premise))
        return worth > 0

    def drafted(self, label: int, random: np.random.Generator) -> Premise:
        """Close in on cases that would gain by a rule for this class, until the gains outweigh the losses."""
        rewards, crowd = np.eye(1, self.grid.classes, label)[0], self.crowd
        premise: Premise = ()
        while len(premise) < MOST_TESTS:
            counts, score = self._tallied(crowd)
            if not counts[label] or (premise and counts[label] > score):
                break
            size = int(min(len(crowd.rows), max(_GLIMPSE, _GLIMPSE_OF_CLASS * counts.sum() / counts[label])))
            start = random.integers(len(crowd.rows) - size + 1)
            glimpse = Crowd(crowd.rows[start : start + size], crowd.masses[start : start + size])
            # Random prices make drafts differ. With the mean gain taken off, the best test is the one that parts best.
            prices = self.prices * size / len(crowd.rows) * random.exponential(1, len(self.prices))
            net, test = self._best(glimpse, premise, rewards - (counts[label] - score) / counts.sum(), prices)
            if net <= 0:
                break
            premise, crowd = (*premise, test), passing(self.grid, crowd, (test,))
        return premise

    def polished(self, premise: Premise) -> Premise:
        """Replace or drop each test in turn, then add tests while they pay."""
        rewards = rewards_of(self._tallied(passing(self.grid, self.crowd, premise))[0])
        for _ in range(len(premise)):
            premise = self._extended(premise[1:], rewards)
        while 0 < len(premise) < MOST_TESTS and (longer := self._extended(premise)) is not premise:
            premise = longer
        return premise

    def _worth(self, premise: Premise) -> float:
        counts, score = self._tallied(passing(self.grid, self.crowd, premise))
        if not premise or not has_least(min(counts.sum(), self.crowd.masses.sum() - counts.sum()), self.least):
            return -np.inf
        return float((rewards_of(counts) * counts).sum()) - score - price_of(premise, self.prices)

    def _extended(self, premise: Premise, rewards: Floats | None = None) -> Premise:
        """By the best test, if that pays or is the only one."""
        crowd = passing(self.grid, self.crowd, premise)
        counts, score = self._tallied(crowd)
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

    def _tallied(self, crowd: Crowd) -> tuple[Floats, float]:
        counts = np.zeros(self.grid.classes)
        return counts, tally(self.grid.labels, self.below, *crowd, counts)
