"""Sending cases through a finished tree, by the matcher."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import kernel
from rulegen.rules.batch import CELLS_A_BLOCK
from rulegen.rules.matcher import Network, match
from rulegen.rules.network import network_of
from rulegen.schema import Cases, Floats, Patients
from rulegen.tree import LEAF, Integers, Tree


def reach(tree: Tree, cases: Cases, last_resort: Integers | None) -> tuple[Floats, Integers]:
    """Node by label, the patients that reach it; and for each case a node at which it comes to rest."""
    attributes, patients = len(cases.columns), Patients(len(cases), cases.columns, ())
    network, step = network_of(tree, attributes, last_resort), CELLS_A_BLOCK // (attributes + 1) + 1
    resting, homes = np.zeros((len(tree), cases.schema.labels)), np.empty(len(cases), np.int64)
    labels, counts = cases.labels.astype(np.int64), np.ones(len(cases)) if cases.counts is None else cases.counts.copy()
    scratch = np.empty(len(tree) + 1, np.int64), np.empty(len(tree) + 1), np.empty(attributes, np.bool_)
    for start in range(0, len(cases), step):
        rows = slice(start, min(start + step, len(cases)))
        _reach(
            network, patients.block(rows.start, rows.stop), labels[rows], counts[rows], *scratch, resting, homes[rows]
        )
    before = np.cumsum(np.vstack([0 * resting[:1], resting]), axis=0)
    return np.where((tree.attribute == LEAF)[:, None], resting, before[tree.end] - before[:-1]), homes


@kernel
def _reach(
    network: Network,
    block: Floats,
    labels: Integers,
    counts: Floats,
    nodes: Integers,
    weights: Floats,
    unknown: NDArray[Any],
    resting: Floats,
    homes: Integers,
) -> None:
    for row in range(len(labels)):
        count, _ = match(network, block[:, row], nodes, weights, unknown)
        homes[row] = nodes[0]
        for i in range(count):
            resting[nodes[i], labels[row]] += weights[i] * counts[row]
