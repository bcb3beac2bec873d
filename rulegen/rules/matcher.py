"""The one matcher. A test is true, false or unknown, and unknown is never false.

Python runs these functions for one patient, which needs no compiler, and numba compiles the same source
for a batch. They therefore use only loops, numbers and indexing.
"""

from typing import Any, NamedTuple

from rulegen.rules.confidence import TIE
from rulegen.tree import LEAF

# Why an answer is weak.
NO_CASES = 1
TOO_LITTLE_KNOWN = 2


class Network(NamedTuple):
    """The first four are the tree's. Each is an array, or a memoryview of it."""

    attribute: Any
    threshold: Any
    first_route: Any
    routes: Any
    share: Any  # each node's part of its parent's cases
    rule: Any  # each leaf's rule, from 0
    probabilities: Any  # rule by class


def match(network: Network, patient: Any, nodes: Any, weights: Any, unknown: Any) -> tuple[int, int]:
    """Find the leaves that can apply to a patient, and return their number and the answer's weaknesses.

    `patient` has a number or a value's position for each attribute, and NaN where it is unknown. At such a
    test the patient takes every branch, with the share of the training cases that took it.
    """
    attributes, thresholds, first_route, routes, shares, _, _ = network
    nodes[0], weights[0] = 0, 1.0
    found, count = 0, 1
    answered = unanswered = without_cases = 0.0
    while found < count:
        node, weight = nodes[found], weights[found]
        while attributes[node] != LEAF:
            value, threshold = patient[attributes[node]], thresholds[node]
            if value == value:
                answered += weight
                branch = int(value > threshold) if threshold == threshold else int(value)
                node = routes[first_route[node] + branch]
                continue
            unanswered += weight
            unknown[attributes[node]] = True
            for route in range(first_route[node], first_route[node + 1]):
                if shares[routes[route]] > 0:
                    nodes[count], weights[count] = routes[route], weight * shares[routes[route]]
                    count += 1
            count -= 1
            node, weight = nodes[count], weights[count]
        nodes[found], weights[found] = node, weight
        without_cases += weight * (shares[node] == 0)
        found += 1
    return count, NO_CASES * (without_cases > 0.5 - TIE) + TOO_LITTLE_KNOWN * (unanswered > answered + TIE)


def weigh(network: Network, nodes: Any, weights: Any, count: int, probabilities: Any) -> int:
    """Add up the matched leaves' answers in `probabilities`, which starts at zero. Return the first class."""
    answers, classes = network.probabilities, range(len(probabilities))
    for i in range(count):
        rule, weight = network.rule[nodes[i]], weights[i]
        for label in classes:
            probabilities[label] += weight * answers[rule, label]
    best = 0
    for label in classes:
        if probabilities[label] > probabilities[best] + TIE:
            best = label
    return best
