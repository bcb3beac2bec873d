"""The matcher's walk through a tree as a table of steps, which a program follows without knowing the kind of tree.

A *test* is a node's own or a surrogate. Each of its outcomes, unknown included, is a *route*, from which one or more
*steps* lead on. A path starts on route 0. Its weight is the product of its steps' shares and its doubt the sum of
theirs. An answer is weak if the weighted doubts add up to more than nothing.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rulegen.export.programs.findings import Finding, Test
from rulegen.rules.matcher import EVERY_BRANCH, Network
from rulegen.tree import LEAF, NOWHERE

UNKNOWN = -1
WALKING = -2
_FLAW = 1_000_000  # It outweighs all that is known on a path.


class Step(NamedTuple):
    route: int
    share: float
    doubt: int
    node: int  # at which the path comes to rest; WALKING; or NOWHERE if its rule was edited away
    test: int = NOWHERE  # the next
    place: int = NOWHERE  # of its attribute
    threshold: float = 0.0
    first_route: int = WALKING  # Its outcome is added to it


class Walk:
    def __init__(self, network: Network, findings: Mapping[int, Finding], node_of: Sequence[int]) -> None:
        """`node_of` gives for each node of the tree the one whose answer it has."""
        self.network, self.node_of, self._findings = Network(*(each.tolist() for each in network)), node_of, findings

    def is_leaf(self, node: int) -> bool:
        return bool(self.network.attribute[node] == LEAF)

    def branches(self, node: int) -> dict[int, Test]:
        """Each child, with the test that leads to it."""
        outcomes = defaultdict[int, list[int]](list)
        for outcome, child in enumerate(self._routes(node)):
            outcomes[child].append(outcome)
        return {child: self.having(node, outcomes[child]) for child in self._children(node)}

    def having(self, test: int, outcomes: list[int]) -> Test:
        finding = self._findings[self.network.attribute[test]]
        if finding.values:
            return finding.among(outcomes)
        below = finding.at_most(self.network.threshold[test])
        if outcomes == [0, 1]:
            return below._replace(op="<=", number=sys.float_info.max)
        return below.opposite if outcomes == [1] else below

    @cached_property
    def steps(self) -> list[Step]:
        """In the order of their routes."""
        return [self._to(0, 0, 1.0, 0), *(step for test in sorted(self.steps_from) for step in self.steps_from[test])]

    @cached_property
    def steps_from(self) -> dict[int, list[Step]]:
        return {
            test: [step for each in range(UNKNOWN, len(self._routes(test))) for step in self._steps(node, test, each)]
            for node, test in self.tests
        }

    @cached_property
    def tests(self) -> list[tuple[int, int]]:
        """Each with its node, and after all that lead to it."""
        tests = []
        for node in range(len(self.node_of)):
            test = NOWHERE if self.is_leaf(node) else node
            while test != NOWHERE:
                tests.append((node, test))
                test = self.network.stand_in[test]
        return tests

    @cached_property
    def sizes(self) -> list[int]:
        """The nodes in each subtree."""
        sizes = [1] * len(self.node_of)
        for node in reversed(range(len(sizes))):
            sizes[node] += sum(sizes[child] for child in self._children(node))
        return sizes

    @cached_property
    def spreads(self) -> bool:
        """Whether a patient can come to rest at several nodes."""
        return any(step.share < 1 for step in self.steps)

    def first_route(self, test: int) -> int:
        return int(self.network.first_route[test] + test + 2)

    def _children(self, node: int) -> list[int]:
        return sorted(set(self._routes(node)) - {NOWHERE})

    def _routes(self, test: int) -> list[int]:
        return list(self.network.routes[self.network.first_route[test] : self.network.first_route[test + 1]])

    def _steps(self, node: int, test: int, outcome: int) -> Iterator[Step]:
        network, route, doubt = self.network, self.first_route(test) + outcome, 1 if outcome == UNKNOWN else -1
        fill, threshold = network.fills[network.attribute[test]], network.threshold[test]
        if outcome == UNKNOWN and not math.isnan(fill):
            outcome = int(fill if math.isnan(threshold) else fill > threshold)
        child = NOWHERE if outcome == UNKNOWN else network.routes[network.first_route[test] + outcome]
        flaw, last_resort = _FLAW * (outcome != UNKNOWN and test == node), network.last_resort[node]
        if child != NOWHERE:
            yield self._to(child, route, 1.0, doubt)
        elif network.stand_in[test] != NOWHERE:
            yield self._to(network.stand_in[test], route, 1.0, flaw)
        elif last_resort == NOWHERE:
            yield Step(route, 1.0, _FLAW, self.node_of[node])
        elif last_resort == EVERY_BRANCH:
            children = (child for child in self._children(node) if network.share[child] > 0)
            yield from (self._to(child, route, network.share[child], 1 + flaw) for child in children)
        else:
            yield self._to(last_resort, route, 1.0, 1 + flaw)

    def _to(self, test: int, route: int, share: float, doubt: int) -> Step:
        if self.is_leaf(test):
            return Step(route, share, doubt, self.node_of[test])
        place, threshold = self.network.attribute[test], self.network.threshold[test]
        threshold = 0.0 if math.isnan(threshold) else threshold
        return Step(route, share, doubt, WALKING, test, place, threshold, self.first_route(test))
