"""What each step of pruning removed, with the figures by which it judged."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rulegen.induction.binary import binary_tree
from rulegen.induction.replay import Replay
from rulegen.rules.outline import branches, place_named, walk
from rulegen.rules.size import LEAST_CP, best_first, complexities, outlives, pruned, risks
from rulegen.schema import Floats
from rulegen.tree import LEAF, NOWHERE, Tree


@dataclass(frozen=True)
class Removal:
    """A test that went, and those below it with it."""

    node: str
    attribute: str
    step: str  # "collapse", "estimate", "cp" or "max-rules"
    cases: float
    leaves: int | None = None  # that it had when it was judged
    errors: tuple[float, float] | None = None  # with the test and without: estimated, or in training
    complexity: float | None = None  # the cp up to which it would stay
    price: float | None = None
    replaced_by: str | None = None  # the node that was raised to its place; None if it became a leaf


def removals(replay: Replay, final: Tree, costs: Floats) -> Iterator[Removal]:
    """In the order of the steps. Of each step the highest only."""
    settings, pruning = replay.settings, _Pruning(replay)
    if len(replay.tree) == 1:
        return
    if not replay.is_binary:
        yield from pruning.cut_to(replay.collapsed, "collapse", costs[:0])  # These counts have the costs in them.
        if settings.prune:
            yield from pruning.by_estimates()
    if settings.max_rules:
        if replay.is_binary:
            unlimited = binary_tree(replay.sample, replace(settings, max_rules=None, folds=0))
        else:
            unlimited = pruning.tree if settings.cp is None else pruned(pruning.tree, max(settings.cp, LEAST_CP), costs)
        yield from pruning.cut_to(unlimited, "cp", costs)
        yield from pruning.cut_to(best_first(unlimited, settings.max_rules), "max-rules", costs)
    yield from pruning.cut_to(final, "cp", costs)


class _Pruning:
    """The tree as the steps so far have left it. Its tests keep the names that they had when they were grown."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self.tree = replay, replay.tree
        places = walk(place_named(replay.tree, None), lambda place: branches(replay.tree, place))
        self._names = {place.node: place.name for place in places}

    def cut_to(self, after: Tree, step: str, costs: Floats) -> Iterator[Removal]:
        tree, names, waiting = self.tree, {}, [(0, 0)]
        risk = None if tree.curves else risks(tree, costs)
        earned = complexities(tree, costs) if step == "cp" else np.zeros(len(tree))
        while waiting:
            node, twin = waiting.pop()
            if tree.attribute[node] == LEAF:
                continue
            if after.attribute[twin] != LEAF:
                names[twin] = self._names[node]
                twins = dict(zip(tree.routes_of(node).tolist(), after.routes_of(twin).tolist(), strict=True))
                waiting += sorted(((child, other) for child, other in twins.items() if child != NOWHERE), reverse=True)
            elif step == "max-rules":
                yield self._removal(node, step)
            elif step == "collapse":
                yield self._weighed(self._removal(node, step), node, risk, earned)
            else:
                gone = replace(self._removal(node, step), price=after.cp)
                if outlives(earned[node], after.cp):  # CART's single pass can cut what the exact figure would keep.
                    yield gone
                else:
                    yield self._weighed(replace(gone, complexity=float(earned[node])), node, risk, earned)
        self.tree, self._names = after, names

    def by_estimates(self) -> Iterator[Removal]:
        (after, kept, verdicts), tree, waiting = self._replay.estimated(), self.tree, [0]
        while waiting:
            node = waiting.pop()
            if (verdict := verdicts.get(node)) is None:
                waiting += sorted(set(tree.routes_of(node).tolist()), reverse=True)
                continue
            gone = replace(self._removal(node, "estimate"), cases=verdict.cases)
            gone = replace(gone, errors=(verdict.with_test, verdict.without))
            yield gone if verdict.heir is None else replace(gone, replaced_by=self._names[verdict.heir])
            waiting += [] if verdict.heir is None else [verdict.heir]
        tests = np.flatnonzero(after.attribute != LEAF).tolist()
        self.tree, self._names = after, {twin: self._names[node] for twin, node in zip(tests, kept, strict=True)}

    def _removal(self, node: int, step: str) -> Removal:
        attribute = self._replay.sample.schema.attributes[self.tree.attribute[node]]
        return Removal(self._names[node], attribute.name, step, float(self.tree.cases[node]))

    def _weighed(self, gone: Removal, node: int, risk: Floats | None, earned: Floats) -> Removal:
        """With the tests that still stood below it: those that earn less had gone before."""
        if risk is None:
            return gone
        tree, below = self.tree, np.arange(node, self.tree.end[node])
        tests = below[(tree.attribute[below] != LEAF) & ~outlives(earned[node : node + 1], earned[below])]
        children = below[1:][np.isin(tree.parent[below[1:]], tests)]
        saved = risk[tests].sum() - risk[children].sum()
        errors = max(float(risk[node] - saved), 0.0), float(risk[node])
        return replace(gone, leaves=1 + len(children) - len(tests), errors=errors)
