"""The one matcher. A test is true, false or unknown, and unknown is never false.

Python runs these functions for one patient, which needs no compiler, and numba compiles the same source
for a batch. They therefore use only loops, numbers and indexing.
"""

from typing import Any, NamedTuple

from rulegen.rules.confidence import TIE
from rulegen.tree import LEAF, NOWHERE

# Why an answer is weak.
NO_CASES = 1
TOO_LITTLE_KNOWN = 2
NO_BRANCH = 4
OPEN = 8  # Other findings could give another conclusion. This alone is no weakness.
# Why there is none.
NO_RULE = 16
UNDECIDED = 32

# What the matcher notes of an attribute.
NEEDED = 1
WOULD_HELP = 2
USED = 4

EVERY_BRANCH = -2


class Network(NamedTuple):
    """Arrays, or memoryviews of them. The first five are by test: the tree's own, then the surrogates."""

    attribute: Any
    threshold: Any  # the largest number that goes below
    first_route: Any
    routes: Any
    stand_in: Any  # the next test to try, or NOWHERE
    last_resort: Any  # of each node: a child, EVERY_BRANCH or NOWHERE
    share: Any  # each node's part of its parent's cases
    fills: Any  # for each attribute what stands for an unknown value, or NaN

    def match(self, patient: Any, nodes: Any, weights: Any, unknown: Any) -> tuple[int, int]:
        """Find the nodes at which a patient comes to rest, and return their number and the answer's weaknesses.

        `patient` has a number or a value's position for each attribute, and NaN where it is unknown. A patient whom
        neither a test nor its surrogates can place takes the node's last resort.
        """
        attributes, thresholds, first_route, routes, stand_in, last_resort, shares, fills = self
        nodes[0], weights[0] = 0, 1.0
        found, count, weakness = 0, 1, 0
        doubt = without_cases = 0.0  # Doubt is the weight of the tests that went unanswered, less that of the others.
        while found < count:
            node = test = nodes[found]
            weight = weights[found]
            while attributes[node] != LEAF:
                value, credit = patient[attributes[test]], weight
                if value != value:
                    unknown[attributes[test]] |= NEEDED if test == node else WOULD_HELP
                    value, credit = fills[attributes[test]], -weight
                if value == value:
                    threshold = thresholds[test]
                    child = routes[first_route[test] + (value > threshold if threshold == threshold else int(value))]
                    if child != NOWHERE:
                        node = test = child
                        doubt -= credit
                        continue
                    weakness |= NO_BRANCH * (test == node)
                if stand_in[test] != NOWHERE:
                    test = stand_in[test]
                    continue
                child, doubt = last_resort[node], doubt + weight
                if child == NOWHERE:
                    weakness |= TOO_LITTLE_KNOWN
                    break
                if child == EVERY_BRANCH:
                    count = take_every_branch(self, node, weight, nodes, weights, count) - 1
                    child, weight = nodes[count], weights[count]
                node = test = child
            nodes[found], weights[found] = node, weight
            without_cases += weight * (shares[node] == 0)
            found += 1
        weakness |= NO_CASES * (without_cases > 0.5 - TIE)
        return count, weakness | TOO_LITTLE_KNOWN * (doubt > TIE)


def take_every_branch(network: Network, node: int, weight: float, nodes: Any, weights: Any, count: int) -> int:
    """Each with the share of the training cases that took it. Return the new count."""
    latest = node
    for child in network.routes[network.first_route[node] : network.first_route[node + 1]]:
        if child > latest and network.share[child] > 0:  # Children are numbered in the order of their first value.
            nodes[count], weights[count] = child, weight * network.share[child]
            count, latest = count + 1, child
    return count


class Key(NamedTuple):
    """What the nodes of a network answer."""

    probabilities: Any  # node by class; NaN where there are no cases to tell
    votes: Any  # the same with an expert's conclusion first; empty if that is so already
    costs: Any  # true class by concluded class; empty if they are equal
    numbers: Any  # of each node's rule; 0 if it has none


def weigh(key: Key, nodes: Any, weights: Any, count: int, probabilities: Any) -> int:
    """Add up the nodes' answers in `probabilities`, and return the class that costs least."""
    add_up(key.votes if len(key.votes) else key.probabilities, nodes, weights, count, probabilities)
    best, to_beat, has_costs = 0, 0.0, len(key.costs) > 0
    for label in range(len(probabilities)):
        merit = probabilities[label]
        if has_costs:
            merit = 0.0
            for true in range(len(probabilities)):
                merit -= probabilities[true] * key.costs[true, label]
        if merit > to_beat or label == 0:
            best, to_beat = label, merit + TIE
    if len(key.votes):
        add_up(key.probabilities, nodes, weights, count, probabilities)
    return best


def add_up(answers: Any, nodes: Any, weights: Any, count: int, sums: Any) -> None:
    classes = range(len(sums))
    for label in classes:
        sums[label] = 0.0
    for i in range(count):
        node, weight = nodes[i], weights[i]
        if weight:
            for label in classes:
                sums[label] += weight * answers[node, label]
