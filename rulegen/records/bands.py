"""A user's names for the ranges of a number, written as `Balita < 5 <= Anak < 18 <= Dewasa`."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rulegen.errors import RulegenError
from rulegen.records.cells import cell_text, readings, value_key

_EDGE = re.compile(r"(?<=\S)\s*(<=?)\s*([-+]?[\d.,]+)\s*(<=?)\s*")


@dataclass(frozen=True)
class Bands:
    labels: list[str]
    edges: list[float]
    edge_goes_up: list[bool]  # whether a number at the edge is in the higher band

    @classmethod
    def parse(cls, name: str, text: str) -> "Bands":
        parts = _EDGE.split(text)
        labels, below, numbers, above = (parts[i::4] for i in range(4))
        labels, edges = list(map(cell_text, labels)), [set(readings(number).values()) for number in numbers]
        if not (
            edges
            and all(len(edge) == 1 for edge in edges)
            and all(min(low) < min(high) for low, high in pairwise(edges))
            and all(left != right for left, right in zip(below, above, strict=True))
            and len(set(map(value_key, labels)) - {""}) == len(labels)
            and not any("<" in label[1:] for label in labels)
        ):
            raise RulegenError(
                "The bands of {name} must have different names and rising edges without thousands marks, "
                "as in: Balita < 5 <= Anak < 18 <= Dewasa",
                name=name,
            )
        return cls(labels, list(map(min, edges)), [sign == "<" for sign in below])

    def place(self, numbers: Any) -> Any:
        """The position in `labels`. Takes arrays too."""
        edges = zip(self.edges, self.edge_goes_up, strict=True)
        return sum(numbers >= edge if goes_up else numbers > edge for edge, goes_up in edges)
