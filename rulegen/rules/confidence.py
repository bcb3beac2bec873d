"""What each node of a classification tree concludes, and how sure it may be."""

import numpy as np
from numpy.typing import NDArray

from rulegen.schema import Floats
from rulegen.tree import Tree

TIE = 1e-6
"""Classes closer than this are tied, and the first one wins, as in J48."""

_RIVAL_CEILING = 0.999
_DOUBT_OF_A_THRESHOLD = 2  # It was the best of many, so some of its gain is luck.
_CASES_ADDED = 0.5  # for each unit of smoothing


def answers(tree: Tree, smoothing: float, costs: Floats) -> tuple[NDArray[np.int64], Floats]:
    """Each node's class, and node by class the probabilities. A node without cases answers as its parent does."""
    weight = tree.evidence.sum(axis=1)
    nodes = np.where(weight > 0, np.arange(len(tree)), tree.parent)
    commonest = _first_best(tree.evidence[nodes])
    probabilities = tree.evidence[nodes] / weight[nodes, None]
    if smoothing:
        probabilities = _keeping_first(_shrunk(tree, probabilities, smoothing)[nodes], commonest)
    return cheapest(probabilities, costs) if len(costs) else commonest, probabilities


def listed_answers(weights: Floats, cases: Floats, prior: Floats, smoothing: float) -> Floats:
    """Rule by class. A rule of a list has no broader group but all the cases, and gets a few more like them."""
    totals = weights.sum(axis=1, keepdims=True)
    frequencies = np.where(totals > 0, weights / np.where(totals > 0, totals, 1), prior)
    if not smoothing:
        return frequencies
    added = smoothing * _CASES_ADDED
    return _keeping_first(prior + (frequencies - prior) * (cases / (cases + added))[:, None], _first_best(frequencies))


def cheapest(probabilities: Floats, costs: Floats) -> NDArray[np.int64]:
    return _first_best(-probabilities @ costs if len(costs) else probabilities)


def _first_best(merits: Floats) -> NDArray[np.int64]:
    best: NDArray[np.int64] = (merits >= merits.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
    return best


def _shrunk(tree: Tree, frequencies: Floats, smoothing: float) -> Floats:
    """The frequencies, shrunk towards those of the nodes above.

    Each step down the tree goes G / (G + smoothing) of the way from the estimate so far to the node's own frequencies,
    G being the log-likelihood that the test gains. A node then gets half a case more, divided as all the cases are.
    """
    above = frequencies[tree.parent]
    ratios = np.divide(frequencies, above, np.ones_like(above), where=(frequencies > 0) & (above > 0))
    gains = np.maximum(tree.over_children(tree.cases * (frequencies * np.log(ratios)).sum(axis=1)), 0)
    doubts = smoothing * np.where(np.isnan(tree.threshold), 1, _DOUBT_OF_A_THRESHOLD)
    kept = (doubts / (gains + doubts))[tree.parent, None]
    kept[0] = 0
    own, ancestor = frequencies * (1 - kept), tree.parent
    while kept.any():  # Compose the steps along every path, doubling the reach each time.
        own, kept, ancestor = own + kept * own[ancestor], kept * kept[ancestor], ancestor[ancestor]
    shrunk: Floats = frequencies[0] + (own - frequencies[0]) * (tree.cases / (tree.cases + 0.5))[:, None]
    return shrunk


def _keeping_first(probabilities: Floats, commonest: NDArray[np.int64]) -> Floats:
    """The conclusion stays the tree's, so no other class may overtake it."""
    own = np.arange(len(commonest)), commonest
    capped: Floats = np.minimum(probabilities, _RIVAL_CEILING * probabilities[own][:, None])
    capped[own] = probabilities[own]
    capped /= capped.sum(axis=1, keepdims=True)
    return capped
