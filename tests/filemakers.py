"""Files of each format, written from rows of Python values."""

import csv
import html
from datetime import date, datetime
from pathlib import Path

import xlsxwriter
import xlwt
from odf import table as ods_table
from odf import teletype
from odf.opendocument import OpenDocumentSpreadsheet
from odf.text import P

from rulegen.files import read_file

PATH = Path("file.dat")


def read(content, **options):
    PATH.write_bytes(content if isinstance(content, bytes) else content.encode())
    return cells_of(read_file(PATH, **options))


def cells_of(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def texts_of(frame):
    return {name: [cell if cell is None else str(cell) for cell in cells] for name, cells in cells_of(frame).items()}


def filled(rows):
    return [(r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell not in (None, "")]


def write_csv(sheets, merges=(), separator=","):
    (rows,) = sheets.values()
    width = max(map(len, rows))
    with PATH.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return PATH


def write_xlsx(sheets, merges=(), hidden=(), **options):
    """A merge is its first and last row, then its first and last column, from 0."""
    with xlsxwriter.Workbook(
        PATH, {"default_date_format": "dd/mm/yyyy", "strings_to_formulas": False, **options}
    ) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for top, bottom, left, right in merges:
                sheet.merge_range(top, left, bottom, right, "")
            for r, c, cell in filled(rows):
                sheet.write(r, c, cell)
            if name in hidden:
                sheet.hide()
    return PATH


def write_xls(sheets, merges=(), date_1904=False):
    book, dates = xlwt.Workbook(), xlwt.easyxf(num_format_str="dd/mm/yyyy")
    book.dates_1904 = date_1904
    for name, rows in sheets.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for merge in merges:
            sheet.merge(*merge)
        for r, c, cell in filled(rows):
            sheet.write(r, c, cell, dates if isinstance(cell, date) else xlwt.Style.default_style)
    book.save(str(PATH))
    return PATH


def ods_cell(cell, **attributes):
    if cell in (None, ""):
        return ods_table.TableCell(**attributes)
    if isinstance(cell, bool):
        return ods_table.TableCell(valuetype="boolean", booleanvalue=str(cell).lower(), **attributes)
    if isinstance(cell, int | float):
        return ods_table.TableCell(valuetype="float", value=cell, **attributes)
    if isinstance(cell, date | datetime):
        return ods_table.TableCell(valuetype="date", datevalue=cell.isoformat(), **attributes)
    element = ods_table.TableCell(valuetype="string", **attributes)
    for line in cell.split("\n"):
        paragraph = P()
        teletype.addTextToElement(paragraph, line)
        element.addElement(paragraph)
    return element


def write_ods(sheets, merges=(), rows_repeated=1):
    spans = {(top, left): (bottom - top + 1, right - left + 1) for top, bottom, left, right in merges}
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = ods_table.Table(name=name)
        for r, cells in enumerate(rows):
            row = ods_table.TableRow(numberrowsrepeated=rows_repeated)
            for c, cell in enumerate(cells or [None]):
                down, across = spans.get((r, c), (1, 1))
                is_made = hasattr(cell, "qname")
                row.addElement(cell if is_made else ods_cell(cell, numberrowsspanned=down, numbercolumnsspanned=across))
            sheet.addElement(row)
        book.spreadsheet.addElement(sheet)
    book.save(str(PATH))
    return PATH


def write_html(sheets, merges=()):
    spans = {(top, left): f' rowspan="{end - top + 1}" colspan={right - left + 1}' for top, end, left, right in merges}
    covered = {(r, c) for top, end, left, right in merges for r in range(top, end + 1) for c in range(left, right + 1)}
    page = "<html><body>"
    for rows in sheets.values():
        page += "<table border=1>"
        for r, row in enumerate(rows):
            page += "\n<tr>"
            for c, cell in enumerate(row):
                if (r, c) in spans or (r, c) not in covered:
                    text = html.escape("" if cell is None else str(cell)).replace("\n", "<br>")
                    page += f"\n  <td{spans.get((r, c), '')}>{text or '&nbsp;'}</td>"
        page += "</table>"
    PATH.write_text(page, encoding="utf-8")
    return PATH


WORKBOOKS = [write_xlsx, write_xls, write_ods]
SHEETS = [*WORKBOOKS, write_html]
GRIDS = [write_csv, *SHEETS]
