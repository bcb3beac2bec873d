"""Dealing a node's cases to its branches. A case that lacks the value goes down all of them, in fractions.

Branches count from 1 here; branch 0 holds the cases whose value is missing.
"""

from typing import NamedTuple

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.measures import EPSILON, exceeds
from rulegen.induction.table import Floats, Indices, Integers, Records, Table, position_of


class Deal(NamedTuple):
    """Where each case goes. Within a branch the known cases come first, then the fractions."""

    branch: Indices  # of each case
    place: Indices  # of each case, among those with its value
    known: Indices  # the number of cases with each branch's value
    start: Indices  # of each branch in the output
    end: Indices
    cursor: Indices
    weight: Floats  # of each branch, fractions included


def new_deal(table: Table, cases: int) -> Deal:
    branches = int(table.branches.max(initial=0)) + 1
    branch, place = np.empty((2, cases), np.uint32)
    known, start, end, cursor = np.zeros((4, branches), np.uint32)
    return Deal(branch, place, known, start, end, cursor, np.empty(branches))


@inner
def plan(table: Table, attribute: int, cut: int, cases: Records, deal: Deal) -> int:
    """Find each case's branch, and return the room that dealing needs. Ranks up to `cut` go left."""
    column, branches = table.column[attribute], table.branches[attribute]
    nominal = table.values[attribute] > 0
    for branch in range(branches + 1):
        deal.known[branch] = 0
    for i in range(len(cases)):
        if nominal:
            deal.branch[i] = table.codes[cases[i].row, column]
        else:
            rank = table.ranks[column, cases[i].row]
            deal.branch[i] = (rank > 0) + (rank > cut)
    for i in range(len(cases)):
        own = deal.branch[i]
        place = deal.known[own]
        deal.place[i], deal.known[own] = place, place + 1

    room = 0
    for branch in range(1, branches + 1):
        deal.start[branch] = room
        room += deal.known[branch] + deal.known[0] * (deal.known[branch] > 0)
    deal.start[0] = room
    return int(room + deal.known[0])


@inner
def deal_cases(cases: Records, branches: int, deal: Deal, dealt: Records) -> None:
    for i in range(len(cases)):
        dealt[deal.start[deal.branch[i]] + deal.place[i]] = cases[i]
    known_weight = 0.0
    for branch in range(1, branches + 1):
        weight = 0.0
        for i in range(deal.start[branch], deal.start[branch] + deal.known[branch]):
            weight += dealt[i].weight
        deal.weight[branch], deal.end[branch] = weight, deal.start[branch] + deal.known[branch]
        known_weight += weight

    missing = dealt[deal.start[0] :][: deal.known[0]]
    for branch in range(1, branches + 1):
        share = deal.weight[branch] / known_weight  # Never 0/0: the cases that chose the test are here.
        if exceeds(share, 0.0):
            fractions, weight = dealt[deal.end[branch] :], deal.weight[branch]
            for i in range(len(missing)):
                fractions[i] = missing[i]
                fractions[i].weight = share * missing[i].weight
                weight += share * missing[i].weight
            deal.weight[branch], deal.end[branch] = weight, deal.end[branch] + len(missing)


@inner
def deal_list(entries: Integers, branches: int, deal: Deal, dealt: Integers) -> None:
    """Deal a sorted list as the cases were dealt. Each branch's part stays sorted, so no node ever sorts."""
    for branch in range(1, branches + 1):
        deal.cursor[branch] = deal.start[branch]
    for i in range(len(entries)):
        case = position_of(entries[i])
        own, entry = deal.branch[case], entries[i] - case + deal.place[case]
        if own:
            at = deal.cursor[own]
            dealt[at], deal.cursor[own] = entry, at + 1
            continue
        for branch in range(1, branches + 1):
            if deal.end[branch] > deal.start[branch] + deal.known[branch]:
                dealt[deal.cursor[branch]] = entry + deal.known[branch]
                deal.cursor[branch] += 1


@inner
def takes_cases(deal: Deal, branch: int) -> bool:
    return bool(deal.weight[branch] >= EPSILON)


@inner
def copy(source: Records, target: Records) -> None:
    for i in range(len(source)):
        target[i] = source[i]
