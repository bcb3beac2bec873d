"""The best split that one attribute offers a node: a branch for each value, or a cut between two numbers.

Glossary: the *known* cases are those that have the attribute's value. A *term* is x·lg x of one weight;
every entropy here is a sum of terms. `removed` is the information of the known cases less their branches'.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.multiway.measures import gain, gain_ratio, xlogx
from rulegen.induction.table import (
    EPSILON,
    Indices,
    Integers,
    Records,
    Table,
    exceeds,
    label_of,
    position_of,
    rank_of,
    reaches,
)
from rulegen.schema import Floats

CANDIDATE = np.dtype(
    [("gain", "f8"), ("ratio", "f8"), ("below", "i8"), ("above", "i8"), ("cuts", "i8"), ("valid", "?")], align=True
)
"""A numeric cut lies between the ranks `below` and `above`, and is the best of so many `cuts`."""


class Node(NamedTuple):
    cases: Records
    weight: float
    by_class: Floats
    present: Indices  # the classes that have any weight; deep nodes have few
    information: float
    whole: bool  # no case is a fraction


class Scorer(NamedTuple):
    """Constants and working memory. One thread owns it."""

    min_cases: float
    is_wary: bool  # of cuts, as C4.5 release 8 is and a hand calculation is not
    xlogx: Floats
    first_cell: Indices  # of each nominal attribute
    cells: Floats  # value by class, for every nominal attribute; all zero between nodes
    known: Floats
    left: Floats
    terms: Floats
    known_count: Indices
    left_count: Indices


def new_scorer(table: Table, min_cases: float, is_wary: bool, xlogx_table: Floats) -> Scorer:
    cells = np.cumsum([0, *(table.values[table.values > 0] + 1)]) * table.classes
    weights, counts = np.empty((3, table.classes)), np.empty((2, table.classes), np.uint32)
    return Scorer(
        float(min_cases), is_wary, xlogx_table, cells.astype(np.uint32), np.zeros(cells[-1]), *weights, *counts
    )


@inner
def information(by_class: Floats, weight: float, present: Indices, scorer: Scorer) -> float:
    bits = xlogx(weight, scorer.xlogx)
    for label in present:
        bits -= xlogx(by_class[label], scorer.xlogx)
    return bits


@inner
def count_values(table: Table, cases: Records, scorer: Scorer) -> None:
    """Fill the cells of all nominal attributes in one pass."""
    classes = np.uint32(table.classes)
    for i in range(len(cases)):
        row, label, weight = cases[i].row, cases[i].label, cases[i].weight
        for column in range(table.codes.shape[1]):
            scorer.cells[scorer.first_cell[column] + table.codes[row, column] * classes + label] += weight


@inner
def score_values(table: Table, attribute: int, node: Node, scorer: Scorer, candidate: Any, is_grouped: bool) -> None:
    """Score one branch for each value or group, and clear the attribute's cells."""
    column, values, cells = table.column[attribute], table.values[attribute], scorer.cells
    first, classes = scorer.first_cell[column], np.uint32(table.classes)
    missing = 0.0
    for label in node.present:
        missing += cells[first + label]
        scorer.known[label] = node.by_class[label] - cells[first + label]
        cells[first + label] = 0.0

    branch_terms = cell_terms = 0.0
    large_branches = 0
    # A small node finds its few values sooner through its cases than among all that the attribute has.
    few = len(node.cases) < values and not is_grouped
    for i in range(len(node.cases) if few else values):
        value = np.uint32(table.codes[node.cases[i].row, column] if few else i + 1)
        branch = 0.0
        for label in node.present:
            cell = first + value * classes + label
            branch += cells[cell]
            cell_terms += xlogx(cells[cell], scorer.xlogx)
            cells[cell] = 0.0
        branch_terms += xlogx(branch, scorer.xlogx)
        large_branches += reaches(branch, scorer.min_cases)

    candidate.valid = large_branches >= 2
    if candidate.valid:
        known = node.weight - missing
        before = information(scorer.known, known, node.present, scorer) if missing else node.information
        candidate.gain = gain(before - branch_terms + cell_terms, node.weight, known)
        candidate.ratio = gain_ratio(candidate.gain, branch_terms, node.weight, known, scorer.xlogx)


