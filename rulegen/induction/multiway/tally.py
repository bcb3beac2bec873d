"""From a skeleton to the finished tree, by counting the cases that reach each node."""

import numpy as np

from rulegen.compiler import kernel
from rulegen.induction.grown import outcome_branches
from rulegen.induction.multiway.descent import Descent, descend, is_dealt, new_descent, with_room
from rulegen.induction.multiway.measures import weigh_classes
from rulegen.induction.multiway.skeleton import Skeleton
from rulegen.induction.table import Records, Table, Training
from rulegen.schema import Floats
from rulegen.tree import LEAF, Tree

_VISIT = np.dtype([("node", "i8"), ("parent", "i8")])
_EMPTY = -1
"""Stands for all the branches of a node that no case took. They share one leaf, the node's last."""

_CELLS_A_TURN = 200_000


def tally(skeleton: Skeleton, training: Training) -> Tree:
    table = training.table
    visits, class_cases = _visit_all(table, skeleton, training.cases)
    node, parent = visits["node"], visits["parent"]
    splits = skeleton.splits[node]
    attribute = np.where(node == _EMPTY, LEAF, splits["attribute"]).astype(np.int64)

    branches = np.where(attribute == LEAF, 0, splits["branches"])
    first_branch = np.cumsum(branches) - branches
    empty_child = np.zeros(len(node), np.int64)
    empty_child[parent[node == _EMPTY]] = np.flatnonzero(node == _EMPTY)
    child_of = np.repeat(empty_child, branches)
    children = np.flatnonzero(node > 0)
    child_of[first_branch[parent[children]] + node[children] - splits["first_child"][parent[children]]] = children
    first_route, owner, branch = outcome_branches(table, attribute, splits["first_route"], skeleton.routes)
    routes = child_of[first_branch[owner] + branch - 1]

    threshold = np.full(len(node), np.nan)
    for numeric, distinct in training.distinct.items():
        tests = np.flatnonzero(attribute == numeric)
        threshold[tests] = distinct[splits["cut"][tests]] + 0.0  # -0.0 becomes 0.0
    return Tree(attribute, threshold, first_route, routes, class_cases)


def _visit_all(table: Table, skeleton: Skeleton, cases: Records) -> tuple[Records, Floats]:
    descent, height = new_descent(table, 0, cases), 1
    visits: list[Records] = []
    class_cases: list[Floats] = []
    room, done = _CELLS_A_TURN // table.classes, 0
    while height:
        seen, counted = np.empty(room, _VISIT), np.empty((room, table.classes))
        height, count = _visit(table, skeleton, descent, height, done, seen, counted)
        descent = with_room(descent, height)
        visits.append(seen[:count])
        class_cases.append(counted[:count])
        done += count
    return np.concatenate(visits), np.concatenate(class_cases)


@kernel
def _visit(
    table: Table, skeleton: Skeleton, descent: Descent, height: int, done: int, visits: Records, class_cases: Floats
) -> tuple[int, int]:
    """Take one turn. A frame's `task` is its node's place among all visits, so its children know their parent."""
    count = 0
    while height and count < len(visits):
        frame = descent.frames[height - 1]
        split = skeleton.splits[frame.node]
        if frame.to_deal == 0:
            visits[count].node, visits[count].parent = frame.node, frame.task
            weigh_classes(descent.cases[frame.start : frame.end], class_cases[count])
            frame.task, frame.to_deal = done + count, 1
            count += 1
        elif split.attribute == LEAF:
            height -= 1
        elif is_dealt(split, frame):
            if frame.filled < split.branches:
                visits[count].node, visits[count].parent = _EMPTY, frame.task
                weigh_classes(descent.cases[:0], class_cases[count])
                count += 1
            height -= 1
        else:
            pushed = descend(table, split, skeleton.routes, descent, height)
            if not pushed:
                break
            height = pushed
    return height, count
