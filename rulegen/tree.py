"""A decision tree, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.schema import Floats

Integers = NDArray[np.int64]

LEAF = -1
NOWHERE = -1
"""The route of a value that the node never saw."""


class Surrogates(NamedTuple):
    """Tests that stand in for a node's own, laid out as those are. They are in the order of nodes, the best first."""

    node: Integers
    attribute: Integers
    threshold: Floats
    first_route: Integers
    routes: Integers
    agreement: Floats  # the share of the node's cases that it sends the same way
    adjusted: Floats  # the share of what the majority leaves


class Curves(NamedTuple):
    """What ended at each time, for the cases that came to rest at each node. Sorted by node."""

    node: Integers
    time: Floats
    censored: Floats
    events: Floats


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root. Nodes are numbered depth first, so a subtree is a run of nodes.

    An inner node owns a run of `routes` that names a child for each outcome of its test: below and above the
    threshold for a number, each value in order for a nominal attribute. Values may share a child.
    """

    attribute: Integers  # position in the schema, or LEAF
    threshold: Floats  # NaN unless the attribute is numeric
    first_route: Integers  # one longer than the others, to end the last run
    routes: Integers
    class_cases: Floats  # node by label: the patients that reached it

    class_weights: Floats | None = None  # the same by weight, if that differs
    mean: Floats | None = None
    squares: Floats | None = None  # about the mean
    improvement: Floats | None = None  # by the test, if the counts cannot tell it
    complexity: Floats | None = None  # the cp at which the test goes, if the weakest links cannot tell it
    heavier: Integers | None = None  # the child that took the training cases that no test placed; not stored

    surrogates: Surrogates | None = None  # None if an unknown value takes every branch
    curves: Curves | None = None
    fills: Floats | None = None  # what stands for an unknown value of each attribute
    is_strict: bool = False  # A threshold itself goes above.
    cp: float = 0.0  # at which the tree was cut
    validation: tuple[tuple[int, float, float], ...] = ()  # splits, cross-validated error and its standard error

    def __len__(self) -> int:
        return len(self.attribute)

    def routes_of(self, node: int) -> Integers:
        return self.routes[self.first_route[node] : self.first_route[node + 1]]

    @cached_property
    def parent(self) -> Integers:
        """The root is its own parent."""
        parent = np.zeros(len(self) + 1, np.int64)  # NOWHERE writes to the last.
        parent[self.routes] = np.repeat(np.arange(len(self)), np.diff(self.first_route))
        return parent[:-1]

    @cached_property
    def end(self) -> Integers:
        """The node after each subtree."""
        last = np.arange(len(self))
        np.maximum.at(last, self.parent, last.copy())
        while (last != last[last]).any():
            last = last[last]
        return last + 1

    @cached_property
    def cases(self) -> Floats:
        cases: Floats = self.class_cases.sum(axis=1)
        return cases

    @property
    def evidence(self) -> Floats:
        """Node by label: what conclusions are drawn from."""
        return self.class_cases if self.class_weights is None else self.class_weights

    @cached_property
    def leaves(self) -> Integers:
        return np.flatnonzero(self.attribute == LEAF)

    def levels(self) -> list[Integers]:
        """The nodes at each depth."""
        depth = np.arange(len(self)) - np.cumsum(np.bincount(self.end))[:-1]  # those before it, less those that ended
        return np.split(np.argsort(depth, kind="stable"), np.cumsum(np.bincount(depth))[:-1])

    def over_children(self, by_node: Floats) -> Floats:
        return np.bincount(self.parent[1:], by_node[1:], len(self)).astype(np.float64)

    def resting_places(self, splits: NDArray[np.bool_]) -> Integers:
        """For each node, the highest one on its path that is not among `splits`, or else the node itself."""
        nodes = np.arange(len(self))
        reach = np.maximum.accumulate(np.where(splits, 0, self.end))
        is_kept = np.append(True, reach[:-1] <= nodes[1:])
        return np.maximum.accumulate(np.where(is_kept, nodes, 0))

    def cut(self, splits: NDArray[np.bool_]) -> "Tree":
        """Make a leaf of every node that is not among `splits`."""
        splits = splits & (self.attribute != LEAF)
        is_kept = self.resting_places(splits) == np.arange(len(self))
        place = np.append(np.cumsum(is_kept) - 1, NOWHERE)  # of each node, or of the leaf that it is now part of
        by_node = {name: getattr(self, name) for name in PER_NODE if getattr(self, name) is not None}
        changes: dict[str, Any] = {name: array[is_kept] for name, array in by_node.items()}
        stays, outcomes = splits & is_kept, np.diff(self.first_route)
        if self.heavier is not None:
            changes["heavier"] = place[self.heavier[is_kept]]
        if each := self.surrogates:
            chosen, lengths = stays[each.node], np.diff(each.first_route)
            changes["surrogates"] = Surrogates(
                place[each.node[chosen]],
                each.attribute[chosen],
                each.threshold[chosen],
                np.append(0, np.cumsum(lengths[chosen])),
                place[each.routes[np.repeat(chosen, lengths)]],
                each.agreement[chosen],
                each.adjusted[chosen],
            )
        return replace(
            self,
            attribute=np.where(splits, self.attribute, LEAF)[is_kept],
            threshold=np.where(splits, self.threshold, np.nan)[is_kept],
            first_route=np.append(0, np.cumsum((outcomes * splits)[is_kept])),
            routes=place[self.routes[np.repeat(stays, outcomes)]],
            class_cases=self.class_cases[is_kept],
            curves=self.curves and curves_of(place[self.curves.node], *self.curves[1:]),
            **changes,
        )


PER_NODE = ("class_weights", "mean", "squares", "improvement", "complexity")
"""The figures that only some trees have."""


def curves_of(node: Integers, time: Floats, censored: Floats, events: Floats) -> Curves:
    """With a row for each node and time."""
    order = np.lexsort((time, node))
    node, time = node[order], time[order]
    starts = np.flatnonzero(np.append(True, (np.diff(node) != 0) | (np.diff(time) != 0)))
    return Curves(node[starts], time[starts], *(np.add.reduceat(each[order], starts) for each in (censored, events)))
