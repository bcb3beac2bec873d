"""The split of one node: each attribute's best candidate, then the choice among attributes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner
from rulegen.induction.candidates import (
    CANDIDATE,
    Node,
    Scorer,
    count_values,
    information,
    new_scorer,
    score_cuts,
    score_values,
)
from rulegen.induction.measures import EPSILON, all_whole, exceeds
from rulegen.induction.table import Indices, Integers, Records, Table
from rulegen.schema import Floats
from rulegen.tree import LEAF


class Search(NamedTuple):
    """Constants and working memory. One thread owns it."""

    scorer: Scorer
    averaged: NDArray[np.bool_]  # the attributes that count towards the average gain
    by_class: Floats
    present: Indices
    candidates: Records


def new_search(table: Table, min_cases: float, xlogx_table: Floats) -> Search:
    many_valued = (table.values > 0) & (0.3 * len(table.codes) - table.values < EPSILON)
    return Search(
        scorer=new_scorer(table, min_cases, xlogx_table),
        averaged=~many_valued | many_valued.all(),
        by_class=np.empty(table.classes),
        present=np.empty(table.classes, np.uint32),
        candidates=np.zeros(len(table.values), CANDIDATE),
    )


@inner
def best_attribute(table: Table, cases: Records, lists: Integers, start: int, weight: float, search: Search) -> int:
    """The attribute to split on, or LEAF. `search.by_class` must hold the node's class weights."""
    count = 0
    for label in range(table.classes):
        search.present[count] = label
        count += search.by_class[label] > 0
    present = search.present[:count]
    bits = information(search.by_class, weight, present, search.scorer)
    node = Node(cases, weight, search.by_class, present, bits, all_whole(cases, weight))

    count_values(table, cases, search.scorer)
    for attribute in range(len(table.values)):
        if table.values[attribute]:
            score_values(table, attribute, node, search.scorer, search.candidates[attribute])
        else:
            entries = lists[table.column[attribute]][start : start + len(cases)]
            score_cuts(entries, node, search.scorer, search.candidates[attribute])
    return _choose(search.candidates, search.averaged)


@inner
def _choose(candidates: Records, averaged: NDArray[np.bool_]) -> int:
    """The best gain ratio among the candidates of at least average gain."""
    total, count = 0.0, 0
    for attribute in range(len(candidates)):
        if candidates[attribute].valid and averaged[attribute]:
            total += candidates[attribute].gain
            count += 1
    best, best_ratio = LEAF, 0.0
    for attribute in range(len(candidates) if count else 0):
        candidate = candidates[attribute]
        if candidate.valid and candidate.gain >= total / count - 1e-3 and exceeds(candidate.ratio, best_ratio):
            best, best_ratio = attribute, candidate.ratio
    return best
