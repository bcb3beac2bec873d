"""A tree in the form that the matcher reads."""

import numpy as np

from rulegen.rules.matcher import EVERY_BRANCH, Network
from rulegen.tree import NOWHERE, Integers, Tree


def network_of(tree: Tree, attributes: int, last_resort: Integers | None = None) -> Network:
    attribute, threshold, first_route, routes = tree.attribute, tree.threshold, tree.first_route, tree.routes
    stand_in = np.full(len(tree), NOWHERE)
    if each := tree.surrogates:
        attribute, threshold = np.append(attribute, each.attribute), np.append(threshold, each.threshold)
        first_route, routes = np.append(first_route, len(routes) + each.first_route[1:]), np.append(routes, each.routes)
        tests, is_first = len(tree) + np.arange(len(each.node)), np.diff(each.node, prepend=-1) != 0
        stand_in = np.full(len(attribute), NOWHERE)
        stand_in[np.where(is_first, each.node, tests - 1)] = tests
    if last_resort is None:
        last_resort = _larger_child(tree) if tree.surrogates else np.full(len(tree), EVERY_BRANCH)
    weight = tree.evidence.sum(axis=1)
    return Network(
        attribute=attribute,
        threshold=np.nextafter(threshold, -np.inf) if tree.is_strict else threshold,
        first_route=first_route,
        routes=routes,
        stand_in=stand_in,
        last_resort=last_resort,
        share=np.append(1.0, weight[1:] / tree.over_children(weight)[tree.parent[1:]]),
        fills=np.full(attributes, np.nan) if tree.fills is None else tree.fills,
    )


def _larger_child(tree: Tree) -> Integers:
    """Of two, by patients. NOWHERE if they tie."""
    left = np.minimum(np.arange(1, len(tree) + 1), len(tree) - 1)
    right = np.minimum(tree.end[left], len(tree) - 1)
    lead = tree.cases[left] - tree.cases[right]
    return np.where(np.abs(lead) < 1e-9, NOWHERE, np.where(lead > 0, left, right))
