"""Scores that need only sums over the cases on each side.

`left` and `known` hold the sums of the left side and of both sides, and `slots` names those that are in use: for
classes, a weight each. `unit` gives the figure of which a node's scores are a multiple.
"""

import math
from typing import NamedTuple

from rulegen.compiler import methods
from rulegen.induction.multiway.measures import xlogx
from rulegen.induction.table import Indices
from rulegen.schema import Floats

_NATS_A_BIT = math.log(2)


@methods
class Gini(NamedTuple):
    unused: bool = True

    def improvement(self, left: Floats, known: Floats, slots: Indices, weight: float) -> float:
        on_left = on_right = squares_left = squares_right = squares = 0.0
        for label in slots:
            here, there = left[label], known[label] - left[label]
            on_left, on_right = on_left + here, on_right + there
            squares_left, squares_right = squares_left + here * here, squares_right + there * there
            squares += known[label] * known[label]
        return squares_left / on_left + squares_right / on_right - squares / (on_left + on_right)

    def unit(self, weight: float) -> float:
        return weight


@methods
class Gain(NamedTuple):
    """The fall in entropy, in nats as rpart reports it."""

    table: Floats

    def improvement(self, left: Floats, known: Floats, slots: Indices, weight: float) -> float:
        on_left = on_right = bits = 0.0
        for label in slots:
            here, there = left[label], known[label] - left[label]
            on_left, on_right = on_left + here, on_right + there
            bits += xlogx(here, self.table) + xlogx(there, self.table) - xlogx(known[label], self.table)
        bits += xlogx(on_left + on_right, self.table) - xlogx(on_left, self.table) - xlogx(on_right, self.table)
        return bits * _NATS_A_BIT

    def unit(self, weight: float) -> float:
        return weight * _NATS_A_BIT


@methods
class Phi(NamedTuple):
    """The goodness of split, times the node's weight."""

    unused: bool = True

    def improvement(self, left: Floats, known: Floats, slots: Indices, weight: float) -> float:
        on_left = on_both = apart = 0.0
        for label in slots:
            on_left, on_both = on_left + left[label], on_both + known[label]
        for label in slots:
            apart += abs(left[label] * on_both - known[label] * on_left)
        return 2 * apart / weight

    def unit(self, weight: float) -> float:
        return weight
