"""A decision tree, as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

LEAF = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root. Nodes are numbered depth first, so a parent comes before its children.

    An inner node owns a run of `routes` that names a child for each outcome of its test: at most and above
    the threshold for a number, each value in order for a nominal attribute. Values may share a child.
    """

    attribute: NDArray[np.int64]  # position in the schema, or LEAF
    threshold: NDArray[np.float64]  # NaN unless the attribute is numeric
    first_route: NDArray[np.int64]  # one longer than the others, to end the last run
    routes: NDArray[np.int64]
    class_cases: NDArray[np.float64]  # node by class: the training cases that reached it

    def __len__(self) -> int:
        return len(self.attribute)

    def routes_of(self, node: int) -> NDArray[np.int64]:
        return self.routes[self.first_route[node] : self.first_route[node + 1]]

    @cached_property
    def parent(self) -> NDArray[np.int64]:
        """The root is its own parent."""
        parent = np.zeros(len(self), np.int64)
        parent[self.routes] = np.repeat(np.arange(len(self)), np.diff(self.first_route))
        return parent

    @cached_property
    def cases(self) -> NDArray[np.float64]:
        cases: NDArray[np.float64] = self.class_cases.sum(axis=1)
        return cases

    @cached_property
    def leaves(self) -> NDArray[np.int64]:
        return np.flatnonzero(self.attribute == LEAF)
