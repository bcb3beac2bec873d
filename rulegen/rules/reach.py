"""Sending cases through a finished tree, by the matcher."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import kernel
from rulegen.rules.batch import CELLS_A_BLOCK
from rulegen.rules.list_matcher import ListNetwork
from rulegen.rules.matcher import Network
from rulegen.rules.network import network_of
from rulegen.schema import Cases, Floats, Patients
from rulegen.tree import LEAF, Integers, Tree


def reach(tree: Tree, cases: Cases, last_resort: Integers | None) -> tuple[Floats, Integers]:
    """Node by label, the patients that reach it; and for each case a node at which it comes to rest."""
    resting, homes = at_rest(network_of(tree, len(cases.columns), last_resort), len(tree), cases)
    before = np.cumsum(np.vstack([0 * resting[:1], resting]), axis=0)
    return np.where((tree.attribute == LEAF)[:, None], resting, before[tree.end] - before[:-1]), homes


def at_rest(network: Network | ListNetwork, nodes: int, cases: Cases) -> tuple[Floats, Integers]:
    resting, homes = np.zeros((nodes, cases.schema.labels)), np.empty(len(cases), np.int64)
    labels, counts = cases.labels.astype(np.int64), cases.sizes.copy()
    for rows, block in blocks_of(cases):
        _reach(network, block, labels[rows], counts[rows], *scratch_for(nodes, cases), resting, homes[rows])
    return resting, homes


def blocks_of(cases: Cases) -> Iterator[tuple[slice, Floats]]:
    patients, step = Patients(len(cases), cases.columns, ()), CELLS_A_BLOCK // (len(cases.columns) + 1) + 1
    for start in range(0, len(cases), step):
        yield slice(start, start + step), patients.block(np.arange(start, min(start + step, len(cases))))


def scratch_for(nodes: int, cases: Cases) -> tuple[Integers, Floats, NDArray[np.uint8]]:
    return np.empty(nodes + 1, np.int64), np.empty(nodes + 1), np.zeros(len(cases.columns), np.uint8)


@kernel
def _reach(
    network: Network | ListNetwork,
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
        count, _ = network.match(block[:, row], nodes, weights, unknown)
        homes[row] = nodes[0]
        for i in range(count):
            resting[nodes[i], labels[row]] += weights[i] * counts[row]
