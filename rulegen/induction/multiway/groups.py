"""Value groups: merging the branches of a nominal test while that raises its gain ratio."""

from typing import NamedTuple

import numpy as np

from rulegen.compiler import inner, methods
from rulegen.induction.multiway.candidates import Node, Scorer, information
from rulegen.induction.multiway.measures import gain, gain_ratio, xlogx
from rulegen.induction.table import EPSILON, Indices, Integers, Table, reaches
from rulegen.schema import Floats

_MOST_GROUPS = 64
"""Trying every pair takes cubic time, so beyond this the values with the same commonest class merge first."""


@methods
class EachValue(NamedTuple):
    """No groups."""

    group_of: Integers

    def merge(self, table: Table, attribute: int, node: Node, scorer: Scorer) -> None:
        pass


@methods
class Groups(NamedTuple):
    """A group is named by its first value, and its class weights are that value's cells."""

    group_of: Integers  # each value of each nominal attribute, at its first cell over the number of classes
    heads: Integers  # of the groups
    weight: Floats  # of each value's group
    first_of_class: Integers

    def merge(self, table: Table, attribute: int, node: Node, scorer: Scorer) -> None:
        first, classes = scorer.first_cell[table.column[attribute]], table.classes
        values = table.values[attribute]
        test = _Test(scorer.cells[first:], self.group_of[first // classes :][: values + 1], self.weight, classes)
        count = _first_groups(test, self.heads, node.present)
        for pure_only in (True, False):
            if values > 2 and (pure_only or count > _MOST_GROUPS):
                count = _merge_by_class(test, self.heads[:count], self.first_of_class, node.present, pure_only)
        if count <= _MOST_GROUPS:
            _merge_pairs(test, self.heads[:count], node, scorer)
        for value in range(1, values + 1):
            while test.group_of[value] != test.group_of[test.group_of[value]]:
                test.group_of[value] = test.group_of[test.group_of[value]]


def new_groups(table: Table) -> Groups:
    most = int(table.branches.max(initial=0)) + 1
    heads, by_class = np.empty(most, np.int64), np.empty(table.classes, np.int64)
    return Groups(np.zeros(int((table.values + 1).sum()), np.int64), heads, np.empty(most), by_class)


class _Test(NamedTuple):
    cells: Floats
    group_of: Integers
    weight: Floats
    classes: int


@inner
def _join(test: _Test, head: int, other: int, present: Indices) -> None:
    for label in present:
        test.cells[head * test.classes + label] += test.cells[other * test.classes + label]
        test.cells[other * test.classes + label] = 0.0
    test.weight[head] += test.weight[other]
    test.group_of[other] = head


@inner
def _first_groups(test: _Test, heads: Integers, present: Indices) -> int:
    """A group for each value of over half a case. The others go with the heaviest, so that every value has a rule."""
    heaviest, count = 1, 0
    for value in range(1, len(test.group_of)):
        test.weight[value], test.group_of[value] = 0.0, value
        for label in present:
            test.weight[value] += test.cells[value * test.classes + label]
        if test.weight[value] - test.weight[heaviest] > EPSILON:
            heaviest = value
    for value in range(1, len(test.group_of)):
        if value == heaviest or test.weight[value] > 0.5 + EPSILON:
            heads[count] = value
            count += 1
        else:
            _join(test, heaviest, value, present)
    return count


@inner
def _merge_by_class(test: _Test, heads: Integers, first_of_class: Integers, present: Indices, pure_only: bool) -> int:
    for label in present:
        first_of_class[label] = 0
    count = 0
    for i in range(len(heads)):
        head = heads[i]
        cells, commonest = test.cells[head * test.classes :], present[0]
        for label in present:
            if cells[label] - cells[commonest] > EPSILON:
                commonest = label
        qualifies = reaches(cells[commonest], test.weight[head]) or not pure_only
        if qualifies and first_of_class[commonest]:
            _join(test, first_of_class[commonest], head, present)
            continue
        if qualifies:
            first_of_class[commonest] = head
        heads[count] = head
        count += 1
    return count


@inner
def _merge_pairs(test: _Test, heads: Integers, node: Node, scorer: Scorer) -> None:
    table, known, terms, left = scorer.xlogx, 0.0, 0.0, 0.0
    for label in node.present:
        scorer.known[label] = node.by_class[label] - test.cells[label]
    for head in heads:
        known += test.weight[head]
        terms += xlogx(test.weight[head], table)
        left += information(test.cells[head * test.classes :], test.weight[head], node.present, scorer)
    removed = ungrouped = information(scorer.known, known, node.present, scorer) - left
    while len(heads) > 2:
        large, heaviest = 0, heads[0]
        for head in heads:
            large += reaches(test.weight[head], scorer.min_cases)
            heaviest = head if test.weight[head] - test.weight[heaviest] > EPSILON else heaviest
        ratio = gain_ratio(gain(removed, node.weight, known), terms, node.weight, known, table)
        best, pair, best_lost, best_added = -1.0, (0, 0), 0.0, 0.0
        for i in range(len(heads)):
            for j in range(i + 1, len(heads)):
                if large < 3 and heaviest in (heads[i], heads[j]):
                    continue
                lost, added = _cost_of_joining(test, heads[i], heads[j], node.present, table)
                merged = gain_ratio(gain(removed - lost, node.weight, known), terms + added, node.weight, known, table)
                if merged > best - 1e-9 and (large < 2 or 2 * (removed - lost) >= ungrouped - EPSILON):
                    best, pair, best_lost, best_added = merged, (i, j), lost, added
        if pair[1] == 0 or (large >= 2 and best - ratio < 1e-5):
            return
        _join(test, heads[pair[0]], heads[pair[1]], node.present)
        for j in range(pair[1], len(heads) - 1):
            heads[j] = heads[j + 1]
        heads, removed, terms = heads[:-1], removed - best_lost, terms + best_added


@inner
def _cost_of_joining(test: _Test, one: int, other: int, present: Indices, table: Floats) -> tuple[float, float]:
    """The information that is lost, and what the branches' terms gain."""
    added = lost = _pooling(test.weight[one], test.weight[other], table)
    for label in present:
        lost -= _pooling(test.cells[one * test.classes + label], test.cells[other * test.classes + label], table)
    return lost, added


@inner
def _pooling(a: float, b: float, table: Floats) -> float:
    return xlogx(a + b, table) - xlogx(a, table) - xlogx(b, table)
