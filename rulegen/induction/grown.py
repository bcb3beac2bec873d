"""What the grower writes, and what it asks of a search."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.partition import Routes
from rulegen.induction.table import Integers, Records, Table
from rulegen.schema import Floats

GROWN = np.dtype(
    [
        ("parent", "i4"),
        ("branch", "i4"),  # of the parent, from 0; or SURROGATE
        ("attribute", "i4"),
        ("below", "i4"),  # A numeric cut lies between the ranks `below` and `above`.
        ("above", "i4"),
        ("branches", "u2"),
        ("majority", "u2"),  # the branch of the cases that no test places, from 1; 0 if there is none
        ("first_route", "i8"),  # NO_ROUTES if each outcome has its own branch
        ("weight", "f8"),
        ("risk", "f8"),  # of the node as a leaf; of a surrogate, what it adds to the majority's agreement
        ("score", "f8"),  # the test's improvement; a surrogate's agreement
        ("bottleneck", "f8"),  # the least score on the way from the root
    ]
)
"""A node that holds cases, or a stand-in for its parent's test. Parents come first; otherwise timing sets the order."""

SURROGATE = NO_ROUTES = -1


class Grown(NamedTuple):
    nodes: Records
    routes: Routes  # a run for each test that has one, as `partition.mark` takes it
    summaries: Floats  # a row for each node that is no surrogate
    used: Integers  # of these three


class Search(Protocol):
    """How a node is split. It is a NamedTuple of constants and working memory, and one thread owns it."""

    def assess(self, cases: Records, node: Any, summary: Floats) -> float:
        """Fill in the node's weight, risk and summary. Return its size, as `min_split` counts it."""

    def choose(self, table: Table, cases: Records, lists: Integers, start: int, node: Any) -> None:
        """Fill in the node's attribute, cut, branches and score, if it has a test worth making."""

    def send(self, table: Table, cases: Records, lists: Integers, start: int, grown: Grown) -> None:
        """Mark the branch of each case of the newest node, and write its routes and surrogates."""


@inner
def add_routes(table: Table, test: Any, default: int, grown: Grown) -> slice:
    """Give a test a run of routes, with every outcome on the branch `default`."""
    test.first_route = grown.used[1]
    grown.used[1] += table.branches[test.attribute] + 1
    for at in range(test.first_route, grown.used[1]):
        grown.routes[at] = default if at > test.first_route else 0
    return slice(test.first_route, grown.used[1])


def outcome_branches(table: Table, attribute: Records, first: Records, routes: Routes) -> tuple[Integers, ...]:
    """Lay the outcomes of tests end to end. Return where each test's begin, and each outcome's test and branch."""
    outcomes = np.append(table.branches, 0)[attribute]  # LEAF picks the appended 0.
    starts, owner = np.append(0, np.cumsum(outcomes)), np.repeat(np.arange(len(attribute)), outcomes)
    branch = np.arange(len(owner)) - starts[owner] + 1
    routed = np.flatnonzero(first[owner] != NO_ROUTES)
    branch[routed] = routes[first[owner[routed]] + branch[routed]]
    return starts, owner, branch
