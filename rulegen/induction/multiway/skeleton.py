"""The tree while it is being pruned: its tests alone. Every weight is worked out afresh from the cases."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import kernel
from rulegen.induction.grown import Grown
from rulegen.induction.partition import Routes
from rulegen.induction.table import Records, Training
from rulegen.induction.thresholds import rank_below_middle
from rulegen.schema import Floats
from rulegen.tree import LEAF

_SPLIT = np.dtype(
    [("attribute", "i4"), ("cut", "i4"), ("first_child", "i4"), ("branches", "i4"), ("first_route", "i8")]
)
"""A node. Its children are consecutive, one for each branch; `cut` is the threshold's rank."""


class Skeleton(NamedTuple):
    splits: Records
    routes: Routes


def skeleton_of(grown: Grown, training: Training, collapses: bool) -> Skeleton:
    """Place the thresholds of the grown tree, after collapsing it."""
    nodes = grown.nodes
    if collapses:
        reachable = np.ones(len(nodes), np.bool_)
        _collapse(nodes, np.zeros(len(nodes)), reachable)
        nodes["parent"] = (np.cumsum(reachable) - 1)[nodes["parent"]]
        nodes = nodes[reachable]
    attribute = nodes["attribute"]
    branches = np.where(attribute == LEAF, 0, nodes["branches"].astype(np.int64))
    first_child = 1 + np.cumsum(branches) - branches
    place = first_child[nodes["parent"]] + nodes["branch"]
    place[0] = 0

    splits = np.zeros(1 + branches.sum(), _SPLIT)
    splits["attribute"] = LEAF
    splits["attribute"][place], splits["first_child"][place] = attribute, first_child
    splits["branches"][place], splits["first_route"][place] = branches, nodes["first_route"]
    for numeric, distinct in training.distinct.items():
        tests = np.flatnonzero(attribute == numeric)
        splits["cut"][place[tests]] = rank_below_middle(distinct, nodes["below"][tests], nodes["above"][tests])
    return Skeleton(splits, grown.routes)


@kernel
def _collapse(grown: Records, errors_below: Floats, reachable: NDArray[np.bool_]) -> None:
    """Make a leaf of every subtree that mends no training error."""
    for i in range(len(grown) - 1, -1, -1):
        node = grown[i]
        errors = node.risk if node.attribute == LEAF else errors_below[i]
        errors_below[node.parent] += errors
        if errors >= node.risk - 1e-3:
            node.attribute = LEAF
    for i in range(1, len(grown)):
        reachable[i] = reachable[grown[i].parent] and grown[grown[i].parent].attribute != LEAF
