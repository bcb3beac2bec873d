"""Sentences and tables, which the terminal and the pages both show."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rulegen.language import Message, printable

Cell = Message | str
_FIGURE = re.compile(r"[-<\d.,e+%\N{EN DASH} ]*")


@dataclass(frozen=True)
class Table:
    rows: Sequence[Sequence[Cell]]
    has_header: bool = True

    @property
    def figures(self) -> list[bool]:
        """For each column, whether it holds only numbers."""
        columns = zip(*self.rows, strict=True)
        return [all(_FIGURE.fullmatch(str(cell)) for cell in cells[self.has_header :]) for cells in columns]

    def text(self, lang: str) -> str:
        cells = [[printable(c if isinstance(c, str) else c.render(lang)) for c in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)


Block = Message | str | Table
"""An empty string is a blank line."""


def lines(blocks: Iterable[Block], lang: str) -> str:
    texts = (b if isinstance(b, str) else b.text(lang) if isinstance(b, Table) else b.render(lang) for b in blocks)
    return "".join(text.removesuffix("\n") + "\n" for text in texts)
