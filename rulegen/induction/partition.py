"""Dealing a node's cases to its branches. A case that lacks the value goes down all of them, in fractions.

Branches count from 1 here; branch 0 holds the cases whose value is missing. Fractions for a thousand branches
at once would fill the memory, so they are dealt in *rounds*, each for a run of branches. One round is the rule.
"""

from typing import NamedTuple

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.measures import EPSILON, exceeds
from rulegen.induction.table import Indices, Integers, Records, Table, position_of
from rulegen.schema import Floats


class Deal(NamedTuple):
    """Where each case goes. Within a branch the known cases come first, then the fractions."""

    branch: Indices  # of each case
    place: Indices  # of each case, among those with its value
    known: Indices  # the number of cases with each branch's value
    start: Indices  # of each branch in the output
    end: Indices
    cursor: Indices
    weight: Floats  # of each branch, fractions included


class Round(NamedTuple):
    branches: int
    first: int
    after: int  # the branch at which the next round begins, if there is such a branch
    room: int  # that the output needs


def new_deal(table: Table, cases: int) -> Deal:
    branches = int(table.branches.max(initial=0)) + 1
    branch, place = np.empty((2, cases), np.uint32)
    known, start, end, cursor = np.zeros((4, branches), np.uint32)
    return Deal(branch, place, known, start, end, cursor, np.empty(branches))


@inner
def plan(table: Table, attribute: int, cut: int, cases: Records, first: int, deal: Deal) -> Round:
    """Find each case's branch, and plan the round that begins at branch `first`. Ranks up to `cut` go left."""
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

    room, fractions, after = 0, 0, first
    for branch in range(1, branches + 1):
        deal.start[branch] = room
        room += deal.known[branch]
        more = deal.known[0] * (deal.known[branch] > 0)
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
        if not exceeds(share, 0.0):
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
    return bool(deal.weight[branch] >= EPSILON)


@inner
def copy(source: Records, target: Records) -> None:
    for i in range(len(source)):
        target[i] = source[i]
