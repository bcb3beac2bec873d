"""How a program reads a case. The engine's reader is asked about each spelling, so that the two cannot differ.

A value is a number, a position among the attribute's values, None if it is unknown, or UNREAD.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from rulegen.errors import RulegenError
from rulegen.records.cells import readings, value_key
from rulegen.records.patient import PatientReader
from rulegen.records.readers import ANY_OTHER, DONT_KNOW
from rulegen.schema import Attribute

UNREAD = -999_999_999
"""A spelling of which a program cannot tell what the engine makes. The patient is then undecided."""

VOIDS = ("", "?", "-", "na", "n/a", "nan", "null")
_SPECIAL = (*VOIDS, "NA", "NaN", "NaT", "true", "false")

ODD_NUMBERS = ("[^0-9-]*", "*?[^0-9.]*", "*[^0-9]", "*[.]*[.]*", "[1-9]*[.]???", "-[1-9]*[.]???", "*[.]?????*")
"""Globs for text that is not a plain number, that could have a thousands mark, or that SQLite could misread."""


class Test(NamedTuple):
    finding: "Finding"
    op: str  # "in", "=", "<", "<=", ">" or ">="
    number: float = math.nan
    codes: tuple[int, ...] = ()  # that pass "in"

    @property
    def values(self) -> list[str]:
        return [self.finding.values[code] for code in self.codes]

    @property
    def if_unknown(self) -> bool | None:
        """Whether the value that stands in passes, if there is one."""
        fill, number = self.finding.fill, self.number
        if fill is None:
            return None
        if self.op == "in":
            return fill in self.codes
        return "=" in self.op if fill == number else ("<" if fill < number else ">") in self.op

    @property
    def opposite(self) -> "Test":
        if self.op == "in":
            return self._replace(codes=tuple(sorted(set(range(len(self.finding.values))) - set(self.codes))))
        return self._replace(op={"=": "<>", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}[self.op])


class Finding:
    """An attribute that a program needs."""

    def __init__(self, attribute: Attribute, place: int, reader: PatientReader, fill: float | None) -> None:
        self.name, self.values, self.place, self.fill = attribute.name, attribute.values or (), place, fill
        self._reader, self._recipe = reader, reader.recipe
        self._synonyms = self._recipe.synonyms.get(self.name, {})
        self._replaced = self._recipe.replacements.get(self.name, {})
        self.at_most = cache(self._at_most)  # A large tree has the same thresholds many times.

    @cached_property
    def blank(self) -> int | None:
        """An empty cell is unknown, except in a column of ticks."""
        return self._read("") if self.values else None

    @cached_property
    def exact(self) -> dict[str, int]:
        """Tried first, on the text as it is."""
        return {value: code for value in self.values if (code := self._read(value)) is not None and code != UNREAD}

    @cached_property
    def folded(self) -> dict[int | None, list[str]]:
        """Tried next, on the text in lower case and without spaces around it."""
        doubts = sorted(DONT_KNOW) if ANY_OTHER in self._synonyms else ()
        wholes = [f"{value}.0" for value in self.values if value.isdecimal()]
        cases = defaultdict[str, set[str]](set)
        for text in (*self.values, *map(value_key, self.values), *wholes, *self._synonyms, *self._replaced, *doubts):
            cases[text.lower().strip(" ")].add(text)
        for text in _SPECIAL:
            cases[text.lower()].add(text)
        spellings = defaultdict[int | None, list[str]](list)
        for key in sorted(key for key in cases if key.isascii() and key.isprintable() and key != ANY_OTHER):
            first, *others = {self._read(text) for text in (key, key.upper(), *cases[key])}
            spellings[UNREAD if others else first].append(key)
        return dict(spellings)

    @cached_property
    def other_word(self) -> int | None:
        """What is left is this, if it consists of plain words and is no slip."""
        return self.values.index(self._synonyms[ANY_OTHER]) if ANY_OTHER in self._synonyms else None

    @cached_property
    def slips(self) -> list[tuple[str, str]]:
        """A word that begins and ends so may be a slip for a known one, which the engine takes for unknown."""
        keys = {key for key in (*self._synonyms, *map(value_key, self.values)) if len(key) > 4 and key.isalpha()}
        ends = {(key[:i], key[i + 2 :]) for key in keys if self.other_word is not None for i in range(len(key) - 1)}
        return sorted((head, tail) for head, tail in ends if (head + tail).isascii())

    @property
    def odd_words(self) -> list[str]:
        """Globs for folded text that is not `other_word` but UNREAD."""
        return ["*[^a-z0-9_ ]*", "[^a-z]*", "*[ ][ ]*", *map("*".join, self.slips)]

    @cached_property
    def bands(self) -> list[tuple[Test, int | None]]:
        """For a number that the rules know by the names of its ranges: the first test that it passes counts."""
        if not (bands := self._recipe.bands.get(self.name)):
            return []
        edges = zip([*bands.edges, 1e308], [*bands.edge_goes_up, True], bands.labels, strict=True)
        return [(Test(self, "<" if goes_up else "<=", edge), self._read(label)) for edge, goes_up, label in edges]

    @cached_property
    def replaced_numbers(self) -> list[float]:
        """Those that stood for something else in the records, such as 999. They are UNREAD."""
        return sorted({number for key in self._replaced for number in readings(key).values()})

    @cached_property
    def voids(self) -> list[str]:
        """Text that stands for a missing number."""
        return [text for text in VOIDS if text not in self._replaced]

    def among(self, codes: Iterable[int]) -> Test:
        return Test(self, "in", codes=tuple(codes))

    def _at_most(self, threshold: float) -> Test:
        """The matcher has only this test, but `< 38` reads better than `<= 37.99999999999999`."""
        forms = Test(self, "<=", threshold), Test(self, "<", math.nextafter(threshold, math.inf))
        return min(forms, key=lambda test: len(repr(test.number)))

    def value_of(self, cell: object) -> float | None:
        try:
            cell = self._reader.cells([(self.name, cell)])[0][self.name]
        except RulegenError:
            return UNREAD
        value = self._reader.readers[self.place].read(cell).value
        return None if math.isnan(value) else value

    def _read(self, text: str) -> int | None:
        return None if (value := self.value_of(text)) is None else int(value)


def regex_of(globs: Iterable[str]) -> str:
    """They have dots and carets only in brackets."""
    ends = (f"^{glob}$".replace("^*", "").replace("*$", "") for glob in globs)
    return "|".join(end.replace("*", ".*").replace("?", ".") for end in ends)
