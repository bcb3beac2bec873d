"""The compiled loops: which cases pass a test, and which test gains most."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner, kernel
from rulegen.schema import Floats
from rulegen.simplify.grid import ABOVE, AMONG, UP_TO, Grid, Premise

MOST_NAMED = 8
"""The values in a group."""

VALUE_LENGTH = 0.3
"""What each value of a group after the first adds to the length of a test."""

_TIE = 1e-9


class Crowd(NamedTuple):
    """Some cases in order, each with the part of its mass that is present."""

    rows: NDArray[np.uint32]
    masses: Floats

    def compact(self) -> "Crowd":
        """For keeping: `passing` returns views of larger arrays."""
        return Crowd(self.rows.copy(), self.masses.copy())


def everyone(grid: Grid) -> Crowd:
    return Crowd(np.arange(len(grid.masses), dtype=np.uint32), grid.masses)


def class_masses(grid: Grid, crowd: Crowd) -> Floats:
    return np.bincount(grid.labels[crowd.rows], crowd.masses, grid.classes).astype(np.float64)


def has_least(mass: float, least: float) -> bool:
    """Up to rounding."""
    return bool(mass >= least * (1 - _TIE))


def without(crowd: Crowd, part: Crowd) -> Crowd:
    left = crowd.masses.copy()
    left[np.searchsorted(crowd.rows, part.rows)] -= part.masses
    stays = np.flatnonzero(left > 0)
    return Crowd(crowd.rows[stays], left[stays])


def passing(grid: Grid, crowd: Crowd, premise: Premise) -> Crowd:
    """The cases that fail no test. One with an unknown value keeps that test's share of its mass."""
    kept = Crowd(np.empty_like(crowd.rows), np.empty_like(crowd.masses))
    for test in premise:
        count = _keep(grid.columns[test.attribute], test.passes, *crowd, *kept)
        crowd = Crowd(kept.rows[:count], kept.masses[:count])
    return crowd


@kernel
def _keep(
    codes: NDArray[np.uint16],
    passes: Floats,
    rows: NDArray[np.uint32],
    masses: Floats,
    kept_rows: NDArray[np.uint32],
    kept_masses: Floats,
) -> int:
    count = 0
    for i in range(len(rows)):
        share = passes[codes[rows[i]]]
        kept_rows[count], kept_masses[count] = rows[i], masses[i] * share
        count += share > 0
    return count


@kernel
def tally(labels: NDArray[np.uint16], below: Floats, rows: NDArray[np.uint32], masses: Floats, counts: Floats) -> float:
    """Add up the mass of each class, and return what the cases score below."""
    score = 0.0
    for i in range(len(rows)):
        counts[labels[rows[i]]] += masses[i]
        score += masses[i] * below[rows[i]]
    return score


@kernel
def add_up(grid: Grid, rows: NDArray[np.uint32], masses: Floats, rewards: Floats, below: Floats, sums: Floats) -> None:
    """For each code the mass of the cases, and what they gain by `rewards` in place of their scores below."""
    sums[:] = 0.0
    for i in range(len(rows)):
        row, mass = rows[i], masses[i]
        gain = mass * (rewards[grid.labels[row]] - below[row])
        for attribute in range(len(grid.is_nominal)):
            code = np.uint64(grid.first_code[attribute] + grid.codes[row, attribute])
            sums[code, 0] += mass
            sums[code, 1] += gain


@kernel
def best_test(
    grid: Grid, sums: Floats, barred: NDArray[np.int64], prices: Floats, passes: Floats, marks: Floats
) -> tuple[float, int, int, float]:
    """Return its gain less its price, its attribute, its kind and its length, and write what it `passes`."""
    best, chosen = -np.inf, (0, 0, 0.0)
    for attribute in range(len(barred)):
        own, price = sums[grid.first_code[attribute] : grid.first_code[attribute + 1]], prices[attribute]
        known, total = _spread_unknown(own)
        for side in ABOVE, UP_TO:
            kind = AMONG if grid.is_nominal[attribute] else side
            if barred[attribute] & kind or known == 0:
                continue
            # Either the marked codes pass, or all the others do.
            sign, base = (-1.0, total) if side == ABOVE else (1.0, 0.0)
            gain, mass, length = (
                _mark_group(own, known, sign, price, marks) if kind == AMONG else _mark_lowest(own, known, sign, marks)
            )
            net = base + gain - price * length
            if net > best + _TIE:
                best, chosen = net, (attribute, kind, length)
                marks[0] = mass / known
                for code in range(len(own)):
                    passes[code] = 1 - marks[code] if side == ABOVE else marks[code]
    return best, chosen[0], chosen[1], chosen[2]


@inner
def _spread_unknown(sums: Floats) -> tuple[float, float]:
    """Let the unknown cases follow the known ones in proportion. Return the known mass and the whole gain."""
    known, total = 0.0, sums[0, 1]
    for code in range(1, len(sums)):
        known += sums[code, 0]
        total += sums[code, 1]
    rate = sums[0, 1] / known
    for code in range(1, len(sums)):
        sums[code, 1] += rate * sums[code, 0]
    return known, total


@inner
def _mark_lowest(sums: Floats, known: float, sign: float, marks: Floats) -> tuple[float, float, float]:
    """Mark the codes up to the best threshold, which stands midway in any gap. Return their gain, mass and length."""
    best, marked, first, last = -np.inf, 0.0, 0, 0
    gain = mass = 0.0
    for code in range(1, len(sums) - 1):
        mass += sums[code, 0]
        gain += sign * sums[code, 1]
        if gain > best + _TIE and 0 < mass < known - _TIE:
            best, marked, first = gain, mass, code
        if mass == marked:
            last = code
    for code in range(len(sums)):
        marks[code] = code <= (first + last) // 2
    return best, marked, 1.0


@inner
def _mark_group(sums: Floats, known: float, sign: float, price: float, marks: Floats) -> tuple[float, float, float]:
    """Mark the best value, and further ones while they pay. Return their gain, mass and length."""
    marks[: len(sums)] = 0.0
    gain, mass, named = 0.0, 0.0, 0
    while named < MOST_NAMED:
        best, chosen = price * VALUE_LENGTH if named else -np.inf, 0
        for code in range(1, len(sums)):
            if sign * sums[code, 1] > best + _TIE and not marks[code] and 0 < sums[code, 0] < known - mass - _TIE:
                best, chosen = sign * sums[code, 1], code
        if not chosen:
            break
        marks[chosen] = 1.0
        gain, mass, named = gain + best, mass + sums[chosen, 0], named + 1
    return gain if named else -np.inf, mass, 1 + VALUE_LENGTH * (named - 1)
