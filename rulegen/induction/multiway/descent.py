"""Sending cases down a skeleton, depth first. The stack is an array, so a tree may be of any depth."""

from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.grown import NO_ROUTES
from rulegen.induction.partition import Deal, Routes, copy, deal_cases, mark, new_deal, plan, takes_cases
from rulegen.induction.table import CASE, Records, Table, reaches
from rulegen.schema import Floats

FRAME = np.dtype(
    [
        ("node", "i8"),
        ("start", "i8"),  # of the node's cases
        ("end", "i8"),
        ("weight", "f8"),
        ("free", "i8"),  # from here on, the array of cases is this frame's to use
        ("caller", "i8"),  # the frame that pushed this one
        ("to_deal", "i8"),  # the first branch that is still to be dealt; 0 on arrival
        ("largest", "i8"),  # child
        ("filled", "i8"),  # branches that took cases
        ("task", "i8"),  # This and the rest are for the walker's own use. Children inherit `task`.
        ("as_leaf", "f8"),
        ("as_subtree", "f8"),
        ("returned", "f8"),
    ]
)


class Descent(NamedTuple):
    frames: Records
    cases: Records
    deal: Deal
    by_class: Floats


def new_descent(table: Table, node: int, cases: Records) -> Descent:
    """A stack that holds one frame."""
    frames = np.zeros(1, FRAME)
    frames["node"], frames["end"], frames["free"] = node, len(cases), len(cases)
    frames["weight"] = cases["weight"].sum()
    return with_room(Descent(frames, cases, new_deal(table, len(cases)), np.empty(table.classes)), 1)


def with_room(descent: Descent, height: int) -> Descent:
    """Make sure that the top frame, if there is one, can be dealt."""
    frames, cases, deal, _ = descent
    if height + len(deal.known) > len(frames):
        frames = np.empty(2 * height + 16 * len(deal.known), FRAME)
        frames[:height] = descent.frames[:height]
    top = frames[max(height - 1, 0)]
    needed = top["free"] + 3 * (top["end"] - top["start"])  # The cases, and a round's fractions.
    if needed > len(cases):
        cases = np.empty(2 * needed, CASE)
        cases[: top["free"]] = descent.cases[: top["free"]]
    return descent._replace(frames=frames, cases=cases)


def without_room(descent: Descent, height: int, table: Table, home: Records) -> Descent:
    """Free what dealing has used, while the stack waits. Cases that were only reordered go back to their `home`."""
    used = descent.cases[: descent.frames[height - 1]["free"]]
    cases = home if len(used) == len(home) else np.empty_like(used)
    cases[:] = used
    return descent._replace(cases=cases, deal=new_deal(table, len(home)))


@inner
def is_dealt(split: Any, frame: Any) -> bool:
    return bool(frame.to_deal > split.branches)


@inner
def descend(table: Table, split: Any, routes: Routes, descent: Descent, height: int) -> int:
    """Deal a round of the top frame and push its branches, the first on top. Return the height; 0 if out of room."""
    frames, deal = descent.frames, descent.deal
    frame, caller = frames[height - 1], height - 1
    cases = descent.cases[frame.start : frame.end]
    mark(
        table,
        split.attribute,
        split.cut,
        routes[:0] if split.first_route == NO_ROUTES else routes[split.first_route :],
        cases,
    )
    round_ = plan(cases, split.branches, frame.to_deal, deal)
    if frame.free + round_.room > len(descent.cases) or height + len(deal.known) > len(frames):
        return 0
    dealt = descent.cases[frame.free : frame.free + round_.room]
    deal_cases(cases, round_, deal, dealt)
    start, free = frame.free, frame.free + round_.room
    if deal.known[0] == 0:  # The same cases in another order: they can share the parent's memory.
        copy(dealt, cases)
        start, free = frame.start, frame.free

    frame.to_deal, frame.filled, heaviest = round_.after, 0, 0.0
    for branch in range(1, round_.branches + 1):
        frame.filled += takes_cases(deal, branch)
        if reaches(deal.weight[branch], heaviest):
            heaviest, frame.largest = deal.weight[branch], split.first_child + branch - 1
    for branch in range(round_.after - 1, round_.first - 1, -1):
        if takes_cases(deal, branch):
            child = frames[height]
            child.node, child.caller, child.to_deal, child.task = split.first_child + branch - 1, caller, 0, frame.task
            child.start, child.end, child.free = start + deal.start[branch], start + deal.end[branch], free
            child.weight = deal.weight[branch]
            height += 1
    return height
