"""The size of a survival tree: Segal's pruning, and split-complexity pruning at a price that chance seldom pays."""

from dataclasses import replace

import numpy as np

from rulegen.induction.binary.chance import price_of_a_split
from rulegen.induction.binary.growth import grown_tree
from rulegen.induction.binary.recipes import Problem
from rulegen.rules.reach import reach
from rulegen.rules.size import improvements, pruned, weakest_links
from rulegen.tree import LEAF, Tree, curves_of

_SEGAL_CP = 10.83  # The 0.1% point of chi-squared, as a split's statistic is the largest of many.


def survival_tree(problem: Problem) -> Tree:
    cases, settings, cp = problem.cases, problem.settings, problem.settings.cp
    is_pruned = settings.prune or cp is not None
    tree = grown_tree(problem, most_rules=None if is_pruned else settings.max_rules)
    assert cases.outcomes is not None
    _, homes = reach(tree, cases, tree.heavier)
    tree = replace(tree, curves=curves_of(homes, cases.outcomes, *(cases.masses * (cases.labels == i) for i in (0, 1))))
    if not is_pruned or len(tree) == 1:
        return tree
    statistics = improvements(tree)
    if settings.pruning == "segal":
        complexity = np.array([statistics[node:end].max() for node, end in enumerate(tree.end.tolist())])
        cp = _SEGAL_CP if cp is None else cp
    else:
        complexity = weakest_links(tree, statistics)
        cp = price_of_a_split(problem, complexity[tree.attribute != LEAF]) if cp is None else cp
    return pruned(replace(tree, complexity=complexity), cp, problem.costs)
