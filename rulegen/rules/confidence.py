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
    commonest = _first_best(probabilities := tree.evidence[nodes])
    probabilities /= weight[nodes, None]
    if smoothing:  # In place, since many nodes by many classes are large.
        _shrink(tree, probabilities, smoothing)
        probabilities[weight == 0] = probabilities[nodes[weight == 0]]
        _keep_first(probabilities, commonest)
    return cheapest(probabilities, costs) if len(costs) else commonest, probabilities


def listed_answers(weights: Floats, cases: Floats, prior: Floats, smoothing: float) -> Floats:
    """Rule by class. A rule of a list has no broader group but all the cases, and gets a few more like them."""
    totals = weights.sum(axis=1, keepdims=True)
    frequencies = np.where(totals > 0, weights / np.where(totals > 0, totals, 1), prior)
    if smoothing:
        commonest = _first_best(frequencies)
        _add_cases(frequencies, cases, prior, smoothing * _CASES_ADDED)
        _keep_first(frequencies, commonest)
    return frequencies


def cheapest(probabilities: Floats, costs: Floats) -> NDArray[np.int64]:
    return _first_best(-probabilities @ costs if len(costs) else probabilities)


def _first_best(merits: Floats) -> NDArray[np.int64]:
    best: NDArray[np.int64] = (merits >= merits.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
    return best


def _shrink(tree: Tree, frequencies: Floats, smoothing: float) -> None:
    """Move the frequencies towards those of the nodes above.

    Each step down the tree goes G / (G + smoothing) of the way from the estimate so far to the node's own frequencies,
    G being the log-likelihood that the test gains. A node then gets half a case more, divided as all the cases are.
    """
    nodes, labels = np.nonzero(frequencies)
    own, above = frequencies[nodes, labels], frequencies[tree.parent[nodes], labels]
    surprise = np.bincount(nodes, own * np.log(own / np.where(above > 0, above, own)), len(tree))
    gains = np.maximum(tree.over_children(tree.cases * surprise), 0)
    doubts = smoothing * np.where(np.isnan(tree.threshold), 1, _DOUBT_OF_A_THRESHOLD)
    kept = (doubts / (gains + doubts))[tree.parent, None]
    for level in tree.levels()[1:]:
        frequencies[level] += kept[level] * (frequencies[tree.parent[level]] - frequencies[level])
    _add_cases(frequencies, tree.cases, frequencies[0].copy(), 0.5)


def _add_cases(frequencies: Floats, cases: Floats, prior: Floats, added: float) -> None:
    frequencies -= prior
    frequencies *= (cases / (cases + added))[:, None]
    frequencies += prior


def _keep_first(probabilities: Floats, commonest: NDArray[np.int64]) -> None:
    """The conclusion stays the tree's, so no other class may overtake it."""
    own = np.arange(len(commonest)), commonest
    first = probabilities[own]
    np.minimum(probabilities, _RIVAL_CEILING * first[:, None], out=probabilities)
    probabilities[own] = first
    probabilities /= probabilities.sum(axis=1, keepdims=True)