@inner
def score_cuts(entries: Integers, node: Node, scorer: Scorer, candidate: Any) -> None:
    """Score the cut of greatest gain, less the bits that it takes to name it among all cuts (MDL)."""
    candidate.valid = False
    for label in node.present:
        scorer.known[label] = node.by_class[label]
    known, missing = node.weight, 0
    while missing < len(entries) and rank_of(entries[missing]) == 0:
        weight = node.cases[position_of(entries[missing])].weight
        scorer.known[label_of(entries[missing])] -= weight
        known -= weight
        missing += 1
    entries = entries[missing:]

    first, last = _admissible(entries, node.cases, least_side(known, scorer))
    cuts = 0
    for i in range(first, last):
        cuts += rank_of(entries[np.uint32(i)]) != rank_of(entries[np.uint32(i + 1)])
    candidate.cuts = cuts
    before = information(scorer.known, known, node.present, scorer) if missing else node.information
    # No cut removes more information than there is, nor over a bit a case. So most pure or light nodes need no sweep.
    naming = math.log2(cuts) if scorer.is_wary and cuts else 0.0
    if cuts == 0 or before <= naming or known <= naming:
        return

    removed, left = _sweep(entries[: last + 1], first, known, node, scorer, candidate)
    candidate.gain = gain(removed, node.weight, known) - naming / node.weight
    candidate.valid = candidate.gain >= EPSILON
    if candidate.valid:
        branch_terms = xlogx(left, scorer.xlogx) + xlogx(known - left, scorer.xlogx)
        candidate.ratio = gain_ratio(candidate.gain, branch_terms, node.weight, known, scorer.xlogx)


@inner
def least_side(known: float, scorer: Scorer) -> float:
    """The weight that a cut must leave on both sides."""
    least = 0.1 * known / len(scorer.known)
    if reaches(scorer.min_cases, least) or not scorer.is_wary:
        return scorer.min_cases
    return 25.0 if exceeds(least, 25.0) else least


@inner
def _admissible(entries: Integers, cases: Records, least: float) -> tuple[int, int]:
    """The range of entries that a cut may follow and leave `least` weight on both sides."""
    first, last = 0, len(entries)
    left = right = 0.0
    while first < last:
        left += cases[position_of(entries[first])].weight
        if reaches(left, least):
            break
        first += 1
    while last > 0 and not reaches(right, least):
        last -= 1
        right += cases[position_of(entries[last])].weight
    return first, last


@inner
def _sweep(
    entries: Integers, first: int, known: float, node: Node, scorer: Scorer, candidate: Any
) -> tuple[float, float]:
    """Move the cases left one by one. Note the best cut; return its `removed` and its weight on the left."""
    table = scorer.xlogx
    for label in node.present:
        scorer.left[label], scorer.terms[label] = 0.0, xlogx(scorer.known[label], table)
        scorer.left_count[label], scorer.known_count[label] = 0, scorer.known[label]
    terms, left, count = xlogx(known, table), 0.0, int(known)
    margin = EPSILON * node.weight
    best_removed = best_left = 0.0
    for i in range(len(entries) - 1):
        label = label_of(entries[i])
        is_cut = (i >= first) & (rank_of(entries[i]) != rank_of(entries[i + 1]))
        if node.whole:  # Whole weights index the table directly, at a quarter of the cost.
            here, there = (scorer.left_count[label], np.uint32(scorer.known_count[label] - scorer.left_count[label]))
            scorer.left_count[label] = here + 1
            terms += (table[here + 1] - table[here]) - (table[there] - table[np.uint32(there - 1)])
            left += 1
            removed = terms - (table[i + 1] + table[np.uint32(count - i - 1)])
        else:
            weight = node.cases[position_of(entries[i])].weight
            scorer.left[label] += weight
            term = xlogx(scorer.left[label], table) + xlogx(scorer.known[label] - scorer.left[label], table)
            terms += term - scorer.terms[label]
            scorer.terms[label] = term
            left += weight
            removed = terms - xlogx(left, table) - xlogx(known - left, table) if is_cut else 0.0
        if removed - best_removed > margin and is_cut:
            best_removed, best_left = removed, left
            candidate.below, candidate.above = rank_of(entries[i]), rank_of(entries[i + 1])
    return best_removed, best_left
