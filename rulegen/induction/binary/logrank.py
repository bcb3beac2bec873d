"""The log-rank family of statistics, G = U² / V, for censored times.

At the i-th time of a node, n cases are at risk, m of them on the left, and d have the event. With the time's weight w
and c = w²·d·(n - d) / (n²·(n - 1)), the variance is V = Σ c·m·(n - m). U and Σ c·m·n are sums over the left cases.
Σ c·m² is a sum over pairs of them, of C at the earlier time of the two, C being the running total of c. A Fenwick
tree adds a case's pairs in logarithmic time, so that a sweep is exact and yet never walks through all the times.
"""

from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner, methods
from rulegen.induction.binary.criterion import Levels
from rulegen.induction.binary.levels import likely_codes, size_of
from rulegen.induction.table import Indices, Integers, Records, Table, position_of, rank_of
from rulegen.schema import Floats

_TIME = np.dtype([(name, "f8") for name in ("cases", "events", "weight", "hazard", "linear", "pairs")])
"""The last three are running totals: of w·d/n, of c·n, and of c."""

_U, _V, _LEFT = range(3)

MOST_LEVELS = 2_000
"""Each pair of levels has a cell."""


@methods
class LogRank(NamedTuple):
    gamma: float  # A time weighs n^gamma · S^rho, S being the Kaplan-Meier curve just before it.
    rho: float
    sizes: Floats  # of each row
    time_of: Indices  # each case of the node
    by_time: Indices  # the cases
    times: Records
    tree: Floats  # Fenwick's, of the left cases' weights and of their weights times C
    state: Integers  # the number of times; whether `times` is of all the node's cases; the number of levels
    sums: Floats
    place_of: Indices  # each value, among the levels; 0 between attributes
    level_sums: Floats  # U, Σ c·m·n and the weight of each level, and 1 if it is on the left
    level_pairs: Floats  # Σ c·m·m' of two levels

    def summarise(self, cases: Records, node: Any, summary: Floats) -> None:
        summary[0] = summary[1] = 0.0
        for i in range(len(cases)):
            summary[cases[i].label] += cases[i].weight
        node.weight, node.risk = summary[0] + summary[1], summary[1]

    def begin(self, table: Table, cases: Records, lists: Integers, start: int) -> float:
        entries, count = lists[-1][start : start + len(cases)], 0
        for i in range(len(entries)):
            count += i == 0 or rank_of(entries[i]) != rank_of(entries[i - 1])
            self.time_of[position_of(entries[i])], self.by_time[i] = count - 1, position_of(entries[i])
        self.state[0], self.state[1] = count, False
        return 1.0

    def open_cuts(self, cases: Records, missing: Integers) -> None:
        if len(missing) or not self.state[1]:
            _count_times(self, cases)
            for entry in missing:
                _count_case(self, cases, position_of(entry), -1.0)
            _weigh_times(self)
            self.state[1] = len(missing) == 0
        for i in range(self.state[0] + 1):
            self.tree[i, 0] = self.tree[i, 1] = 0.0
        self.sums[_U] = self.sums[_V] = self.sums[_LEFT] = 0.0

    def move_case(self, cases: Records, entry: int) -> None:
        case, place = cases[position_of(entry)], np.int64(self.time_of[position_of(entry)])
        time, earlier, earlier_pairs = self.times[place], 0.0, 0.0
        at = place
        while at:
            earlier, earlier_pairs = earlier + self.tree[at, 0], earlier_pairs + self.tree[at, 1]
            at &= at - 1
        at = place + 1
        while at <= self.state[0]:
            self.tree[at, 0] += case.weight
            self.tree[at, 1] += case.weight * time.pairs
            at += at & -at
        pairs = time.pairs * (case.weight + 2 * (self.sums[_LEFT] - earlier)) + 2 * earlier_pairs
        self.sums[_U] += case.weight * (case.label * time.weight - time.hazard)
        self.sums[_V] += case.weight * (time.linear - pairs)
        self.sums[_LEFT] += case.weight

    def open_levels(self, table: Table, attribute: int, cases: Records, levels: Levels) -> int:
        column = table.column[attribute]
        codes = levels.codes[: likely_codes(table, attribute, cases, self.place_of, levels.codes)]
        for i in range(len(cases)):
            self.place_of[table.codes[cases[i].row, column]] = 1
        if self.place_of[0] or not self.state[1]:
            _count_times(self, cases)
            for i in range(len(cases)):
                if not table.codes[cases[i].row, column]:
                    _count_case(self, cases, i, -1.0)
            _weigh_times(self)
        count = 0
        for code in codes:
            if self.place_of[code]:
                levels.codes[count], levels.sizes[count], self.place_of[code] = code, 0.0, count
                count += 1
        self.state[1], self.state[2] = not self.place_of[0], count
        _sum_levels(self, table, column, cases, levels)
        for code in levels.codes[:count]:
            self.place_of[code] = 0
        self.place_of[0], self.sums[_U], self.sums[_V] = 0, 0.0, 0.0
        return count

    def move_level(self, level: int, sign: float) -> None:
        self.level_sums[level, 3], pairs = 0.0, self.level_pairs[level, level]
        for other in range(self.state[2]):
            pairs += self.level_sums[other, 3] * (self.level_pairs[level, other] + self.level_pairs[other, level]) * 2
        self.sums[_U] += sign * self.level_sums[level, 0]
        self.sums[_V] += sign * (self.level_sums[level, 1] - pairs)
        self.level_sums[level, 3] = sign > 0

    def orders(self) -> int:
        return 1

    def key(self, level: int, order: int) -> float:
        linear = self.level_sums[level, 1]
        return float(np.float32(self.level_sums[level, 0] / linear)) if linear > 0 else 0.0

    def score(self) -> float:
        last = self.times[self.state[0] - 1]
        is_zero = self.sums[_V] <= 1e-10 * last.linear  # but for rounding
        return 0.0 if is_zero or not last.linear else float(self.sums[_U] ** 2 / self.sums[_V])

    def leans(self, cases: Records) -> float:
        return -1.0


