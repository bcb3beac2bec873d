"""The best binary split of one node, by any criterion."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner, methods
from rulegen.induction.binary.criterion import Criterion
from rulegen.induction.binary.divisions import Bar, Scratch, beats, best_division
from rulegen.induction.binary.levels import size_of
from rulegen.induction.binary.surrogates import Surrogates, place_the_rest
from rulegen.induction.grown import Grown, add_routes
from rulegen.induction.partition import mark
from rulegen.induction.table import Integers, Records, Table, position_of, rank_of, reaches
from rulegen.schema import Floats
from rulegen.tree import LEAF

# Every division of up to 10 levels is tried. A node that holds much of the data may try more: at the root, 20 levels.
_FEWEST_DIVISIONS, MOST_DIVISIONS = 2.0**9, 2.0**19

CANDIDATE = np.dtype([("score", "f8"), ("below", "i8"), ("above", "i8"), ("levels", "i8")])


@methods
class BinarySearch(NamedTuple):
    criterion: Criterion
    surrogates: Surrogates
    sizes: Floats  # of each row; empty if its weight is its size
    divisions: float  # that a node may try, for each unit of its weight
    min_cases: float
    min_improvement: float
    one_against_rest: bool
    scratch: Scratch
    candidates: Records  # each attribute's best
    sides: NDArray[np.int32]  # of each nominal one, at its column: the codes of its levels, negative on the right

    def assess(self, cases: Records, node: Any, summary: Floats) -> float:
        self.criterion.summarise(cases, node, summary)
        size = 0.0 if len(self.sizes) else node.weight
        for i in range(len(cases) if len(self.sizes) else 0):
            size += self.sizes[cases[i].row]
        return size

    def choose(self, table: Table, cases: Records, lists: Integers, start: int, node: Any) -> None:
        unit = self.criterion.begin(table, cases, lists, start)
        divisions = self.divisions * node.weight * (1 + 1e-9)
        divisions = divisions if divisions > _FEWEST_DIVISIONS else _FEWEST_DIVISIONS
        bar = Bar(self.min_cases, 1e-12 * unit, divisions, self.one_against_rest)
        for attribute in range(len(table.values)):
            count = below = above = 0
            if table.values[attribute]:
                count = self.criterion.open_levels(table, attribute, cases, self.scratch.levels)
                score = best_division(self.criterion, count, bar, self.scratch) if count > 1 else 0.0
                sides = self.sides[table.column[attribute]]
                for level in range(count):
                    sides[level] = self.scratch.levels.codes[level] * (2 * self.scratch.best[level] - 1)
            else:
                entries = lists[table.column[attribute]][start : start + len(cases)]
                score, below, above = _best_cut(self.criterion, entries, cases, self.sizes, bar)
            candidate = self.candidates[attribute]
            candidate.score, candidate.below, candidate.above, candidate.levels = score, below, above, count
            if beats(score, node.score, bar.margin):
                node.attribute, node.score, node.below, node.above, node.branches = attribute, score, below, above, 2
        if node.score <= 1e-10 * unit or node.score < self.min_improvement * unit * (1 - 1e-9):
            node.attribute = LEAF

    def send(self, table: Table, cases: Records, lists: Integers, start: int, grown: Grown) -> None:
        node = grown.nodes[grown.used[0] - 1]
        levels = self.candidates[node.attribute].levels
        routes = grown.routes[add_routes(table, node, 2 if self.one_against_rest or not levels else 0, grown)]
        routes[1] = routes[1] if levels else 1
        for level in range(levels):
            code = self.sides[table.column[node.attribute], level]
            routes[abs(code)] = 1 if code > 0 else 2
        mark(table, node.attribute, node.below, routes, cases)
        if not self.one_against_rest and self.criterion.leans(cases) >= 0:
            for outcome in range(len(routes)):
                routes[outcome] = (3 - routes[outcome]) * (routes[outcome] > 0)
            for i in range(len(cases)):
                cases[i].branch = (3 - cases[i].branch) * (cases[i].branch > 0)
        place_the_rest(table, cases, lists, start, self.surrogates, grown)


@inner
def _best_cut(
    criterion: Criterion, entries: Integers, cases: Records, sizes: Floats, bar: Bar
) -> tuple[float, int, int]:
    """The best score, and the ranks on either side of its cut."""
    known, end, size = 0, len(entries), 0.0
    while known < end and rank_of(entries[known]) == 0:
        known += 1
    while end > known and not reaches(size, bar.min_cases):
        end -= 1
        size += size_of(cases[position_of(entries[end])], sizes)
    first, size = known, 0.0
    while first < end:
        size += size_of(cases[position_of(entries[first])], sizes)
        if reaches(size, bar.min_cases):
            break
        first += 1
    if first >= end or rank_of(entries[first]) == rank_of(entries[end]):
        return 0.0, 0, 0

    criterion.open_cuts(cases, entries[:known])
    best, at = 0.0, known
    for i in range(known, end):
        entry = entries[np.uint32(i)]
        criterion.move_case(cases, entry)
        if rank_of(entry) != rank_of(entries[np.uint32(i + 1)]) and i >= first:
            score = criterion.score()
            if beats(score, best, bar.margin):
                best, at = score, i
    return best, rank_of(entries[at]), rank_of(entries[at + 1])
