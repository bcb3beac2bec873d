"""Error-based pruning with subtree raising."""

import threading
from itertools import repeat
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner, kernel, thread_count, thread_pool
from rulegen.induction.multiway.descent import Descent, descend, is_dealt, new_descent, with_room, without_room
from rulegen.induction.multiway.measures import all_whole, pessimistic_errors, weigh_classes
from rulegen.induction.multiway.skeleton import Skeleton
from rulegen.induction.partition import Routes
from rulegen.induction.table import Records, Table, Training, reaches
from rulegen.language import Message
from rulegen.notices import progress
from rulegen.schema import Floats
from rulegen.tree import LEAF

# A frame's task: to prune its subtree, to decide once that is done, or only to estimate the subtree's errors.
_PRUNE, _DECIDE, _ESTIMATE = range(3)

_PRUNED = np.dtype([("errors", "f8"), ("cases", "i8")])
"""What pruning a node came to, and on how many cases (0 if any was a fraction).

Raising only ever adds cases to a node. So the same number of whole cases means the same cases, and the
subtree need not be visited again.
"""

_VERDICT = np.dtype([("weight", "f8"), ("with_test", "f8"), ("without", "f8"), ("heir", "i8")])
"""The estimates by which a test went, and the test that was raised to its place, if any."""

# The children of a node go to other threads if it is large, and the nodes above it hold few enough copies.
_PARTS_A_THREAD = 4
_SMALLEST_PART = 20_000
_MOST_COPIES = 8

_CASES_A_TURN = 5_000_000


class _Pruning(NamedTuple):
    skeleton: Records
    routes: Routes
    pruned: Records
    verdicts: Records
    confidence: float
    z: float


def prune(skeleton: Skeleton, training: Training, confidence: float) -> Records:
    """Prune in place. The verdicts know a test by its `first_child`."""
    pruned, verdicts = (np.zeros(len(skeleton.splits), kind) for kind in (_PRUNED, _VERDICT))
    crew = _Crew(training, _Pruning(*skeleton, pruned, verdicts, confidence, NormalDist().inv_cdf(1 - confidence)))
    progress.info(Message("Pruning the tree"))
    with thread_pool() as pool:
        try:
            pool.submit(crew.errors_after_pruning, 0, training.cases, 0).result()
        finally:
            crew.ended.set()  # After Ctrl-C the threads stop at their next turn.
    training.cases[training.cases["row"].astype(np.intp)] = training.cases.copy()  # back in the order of their rows
    return verdicts


class _Crew:
    """The threads that prune the children of a large node side by side."""

    def __init__(self, training: Training, pruning: _Pruning) -> None:
        self._table, self._pruning, self._most_held = training.table, pruning, _MOST_COPIES * len(training.cases)
        self._part = max(_SMALLEST_PART, len(training.cases) // (_PARTS_A_THREAD * thread_count()))
        self._cores, self.ended = threading.Semaphore(thread_count()), threading.Event()

    def errors_after_pruning(self, node: int, cases: Records, held: int) -> float:
        with self._cores:  # Held between turns too, so that few stacks take room at once.
            descent, height = new_descent(self._table, node, cases), 1
            shared = bool(descent.frames[0]["weight"] > self._part and held < self._most_held)
            while height and not self.ended.is_set():
                height, handed_over = _prune(self._table, self._pruning, descent, height, shared)
                if handed_over:
                    children, descent = descent.frames[1:height], without_room(descent, height, self._table, cases)
                    descent.frames[0]["returned"] += self._errors_of(children, descent.cases, held + len(cases))
                    height = 1
                descent = with_room(descent, height)
        return float(self._pruning.pruned[node]["errors"])

    def _errors_of(self, children: Records, cases: Records, held: int) -> float:
        parts = [cases[child["start"] : child["end"]] for child in children]
        self._cores.release()
        try:
            with thread_pool() as pool:
                return sum(pool.map(self.errors_after_pruning, children["node"], parts, repeat(held)))
        finally:
            self._cores.acquire()


@kernel
def _prune(table: Table, pruning: _Pruning, descent: Descent, height: int, shared: bool) -> tuple[int, bool]:
    """Take one turn. Return the stack's height, and whether the caller is to prune the root's children."""
    frames, work = descent.frames, 0
    while height and work < _CASES_A_TURN:
        frame = frames[height - 1]
        split, cases = pruning.skeleton[frame.node], descent.cases[frame.start : frame.end]
        errors = np.nan  # until the frame has its answer
        if frame.to_deal == 0:
            errors = _arrive(table, pruning, frame, cases, descent.by_class)
        elif not is_dealt(split, frame):
            pushed = descend(table, split, pruning.routes, descent, height)
            if not pushed:
                break
            if shared and height == 1:
                return pushed, True
            height, work = pushed, work + len(cases)
        elif frame.task == _PRUNE:
            frame.as_subtree, frame.returned, frame.task = frame.returned, 0.0, _DECIDE
            frames[height] = frame
            trial = frames[height]
            trial.node, trial.caller, trial.task, trial.to_deal = frame.largest, height - 1, _ESTIMATE, 0
            height += 1
        else:
            errors = _decide(pruning, frame) if frame.task == _DECIDE else frame.returned

        if not np.isnan(errors):
            height -= 1
            if height:
                frames[frame.caller].returned += errors
            if frame.task != _ESTIMATE:
                pruned = pruning.pruned[frame.node]
                pruned.errors, pruned.cases = errors, len(cases) * all_whole(table, cases, frame.weight)
    return height, False


@inner
def _arrive(table: Table, pruning: _Pruning, frame: Any, cases: Records, by_class: Floats) -> float:
    """The node's errors if they are known at once, else NaN."""
    frame.to_deal, frame.returned = 1, 0.0
    pruned, is_leaf = pruning.pruned[frame.node], pruning.skeleton[frame.node].attribute == LEAF
    if pruned.cases == len(cases) and all_whole(table, cases, frame.weight):
        return float(pruned.errors)
    if is_leaf or frame.task == _PRUNE:
        weight, errors = weigh_classes(cases, by_class)
        frame.as_leaf = pessimistic_errors(weight, errors, pruning.confidence, pruning.z)
    return float(frame.as_leaf) if is_leaf else np.nan


@inner
def _decide(pruning: _Pruning, frame: Any) -> float:
    """Make the node a leaf, keep it, or raise its largest child. Return its errors, or NaN to prune it again."""
    as_largest, verdict = frame.returned, pruning.verdicts[pruning.skeleton[frame.node].first_child]
    verdict.weight, verdict.with_test, verdict.without = frame.weight, frame.as_subtree, frame.as_leaf
    if reaches(frame.as_subtree + 0.1, frame.as_leaf) and reaches(as_largest + 0.1, frame.as_leaf):
        pruning.skeleton[frame.node].attribute = LEAF
        return float(frame.as_leaf)
    if reaches(frame.as_subtree + 0.1, as_largest):
        verdict.without, verdict.heir = as_largest, pruning.skeleton[frame.largest].first_child
        pruning.skeleton[frame.node] = pruning.skeleton[frame.largest]
        pruning.pruned[frame.node].cases = 0
        frame.task, frame.to_deal = _PRUNE, 0
        return np.nan
    return float(frame.as_subtree)