def new_logrank(table: Table, gamma: float, rho: float, sizes: Floats, room: int) -> LogRank:
    levels, (time_of, by_time) = min(int(table.values.max(initial=0)), room), np.empty((2, room), np.uint32)
    return LogRank(
        gamma,
        rho,
        sizes,
        time_of,
        by_time,
        np.zeros(room, _TIME),
        np.empty((room + 1, 2)),
        np.zeros(3, np.int64),
        np.zeros(3),
        np.zeros(table.branches.max(initial=0) + 1, np.uint32),
        np.empty((levels, 4)),
        np.empty((levels, levels)),
    )


@inner
def _count_times(self: LogRank, cases: Records) -> None:
    for i in range(self.state[0]):
        self.times[i].cases = self.times[i].events = 0.0
    for i in range(len(cases)):
        _count_case(self, cases, i, 1.0)


@inner
def _count_case(self: LogRank, cases: Records, place: int, sign: float) -> None:
    time = self.times[self.time_of[place]]
    time.cases += sign * cases[place].weight
    time.events += sign * cases[place].weight * cases[place].label


@inner
def _weigh_times(self: LogRank) -> None:
    times, at_risk, surviving = self.times[: self.state[0]], 0.0, 1.0
    hazard = linear = pairs = 0.0
    for i in range(len(times)):
        at_risk += times[i].cases
    for i in range(len(times)):
        time = times[i]
        time.weight = 0.0
        if time.events > 1e-9:
            time.weight = (at_risk**self.gamma if self.gamma else 1.0) * (surviving**self.rho if self.rho else 1.0)
            share = time.events / at_risk if time.events < at_risk else 1.0
            hazard, surviving = hazard + time.weight * share, surviving * (1 - share)
            if at_risk > 1 + 1e-9:
                c = time.weight**2 * share * (1 - share) / (at_risk - 1)
                linear, pairs = linear + c * at_risk, pairs + c
        time.hazard, time.linear, time.pairs = hazard, linear, pairs
        at_risk -= time.cases


@inner
def _sum_levels(self: LogRank, table: Table, column: int, cases: Records, levels: Levels) -> None:
    """Going back in time, each case pairs with those already seen. A pair is noted in one of its two cells."""
    count = self.state[2]
    for level in range(count):
        for other in range(count):
            self.level_pairs[level, other] = 0.0
        for i in range(4):
            self.level_sums[level, i] = 0.0
    for i in range(len(cases) - 1, -1, -1):
        case, time = cases[self.by_time[i]], self.times[self.time_of[self.by_time[i]]]
        if table.codes[case.row, column]:
            level = self.place_of[table.codes[case.row, column]]
            for other in range(count):
                self.level_pairs[level, other] += case.weight * time.pairs * self.level_sums[other, 2]
            self.level_pairs[level, level] += case.weight * time.pairs * (self.level_sums[level, 2] + case.weight)
            self.level_sums[level, 0] += case.weight * (case.label * time.weight - time.hazard)
            self.level_sums[level, 1] += case.weight * time.linear
            self.level_sums[level, 2] += case.weight
            levels.sizes[level] += size_of(case, self.sizes)
