"""Stand-ins for a test whose value is missing: the tests on other attributes that best send the cases the same way."""

from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.binary.levels import Cells, add_to_cells, cell, likely_codes, new_cells, size_of
from rulegen.induction.grown import SURROGATE, Grown, add_routes
from rulegen.induction.partition import Routes, outcome_of
from rulegen.induction.table import Integers, Records, Table, position_of, rank_of, reaches
from rulegen.schema import Floats

_RIVAL = np.dtype([("agreeing", "f8"), ("below", "i8"), ("above", "i8"), ("low_branch", "i8")])


class Surrogates(NamedTuple):
    most: int
    sizes: Floats  # of each row; empty if its weight is its size
    votes: Floats  # each case's weight: positive on branch 1, negative on branch 2, else 0
    cells: Cells  # the weight on each branch, none first; then the sizes likewise
    branch_of: Routes  # each value of each nominal attribute, at its first cell over the width
    codes: Integers
    rivals: Records


def new_surrogates(table: Table, most: int, sizes: Floats, room: int) -> Surrogates:
    cells = new_cells(table, 6 if len(sizes) else 3)
    branch_of, codes = np.zeros(len(cells.sums) // cells.width, np.uint16), np.empty(len(cells.is_seen), np.int64)
    return Surrogates(most, sizes, np.empty(room), cells, branch_of, codes, np.zeros(len(table.values), _RIVAL))


@inner
def place_the_rest(table: Table, cases: Records, lists: Integers, start: int, self: Surrogates, grown: Grown) -> None:
    """Write the newest node's surrogates, and mark the cases that its own test could not place."""
    place = grown.used[0] - 1
    node, first, second, unplaced = grown.nodes[place], 0.0, 0.0, 0
    for i in range(len(cases)):
        branch, weight = cases[i].branch, cases[i].weight
        self.votes[i] = weight * ((branch == 1) - (branch == 2))
        first, second = first + weight * (branch == 1), second + weight * (branch == 2)
        unplaced += branch == 0
    margin, heavier = 1e-10 * (first + second), first if first > second else second
    node.majority = 0 if abs(first - second) <= margin else 1 if first > second else 2
    if self.most:
        _find_rivals(table, cases, lists, start, self, first, second, margin)
        self.rivals[node.attribute].agreeing = 0.0
    for _ in range(self.most):
        best, agreeing = -1, heavier
        for attribute in range(len(self.rivals)):
            if self.rivals[attribute].agreeing > agreeing + margin:
                best, agreeing = attribute, self.rivals[attribute].agreeing
        if best < 0:
            break
        test = grown.nodes[grown.used[0]]
        grown.used[0] += 1
        test.parent, test.branch, test.attribute = ~place, SURROGATE, best
        test.score, test.risk = agreeing / (first + second), (agreeing - heavier) / (first + second - heavier)
        routes = grown.routes[add_routes(table, test, 0, grown)]
        _write_routes(table, cases, test, self, routes)
        for i in range(len(cases) if unplaced else 0):
            if not cases[i].branch:
                cases[i].branch = routes[outcome_of(table, best, test.below, cases[i].row)]
    for i in range(len(cases) if unplaced else 0):
        cases[i].branch = cases[i].branch or node.majority


@inner
def _write_routes(table: Table, cases: Records, test: Any, self: Surrogates, routes: Routes) -> None:
    rival = self.rivals[test.attribute]
    rival.agreeing, test.below, test.above = 0.0, rival.below, rival.above
    if table.values[test.attribute]:
        branch_of = self.branch_of[self.cells.first[table.column[test.attribute]] // self.cells.width :]
        for code in self.codes[: likely_codes(table, test.attribute, cases, self.cells.is_seen, self.codes)]:
            routes[code] = branch_of[code]
    else:
        routes[1], routes[2] = rival.low_branch, 3 - rival.low_branch


@inner
def _find_rivals(
    table: Table,
    cases: Records,
    lists: Integers,
    start: int,
    self: Surrogates,
    first: float,
    second: float,
    margin: float,
) -> None:
    for i in range(len(cases)):
        add_to_cells(table, cases[i].row, cases[i].branch, cases[i].weight, self.cells)
    for i in range(len(cases) if len(self.sizes) else 0):
        add_to_cells(table, cases[i].row, 3 + cases[i].branch, self.sizes[cases[i].row], self.cells)
    for attribute in range(len(table.values)):
        if table.values[attribute]:
            self.rivals[attribute].agreeing = _best_levels(table, attribute, cases, self, first - second, margin)
        else:
            entries = lists[table.column[attribute]][start : start + len(cases)]
            _best_cut(entries, cases, self, first, second, margin, self.rivals[attribute])


@inner
def _best_levels(table: Table, attribute: int, cases: Records, self: Surrogates, lead: float, margin: float) -> float:
    column = table.column[attribute]
    branch_of = self.branch_of[self.cells.first[column] // self.cells.width :]
    missing = self.cells.sums[cell(self.cells, column, 0)]
    on_a_tie = 1 if lead - missing[1] + missing[2] > margin else 2
    _clear(missing)
    agreeing = agree = disagree = 0.0
    for code in self.codes[: likely_codes(table, attribute, cases, self.cells.is_seen, self.codes)]:
        sums = self.cells.sums[cell(self.cells, column, code)]
        branch = on_a_tie if abs(sums[1] - sums[2]) <= margin else 1 if sums[1] > sums[2] else 2
        branch_of[code] = branch if sums[1] + sums[2] else 0
        sizes = sums[-3:]
        agreeing, agree, disagree = agreeing + sums[branch], agree + sizes[branch], disagree + sizes[3 - branch]
        _clear(sums)
    return agreeing if reaches(agree, 2) and reaches(disagree, 2) else 0.0  # rpart drops a perfect one too.


@inner
def _best_cut(
    entries: Integers, cases: Records, self: Surrogates, first: float, second: float, margin: float, rival: Any
) -> None:
    """With `lead` the sum of the votes below a cut, `second + lead` agree one way and `first - lead` the other."""
    begin, end, size = 0, len(entries), 0.0
    while begin < end and rank_of(entries[begin]) == 0:
        vote = self.votes[position_of(entries[begin])]
        first, second, begin = first - vote * (vote > 0), second + vote * (vote < 0), begin + 1
    while end > begin and not reaches(size, 2):
        end -= 1
        size += _voting_size(cases, position_of(entries[end]), self)
    lead = size = rival.agreeing = 0.0
    while begin < end and not reaches(size + _voting_size(cases, position_of(entries[begin]), self), 2):
        size += _voting_size(cases, position_of(entries[begin]), self)
        lead, begin = lead + self.votes[position_of(entries[begin])], begin + 1
    middle, widest = (first - second) / 2, abs(first - second) / 2
    for i in range(begin, end):
        entry, following = entries[np.uint32(i)], entries[np.uint32(i + 1)]
        lead += self.votes[np.uint32(position_of(entry))]
        if abs(lead - middle) > widest + margin and rank_of(entry) != rank_of(following):
            widest = abs(lead - middle)
            rival.agreeing, rival.low_branch = (first + second) / 2 + widest, 1 if lead > middle else 2
            rival.below, rival.above = rank_of(entry), rank_of(following)


@inner
def _voting_size(cases: Records, place: int, self: Surrogates) -> float:
    return size_of(cases[place], self.sizes) if self.votes[place] else 0.0


@inner
def _clear(sums: Floats) -> None:
    for i in range(len(sums)):
        sums[i] = 0.0
