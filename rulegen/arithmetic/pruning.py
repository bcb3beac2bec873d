"""What pruning removed, found by laying the finished tree over the grown one."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rulegen.induction.multiway.measures import pessimistic_errors
from rulegen.rules.outline import Place, branches, leaves_under
from rulegen.rules.size import complexities, risks
from rulegen.schema import Floats, Schema
from rulegen.settings import Settings
from rulegen.tree import LEAF, NOWHERE, Tree


@dataclass(frozen=True)
class Removal:
    """A test that went. Each pair of figures is for the node as a leaf, and for its leaves as they were grown."""

    node: str
    attribute: str
    cases: float
    leaves: int
    errors: tuple[float, float] | None  # in training; for numbers, the sums of squares
    estimated_errors: tuple[float, float] | None  # C4.5's upper limits
    complexity: float | None  # the cp up to which it would stay
    replaced_by: str | None  # the node that was raised to its place; None if it became a leaf


def removals(grown: Tree, final: Tree, schema: Schema, settings: Settings, costs: Floats) -> Iterator[Removal]:
    """The highest only: what stood below them went with them."""
    wrong = None if schema.event else risks(grown, costs)
    limits = _estimates(grown, settings) if settings.prune and settings.algorithm != "cart" else None
    earned = complexities(grown, costs) if settings.cp is not None or schema.event else None
    for place, raised in _differences(grown, final):
        below = leaves_under(grown, node := place.node)
        leaves = grown.leaves[below.start - 1 : below.stop - 1]
        errors, estimates = (None if x is None else (float(x[node]), float(x[leaves].sum())) for x in (wrong, limits))
        name, size = schema.attributes[grown.attribute[node]].name, float(grown.cases[node])
        complexity = None if earned is None else float(earned[node])
        yield Removal(place.name, name, size, len(leaves), errors, estimates, complexity, raised)


def _differences(grown: Tree, final: Tree) -> Iterator[tuple[Place, str | None]]:
    waiting = [(Place(0, "1", 0), 0)]
    while waiting:
        place, twin = waiting.pop()
        below = [each for each in branches(grown, place) if grown.cases[each.node]]
        if not below:
            continue
        if final.attribute[twin] == LEAF:
            yield place, None
        elif twins := _twins(grown, place.node, final, twin):
            waiting += [(each, twins[each.node]) for each in reversed(below)]
        else:
            largest = max(reversed(below), key=lambda each: round(grown.cases[each.node], 6))
            yield place, largest.name
            waiting.append((largest, twin))


def _twins(grown: Tree, node: int, final: Tree, twin: int) -> dict[int, int] | None:
    """Each child's counterpart, if the two nodes make the same test."""
    if grown.attribute[node] != final.attribute[twin] or abs(grown.threshold[node] - final.threshold[twin]) > 0:
        return None
    routes = zip(grown.routes_of(node).tolist(), final.routes_of(twin).tolist(), strict=True)
    pairs = {(child, other) for child, other in routes if child != NOWHERE and grown.cases[child]}
    return dict(pairs) if len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) else None


def _estimates(tree: Tree, settings: Settings) -> Floats:
    confidence = settings.pruning_confidence
    z, errors = NormalDist().inv_cdf(1 - confidence), risks(tree, np.empty(0)).tolist()
    return np.array([pessimistic_errors(n, e, confidence, z) for n, e in zip(tree.cases.tolist(), errors, strict=True)])
