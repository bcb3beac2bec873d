"""A column as its distinct cells, which is how one patient and a million are read by the same code."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rulegen.language import Message
from rulegen.records.cells import UNKNOWN, cell_text
from rulegen.schema import Remarks


class Coded(NamedTuple):
    codes: NDArray[Any]  # each row's place in `cells`, or MISSING
    cells: list[Any]

    def spread(self, by_cell: Any, blank: float) -> NDArray[Any]:
        return spread(np.asarray(by_cell, None if self.cells else type(blank)), self.codes, blank)

    def remarks(self, by_cell: list[Message | None]) -> list[Remarks]:
        places = np.cumsum(noted := np.array(list(map(bool, by_cell)), bool), dtype=np.int32) * noted
        return [(self.spread(places, 0), list(filter(None, by_cell)))] if noted.any() else []


class Source(Protocol):
    def coded(self) -> Coded: ...

    def days(self) -> Coded:
        """As `coded`, but free to drop the time of day."""

    def says_unknown(self) -> NDArray[np.bool_]:
        """The rows that hold a question mark, which unlike a blank never means "no"."""

    def items(self) -> tuple[NDArray[Any], Coded]:
        """The items of every row's list, and the row that each is in."""


class OneCell(NamedTuple):
    cell: object

    def coded(self) -> Coded:
        return Coded(np.zeros(1, np.intp), [self.cell])

    def days(self) -> Coded:
        return self.coded()

    def says_unknown(self) -> NDArray[np.bool_]:
        return np.array([cell_text(self.cell) == UNKNOWN])

    def items(self) -> tuple[NDArray[Any], Coded]:
        items = split_items(cell_text(self.cell))
        return np.zeros(len(items), np.intp), Coded(np.arange(len(items)), items)


def split_items(text: str) -> list[str]:
    return with_commas(text.encode(errors="replace")).decode().split(",")


def with_commas(text: bytes) -> bytes:
    """Of the same length, with a comma wherever an item of a list ends, also in `mual (+) muntah (-)`."""
    return text.translate(bytes.maketrans(b";|\n", b",,,")).replace(b"(+)", b",  ").replace(b"(-)", b" -,")


def spread(by_distinct: NDArray[Any], codes: NDArray[Any], blank: float) -> NDArray[Any]:
    """From an entry for each distinct cell to an entry for each row. MISSING is -1, so the blank's goes last."""
    rows: NDArray[Any] = np.append(by_distinct, np.array(blank, by_distinct.dtype)).take(codes)
    return rows
