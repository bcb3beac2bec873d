"""C4.5 and ID3: a branch for each value or group, fractions for missing values, and error-based pruning."""

import numpy as np

from rulegen.compiler import thread_pool
from rulegen.induction.grower import Limits, Method, grow
from rulegen.induction.multiway.pruner import prune
from rulegen.induction.multiway.search import searches
from rulegen.induction.multiway.skeleton import skeleton_of
from rulegen.induction.multiway.tally import tally
from rulegen.induction.sample import steered_by_costs
from rulegen.induction.table import Training, tabulate
from rulegen.memory import give_back
from rulegen.records.costs import cost_matrix
from rulegen.rules.size import LEAST_CP, pruned
from rulegen.schema import Cases
from rulegen.settings import Settings
from rulegen.tree import Tree

_MANY_CASES = 2_000_000  # With fewer, memory is no worry, and asking for it again takes time.


def multiway_tree(cases: Cases, settings: Settings) -> Tree:
    """Costs weigh the classes while the tree is grown and pruned, but not when its cases are counted."""
    steered = steered_by_costs(cases, settings)
    with thread_pool() as pool:
        training, lists = tabulate(steered, pool)
        grown = grow(training, lists, method_for(steered, training, settings), pool)
    del lists  # The largest array, and only growth needs it.
    skeleton = skeleton_of(grown, training, collapses=settings.algorithm == "c45")
    del grown
    if len(cases) > _MANY_CASES:
        give_back()
    if settings.prune:
        prune(skeleton, training, settings.pruning_confidence)
    if settings.costs:
        training.cases["weight"] = cases.masses
    tree = tally(skeleton, training)
    if settings.cp is None:
        return tree
    return pruned(tree, max(settings.cp, LEAST_CP), cost_matrix(cases.schema.classes, settings))


def method_for(cases: Cases, training: Training, settings: Settings) -> Method:
    min_cases = settings.min_cases or _least_branch(cases)
    limits = Limits(
        2**31 if settings.max_depth is None else settings.max_depth, max(2.0 * min_cases, settings.min_split or 0)
    )
    return Method(searches(training, min_cases, settings), limits, spreads=True)


def _least_branch(cases: Cases) -> float:
    """The lightest patient; but the fractions of cases with gaps must not fill more branches than patients would."""
    if cases.weights is None:
        return 1.0
    return float(max(cases.weights.min(), np.average(cases.weights * ~cases.is_complete, weights=cases.counts)))
