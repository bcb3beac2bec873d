"""Cases to a tree, by C4.5: grow, collapse, prune, and count."""

from rulegen.compiler import thread_pool
from rulegen.induction.grower import grow
from rulegen.induction.pruner import prune
from rulegen.induction.skeleton import skeleton_of
from rulegen.induction.table import tabulate
from rulegen.induction.tally import tally
from rulegen.schema import Cases
from rulegen.settings import Settings
from rulegen.tree import Tree


def induce(cases: Cases, settings: Settings) -> Tree:
    with thread_pool() as pool:
        training, lists = tabulate(cases, pool)
        skeleton = skeleton_of(grow(training, lists, settings.min_cases, pool), training)
    del lists  # The largest array, and only growth needs it.
    if settings.prune:
        prune(skeleton, training, settings.pruning_confidence)
    return tally(skeleton, training)
