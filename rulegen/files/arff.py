"""Reading Weka's ARFF files."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.errors import RulegenError
from rulegen.files import limits
from rulegen.files.columns import NO_TEXT, as_frame, nominal, parsed_numbers, stored_text

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_UNCOMMENTED = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+")
_ATTRIBUTE = re.compile(
    rf"(?i)@attribute\s++(?P<name>{_QUOTED}|[^{{]+?(?<!\s))"
    r"(?:\s*\{(?P<values>.*)\}|\s+(?:(?P<number>numeric|real|integer)(?:\s*[\[(].*)?|string|(?P<date>date\b.*)))"
)
_BETWEEN_COMMAS = re.compile(rf"\s*+((?:[0-9]+\s+)?(?:{_QUOTED})|(?:[^,]*[^\s,])?)\s*,")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_NOT_PLAIN = re.compile(r"""['"{%]""")
_NUMBER = r"(?i)^([-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity)|nan)$"
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_DATE_CODES = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "H": "%H", "h": "%I"}
_DATE_CODES |= {"m": "%M", "s": "%S", "S": "%f", "a": "%p", "E": "%a", "Z": "%z", "X": "%z"}
_ROWS_A_CHUNK = 10_000


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    is_nominal: bool
    date_format: str | None
    zero: str
    """What a sparse row means by leaving the attribute out."""


def is_arff(content: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s++|%[^\r\n]*+)*+@(relation|attribute)\s", content))


def read_arff(content: bytes) -> pd.DataFrame:
    lines = _lines(content)
    attributes = list(_attributes(lines))
    numbers: list[int] = []
    chunks, cells = [], []
    for number, line in lines:
        numbers.append(number)
        cells += _values(line, number, attributes)
        if len(numbers) % _ROWS_A_CHUNK == 0:
            limits.check_table(len(numbers), len(attributes))
            chunks.append(pa.array(cells, pa.string()))
            cells.clear()
    chunks.append(pa.array(cells, pa.string()))
    width = len(attributes)
    tokens = (pa.chunked_array([c[at::width] for c in chunks if len(c)], pa.string()) for at in range(width))
    columns = [_column(each, attribute, numbers) for each, attribute in zip(tokens, attributes, strict=True)]
    return as_frame([attribute.name for attribute in attributes], columns)


def _lines(content: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(bytes.decode, content.splitlines()), 1):
        if "%" in line and (match := _UNCOMMENTED.match(line)):
            line = match[0]
        if line := line.strip():
            yield number, line


def _attributes(lines: Iterator[tuple[int, str]]) -> Iterator[_Attribute]:
    for count, (number, line) in enumerate(lines):
        limits.check_table(0, count - 1)
        if line.lower() == "@data":
            return
        if line.lower().startswith("@relation"):
            continue
        while "{" in line and "}" not in line and (more := next(lines, None)):
            line += more[1]
        if not (match := _ATTRIBUTE.fullmatch(line)):
            raise RulegenError(
                "Line {line} is not @data or an @attribute that is numeric, nominal, string or date. Mend it.",
                line=number,
            )
        is_nominal = match["values"] is not None
        zero = _BETWEEN_COMMAS.findall(match["values"] + ",")[0] if is_nominal else "0" if match["number"] else "?"
        date_format = match["date"] and _date_format(_unquoted(match["date"][len("date") :].strip()))
        yield _Attribute(_unquoted(match["name"]), bool(match["number"]), is_nominal, date_format, zero)


def _date_format(java_pattern: str) -> str:
    """The format for `strptime`, or "" for ISO dates."""

    def code(match: re.Match[str]) -> str:
        return match[1] or _DATE_CODES.get(match[0]) or _DATE_CODES.get(match[2], match[0])

    return re.sub(r"'([^']+)'|([A-Za-z])\2*", code, java_pattern)


def _unquoted(token: str) -> str:
    if not re.fullmatch(_QUOTED, token):
        return token
    escape = r"\\(?:u(?!d[89a-f]|D[89A-F])([0-9a-fA-F]{4})|(.))"
    return re.sub(escape, lambda at: chr(int(at[1], 16)) if at[1] else _ESCAPES.get(at[2], at[2]), token[1:-1])


def _values(line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    """A row's values, still in their quotes."""
    is_plain = not _NOT_PLAIN.search(line)
    if not is_plain and (weight := re.search(r"(?<=.)\{\s*([0-9.]+)\s*\}$", line)):
        if not re.fullmatch(r"1(\.0*)?", weight[1]):
            raise RulegenError("Line {line} gives its row a weight. Remove it, or repeat the row.", line=number)
        line = line[: weight.start()].rstrip(", \t")
    if line.startswith("{"):
        return _sparse_values(line, number, attributes)
    values = line.split(",") if is_plain else _BETWEEN_COMMAS.findall(line + ",")
    if len(values) != len(attributes):
        values = _BETWEEN_SPACES.findall(line) if len(values) == 1 or not values[-1] else values
    if len(values) != len(attributes):
        raise RulegenError(
            "Line {line} has {found:value/values}, but {width} attributes are declared. Mend the line.",
            line=number,
            found=len(values),
            width=len(attributes),
        )
    return values


def _sparse_values(line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    values = [attribute.zero for attribute in attributes]
    for entry in filter(None, _BETWEEN_COMMAS.findall(line[1:-1] + ",") if line.endswith("}") else [line]):
        match = re.fullmatch(r"([0-9]{1,9})\s+(.+)", entry)
        if not match or int(match[1]) >= len(values):
            raise RulegenError("Line {line} is not a sparse row of the declared attributes. Mend it.", line=number)
        values[int(match[1])] = match[2]
    return values


def _column(tokens: Any, attribute: _Attribute, numbers: list[int]) -> Any:
    distinct = pc.unique(tokens)
    texts = pc.utf8_trim_whitespace(distinct)

    def misfit(place: int) -> RulegenError:
        return RulegenError(
            "The value of '{name}' on line {line} does not fit its declaration, or has an open quote. Mend it.",
            name=attribute.name,
            line=numbers[pc.index(tokens, distinct[place]).as_py()],
        )

    if not attribute.is_numeric or pc.any(pc.match_substring_regex(texts, "^['\"]")).as_py():
        decoded = []
        for place, token in enumerate(texts.to_pylist()):
            try:
                decoded.append(_text(token, attribute.date_format))
            except (ValueError, re.error):
                raise misfit(place) from None
        texts = pa.array(decoded, pa.string())
    texts = pc.if_else(pc.is_in(texts, pa.array(["", "?"] if attribute.is_numeric else [""])), NO_TEXT, texts)
    if attribute.is_numeric:
        if (place := pc.index(pc.match_substring_regex(texts, _NUMBER), False).as_py()) >= 0:
            raise misfit(place)
        texts = parsed_numbers(texts)
    column = pc.take(texts, pc.index_in(tokens, distinct))
    return nominal(column) if attribute.is_nominal else column


def _text(token: str, date_format: str | None) -> str:
    text = _unquoted(token)
    if text == token and token.startswith(("'", '"')):
        raise ValueError("an open quote")
    if date_format is None or text in ("", "?"):
        return text
    moment = datetime.strptime(text, date_format) if date_format else datetime.fromisoformat(text)
    return stored_text(moment.replace(tzinfo=None))
