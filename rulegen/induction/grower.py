"""The growth loop, and the sharing of its work among threads.

A *pile* is a stack of nodes that wait to be split. Their cases lie side by side in the pile's arrays, the top
node's last, so that its children can take its place and, when fractions multiply them, the room behind it.
"""

from concurrent.futures import FIRST_COMPLETED, Executor, wait
from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner, kernel, thread_count
from rulegen.induction.measures import EPSILON, exceeds, weigh_classes, xlogx_table
from rulegen.induction.partition import Deal, copy, deal_cases, deal_list, new_deal, plan, takes_cases
from rulegen.induction.search import Search, best_attribute, new_search
from rulegen.induction.table import CASE, Integers, Records, Table, Training
from rulegen.language import Message
from rulegen.notices import progress
from rulegen.tree import LEAF

GROWN = np.dtype(
    [(name, "i8") for name in ("parent", "branch", "attribute", "below", "above")]
    + [("weight", "f8"), ("errors", "f8")]
)
"""A node that holds cases. Parents come before their children; the order otherwise depends on timing."""

_WAITING = np.dtype([(name, "i8") for name in ("parent", "branch", "start", "end", "attribute", "cut", "to_deal")])
"""A node to split or, once it has a test, the children from branch `to_deal` on; `parent` is then the node."""

# A turn ends after this much work, to let idle threads take a share and Ctrl-C get through.
_CELLS_A_TURN = 4_000_000
_NODES_A_TURN = 8192


class _Pile(NamedTuple):
    waiting: Records
    cases: Records
    lists: Integers
    limit: int  # where the pile's room ends; another pile may own the rest of the arrays


class _Workspace(NamedTuple):
    search: Search
    deal: Deal
    cases: Records
    entries: Integers


def grow(training: Training, lists: Integers, min_cases: float, pool: Executor) -> Records:
    """Split until no node can be split. A node's split depends on its cases alone, never on the thread."""
    table, rows = training.table, len(training.cases)
    xlogx = xlogx_table(rows)

    def take_turn(pile: _Pile, workspace: _Workspace | None) -> tuple[Records, _Pile, _Workspace | None]:
        if workspace is None:
            size = pile.limit - pile.waiting[0]["start"]
            search = new_search(table, min_cases, xlogx)
            workspace = _Workspace(search, new_deal(table, size), np.empty(size, CASE), np.empty(size, np.int64))
        waiting = np.empty(len(pile.waiting) + len(workspace.deal.known) + _NODES_A_TURN, _WAITING)
        waiting[: len(pile.waiting)] = pile.waiting
        nodes = np.empty(_NODES_A_TURN, GROWN)
        height, grown, needed = _grow(table, pile._replace(waiting=waiting), len(pile.waiting), workspace, nodes)
        pile = pile._replace(waiting=waiting[:height])
        if needed:
            return nodes[:grown], _moved(pile, needed), None
        return nodes[:grown], pile, workspace

    chunks: list[Records] = []
    count, finished = 0, 0.0
    root = _Pile(np.array([(0, 0, 0, rows, LEAF, 0, 0)], _WAITING), training.cases.copy(), lists, rows)
    running = {pool.submit(take_turn, root, None)}
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for turn in done:
            nodes, pile, workspace = turn.result()
            for parents in nodes["parent"], pile.waiting["parent"]:
                parents[parents < 0] = count + ~parents[parents < 0]
            chunks.append(nodes)
            count += len(nodes)
            finished += nodes["weight"][nodes["attribute"] == LEAF].sum()
            if len(pile.waiting) > 1 and len(running) + len(done) < thread_count():
                lower, pile = _halves(pile)
                running.add(pool.submit(take_turn, lower, None))
            if len(pile.waiting):
                running.add(pool.submit(take_turn, pile, workspace))
        progress.info(Message("Growing the tree: {share:.0%}", share=finished / rows))
    return np.concatenate(chunks)


