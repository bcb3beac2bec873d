"""A tree in parts, each of which can be read on a printed page."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from rulegen.rules.outline import Place, children, depth_within

if TYPE_CHECKING:
    from rulegen.drawing import Drawing

_ENDS, _LEVELS, _MOST_PARTS = 12, 4, 30
_ROOM = 510, 680  # for a picture on A4, in points
_LEAST_SCALE = 6 / 9.5  # which leaves the small print 6 points


def parts_of(whole: "Drawing") -> list["Drawing"]:
    """The top of the tree, then what was cut from it, the branches with the most cases first."""
    tree, waiting, parts = whole.rules.tree, [(whole.start, 0)], list["Drawing"]()

    def cases(start: Place, skipped: int) -> float:
        return float(sum(sorted(tree.cases[children(tree, start.node)], reverse=True)[skipped:]))

    while waiting and len(parts) < _MOST_PARTS:
        waiting.remove(largest := max(waiting, key=lambda each: cases(*each)))
        start, skipped = largest
        depth = 1 if skipped else min(depth_within(tree, start.node, _ENDS), _LEVELS)
        parts.append(part := _fitted(replace(whole, start=start, depth=depth, span=range(skipped, skipped + _ENDS))))
        shown = part.sketch.nodes
        waiting += [(Place(node.id, node.name, 0), 0) for node in shown if node.hidden_rules and not node.is_open]
        if part.span and part.span.stop < len(children(tree, start.node)):
            waiting.append((start, part.span.stop))
    return sorted(parts, key=lambda part: part.start.node)


def _fitted(part: "Drawing") -> "Drawing":
    """Turned sideways, then with fewer levels, then with fewer branches, until it is small enough."""
    while (excess := _excess(part)) > 1:
        depth, span, branches = part.depth or 1, part.span or range(_ENDS), len(part.sketch.nodes) - 1
        if not part.is_wide:
            part = replace(part, sideways=True)
        elif depth > 1:
            part = replace(part, depth=depth - 1)
        elif branches > 1:
            part = replace(part, span=span[: max(int(branches / excess), 1)])
        else:
            break
    return part


def _excess(part: "Drawing") -> float:
    size = re.search(r'<svg width="([\d.]+)pt" height="([\d.]+)pt"', part.export("svg"))
    assert size
    return _LEAST_SCALE * max(float(side) / room for side, room in zip(size.groups(), _ROOM, strict=True))
