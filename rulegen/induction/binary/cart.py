"""CART's cost-complexity pruning as rpart does it, and the cross-validation of its cp table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from rulegen.compiler import inner, kernel
from rulegen.induction.binary.growth import grown_tree
from rulegen.induction.binary.recipes import Problem
from rulegen.induction.draws import dealt, distinct, recounted
from rulegen.induction.table import Records
from rulegen.rules.confidence import answers
from rulegen.rules.reach import reach
from rulegen.rules.size import best_first, class_risks, complexities, cp_table, least_on_path, outlives, pruned, risks
from rulegen.schema import Floats
from rulegen.tree import LEAF, NOWHERE, Tree

_LINK = np.dtype(
    [
        ("parent", "i8"),
        ("right", "i8"),
        ("own", "f8"),
        ("ceiling", "f8"),
        ("risk", "f8"),
        ("splits", "f8"),
        ("price", "f8"),
    ]
)
"""A node: its risk as a leaf, then the risk and the splits of its subtree, and the price at which that goes."""


def cart_tree(problem: Problem) -> Tree:
    settings = problem.settings
    if settings.cp is None:
        return grown_tree(problem, most_rules=settings.max_rules)
    tree = _sized_tree(problem, _root_risk(problem))
    if settings.folds:
        cases, counts = distinct(problem.cases)
        tree = cross_validated(tree, problem._replace(cases=cases), dealt(counts, settings.folds, settings.seed))
    if settings.pruning == "1se" and tree.validation:
        _, least, spread = min(tree.validation, key=lambda row: round(row[1], 9))
        row = next(row for row in cp_table(tree, problem.costs) if (row.xerror or 0) <= least + spread + 1e-9)
        tree = pruned(tree, row.cp, problem.costs)
    return tree


def cross_validated(tree: Tree, problem: Problem, folds: Iterable[Floats]) -> Tree:
    """Each row is tried between its own cp and the one before. A fold counts the patients it holds."""
    cases, table, root = problem.cases, cp_table(tree, problem.costs), _root_risk(problem)
    if not root or len(cases) < 2:
        return tree
    cps = np.array([row.cp for row in table])
    trials, total = np.append(10 * cps[0], np.sqrt(cps[1:] * cps[:-1])), cases.masses.sum()
    sums = np.zeros((len(table), 2))
    counts = cases.sizes
    for fold in folds:
        rest, held = recounted(cases, counts - fold), recounted(cases, fold)
        grown = _sized_tree(problem._replace(cases=rest), root * rest.masses.sum() / total)
        assert grown.heavier is not None
        left = np.minimum(np.arange(1, len(grown) + 1), len(grown) - 1)
        _, homes = reach(grown, held, np.where(grown.heavier == NOWHERE, grown.end[left], grown.heavier))
        concluded: Any = answers(grown, 0, problem.costs)[0] if grown.mean is None else grown.mean
        complexity = complexities(grown, problem.costs)
        for row, cp in enumerate(trials):
            answer = concluded[grown.resting_places(outlives(complexity, cp))[homes]]
            if held.outcomes is not None:
                errors = (held.outcomes - answer) ** 2
            else:
                errors = problem.costs[held.labels, answer] if len(problem.costs) else 1.0 * (held.labels != answer)
            sums[row] += held.masses @ errors, held.masses @ errors**2
    errors, spreads = sums[:, 0] / root, np.sqrt(np.maximum(sums[:, 1] - sums[:, 0] ** 2 / total, 0)) / root
    rows = zip((row.splits for row in table), errors.tolist(), spreads.tolist(), strict=True)
    return replace(tree, validation=tuple(rows))


def _root_risk(problem: Problem) -> float:
    cases, masses = problem.cases, problem.cases.masses
    if cases.outcomes is None:
        return float(class_risks(np.bincount(cases.labels, masses, cases.schema.labels).astype(float), problem.costs))
    return float(np.sum(masses * (cases.outcomes - np.average(cases.outcomes, weights=masses)) ** 2))


def _sized_tree(problem: Problem, root_risk: float) -> Tree:
    """Within `max_rules` too, so that cross-validation judges the trees that can be had."""
    settings, most = problem.settings, problem.settings.max_rules
    # Every split of a regression tree lowers its risk, so a cp of 0 prunes nothing.
    is_whole = settings.task == "regression" and settings.cp == 0 and most
    tree = grown_tree(problem, most_rules=most) if is_whole else _pruned_tree(problem, root_risk)
    return best_first(tree, most) if most else tree


def _pruned_tree(problem: Problem, root_risk: float) -> Tree:
    cp = problem.settings.cp or 0.0
    price = (cp * (1 + 1e-9) + 1e-14) * root_risk
    tree = grown_tree(problem, cp * root_risk * (1 - 1e-9))
    links = np.zeros(len(tree), _LINK)
    inner_nodes = np.flatnonzero(tree.attribute != LEAF)
    links["parent"], links["own"] = tree.parent, risks(tree, problem.costs)
    links["right"][inner_nodes] = tree.end[inner_nodes + 1]
    _price_links(links, price)
    complexity = least_on_path(tree, np.where(links["price"] > price, links["price"], 0)) / (root_risk or 1)
    return replace(tree, complexity=complexity, cp=cp).cut(complexity > 0)


@kernel
def _price_links(links: Records, price: float) -> None:
    """Depth first, as rpart grows: what the left subtree earned limits how deep the right one is looked at."""
    at = 0
    links[0].ceiling = links[0].own
    while True:
        node = links[at]
        bound = node.own if node.own < node.ceiling else node.ceiling
        if node.right and bound > price:
            links[at + 1].ceiling = bound - price
            at += 1
            continue
        node.risk, node.splits, node.price = node.own, 0.0, price
        while at and at == links[links[at].parent].right:
            at = links[at].parent
            _price_link(links[at], links[at + 1], links[links[at].right], price)
        if at == 0:
            return
        left, parent = links[at], links[links[at].parent]
        with_left, at_once = (parent.own - left.risk) / (left.splits + 1), parent.own - left.own
        earned = with_left if with_left > at_once else at_once
        at = parent.right
        links[at].ceiling = (earned if earned < parent.ceiling else parent.ceiling) - price


@inner
def _price_link(node: Any, left: Any, right: Any, price: float) -> None:
    """A child that would go before its parent does counts as a leaf."""
    risk, splits = left.risk + right.risk, left.splits + right.splits + 1
    for child in (left, right) if left.price < right.price else (right, left):
        if (node.own - risk) / splits <= child.price:
            break
        risk, splits = risk + child.own - child.risk, splits - child.splits
    node.risk, node.splits, node.price = risk, splits, (node.own - risk) / splits
    if node.price <= price:
        node.risk, node.splits, node.price = node.own, 0.0, price
