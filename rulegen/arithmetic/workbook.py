"""A worksheet as a workbook, in which the figures are worked out again from the counts."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import xlsxwriter

from rulegen.arithmetic.layout import CASES, Figure, Layout
from rulegen.arithmetic.steps import Step
from rulegen.blocks import Block, Table
from rulegen.export.workbook import write_text
from rulegen.language import Message, printable

_ROLES = {
    "header": {"bold": True, "bg_color": "#d9e2ec", "text_wrap": True, "align": "center", "valign": "vcenter"},
    "total": {"bold": True, "bg_color": "#f0f4f8"},
    "winner": {"bold": True, "bg_color": "#fff3c4"},
}
_WIDEST = 45


class _Writer:
    def __init__(self, book: Any, lang: str, decimals: int) -> None:
        self._book, self._lang, self._decimals = book, lang, decimals
        self._formats: dict[tuple[str, bool], Any] = {}

    def begin(self, name: Message) -> None:
        self.sheet, self.row, self._widths = self._book.add_worksheet(name.render(self._lang)), 0, dict[int, int]()
        self.sheet.set_paper(9)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def say(self, text: Message | str) -> None:
        write_text(self.sheet, self.row, 0, self._text(text))
        self.row += 1

    def put(self, cells: Sequence[Any], role: str) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, Figure):
                text, style = cell.text(self._decimals), self._format(role, not cell.is_count)
                if cell.formula:
                    self.sheet.write_formula(self.row, column, cell.formula, style, cell.value)
                else:
                    self.sheet.write_number(self.row, column, cell.value, style)
            elif text := cell and self._text(cell):
                write_text(self.sheet, self.row, column, text, self._format(role, False))
            else:
                self.sheet.write_blank(self.row, column, None, self._format(role, False))
            if len(text) > self._widths.get(column, 0):
                self._widths[column] = len(text)
                self.sheet.set_column(column, column, min(len(text), _WIDEST) + 3)
        self.row += 1

    def _text(self, text: Message | str) -> str:
        return text.render(self._lang) if isinstance(text, Message) else printable(text)

    def _format(self, role: str, has_decimals: bool) -> Any:
        if (role, has_decimals) not in self._formats:
            digits = {"num_format": f"{0:.{self._decimals}f}"} if has_decimals else {}
            style = {"border": 1, "border_color": "#9aa5b1", **_ROLES.get(role, {}), **digits}
            self._formats[role, has_decimals] = self._book.add_format(style)
        return self._formats[role, has_decimals]


def as_workbook(
    layout: Layout, steps: list[Step], notes: list[Message], pruning: list[Block], lang: str, decimals: int
) -> bytes:
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        writer = _Writer(book, lang, decimals)
        writer.begin(Message("Calculation"))
        writer.put(layout.header, "header")
        writer.sheet.freeze_panes(1, CASES)
        writer.sheet.repeat_rows(0)
        for step in steps:
            writer.say(step.heading)
            for row in layout.rows(step, writer.row + 1):
                writer.put(row.cells, row.role)
            for line in step.reasons:
                writer.say(line)
            writer.row += 1
        for name, blocks in (Message("Pruning"), pruning), (Message("Notes"), notes):
            writer.begin(name)
            for block in blocks:
                for place, cells in enumerate(block.rows if isinstance(block, Table) else ()):
                    writer.put(cells, "branch" if place else "header")
                writer.say("" if isinstance(block, Table) else block)
    return content.getvalue()
