"""Patients who go the same way through a tree get the same answer, so the matcher need see only one of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import kernel, thread_pool
from rulegen.rules.matcher import Network
from rulegen.schema import Floats, Patients
from rulegen.tree import LEAF, NOWHERE

Rows = NDArray[np.int32]

_CELLS_A_BLOCK, _ABREAST = 1_000_000, 512


def spokesmen(network: Network, patients: Patients) -> tuple[Rows, Rows]:
    """The rows that must be matched, and for every patient the place among them of the one that answers for it."""
    tested, inverse = np.unique(network.attribute[: len(network.share)], return_inverse=True)
    columns = [patients.columns[attribute] for attribute in tested[tested != LEAF]]
    places = (inverse - (LEAF in tested)).astype(np.int32)
    leaves, step = np.empty(len(patients), np.int32), _CELLS_A_BLOCK // (len(columns) + 1) + 1

    def descend(start: int) -> None:
        block = np.empty((len(columns), min(step, len(patients) - start)))
        for row, column in zip(block, columns, strict=True):
            row[:] = column[start : start + step]
        _descend(network, places, block, np.empty(_ABREAST, np.uint32), leaves[start : start + step])

    with thread_pool() as pool:
        list(pool.map(descend, range(0, len(patients), step)))
    rows = np.empty(len(patients), np.int32)
    return rows[: _choose(leaves, np.full(len(places), NOWHERE, np.int32), rows)], leaves


@kernel
def _descend(network: Network, places: Rows, block: Floats, active: NDArray[Any], nodes: Rows) -> None:
    """To a leaf, or NOWHERE at an unknown value. Many patients take each step together, so the code need not branch."""
    for first in range(0, len(nodes), len(active)):
        count = 0
        for row in range(first, first + len(active) if first + len(active) < len(nodes) else len(nodes)):
            nodes[row], active[count] = 0, row
            count += places[0] != LEAF
        while count:
            kept = 0
            for i in range(count):
                row, node = active[i], np.uint32(nodes[active[i]])
                value, threshold = block[np.uint32(places[node]), row], network.threshold[node]
                is_code = threshold != threshold
                is_known = (value == value) & ((value >= 0) | (not is_code))
                outcome = int(value if is_code & is_known else 0.0) + (value > threshold)
                child = network.routes[np.uint64(network.first_route[node] + outcome)]
                child = (child + 1) * is_known - 1
                nodes[row], active[np.uint32(kept)] = child, row
                kept += (child != NOWHERE) & (places[np.uint32(child * (child > 0))] != LEAF)
            count = kept


@kernel
def _choose(leaves: Rows, place_of: Rows, rows: Rows) -> int:
    """Turn each patient's leaf into the place of its spokesman."""
    count = 0
    for row in range(len(leaves)):
        leaf = leaves[row]
        if leaf != NOWHERE and place_of[leaf] != NOWHERE:
            leaves[row] = place_of[leaf]
            continue
        if leaf != NOWHERE:
            place_of[leaf] = count
        rows[count], leaves[row] = row, count
        count += 1
    return count
