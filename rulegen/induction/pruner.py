"""Error-based pruning with subtree raising."""

import threading
from itertools import repeat
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner, kernel, thread_count, thread_pool
from rulegen.induction.descent import CASES_A_TURN, Descent, descend, new_descent, with_room
from rulegen.induction.measures import pessimistic_errors, reaches, weigh_classes
from rulegen.induction.table import Records, Table, Training
from rulegen.language import Message
from rulegen.notices import progress
from rulegen.tree import LEAF

# What a frame does next. It prunes its subtree, or only estimates the subtree's errors on the frame's cases.
_PRUNE, _ESTIMATE, _RETURN, _TRY_LARGEST, _DECIDE = range(5)

_PRUNED = np.dtype([("errors", "f8"), ("cases", "i8")])
"""What pruning a node came to, and on how many cases (0 if any was a fraction).

Raising only ever adds cases to a node. So the same number of whole cases means the same cases, and the
subtree need not be visited again.
"""

_PARTS_A_THREAD = 8
_SMALLEST_PART = 5000
_DEEPEST_PART = 40


class _Pruning(NamedTuple):
    skeleton: Records
    pruned: Records
    confidence: float
    z: float


def prune(skeleton: Records, training: Training, confidence: float) -> None:
    """Prune in place. The children of a large node are pruned side by side."""
    table = training.table
    pruning = _Pruning(skeleton, np.zeros(len(skeleton), _PRUNED), confidence, NormalDist().inv_cdf(1 - confidence))
    part = max(_SMALLEST_PART, len(training.cases) // (_PARTS_A_THREAD * thread_count()))
    cores, ended = threading.Semaphore(thread_count()), threading.Event()

    def errors_after_pruning(node: int, cases: Records, depth: int) -> float:
        shared = len(cases) > part and depth < _DEEPEST_PART
        descent, height = new_descent(table, node, cases), 1
        while height and not ended.is_set():
            with cores:
                height, handed_over = _prune(table, pruning, descent, height, shared)
            if handed_over:
                children = descent.frames[1:height]
                parts = [descent.cases[child["start"] : child["end"]] for child in children]
                with thread_pool() as pool:
                    errors = pool.map(errors_after_pruning, children["node"], parts, repeat(depth + 1))
                    descent.frames[0]["returned"], height = sum(reversed(list(errors))), 1
            descent = with_room(descent, height)
        return float(pruning.pruned[node]["errors"])

    progress.info(Message("Pruning the tree"))
    with thread_pool() as pool:
        try:
            pool.submit(errors_after_pruning, 0, training.cases, 0).result()
        finally:
            ended.set()  # After Ctrl-C the threads stop at their next turn.


@kernel
def _prune(table: Table, pruning: _Pruning, descent: Descent, height: int, shared: bool) -> tuple[int, bool]:
    """Take one turn. Return the stack's height, and whether the caller is to prune the root's children."""
    frames, skeleton = descent.frames, pruning.skeleton
    work = 0
    while height and work < CASES_A_TURN:
        top = height - 1
        frame = frames[top]
        split, pruned, cases = (
            skeleton[frame.node],
            pruning.pruned[frame.node],
            descent.cases[frame.start : frame.end],
        )
        step, errors = frame.step, np.nan
        whole_cases = len(cases) if frame.weight == len(cases) else -1
        if step <= _ESTIMATE and whole_cases == pruned.cases:
            errors = pruned.errors
        elif step <= _ESTIMATE:
            work += len(cases)
            if step == _PRUNE or split.attribute == LEAF:
                weight, wrong = weigh_classes(cases, descent.by_class)
                frame.as_leaf = pessimistic_errors(weight, wrong, pruning.confidence, pruning.z)
            if split.attribute == LEAF:
                errors = frame.as_leaf
            else:
                pushed = descend(table, split, descent, frame, height, top, step)
                if not pushed:
                    break
                height, frame.returned = pushed, 0.0
                frame.step = _RETURN if step == _ESTIMATE else _TRY_LARGEST
                if shared and top == 0:
                    return height, True
        elif step == _TRY_LARGEST:
            frame.as_subtree, frame.returned, frame.step = frame.returned, 0.0, _DECIDE
            frames[height] = frame
            frames[height].node, frames[height].caller, frames[height].step = frame.largest, top, _ESTIMATE
            height += 1
        elif step == _DECIDE:
            errors = _decide(skeleton, frame)
            pruned.cases = 0
        else:
            errors = frame.returned

        if not np.isnan(errors):
            height = top
            if top:
                frames[frame.caller].returned += errors
            if step in (_PRUNE, _DECIDE):
                pruned.errors, pruned.cases = errors, max(whole_cases, 0)
    return height, False


@inner
def _decide(skeleton: Records, frame: Any) -> float:
    """Make the node a leaf, keep it, or raise its largest child. Return its errors, or NaN to prune it again."""
    as_largest = frame.returned
    if reaches(frame.as_subtree + 0.1, frame.as_leaf) and reaches(as_largest + 0.1, frame.as_leaf):
        skeleton[frame.node].attribute = LEAF
        return float(frame.as_leaf)
    if reaches(frame.as_subtree + 0.1, as_largest):
        skeleton[frame.node] = skeleton[frame.largest]
        frame.step = _PRUNE
        return np.nan
    return float(frame.as_subtree)
