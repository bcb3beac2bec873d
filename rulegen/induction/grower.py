"""The growth loop, and the sharing of its work among threads.

A *pile* is a stack of nodes that wait to be split. Their cases lie side by side in the pile's arrays, the top
node's last, so that its children can take its place and, when fractions multiply them, the room behind it.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner, kernel, thread_count
from rulegen.induction.grown import GROWN, NO_ROUTES, SURROGATE, Grown, Search
from rulegen.induction.partition import Deal, copy, deal_cases, deal_list, new_deal, plan, takes_cases
from rulegen.induction.table import CASE, Integers, Records, Table, Training, reaches
from rulegen.language import Message
from rulegen.notices import progress
from rulegen.tree import LEAF

_WAITING = np.dtype(
    [(name, "i8") for name in ("parent", "branch", "start", "end", "depth", "branches", "to_deal")]
    + [("ceiling", "f8"), ("bottleneck", "f8")]
)
"""A node to split or, once it has `branches`, its children from branch `to_deal` on; `parent` is then the node."""

# A turn ends after this much work, to let idle threads take a share and Ctrl-C get through.
_CELLS_A_TURN = 4_000_000
_NODES_A_TURN = 8192


class Limits(NamedTuple):
    max_depth: int
    min_split: float
    price: float = 0.0  # of a split, in risk: where none can earn it, growth stops
    least_score: float = 0.0


class Method(NamedTuple):
    """All that the grower knows of an algorithm."""

    new_search: Callable[[int], Search]  # for nodes of up to so many cases
    limits: Limits
    spreads: bool  # a case that has no branch; else it stays at the node
    summary: int = 0  # numbers for each node
    tests: int = 1  # for each node, surrogates included
    most_splits: int | None = None  # Those of the best scores are grown, and perhaps others.


class _Pile(NamedTuple):
    waiting: Records
    cases: Records
    lists: Integers
    limit: int  # where the pile's room ends; another pile may own the rest of the arrays


class _Workspace(NamedTuple):
    search: Search
    deal: Deal
    cases: Records
    entries: Integers  # in the same memory


def grow(training: Training, lists: Integers, method: Method, pool: Executor) -> Grown:
    """Split until no node can be split. A node's split depends on its cases alone, never on the thread."""
    table, rows, limits = training.table, len(training.cases), method.limits
    harvest = _Harvest(training, method)

    def take_turn(pile: _Pile, workspace: _Workspace | None) -> tuple[Grown, _Pile, _Workspace | None]:
        if workspace is None:
            size = int(pile.limit - pile.waiting[0]["start"])
            deal, dealt = new_deal(table, size, method.spreads), np.empty(size, CASE)
            workspace = _Workspace(method.new_search(size), deal, dealt, dealt.view(np.int64))
        waiting = np.empty(len(pile.waiting) + len(workspace.deal.known) + _NODES_A_TURN, _WAITING)
        waiting[: len(pile.waiting)] = pile.waiting
        grown, height, pile = harvest.blank(), len(pile.waiting), pile._replace(waiting=waiting)
        height, needed = _grow(table, pile, height, workspace, limits, grown, method.tests)
        pile = pile._replace(waiting=waiting[:height])
        return (grown, _moved(pile, needed), None) if needed else (grown, pile, workspace)

    root = _Pile(np.array([(0, 0, 0, rows, 0, 0, 0, np.inf, np.inf)], _WAITING), training.cases.copy(), lists, rows)
    running = {pool.submit(take_turn, root, None)}
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        while done:
            grown, pile, workspace = done.pop().result()  # A turn that was kept would keep its workspace.
            harvest.add(grown, pile.waiting["parent"])
            limits = limits._replace(least_score=harvest.least_score)
            if len(pile.waiting) > 1 and len(running) + len(done) + 1 < thread_count():
                (lower, pile), workspace = _halves(pile), None  # Half a pile needs a smaller workspace.
                running.add(pool.submit(take_turn, lower, None))
            if len(pile.waiting):
                running.add(pool.submit(take_turn, pile, workspace))
    return harvest.whole()


