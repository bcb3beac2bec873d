"""Reading the tables of a web page, which many hospital systems export under the name of a workbook."""

import re
from html.parser import HTMLParser

import pandas as pd

from rulegen.files import limits
from rulegen.files.grid import Grid, Merge, grid_of
from rulegen.files.sheets import read_sheet
from rulegen.files.text import damaged, foreign

_START = re.compile(
    rb"(?i)\s*<(\?xml|!doctype|!--|html|head|body|meta|style|title|link|table|div|center|h[1-6]|br|p)\W"
)


def is_html(content: bytes) -> bool:
    return bool(_START.match(content))


def read_html(content: bytes, sheet: str | int | None, header_row: int | None) -> pd.DataFrame:
    page = _Page()
    page.feed(content.decode())
    if page.open_tables:
        raise damaged()
    grids = {str(number): table for number, table in enumerate((table for table in page.tables if table.rows), 1)}
    if not grids:
        raise foreign("HTML/XML")
    return read_sheet(list(grids), lambda name: grids[name].grid(), sheet, header_row)


class _Table:
    def __init__(self) -> None:
        self.rows: list[dict[int, list[str]]] = []
        self.merges: list[Merge] = []
        self.pieces: list[str] = []
        self._place = self._width = 0
        self._taken_until: dict[int, int] = {}

    def add_row(self) -> None:
        self.rows.append({})
        self._place = 0

    def add_cell(self, height: int, width: int) -> None:
        if not self.rows:
            self.add_row()
        number = len(self.rows)
        while self._taken_until.get(self._place, 0) >= number:
            self._place += 1
        self._width = max(self._width, self._place + width)
        limits.check_sheet(number, self._width)
        self.pieces = self.rows[-1][self._place] = []
        if height * width > 1:
            self.merges.append(Merge(number, number + height - 1, self._place, self._place + width - 1))
            self._taken_until |= dict.fromkeys(range(self._place, self._place + width), number + height - 1)
        self._place += width

    def grid(self) -> Grid:
        rows = ([_shown(row.get(place, [])) for place in range(self._width)] for row in self.rows)
        return grid_of(dict(enumerate(rows, 1)), self.merges)


def _shown(pieces: list[str]) -> str:
    return re.sub(" *\n *", "\n", "".join(pieces)).strip()


class _Page(HTMLParser):
    """End tags of rows and cells are optional in HTML, so only their start tags place the text."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.open_tables: list[_Table] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.tables.append(_Table())
            self.open_tables.append(self.tables[-1])
        elif tag == "comment":  # LibreOffice's note on a cell is no part of its text.
            self.set_cdata_mode(tag)
        elif self.open_tables:
            table = self.open_tables[-1]
            if tag == "tr":
                table.add_row()
            elif tag in ("td", "th"):
                spans = {name: int(value) for name, value in attrs if value and re.fullmatch("[1-9][0-9]{0,5}", value)}
                table.add_cell(spans.get("rowspan", 1), spans.get("colspan", 1))
            elif tag in ("br", "p", "div", "li"):
                table.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if self.open_tables and tag == "table":
            self.open_tables.pop()
        elif self.open_tables and tag in ("td", "th"):
            self.open_tables[-1].pieces = []

    def handle_data(self, data: str) -> None:
        if self.open_tables and not self.cdata_elem:
            self.open_tables[-1].pieces.append(re.sub("[ \t\r\n]+", " ", data))
