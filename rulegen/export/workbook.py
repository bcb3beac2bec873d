"""Excel workbooks in which a user's text stays text."""

from io import BytesIO
from typing import TYPE_CHECKING, Any

import xlsxwriter

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import progress

if TYPE_CHECKING:
    import pandas as pd

LONGEST_CELL = 32_767
_MOST_ROWS, _MOST_CELLS = 1_048_575, 10_000_000
_ROUNDED_FROM = 10**15  # So a longer ID is written as text.


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)


def as_xlsx(frame: "pd.DataFrame") -> bytes:
    if len(frame) > _MOST_ROWS or frame.size > _MOST_CELLS:
        raise RulegenError("That is too much for a workbook. Take it as CSV.")
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, (name, column) in enumerate(frame.items()):
            progress.info(Message("Writing: {share:.0%}", share=place / frame.shape[1]))
            sheet.set_column(place, place, min(max(len(str(name)), 10), 40) + 2)
            write_text(sheet, 0, place, str(name), bold)
            rows = column.notna().to_numpy().nonzero()[0].tolist()
            for row, cell in zip(rows, column.dropna().tolist(), strict=True):
                if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _ROUNDED_FROM):
                    sheet.write_number(row + 1, place, cell)
                elif len(text := str(cell)) > LONGEST_CELL:
                    raise RulegenError("That is too much for a workbook. Take it as CSV.")
                else:
                    write_text(sheet, row + 1, place, text)
    return content.getvalue()
