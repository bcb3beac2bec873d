"""What each split of a finished tree is worth, and cutting the tree back by that."""

import heapq
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rulegen.rules.outline import children
from rulegen.schema import Floats
from rulegen.tree import LEAF, Tree

_ROUNDING = 1e-9

LEAST_CP = 1e-12
"""That of a test which earns nothing, so that a cp of 0 can stand for the whole tree."""


@dataclass(frozen=True)
class CpRow:
    """The tree as it is after pruning at `cp`. Errors are shares of the root's, and survival trees have none."""

    cp: float
    splits: int
    rules: int
    error: float | None
    xerror: float | None = None  # by cross-validation
    xstd: float | None = None


def risks(tree: Tree, costs: Floats) -> Floats:
    """What each node gets wrong as a leaf: its squares, its costs, or the weight of its errors."""
    return tree.squares if tree.squares is not None else class_risks(tree.evidence, costs)


def class_risks(weights: Floats, costs: Floats) -> Floats:
    wrong: Floats = (weights @ costs).min(axis=-1) if len(costs) else weights.sum(axis=-1) - weights.max(axis=-1)
    return wrong


def improvements(tree: Tree) -> Floats:
    """By each node's test: the learner's own score, or else the information that it removes, in bits."""
    if (gains := tree.improvement) is None:
        terms = [x * np.log2(np.where(x > 0, x, 1)) for x in (tree.evidence.sum(axis=1), tree.evidence)]
        information = terms[0] - terms[1].sum(axis=1)
        gains = information - tree.over_children(information)
    return np.where(tree.attribute == LEAF, 0.0, gains)


def importances(tree: Tree, attributes: int) -> Floats:
    """The improvements by each attribute's tests, and its part in those for which it is a surrogate."""
    gains = improvements(tree)
    own = np.bincount(tree.attribute + 1, gains, attributes + 1)[1:]
    if not tree.surrogates:
        return own.astype(np.float64)
    node, attribute, *_, adjusted = tree.surrogates
    return (own + np.bincount(attribute, gains[node] * adjusted, attributes)).astype(np.float64)


def complexities(tree: Tree, costs: Floats) -> Floats:
    """The cp at which each node's test goes: a share of the root's risk or, for survival, a statistic."""
    if tree.complexity is not None:
        return tree.complexity
    if tree.curves:
        gains = improvements(tree)
    else:
        risk = risks(tree, costs)
        gains = (risk - tree.over_children(risk)) / (risk[0] or 1)
    return np.where(tree.attribute == LEAF, 0.0, np.maximum(weakest_links(tree, gains), LEAST_CP))


def weakest_links(tree: Tree, gains: Floats) -> Floats:
    """The price of a rule at which each test no longer pays, together with the best of the tests below it."""
    added, parent = (tree.over_children(np.ones(len(tree))) - 1).tolist(), tree.parent.tolist()
    price = np.zeros(len(tree))
    below: dict[int, list[tuple[float, float, float]]] = {}  # heaps of the runs of tests that go together
    for node in np.flatnonzero(tree.attribute != LEAF)[::-1].tolist():
        runs, gain, rules = below.pop(node, []), float(gains[node]), max(added[node], 1)
        while runs and -runs[0][0] >= gain / rules:
            _, more_gain, more_rules = heapq.heappop(runs)
            gain, rules = gain + more_gain, rules + more_rules
        price[node] = gain / rules
        heapq.heappush(runs, (-gain / rules, gain, rules))
        shorter, below[parent[node]] = sorted([runs, below.get(parent[node], [])], key=len)
        for run in shorter:
            heapq.heappush(below[parent[node]], run)
    return least_on_path(tree, price)


def least_on_path(tree: Tree, by_node: Floats) -> Floats:
    ancestor = tree.parent
    while ancestor.any():
        by_node, ancestor = np.minimum(by_node, by_node[ancestor]), ancestor[ancestor]
    least: Floats = np.minimum(by_node, by_node[0])
    return least


def outlives(complexity: Floats, cp: float | Floats) -> NDArray[np.bool_]:
    """With room for rounding, so that a cp copied from the table gives that row's tree."""
    return complexity > cp * (1 + _ROUNDING) + 1e-14


def pruned(tree: Tree, cp: float, costs: Floats) -> Tree:
    return replace(tree.cut(outlives(complexities(tree, costs), cp)), cp=max(cp, tree.cp))


def best_first(tree: Tree, most_rules: int) -> Tree:
    """Keep the tests that growth would make if it always took the best one next, and one that fits."""
    if len(tree.leaves) <= most_rules:
        return tree
    gains, splits, rules = improvements(tree), np.zeros(len(tree), bool), 1
    waiting = [(0.0, 0)]
    while waiting and rules < most_rules:
        _, node = heapq.heappop(waiting)
        if (below := children(tree, node)) and rules + len(below) - 1 <= most_rules:
            splits[node], rules = True, rules + len(below) - 1
            for child in below:
                heapq.heappush(waiting, (-float(f"{gains[child]:.9g}"), child))
    return replace(tree.cut(splits), complexity=None, validation=())


def cp_table(tree: Tree, costs: Floats) -> list[CpRow]:
    """A row for each size that pruning can give, from the root alone to the whole tree."""
    tests = np.flatnonzero(tree.attribute != LEAF)
    complexity = complexities(tree, costs)
    tests = tests[np.argsort(-complexity[tests], kind="stable")]
    cps = np.append(complexity[tests], tree.cp if outlives(complexity[tests], tree.cp).all() else 0.0)
    rules = np.cumsum(np.append(1, tree.over_children(np.ones(len(tree)))[tests] - 1))
    risk = risks(tree, costs)
    errors = 1 - np.cumsum(np.append(0, (risk - tree.over_children(risk))[tests])) / (risk[0] or 1)
    validated = {splits: figures for splits, *figures in tree.validation}
    is_row = np.append(True, outlives(cps[:-1], cps[1:]))
    is_row[-1] = True
    return [
        CpRow(float(cps[i]), i, int(rules[i]), None if tree.curves else max(float(errors[i]), 0), *validated.get(i, ()))
        for i in np.flatnonzero(is_row).tolist()
    ]
