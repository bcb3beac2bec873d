"""Dealing a node's cases to its branches. A case without a branch goes down all of them in fractions, or stays.

Branches count from 1 here; branch 0 holds the cases that have none. Fractions for a thousand branches
at once would fill the memory, so they are dealt in *rounds*, each for a run of branches. One round is the rule.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner
from rulegen.induction.table import EPSILON, Indices, Integers, Records, Table, exceeds, position_of
from rulegen.schema import Floats

Routes = NDArray[np.uint16]


class Deal(NamedTuple):
    """Where each case goes. Within a branch the known cases come first, then the fractions."""

    branch: Indices  # of each case
    place: Indices  # of each case, among those with its value
    known: Indices  # the number of cases with each branch's value
    start: Indices  # of each branch in the output
    end: Indices
    cursor: Indices
    weight: Floats  # of each branch, fractions included
    spreads: bool  # the cases without a branch


class Round(NamedTuple):
    branches: int
    first: int
    after: int  # the branch at which the next round begins, if there is such a branch
    room: int  # that the output needs


def new_deal(table: Table, cases: int, spreads: bool = True) -> Deal:
    branches = int(table.branches.max(initial=0)) + 1
    branch, place = np.empty((2, cases), np.uint32)
    known, start, end, cursor = np.zeros((4, branches), np.uint32)
    return Deal(branch, place, known, start, end, cursor, np.empty(branches), spreads)


@inner
def outcome_of(table: Table, attribute: int, cut: int, row: int) -> int:
    return _outcome(table, table.column[attribute], table.values[attribute] > 0, cut, row)


@inner
def _outcome(table: Table, column: int, is_nominal: bool, cut: int, row: int) -> int:
    if is_nominal:
        return int(table.codes[row, column])
    return int(table.ranks[column, row] > 0) + int(table.ranks[column, row] > cut)


@inner
def mark(table: Table, attribute: int, cut: int, routes: Routes, cases: Records) -> None:
    """Note each case's branch. The outcomes of a test are its values, or the ranks up to `cut` and those above.

    `routes` has the branch of each outcome, after that of a missing value. If it is empty, each has its own.
    """
    column, is_nominal = table.column[attribute], table.values[attribute] > 0
    for i in range(len(cases)):
        cases[i].branch = _outcome(table, column, is_nominal, cut, cases[i].row)
    for i in range(len(cases) if len(routes) else 0):
        cases[i].branch = routes[cases[i].branch]


@inner
def plan(cases: Records, branches: int, first: int, deal: Deal) -> Round:
    """Plan the round that begins at branch `first`, for cases that are marked."""
    for branch in range(branches + 1):
        deal.known[branch] = 0
    for i in range(len(cases)):
        own = deal.branch[i] = cases[i].branch
        place = deal.known[own]
        deal.place[i], deal.known[own] = place, place + 1

    room, fractions, after = 0, 0, first
    for branch in range(1, branches + 1):
        deal.start[branch] = room
        room += deal.known[branch]
        more = deal.known[0] * (deal.known[branch] > 0) * deal.spreads
        if branch == after and fractions + more <= 2 * len(cases):
            room, fractions, after = room + more, fractions + more, after + 1
    deal.start[0] = room
    return Round(branches, first, after, int(room + deal.known[0]))


@inner
def deal_cases(cases: Records, round_: Round, deal: Deal, dealt: Records) -> None:
    for i in range(len(cases)):
        dealt[deal.start[deal.branch[i]] + deal.place[i]] = cases[i]
    known_weight = 0.0
    for branch in range(round_.branches + 1):
        weight = 0.0
        for i in range(deal.start[branch], deal.start[branch] + deal.known[branch]):
            weight += dealt[i].weight
        deal.weight[branch], deal.end[branch] = weight, deal.start[branch] + deal.known[branch]
        known_weight += weight if branch else 0.0

    missing = dealt[deal.start[0] : deal.end[0]]
    for branch in range(1, round_.branches + 1):
        share = deal.weight[branch] / known_weight  # Never 0/0: the cases that chose the test are here.
        if not (deal.spreads and exceeds(share, 0.0)):
            continue
        deal.weight[branch] += share * deal.weight[0]
        if round_.first <= branch < round_.after:
            fractions = dealt[deal.end[branch] :]
            for i in range(len(missing)):
                fractions[i] = missing[i]
                fractions[i].weight = share * missing[i].weight
            deal.end[branch] += len(missing)


@inner
def deal_list(entries: Integers, round_: Round, deal: Deal, dealt: Integers) -> None:
    """Deal a sorted list as the cases were dealt. Each branch's part stays sorted, so no node ever sorts."""
    for branch in range(1, round_.branches + 1):
        deal.cursor[branch] = deal.start[branch]
    for i in range(len(entries)):
        case = position_of(entries[i])
        own, entry = deal.branch[case], entries[i] - case + deal.place[case]
        if own:
            at = deal.cursor[own]
            dealt[at], deal.cursor[own] = entry, at + 1
            continue
        for branch in range(round_.first, round_.after):
            if deal.end[branch] > deal.start[branch] + deal.known[branch]:
                dealt[deal.cursor[branch]] = entry + deal.known[branch]
                deal.cursor[branch] += 1


@inner
def takes_cases(deal: Deal, branch: int) -> bool:
    return bool(deal.weight[branch] >= EPSILON if deal.spreads else deal.known[branch])


@inner
def copy(source: Records, target: Records) -> None:
    for i in range(len(source)):
        target[i] = source[i]
