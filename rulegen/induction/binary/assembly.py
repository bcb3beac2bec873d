"""From the nodes as they were grown to a tree."""

import numpy as np

from rulegen.compiler import kernel
from rulegen.induction.grown import SURROGATE, Grown, outcome_branches
from rulegen.induction.table import Integers, Records, Training
from rulegen.induction.thresholds import middle
from rulegen.schema import Floats
from rulegen.settings import Settings
from rulegen.tree import LEAF, NOWHERE, Surrogates, Tree


def assembled(grown: Grown, training: Training, settings: Settings) -> Tree:
    is_node = grown.nodes["branch"] != SURROGATE
    place = np.zeros(len(is_node), np.int64)
    _number_depth_first(grown.nodes, np.ones(len(place), np.int64), place)
    order = np.argsort(place[is_node])
    nodes, summaries = grown.nodes[np.flatnonzero(is_node)[order]], grown.summaries[order]
    children = np.full((len(nodes), 3), NOWHERE)  # by branch
    children[place[nodes["parent"][1:]], nodes["branch"][1:] + 1] = np.arange(1, len(nodes))

    def tests(records: Records, node: Integers) -> tuple[Integers, Floats, Integers, Integers]:
        attribute = records["attribute"].astype(np.int64)
        first_route, owner, branch = outcome_branches(training.table, attribute, records["first_route"], grown.routes)
        return attribute, thresholds_of(records, training, settings), first_route, children[node[owner], branch]

    others = np.flatnonzero(~is_node)
    stand_ins = grown.nodes[others[np.argsort(place[grown.nodes["parent"][others]], kind="stable")]]
    owners, every, is_regression = place[stand_ins["parent"]], np.arange(len(nodes)), settings.task == "regression"
    return Tree(
        *tests(nodes, every),
        class_cases=summaries[:, :1].copy() if is_regression else summaries,
        mean=summaries[:, 1].copy() if is_regression else None,
        squares=summaries[:, 2].copy() if is_regression else None,
        improvement=np.where(nodes["attribute"] == LEAF, 0.0, nodes["score"]),
        heavier=children[every, nodes["majority"]],
        surrogates=Surrogates(owners, *tests(stand_ins, owners), stand_ins["score"], stand_ins["risk"]),
        is_strict=tests_strictly(settings),
    )


def tests_strictly(settings: Settings) -> bool:
    """rpart tests x < c. The textbooks on Φ and on survival trees test x <= c."""
    return settings.criterion != "phi" and settings.task != "survival"


def thresholds_of(records: Records, training: Training, settings: Settings) -> Floats:
    low, high = np.full((2, len(records["attribute"])), np.nan)
    attribute, below, above = (np.ascontiguousarray(records[name]) for name in ("attribute", "below", "above"))
    for numeric, distinct in training.distinct.items():
        tests = np.flatnonzero(attribute == numeric)
        low[tests], high[tests] = distinct[below[tests]], distinct[above[tests]]
    return low + 0.0 if settings.criterion == "phi" else middle(low, high, tests_strictly(settings))


@kernel
def _number_depth_first(nodes: Records, on_left: Integers, place: Integers) -> None:
    """`on_left` starts as ones. It becomes the distance from each node to its second child."""
    for i in range(len(nodes) - 1, 0, -1):
        if nodes[i].branch != SURROGATE:
            size = place[i] + 1  # `place` counts descendants first.
            place[nodes[i].parent] += size
            on_left[nodes[i].parent] += size * (nodes[i].branch == 0)
    place[0] = 0
    for i in range(1, len(nodes)):
        place[i] = place[nodes[i].parent] + (on_left[nodes[i].parent] if nodes[i].branch == 1 else 1)
