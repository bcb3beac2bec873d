"""A look inside an ods file, for merged cells, uncalculated formulas, long numbers, and repeats that unpack too far."""

import re
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from rulegen.files import limits
from rulegen.files.grid import LONG_NUMBER, Extras, Merge

_TABLE, _TEXT, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "office")
)
_BYTES_A_CELL = 40
_is_long = re.compile(LONG_NUMBER).fullmatch


def inspect(archive: ZipFile) -> dict[str, Extras]:
    extras: dict[str, Extras] = {}
    merges: list[Merge] = []
    uncomputed: set[tuple[int, int]] = set()
    long_numbers: dict[tuple[int, int], int] = {}
    number, width, size = 1, 0, 0
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{_TABLE}table-row":
            height = _count(element, "rows-repeated")
            for place, repeats, cell in _filled_cells(element):
                width = max(width, place + repeats)
                size += height * repeats * (_BYTES_A_CELL + _length(cell))
                limits.check_sheet(number + height - 1, width)
                limits.check_unpacked(size)
                rows, columns = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if rows * columns > 1:
                    merges.append(Merge(number, number + rows - 1, place, place + columns - 1))
                if not len(cell) and cell.get(f"{_OFFICE}value-type") is None:
                    uncomputed.add((number, place))
                elif _is_long(value := cell.get(f"{_OFFICE}value", "")):
                    cells = product(range(number, number + height), range(place, place + repeats))
                    long_numbers |= dict.fromkeys(cells, int(value))
            number += height
            element.clear()
        elif element.tag == f"{_TABLE}table":
            extras[element.get(f"{_TABLE}name", "")] = Extras(merges, uncomputed, long_numbers)
            merges, uncomputed, long_numbers, number, width = [], set(), {}, 1, 0
    return extras


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _filled_cells(row: Element) -> Iterator[tuple[int, int, Element]]:
    place = 0
    for cell in row:
        repeats = _count(cell, "columns-repeated")
        if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
            yield place, repeats, cell
        place += repeats


def _length(cell: Element) -> int:
    spaces = sum(int(run.get(f"{_TEXT}c", 1)) for run in cell.iter(f"{_TEXT}s"))
    return spaces + sum(map(len, cell.itertext())) + len(cell.get(f"{_OFFICE}string-value", ""))
