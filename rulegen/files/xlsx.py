"""A look inside an xlsx file, for formulas that were never calculated, long numbers, and text that unpacks too far."""

import re
from collections import Counter
from functools import reduce
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from rulegen.files import limits
from rulegen.files.grid import LONG_NUMBER, Extras

_FORMULA = re.compile(
    rb"<(?:\w+:)?c\s(?P<attributes>[^<>]*)>\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?\s*"
    rb"(?:<(?:\w+:)?v\b[^<>]*>(?P<result>[^<]*))?"
)
_LONG_VALUE = re.compile(rf"v>({LONG_NUMBER})<".encode())
_SHARED_TEXT = re.compile(rb't="s"[^<>]*>\s*<(?:\w+:)?v>([0-9]+)')


def inspect(archive: ZipFile) -> dict[str, Extras]:
    book = fromstring(archive.read("xl/workbook.xml"))
    targets = {link.get("Id"): link.attrib["Target"] for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))}
    awaits_calculation = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    lengths = _shared_lengths(archive)
    extras, size = {}, 0
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        target = targets.get(next((value for key, value in sheet.items() if key.endswith("}id")), None), "")
        part = target[1:] if target.startswith("/") else "xl/" + target.removeprefix("xl/")
        if part in archive.NameToInfo:
            xml = archive.read(part)
            size += _shared_size(xml, lengths)
            limits.check_unpacked(size)
            extras[sheet.attrib["name"]] = Extras(None, _uncomputed(xml, awaits_calculation), _long_numbers(xml))
    return extras


def _shared_lengths(archive: ZipFile) -> list[int]:
    name = "xl/sharedStrings.xml"
    entries = re.split(rb"<(?:\w+:)?si\b", archive.read(name))[1:] if name in archive.NameToInfo else []
    return list(map(len, entries))


def _shared_size(xml: bytes, lengths: list[int]) -> int:
    """A text is stored once, however many cells show it. They are counted only if they might be too many."""
    bound = xml.count(b't="s"') * max(lengths, default=0)
    if bound <= limits.MOST_UNPACKED_BYTES / 10:
        return bound
    uses = Counter(match[1] for match in _SHARED_TEXT.finditer(xml))
    return sum(count * lengths[int(index)] for index, count in uses.items())


def _uncomputed(xml: bytes, awaits_calculation: bool) -> set[tuple[int, int]]:
    """Programs that write formulas leave the result out, or put 0 for each and ask for a calculation."""
    if b"f>" not in xml:
        return set()
    formulas = [(match["attributes"], match["result"]) for match in _FORMULA.finditer(xml)]
    are_placeholders = awaits_calculation and all(result in (None, b"", b"0") for _, result in formulas)
    return {
        cell
        for attributes, result in formulas
        if (are_placeholders and result) or (not result and not (b't="str"' in attributes and result == b""))
        if (cell := _address(attributes))
    }


def _long_numbers(xml: bytes) -> dict[tuple[int, int], int]:
    return {
        cell: int(value[1])
        for value in _LONG_VALUE.finditer(xml)
        if (cell := _address(xml[xml.rfind(b"c>", 0, value.start()) + 1 : value.start()]))
    }


def _address(markup: bytes) -> tuple[int, int] | None:
    """The row number and column index of the last cell that starts in it."""
    for letters, number in re.findall(rb'\br="([A-Z]+)([0-9]+)"', markup)[-1:]:
        return int(number), reduce(lambda total, letter: 26 * total + letter - ord("A") + 1, letters, 0) - 1
    return None