class _Harvest:
    """What the turns have grown. Within its turn, a parent is named by the complement of its place."""

    def __init__(self, training: Training, method: Method) -> None:
        self._method, self._outcomes = method, int(training.table.branches.max(initial=0)) + 1
        self._weight, self._finished = training.cases["weight"].sum(), 0.0
        self._parts: list[tuple[Any, ...]] = []
        self._used, self._best, self.least_score = np.zeros(3, np.int64), np.empty(0), 0.0

    def blank(self) -> Grown:
        method = self._method
        # Short turns let the score that a split needs rise early.
        nodes = min(
            _NODES_A_TURN, 64 + (method.most_splits or _NODES_A_TURN), 1 + _CELLS_A_TURN // (method.summary + 1)
        )
        routes = np.empty(method.tests * (self._outcomes + 16 * nodes), np.uint16)
        return Grown(np.empty(nodes * method.tests, GROWN), routes, np.empty((nodes, method.summary)), 0 * self._used)

    def add(self, grown: Grown, waiting_parents: Integers) -> None:
        nodes, routes = grown.nodes[: grown.used[0]], grown.routes[: grown.used[1]]
        for parents in nodes["parent"], waiting_parents:
            parents[parents < 0] = self._used[0] + ~parents[parents < 0]
        nodes["first_route"][nodes["first_route"] != NO_ROUTES] += self._used[1]
        self._parts.append((nodes, routes, grown.summaries[: grown.used[2]]))
        self._used += grown.used
        if most := self._method.most_splits:
            splits = nodes["bottleneck"][(nodes["attribute"] != LEAF) & (nodes["branch"] != SURROGATE)]
            self._best = np.sort(np.append(self._best, splits))[-most:]
            self.least_score = float(self._best[0]) * (1 - 1e-6) if len(self._best) == most else 0.0
        self._finished += nodes["weight"][nodes["attribute"] == LEAF].sum()
        progress.info(Message("Growing the tree: {share:.0%}", share=self._finished / self._weight))

    def whole(self) -> Grown:
        nodes, routes, summaries = map(np.concatenate, zip(*self._parts, strict=True))
        return Grown(nodes, routes, summaries, self._used)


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
def _grow(
    table: Table, pile: _Pile, height: int, workspace: _Workspace, limits: Limits, grown: Grown, tests: int
) -> tuple[int, int]:
    """Take one turn. Return the pile's height, and the room needed if it ran out."""
    cells, outcomes = 0, len(workspace.deal.known)
    while 0 < height < len(pile.waiting) - outcomes and cells < _CELLS_A_TURN:
        top = pile.waiting[height - 1]
        if top.branches:
            cells += (top.end - top.start) * len(table.values)
            height, needed = _deal_round(pile, height, workspace)
            if needed:
                return height, needed
        elif grown.used[2] == len(grown.summaries) or grown.used[1] + tests * outcomes > len(grown.routes):
            break
        else:
            _split(table, pile, top, workspace.search, limits, grown)
            height -= top.branches == 0
    return height, 0


@inner
def _split(table: Table, pile: _Pile, top: Any, search: Search, limits: Limits, grown: Grown) -> None:
    cases, node = pile.cases[top.start : top.end], grown.nodes[grown.used[0]]
    node.parent, node.branch, node.attribute, node.first_route = top.parent, top.branch, LEAF, NO_ROUTES
    node.score, node.majority = 0.0, 0
    size = search.assess(cases, node, grown.summaries[grown.used[2]])
    top.parent, top.to_deal = ~grown.used[0], 1
    top.ceiling = (node.risk if node.risk < top.ceiling else top.ceiling) - limits.price
    grown.used[0] += 1
    grown.used[2] += 1
    may_split = top.ceiling > 0 and top.depth < limits.max_depth and top.bottleneck >= limits.least_score
    if may_split and reaches(size, limits.min_split):
        search.choose(table, cases, pile.lists, top.start, node)
    node.bottleneck = top.bottleneck = node.score if node.score < top.bottleneck else top.bottleneck
    if node.attribute == LEAF or node.bottleneck < limits.least_score:
        node.attribute, node.branches = LEAF, 0
    else:
        search.send(table, cases, pile.lists, top.start, grown)
    top.branches = node.branches


@inner
def _deal_round(pile: _Pile, height: int, workspace: _Workspace) -> tuple[int, int]:
    """Push children of the top node. Return the height, and the room needed if it ran out."""
    top, deal = pile.waiting[height - 1], workspace.deal
    cases = pile.cases[top.start : top.end]
    parent, depth, ceiling, bottleneck = top.parent, top.depth, top.ceiling, top.bottleneck
    round_ = plan(cases, top.branches, top.to_deal, deal)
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
            child.parent, child.branch, child.branches = parent, branch - 1, 0
            child.depth, child.ceiling, child.bottleneck = depth + 1, ceiling, bottleneck
            child.start, child.end = start + deal.start[branch], start + deal.end[branch]
            height += 1
    return height, 0
