"""The search for a whole list: sweeps from its top to its bottom, while the price of a condition falls and rises.

The *loss* of a list is about the number of its errors. A condition must save PRICE * sqrt(loss + BASE_LOSS) of it:
a fixed part of what chance alone moves the errors by.
"""

from dataclasses import dataclass
from itertools import count
from math import sqrt

import numpy as np

from rulegen.schema import Floats
from rulegen.simplify.contest import MOST_TESTS, Contest, rewards_of
from rulegen.simplify.grid import Grid, Premise, price_of
from rulegen.simplify.scan import Crowd, class_masses, everyone, passing

PRICE = 0.09
BASE_LOSS = 90

CHOICE_LENGTH = 0.1
"""What a condition's length grows by with the log of its attribute's thresholds or values."""

# Of the price, one a sweep. The high ones let the strongest rules in first, and each dip shakes the list.
_OPENING = (16, 4, 1, 0.5, 0.5, 1)
_FACTORS = _OPENING + (1, 0.5, 1) * 5
_MOST_WORK = 10_000_000  # cases times attributes and rules, over all sweeps, beyond which only the opening is made
_DRAFTS = 6  # for the end of the list, and as many again shared among the other places


@dataclass
class Search:
    grid: Grid
    least: float  # the mass that a rule must take, and leave
    most_rules: int | None
    random: np.random.Generator

    def best_list(self) -> list[Premise]:
        """With its default rule."""
        lengths = 1 + CHOICE_LENGTH * np.log(self.grid.choices)
        premises: list[Premise] = [()]
        best, lowest, work = premises, np.inf, 0
        for sweep in count():
            scores, overruled = self._scores(premises)
            price, fit = self._price_and_fit(float((self.grid.masses * (1 - scores)).sum()))
            if (cost := fit + sum(price_of(premise, lengths) for premise in premises)) < lowest:
                best, lowest = premises, cost
            if sweep == len(_FACTORS) or (sweep >= len(_OPENING) and work > _MOST_WORK):
                break
            work += len(scores) * (len(lengths) + len(premises))
            contest = Contest(self.grid, scores, _FACTORS[sweep] * price * lengths, self.least)
            premises = self._swept(premises, contest, overruled)
        return best

    def _price_and_fit(self, loss: float) -> tuple[float, float]:
        """The loss that a condition must save; and the loss as a number of conditions, which has that slope."""
        # Among very many classes most loss is that of classes with no rule yet, and they must be able to pay for one.
        affordable = self.grid.masses.sum() / self.grid.classes / (2 * MOST_TESTS)
        price = min(PRICE * sqrt(loss + BASE_LOSS), max(affordable, PRICE * sqrt(BASE_LOSS)))
        return price, (loss + BASE_LOSS) / price + price / PRICE**2

    def _scores(self, premises: list[Premise]) -> tuple[Floats, list[Crowd]]:
        """Each case's score; and for each rule the cases that it may fit, with their scores from the later rules."""
        labels, left = self.grid.labels, self.grid.masses.copy()
        units, rules = Crowd(everyone(self.grid).rows, np.ones(len(left))), []
        for premise in premises:
            rows, shares = passing(self.grid, units, premise).compact()
            taken = left[rows] * shares
            left[rows] -= taken
            rules.append((rows, shares, rewards_of(class_masses(self.grid, Crowd(rows, taken)))))
        scores, overruled = np.zeros(len(left)), []
        for rows, shares, rewards in reversed(rules):
            overruled.append(Crowd(rows, later := scores[rows]))
            scores[rows] = later + shares * (rewards[labels[rows]] - later)
        return scores, overruled[::-1]

    def _swept(self, premises: list[Premise], contest: Contest, overruled: list[Crowd]) -> list[Premise]:
        """Before each rule insert new ones while they pay. Then polish the rule, or drop it."""
        room = (self.most_rules or np.inf) - len(premises)
        for premise, (rows, later) in zip(premises, overruled, strict=True):
            drafts = -(-_DRAFTS // len(premises)) if premise else _DRAFTS
            while room and contest.award(self._newcomers(contest, drafts)):
                room -= 1
            if premise:
                contest.below[rows] = later
                rivals = [] if room else self._newcomers(contest, _DRAFTS)  # A full list can change only by swaps.
                room += not contest.award([contest.polished(premise), *rivals])
        return [*contest.winners, ()]

    def _newcomers(self, contest: Contest, drafts: int) -> list[Premise]:
        """Each is for the class of a case drawn by its loss."""
        rows, masses = contest.crowd
        losses = np.cumsum(masses * (1 - contest.below[rows]))
        drawn = rows[np.searchsorted(losses[:-1], self.random.random(drafts) * losses[-1])]
        return [contest.polished(contest.drafted(label, self.random)) for label in self.grid.labels[drawn].tolist()]
