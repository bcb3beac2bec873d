"""The search for a whole list: sweeps from its top to its bottom, at a price of conditions that falls and rises."""

from dataclasses import dataclass

import numpy as np

from rulegen.schema import Floats
from rulegen.simplify.contest import Contest, price_of, rewards_of
from rulegen.simplify.grid import Grid, Premise
from rulegen.simplify.scan import Crowd, passing

PRICE = 1.0
FLOOR = 1.5e-4
CHOICE = 0.1
SCHEDULE = (16, 8, 4, 2, 1, 1) + (0.5, 1, 1) * 3
TRIES = 6


@dataclass
class Search:
    grid: Grid
    least: float
    most_rules: float
    random: np.random.Generator

    def best_list(self) -> list[Premise]:
        prices = max(PRICE, self.grid.masses.sum() * FLOOR) * (
            1 + CHOICE * np.log(np.maximum(np.diff(self.grid.first_code) - 2, 1))
        )
        lists: list[list[Premise]] = [[]]
        for factor in SCHEDULE:
            lists.append(self._swept(lists[-1], prices * factor))
        return max(lists, key=lambda each: self._score(each) - sum(price_of(premise, prices) for premise in each))

    def _score(self, premises: list[Premise]) -> float:
        return float((self._scores(premises)[0] * self.grid.masses).sum())

    def _scores(self, premises: list[Premise]) -> tuple[Floats, list[Crowd]]:
        """Each case's score, and for each rule the scores that its cases would get from the later rules."""
        labels, left = self.grid.labels, self.grid.masses.copy()
        everyone = Crowd(np.arange(len(left), dtype=np.uint32), np.ones(len(left)))
        rules = []
        for premise in (*premises, ()):
            rows, shares = passing(self.grid, everyone, premise)
            taken = left[rows] * shares
            left[rows] -= taken
            rules.append((rows.copy(), shares.copy(), rewards_of(np.bincount(labels[rows], taken, self.grid.classes))))
        scores, without = np.zeros(len(left)), []
        for rows, shares, rewards in reversed(rules):
            without.append(Crowd(rows, later := scores[rows]))
            scores[rows] = later + shares * (rewards[labels[rows]] - later)
        return scores, without[::-1]

    def _swept(self, premises: list[Premise], prices: Floats) -> list[Premise]:
        below, without = self._scores(premises)
        left = self.grid.masses.copy()
        contest = Contest(
            self.grid, Crowd(np.arange(len(left), dtype=np.uint32), left.copy()), below, prices, self.least
        )
        kept: list[Premise] = []

        def keep(premise: Premise) -> bool:
            if contest.worth(premise) <= 0:
                return False
            rows, masses = passing(self.grid, contest.crowd, premise)
            left[rows] -= masses
            rows = contest.crowd.rows[left[contest.crowd.rows] > 1e-9]
            contest.crowd = Crowd(rows, left[rows])
            kept.append(premise)
            return True

        for place, (premise, (rows, later)) in enumerate(zip((*premises, ()), without, strict=True)):
            tries = -(-TRIES // (len(premises) + 1)) if premise else TRIES
            while len(kept) + len(premises) - place + 1 < self.most_rules:
                if not keep(max((self._newcomer(contest) for _ in range(tries)), key=contest.worth)):
                    break
            if premise:
                below[rows] = later
                keep(contest.polished(premise))
        return kept

    def _newcomer(self, contest: Contest) -> Premise:
        rows, masses = contest.crowd
        regrets = np.cumsum(masses * (1 - contest.below[rows]))
        row = rows[min(np.searchsorted(regrets, self.random.random() * regrets[-1]), len(rows) - 1)]
        return contest.polished(contest.drafted(int(self.grid.labels[row]), self.random))
