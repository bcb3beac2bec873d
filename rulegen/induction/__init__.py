"""Cases to a tree. One loop grows every kind; `multiway` and `binary` hold what differs."""

from dataclasses import replace

from rulegen.induction.binary import binary_tree
from rulegen.induction.multiway import multiway_tree
from rulegen.induction.sample import completed, weighted
from rulegen.induction.unsampled import with_every_value
from rulegen.rules.reach import reach
from rulegen.rules.size import best_first
from rulegen.schema import Cases
from rulegen.settings import Settings
from rulegen.tree import Tree


def induce(cases: Cases, settings: Settings) -> Tree:
    patients, fills = completed(cases, settings)
    sample = weighted(patients, settings)
    tree = (binary_tree if settings.algorithm == "cart" else multiway_tree)(sample, settings)
    if settings.max_rules:
        tree = best_first(tree, settings.max_rules)
    if settings.balance == "undersample":
        tree = with_every_value(tree, patients)
    if sample is not patients or sample.weights is not None:
        tree = replace(tree, class_weights=tree.class_cases, class_cases=reach(tree, patients, tree.heavier)[0])
    return replace(tree, fills=fills)
