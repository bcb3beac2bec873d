"""Sending cases down a skeleton, depth first. The stack is an array, so a tree may be of any depth."""

from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.measures import reaches
from rulegen.induction.partition import Deal, copy, deal_cases, new_deal, plan, takes_cases
from rulegen.induction.table import CASE, Floats, Records, Table

FRAME = np.dtype(
    [(name, "i8") for name in ("node", "start", "end", "free", "caller", "step", "largest")]
    + [(name, "f8") for name in ("weight", "as_leaf", "as_subtree", "returned")]
)
"""A node with its cases, `start` to `end`. From `free` on, the cases' array is the frame's to use."""

CASES_A_TURN = 5_000_000
"""A kernel returns after this much work, to let Ctrl-C through."""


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
    needed = top["free"] + max(2 * (top["end"] - top["start"]), deal.start[0] + deal.known[0])
    if needed > len(cases):
        cases = np.empty(2 * needed, CASE)
        cases[: top["free"]] = descent.cases[: top["free"]]
    return descent._replace(frames=frames, cases=cases)


@inner
def descend(table: Table, split: Any, descent: Descent, frame: Any, height: int, caller: int, step: int) -> int:
    """Push a frame for each branch that gets cases, the first on top. Return the height, or 0 if out of room."""
    frames, deal = descent.frames, descent.deal
    cases = descent.cases[frame.start : frame.end]
    branches, size = table.branches[split.attribute], plan(table, split.attribute, split.cut, cases, deal)
    if frame.free + size > len(descent.cases) or height + len(deal.known) > len(frames):
        return 0
    dealt = descent.cases[frame.free : frame.free + size]
    deal_cases(cases, branches, deal, dealt)
    start, free = frame.free, frame.free + size
    if deal.known[0] == 0:  # The same cases in another order: they can share the parent's memory.
        copy(dealt, cases)
        start, free = frame.start, frame.free

    heaviest = 0.0
    for branch in range(1, branches + 1):
        if reaches(deal.weight[branch], heaviest):
            heaviest, frame.largest = deal.weight[branch], split.first_child + branch - 1
    for branch in range(branches, 0, -1):
        if takes_cases(deal, branch):
            child = frames[height]
            child.node, child.caller, child.step = split.first_child + branch - 1, caller, step
            child.start, child.end, child.free = start + deal.start[branch], start + deal.end[branch], free
            child.weight = deal.weight[branch]
            height += 1
    return height
