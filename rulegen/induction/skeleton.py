"""The tree while it is being pruned: its tests alone. Every weight is worked out afresh from the cases."""

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import kernel
from rulegen.induction.table import Integers, Records, Table, Training
from rulegen.schema import Floats
from rulegen.tree import LEAF

SKELETON = np.dtype([("attribute", "i4"), ("cut", "i4"), ("first_child", "i8")])
"""A node. Its children are consecutive, one for each branch; `cut` is the threshold's rank."""


def skeleton_of(grown: Records, training: Training) -> Records:
    """Collapse the grown tree and place its thresholds."""
    reachable = np.ones(len(grown), np.bool_)
    _collapse(grown, np.zeros(len(grown)), reachable)
    grown["parent"] = (np.cumsum(reachable) - 1)[grown["parent"]]
    grown = grown[reachable]
    attribute = grown["attribute"]
    branches = branch_counts(training.table, attribute)
    first_child = 1 + np.cumsum(branches) - branches
    node = first_child[grown["parent"]] + grown["branch"]
    node[0] = 0

    skeleton = np.zeros(1 + branches.sum(), SKELETON)
    skeleton["attribute"] = LEAF
    skeleton["attribute"][node], skeleton["first_child"][node] = attribute, first_child
    for numeric, distinct in training.distinct.items():
        tests = np.flatnonzero(attribute == numeric)
        skeleton["cut"][node[tests]] = _cuts(distinct, grown["below"][tests], grown["above"][tests])
    return skeleton


def branch_counts(table: Table, attribute: Integers) -> Integers:
    return np.append(table.branches, 0)[attribute]  # LEAF picks the appended 0.


def _cuts(distinct: Floats, below: Records, above: Records) -> Records:
    """The largest training value that does not pass the middle of each gap, so a rule quotes a real value."""
    with np.errstate(over="ignore"):  # Doubling is exact where halving the tiniest numbers would round.
        ranks = np.searchsorted(2 * distinct, distinct[below] + distinct[above], side="right") - 1
    return np.clip(ranks, below, above - 1)


@kernel
def _collapse(grown: Records, errors_below: Floats, reachable: NDArray[np.bool_]) -> None:
    """Make a leaf of every subtree that mends no training error."""
    for i in range(len(grown) - 1, -1, -1):
        node = grown[i]
        errors = node.errors if node.attribute == LEAF else errors_below[i]
        errors_below[node.parent] += errors
        if errors >= node.errors - 1e-3:
            node.attribute = LEAF
    for i in range(1, len(grown)):
        reachable[i] = reachable[grown[i].parent] and grown[grown[i].parent].attribute != LEAF