def _halves(pile: _Pile) -> tuple[_Pile, _Pile]:
    starts = pile.waiting["start"]
    middle = 1 + np.abs(starts[1:] - (starts[0] + pile.waiting[-1]["end"]) / 2).argmin()
    lower = pile._replace(waiting=pile.waiting[:middle], limit=int(starts[middle]))
    return lower, pile._replace(waiting=pile.waiting[middle:])


def _moved(pile: _Pile, needed: int) -> _Pile:
    """The same pile in arrays of its own, with room beyond position `needed`."""
    start, end = pile.waiting[0]["start"], pile.waiting[-1]["end"]
    room = int(2 * (needed - start))
    cases, lists = np.empty(room, CASE), np.empty((len(pile.lists), room), np.int64)
    cases[: end - start], lists[:, : end - start] = pile.cases[start:end], pile.lists[:, start:end]
    pile.waiting["start"] -= start
    pile.waiting["end"] -= start
    return _Pile(pile.waiting, cases, lists, room)


@kernel
def _grow(table: Table, pile: _Pile, height: int, workspace: _Workspace, nodes: Records) -> tuple[int, int, int]:
    """Take one turn. Return the pile's height, the nodes written, and the room needed if it ran out.

    A parent written in this turn is named by the complement of its place in `nodes`.
    """
    grown = cells = 0
    most = len(pile.waiting) - len(workspace.deal.known)
    while 0 < height < most and grown < len(nodes) and cells < _CELLS_A_TURN:
        top = pile.waiting[height - 1]
        if top.attribute == LEAF:
            node = nodes[grown]
            _choose_test(table, pile, top, workspace.search, node)
            top.parent, top.attribute, top.cut, top.to_deal = ~grown, node.attribute, node.below, 1
            grown += 1
            height -= node.attribute == LEAF
        else:
            cells += (top.end - top.start) * len(table.values)
            height, needed = _deal_round(table, pile, height, workspace)
            if needed:
                return height, grown, needed
    return height, grown, 0


@inner
def _choose_test(table: Table, pile: _Pile, top: Any, search: Search, node: Any) -> None:
    cases = pile.cases[top.start : top.end]
    node.parent, node.branch, node.attribute = top.parent, top.branch, LEAF
    node.weight, node.errors = weigh_classes(cases, search.by_class)
    if node.errors >= EPSILON and not exceeds(2 * search.scorer.min_cases, node.weight):
        node.attribute = best_attribute(table, cases, pile.lists, top.start, node.weight, search)
    if node.attribute != LEAF:
        best = search.candidates[node.attribute]
        node.below, node.above = best.below, best.above


@inner
def _deal_round(table: Table, pile: _Pile, height: int, workspace: _Workspace) -> tuple[int, int]:
    """Push children of the top node. Return the height, and the room needed if it ran out."""
    top, deal = pile.waiting[height - 1], workspace.deal
    parent, cases = top.parent, pile.cases[top.start : top.end]
    round_ = plan(table, top.attribute, top.cut, cases, top.to_deal, deal)
    is_last = round_.after > round_.branches
    start = top.start if is_last else top.end
    if start + round_.room > pile.limit:
        return height, start + round_.room

    deal_cases(cases, round_, deal, workspace.cases)
    copy(workspace.cases[: round_.room], pile.cases[start:])
    for column in range(len(pile.lists)):
        deal_list(pile.lists[column][top.start : top.end], round_, deal, workspace.entries)
        copy(workspace.entries[: round_.room], pile.lists[column][start:])

    top.to_deal = round_.after
    height -= is_last
    for branch in range(round_.first, round_.after):
        if takes_cases(deal, branch):
            child = pile.waiting[height]
            child.parent, child.branch, child.attribute = parent, branch - 1, LEAF
            child.start, child.end = start + deal.start[branch], start + deal.end[branch]
            height += 1
    return height, 0
