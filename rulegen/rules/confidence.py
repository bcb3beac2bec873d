"""What each leaf concludes, and how sure it may be."""

import numpy as np
from numpy.typing import NDArray

from rulegen.schema import Floats
from rulegen.tree import Tree

TIE = 1e-6
"""Classes closer than this are tied, and the first one wins, as in J48."""

_RIVAL_CEILING = 0.999


def leaf_conclusions(tree: Tree) -> NDArray[np.int64]:
    counts = tree.class_cases[_evidence(tree)]
    conclusions: NDArray[np.int64] = (counts >= counts.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
    return conclusions


def leaf_probabilities(tree: Tree, conclusions: NDArray[np.int64], smoothing: float) -> Floats:
    """Leaf by class: the frequencies, shrunk towards those of the nodes above.

    Each step down the tree counts for N / (N + smoothing) of the change that it makes, N being the cases
    that it divides. A leaf then gets one more case, divided as all the training cases are.
    """
    nodes = _evidence(tree)
    cases = tree.cases[:, None]
    frequencies = tree.class_cases / np.where(cases > 0, cases, 1)
    if smoothing == 0:
        return frequencies[nodes]

    shrunk = (frequencies - frequencies[tree.parent]) * (cases / (cases + smoothing))[tree.parent]
    ancestor = tree.parent
    while ancestor.any():  # Sum the steps along every path, doubling the reach each time.
        shrunk, ancestor = shrunk + shrunk[ancestor], ancestor[ancestor]
    prior = frequencies[0]
    leaves = prior + shrunk[nodes] * (cases / (cases + 1))[nodes]

    # The conclusion stays C4.5's, so no other class may overtake it.
    own = np.arange(len(nodes)), conclusions
    probabilities: Floats = np.minimum(leaves, _RIVAL_CEILING * leaves[own][:, None])
    probabilities[own] = leaves[own]
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    return probabilities


def _evidence(tree: Tree) -> NDArray[np.int64]:
    """The node whose cases speak for each leaf: itself or, if it has none, its parent."""
    return np.where(tree.cases[tree.leaves] > 0, tree.leaves, tree.parent[tree.leaves])
