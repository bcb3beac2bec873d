"""The best division of a nominal attribute's levels into two sides."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner
from rulegen.induction.binary.criterion import Criterion, Levels
from rulegen.induction.binary.levels import sort
from rulegen.induction.table import Integers, reaches
from rulegen.schema import Floats

Sides = NDArray[np.bool_]

_MOST_ORDERS = 4
_MOST_CLIMBS = 8


class Bar(NamedTuple):
    """What a division must do to count."""

    min_cases: float
    margin: float  # by which it must beat the best so far, so that rounding never decides a tie
    divisions: float  # how many there may be for all to be tried
    one_against_rest: bool


class Scratch(NamedTuple):
    levels: Levels
    on_left: Sides
    best: Sides
    order: Integers
    keys: Floats


def new_scratch(levels: int) -> Scratch:
    on_left, best = np.zeros((2, levels), np.bool_)
    return Scratch(
        Levels(np.empty(levels, np.int64), np.empty(levels)),
        on_left,
        best,
        np.empty(levels, np.int64),
        np.empty(levels),
    )


@inner
def beats(score: float, best: float, margin: float) -> bool:
    return score - best > margin + 1e-11 * best


@inner
def best_division(criterion: Criterion, count: int, bar: Bar, scratch: Scratch) -> float:
    """Return the best score, with the levels on its left in `scratch.best`.

    Every search is a walk that moves one level a step. Too many levels to try every division are swept in a few
    promising orders, and the best division is then improved by single moves.
    """
    sizes, on_left, orders = scratch.levels.sizes, scratch.on_left[:count], criterion.orders()
    is_exhaustive = not bar.one_against_rest and (
        count == 2 or (orders > 0 and count <= 40 and 2.0 ** (count - 1) <= bar.divisions)
    )
    worth_a_sweep = (orders or 1) if orders < _MOST_ORDERS else _MOST_ORDERS
    sweeps = 0 if is_exhaustive or bar.one_against_rest else worth_a_sweep
    climbs = 1 if bar.one_against_rest else _MOST_CLIMBS if orders and sweeps else 0
    total = left = best = 0.0
    for level in range(count):
        total, on_left[level], scratch.best[level] = total + sizes[level], False, False
    for walk in range(is_exhaustive + sweeps + climbs):
        is_climb, best_before = walk >= sweeps and not is_exhaustive, best
        for level in range(count):
            if on_left[level] != (is_climb and scratch.best[level]):
                left += _move(criterion, level, on_left, sizes)
            if walk < sweeps:
                scratch.order[level], scratch.keys[level] = level, criterion.key(level, walk * orders // sweeps)
        if walk < sweeps:
            sort(scratch.order[:count], scratch.keys)
        for step in range((1 << (count - 1)) - 1 if is_exhaustive else count - (not is_climb)):
            level = _lowest_bit(step + 1) if is_exhaustive else step if is_climb else scratch.order[step]
            left += _move(criterion, level, on_left, sizes)
            is_better = False
            if reaches(left, bar.min_cases) and reaches(total - left, bar.min_cases):
                score = criterion.score()
                is_better = beats(score, best, bar.margin)
                if is_better:
                    best = score
                    for each in range(count):
                        scratch.best[each] = on_left[each]
            if is_climb and (bar.one_against_rest or not is_better):
                left += _move(criterion, level, on_left, sizes)
        if is_climb and best == best_before:
            break
    return best


@inner
def _move(criterion: Criterion, level: int, on_left: Sides, sizes: Floats) -> float:
    """Move a level to the other side, and return what the left side gains in size."""
    sign = -1.0 if on_left[level] else 1.0
    on_left[level] = not on_left[level]
    criterion.move_level(level, sign)
    return float(sign * sizes[level])


@inner
def _lowest_bit(number: int) -> int:
    """The level that a Gray code moves at this step."""
    bit = 0
    while not number >> bit & 1:
        bit += 1
    return bit
