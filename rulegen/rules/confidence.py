"""What each node of a classification tree concludes, and how sure it may be."""

import numpy as np
from numpy.typing import NDArray

from rulegen.schema import Floats
from rulegen.tree import Tree

TIE = 1e-6
"""Classes closer than this are tied, and the first one wins, as in J48."""

_RIVAL_CEILING = 0.999


def answers(tree: Tree, smoothing: float, costs: Floats) -> tuple[NDArray[np.int64], Floats]:
    """Each node's class, and node by class the probabilities. A node without cases answers as its parent does."""
    weight = tree.evidence.sum(axis=1)
    nodes = np.where(weight > 0, np.arange(len(tree)), tree.parent)
    commonest = _first_best(tree.evidence[nodes])
    probabilities = tree.evidence[nodes] / weight[nodes, None]
    if smoothing:
        probabilities = _keeping_first(_shrunk(tree, probabilities, smoothing)[nodes], commonest)
    return _first_best(-probabilities @ costs) if len(costs) else commonest, probabilities


def _first_best(merits: Floats) -> NDArray[np.int64]:
    best: NDArray[np.int64] = (merits >= merits.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
    return best


def _shrunk(tree: Tree, frequencies: Floats, smoothing: float) -> Floats:
    """The frequencies, shrunk towards those of the nodes above.

    Each step down the tree counts for N / (N + smoothing) of the change that it makes, N being the cases
    that it divides. A node then gets one more case, divided as all the training cases are.
    """
    cases = tree.cases[:, None]
    steps = (frequencies - frequencies[tree.parent]) * (cases / (cases + smoothing))[tree.parent]
    ancestor = tree.parent
    while ancestor.any():  # Sum the steps along every path, doubling the reach each time.
        steps, ancestor = steps + steps[ancestor], ancestor[ancestor]
    shrunk: Floats = frequencies[0] + steps * (cases / (cases + 1))
    return shrunk


def _keeping_first(probabilities: Floats, commonest: NDArray[np.int64]) -> Floats:
    """The conclusion stays the tree's, so no other class may overtake it."""
    own = np.arange(len(commonest)), commonest
    capped: Floats = np.minimum(probabilities, _RIVAL_CEILING * probabilities[own][:, None])
    capped[own] = probabilities[own]
    capped /= capped.sum(axis=1, keepdims=True)
    return capped
