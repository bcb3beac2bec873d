"""Branches for the values that real patients bring to a node, though none of them was in the sample."""

from dataclasses import replace

import numpy as np

from rulegen.rules.reach import reach
from rulegen.schema import MISSING, Cases
from rulegen.tree import NOWHERE, Tree


def with_every_value(tree: Tree, patients: Cases) -> Tree:
    """Each such value joins the branch whose classes are most like those of its patients."""
    while True:
        _, homes = reach(tree, patients, tree.heavier)
        order, routes, masses = np.argsort(homes), tree.routes.copy(), patients.masses
        starts, settled_from = np.searchsorted(homes[order], np.arange(len(tree) + 1)), 0
        for node in np.unique(np.searchsorted(tree.first_route, np.flatnonzero(routes == NOWHERE), "right") - 1):
            if node < settled_from:  # Its patients have changed, so it waits for the next pass.
                continue
            own = routes[tree.first_route[node] : tree.first_route[node + 1]]
            rows, column = order[starts[node] : starts[tree.end[node]]], patients.columns[tree.attribute[node]]
            rows = rows[(column[rows] != MISSING) & (own[column[rows]] == NOWHERE)]
            if len(rows):
                left, right = node + 1, tree.end[node + 1]
                lean = (
                    tree.evidence[right] / tree.evidence[right].sum() - tree.evidence[left] / tree.evidence[left].sum()
                )
                votes = np.bincount(column[rows], masses[rows] * lean[patients.labels[rows]])
                own[column[rows]], settled_from = np.where(votes[column[rows]] > 1e-9, right, left), tree.end[node]
        if not settled_from:
            return tree
        tree = replace(tree, routes=routes)
