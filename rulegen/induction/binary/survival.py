"""The size of a survival tree: Segal's pruning, and split-complexity pruning at a price that chance seldom pays."""

from dataclasses import replace

import numpy as np

from rulegen.induction.binary.chance import price_of_a_split
from rulegen.induction.binary.growth import grown_tree
from rulegen.induction.binary.recipes import Problem
from rulegen.rules.reach import reach
from rulegen.rules.size import improvements, pruned, weakest_links
from rulegen.schema import Cases, Floats
from rulegen.settings import Settings
from rulegen.tree import LEAF, Integers, Tree, curves_of

_SEGAL_CP = 10.83  # The 0.1% point of chi-squared, as a split's statistic is the largest of many.


def survival_tree(problem: Problem) -> Tree:
    cases, settings, cp = problem.cases, problem.settings, problem.settings.cp
    is_pruned = settings.prune or cp is not None
    tree = grown_tree(problem, most_rules=None if is_pruned else settings.max_rules)
    tree = with_curves(tree, cases, reach(tree, cases, tree.heavier)[1])
    if not is_pruned or len(tree) == 1:
        return tree
    complexity = survival_complexities(tree, settings)
    if cp is None:
        cp = _SEGAL_CP if settings.pruning == "segal" else price_of_a_split(problem, complexity[tree.attribute != LEAF])
    return pruned(replace(tree, complexity=complexity), cp, problem.costs)


def with_curves(tree: Tree, cases: Cases, homes: Integers) -> Tree:
    assert cases.outcomes is not None
    ends = (cases.masses * (cases.labels == label) for label in (0, 1))
    return replace(tree, curves=curves_of(homes, cases.outcomes, *ends))


def survival_complexities(tree: Tree, settings: Settings) -> Floats:
    statistics = improvements(tree)
    if settings.pruning == "segal":
        return np.array([statistics[node:end].max() for node, end in enumerate(tree.end.tolist())])
    return weakest_links(tree, statistics)
