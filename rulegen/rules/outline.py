"""Finding one's way in a tree. Nodes are named as in a thesis: the root is 1, and its second child 1.2."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rulegen.errors import RulegenError
from rulegen.tree import LEAF, Tree


class Place(NamedTuple):
    node: int
    name: str
    depth: int  # below the node at which the walk began


def children(tree: Tree, node: int) -> list[int]:
    return sorted({child for child in tree.routes_of(node).tolist() if child > 0})


def branches(tree: Tree, place: Place) -> list[Place]:
    return [Place(child, f"{place.name}.{i}", place.depth + 1) for i, child in enumerate(children(tree, place.node), 1)]


def place_named(tree: Tree, name: str | None) -> Place:
    place, steps = Place(0, "1", 0), ("1" if name is None else str(name)).strip().removesuffix(".").split(".")
    for count in range(1, len(steps) + 1):
        choices = branches(tree, place) if count > 1 else [place]
        found = [each for each in choices if each.name == ".".join(steps[:count])]
        if not found:
            raise RulegenError("There is no node {name}. The root is 1, and its branches are 1.1, 1.2, ...", name=name)
        place = found[0]
    return place._replace(depth=0)


def walk(start: Place, onward: Callable[[Place], list[Place]]) -> Iterator[Place]:
    """Depth first, without recursion: a tree may be thousands deep."""
    waiting = [start]
    while waiting:
        yield (place := waiting.pop())
        waiting += onward(place)[::-1]


def depth_within(tree: Tree, start: int, most_ends: int) -> int:
    """The most levels below a node that have no more leaves and cut branches than that; but at least one."""
    level, depth, leaves = [start], 0, 0
    while level:
        leaves += sum(tree.attribute[node] == LEAF for node in level)
        level = [child for node in level for child in children(tree, node)]
        if depth and leaves + len(level) > most_ends:
            break
        depth += 1
    return depth


def leaves_under(tree: Tree, node: int) -> range:
    """As the numbers of their rules."""
    first, after = np.searchsorted(tree.leaves, [node, tree.end[node]]).tolist()
    return range(first + 1, after + 1)
