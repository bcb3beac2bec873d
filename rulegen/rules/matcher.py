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


def match(network: Network, patient: Any, nodes: Any, weights: Any, unknown: Any) -> tuple[int, int]:
    """Find the nodes at which a patient comes to rest, and return their number and the answer's weaknesses.

    `patient` has a number or a value's position for each attribute, and NaN where it is unknown. A patient whom
    neither a test nor its surrogates can place takes the node's last resort.
    """
    attributes, thresholds, first_route, routes, stand_in, last_resort, shares, fills = network
    nodes[0], weights[0] = 0, 1.0
    found, count, weakness = 0, 1, 0
    answered = unanswered = without_cases = 0.0
    while found < count:
        node = test = nodes[found]
        weight = weights[found]
        while attributes[node] != LEAF:
            value, threshold, credit = patient[attributes[test]], thresholds[test], weight
            if value != value:
                unknown[attributes[node]] |= test == node
                value, credit = fills[attributes[test]], 0.0
            child = NOWHERE
            if value == value:
                child = routes[first_route[test] + (int(value > threshold) if threshold == threshold else int(value))]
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
                    count = take_every_branch(network, node, weight, nodes, weights, count) - 1
                    child, weight = nodes[count], weights[count]
            node = test = child
        nodes[found], weights[found] = node, weight
        without_cases += weight * (shares[node] == 0)
        found += 1
    return count, weakness | NO_CASES * (without_cases > 0.5 - TIE) | TOO_LITTLE_KNOWN * (unanswered > answered + TIE)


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


def weigh(answers: Any, costs: Any, nodes: Any, weights: Any, count: int, probabilities: Any) -> int:
    """Add up the nodes' answers in `probabilities`, which starts at zero. Return the class that costs least."""
    classes = range(len(probabilities))
    for i in range(count):
        node, weight = nodes[i], weights[i]
        for label in classes:
            probabilities[label] += weight * answers[node, label]
    best, best_merit = 0, 0.0
    for label in classes:
        merit = 0.0 if len(costs) else probabilities[label]
        for true in range(len(costs)):
            merit -= probabilities[true] * costs[true, label]
        if label == 0 or merit > best_merit + TIE:
            best, best_merit = label, merit
    return best
