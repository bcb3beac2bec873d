"""What a search for binary splits asks of a criterion.

The search holds one division of a node's cases at a time. It starts with all the *known* cases, those that have the
attribute's value, on the right, moves single cases or whole levels to the left, and asks for the score.
"""

from typing import Any, NamedTuple, Protocol

from rulegen.induction.table import Integers, Records, Table
from rulegen.schema import Floats


class Levels(NamedTuple):
    """The values of a nominal attribute that occur in a node, in order."""

    codes: Integers
    sizes: Floats  # as `min_cases` counts


class Criterion(Protocol):
    """A NamedTuple of constants and working memory. One thread owns it."""

    def summarise(self, cases: Records, node: Any, summary: Floats) -> None:
        """Fill in the node's weight and risk, and what the tree is to keep of its cases."""

    def begin(self, table: Table, cases: Records, lists: Integers, start: int) -> float:
        """Prepare for the node just summarised. Return what its scores are a multiple of."""

    def open_cuts(self, cases: Records, missing: Integers) -> None:
        """Start a division without the cases that the entries `missing` name."""

    def move_case(self, cases: Records, entry: int) -> None: ...

    def open_levels(self, table: Table, attribute: int, cases: Records, levels: Levels) -> int:
        """Start a division of a nominal attribute. Fill in its levels, and return their number."""

    def move_level(self, level: int, sign: float) -> None:
        """To the left, or back if `sign` is -1. Levels are named by their place in `levels`."""

    def orders(self) -> int:
        """How many orders of the levels are worth a sweep; 0 if the first always holds the best division."""

    def key(self, level: int, order: int) -> float: ...

    def score(self) -> float:
        """Of the division as it stands, which has cases on both sides. Larger is better, and 0 is worthless."""

    def leans(self, cases: Records) -> float:
        """For marked cases: negative if branch 1 is to be shown first."""
