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
        answered = unanswered = without_cases = 0.0
        while found < count:
            node = test = nodes[found]
            weight = weights[found]
            while attributes[node] != LEAF:
                value, threshold, credit = patient[attributes[test]], thresholds[test], weight
                if value != value:
                    unknown[attributes[test]] |= NEEDED if test == node else WOULD_HELP
                    value, credit = fills[attributes[test]], 0.0
                child = NOWHERE
                if value == value:
                    outcome = int(value > threshold) if threshold == threshold else int(value)
                    child = routes[first_route[test] + outcome]
                    weakness |= NO_BRANCH * (child == NOWHERE and test == node)
                if child != NOWHERE:
                    answered, unanswered = answered + credit, unanswered + (weight - credit)
                elif stand_in[test] != NOWHERE:
                    test = stand_in[test]
                    continue
                else:
                    unanswered += weight
                    child = last_resort[node]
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
        return count, weakness | TOO_LITTLE_KNOWN * (unanswered > answered + TIE)


def take_every_branch(network: Network, node: int, weight: float, nodes: Any, weights: Any, count: int) -> int:
    """Each with the share of the training cases that took it. Return the new count."""
    first = count
    for route in range(network.first_route[node], network.first_route[node + 1]):
        child = network.routes[route]
        is_new = count == first or child > nodes[count - 1]  # Children are numbered in the order of their first value.
        if network.share[child] > 0 and is_new:
            nodes[count], weights[count] = child, weight * network.share[child]
            count += 1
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
    best, best_merit = 0, 0.0
    for label in range(len(probabilities)):
        merit = 0.0 if len(key.costs) else probabilities[label]
        for true in range(len(key.costs)):
            merit -= probabilities[true] * key.costs[true, label]
        if label == 0 or merit > best_merit + TIE:
            best, best_merit = label, merit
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
