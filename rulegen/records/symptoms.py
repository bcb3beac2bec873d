"""A list such as `demam, batuk; pilek`, or slots that hold symptoms' names, as a yes/no attribute for each symptom."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import suggestion
from rulegen.language import Message
from rulegen.records.cells import UNKNOWN, cell_text, is_void, value_key
from rulegen.records.coded import Coded, Source
from rulegen.records.derivations import Derived
from rulegen.schema import Remarks

_ANSWERS = ["Tidak", UNKNOWN, "Ya"]
_ABSENT, _DOUBTFUL, _PRESENT = range(3)
_MOST_REMARKS = 5

_NOTHING = re.compile(r"(tidak|tdk|tak|tanpa|no)( ada)?( keluhan| gejala| complaints?| symptoms?)?|nihil|dll|0")
_TRIMMINGS = re.compile(
    r"^(dan|and|serta|&|[-*•]|\d[.)]) +|( ?\(\++\)| \++|[.!])$"
    r"|( (sejak|selama|sudah|for|since))? [±+-]* ?\d[-\d]* ?(hari|hr|minggu|bulan|jam|days?|weeks?)( yang lalu| yll)?$",
    re.IGNORECASE,
)
_IN_AN_ARRAY = re.compile(r"""[\[{]?(?:(["'])([^"']*)\1|([^\[\]{}]*))[\]}]?""")  # as in ["demam","batuk"]
_CONJUNCTION = re.compile(r" (?:dan|and|serta|disertai) | ?[&+/] ?|\. ")
_DENIAL = re.compile(r"(?:tidak ada|tidak|tdk|tanpa|no|without) (.+)|(.+) (?:disangkal|tidak ada|denied)")


def symptom_text(item: object) -> str:
    """An item without bullets, plus signs and durations; "" if it names no symptom that is present."""
    text = cell_text(item)
    if bracketed := _IN_AN_ARRAY.fullmatch(text):
        text = bracketed[2] if bracketed[1] else bracketed[3]
    if is_void(text) or text.endswith(" -"):
        return ""
    text = _TRIMMINGS.sub("", _TRIMMINGS.sub("", text[:200]))
    return "" if _NOTHING.fullmatch(text.casefold()) else text


def symptom_key(text: str) -> str:
    return value_key(text.replace("_", " "))


def parts_of(key: str, known: Container[str]) -> list[str] | None:
    """The known symptoms that a phrase is made of: two for `mual dan muntah`, none for `tidak demam`."""
    if (denial := _DENIAL.fullmatch(key)) and (denial[1] or denial[2]) in known:
        return []
    parts = _CONJUNCTION.split(key)
    return parts if len(parts) > 1 and all(part in known for part in parts) else None


@dataclass(frozen=True)
class Symptoms:
    """A symptom that a row does not name is absent, unless the row has a word that may have meant it."""

    sources: list[str]
    products: list[str]
    places: dict[str, int]  # of each spelling's key, in `products`
    kind: str = "symptoms"

    def apply(self, given: Mapping[str, Source]) -> Derived:
        is_unknown = np.all([source.says_unknown() for source in given.values()], axis=0)
        answers = np.tile(np.where(is_unknown, _DOUBTFUL, _ABSENT).astype(np.int8), (len(self.products), 1))
        remarks: list[Remarks] = []
        for name, source in given.items():
            rows, items = source.items()
            read = [self._read(name, item) for item in items.cells]
            answer = items.spread(np.array([_DOUBTFUL if remark else _PRESENT for _, remark in read], np.int8), _ABSENT)
            for turn in zip_longest(*(places for places, _ in read), fillvalue=-1):
                places = items.spread(turn, -1)
                np.maximum.at(answers.ravel(), places * len(is_unknown) + rows, answer * (places >= 0))
            for which, messages in items.remarks([remark for _, remark in read]):
                remarks += [(by_row, messages) for by_row in _by_row(which, rows, len(is_unknown))]
        return Derived([Coded(column, _ANSWERS) for column in answers], remarks)

    def _read(self, source: str, item: object) -> tuple[list[int], Message | None]:
        """The symptoms that an item names; or, with a remark, those that it may have meant."""
        key = symptom_key(text := symptom_text(item))
        if key in self.places:
            return [self.places[key]], None
        parts = parts_of(key, self.places) if key else []
        if parts is not None:
            return [self.places[part] for part in parts], None
        meant = [known for known in self.places if f" {known} " in f" {key} " or f" {key} " in f" {known} "]
        remark = Message(
            "'{value}' in {name} is no symptom that the rules know. {hint}",
            value=text,
            name=source,
            hint=suggestion(text, self.products),
        )
        return [self.places[known] for known in meant or get_close_matches(key, self.places, 1, 0.8)], remark


def _by_row(which: NDArray[Any], rows: NDArray[Any], count: int) -> Iterator[NDArray[Any]]:
    """Every row's first remark, then its second, and so on. `rows` is sorted."""
    which, rows = which[which > 0], rows[which > 0]
    turn = np.arange(len(rows)) - np.searchsorted(rows, rows)
    for chosen in (turn == i for i in range(min(turn.max(initial=-1) + 1, _MOST_REMARKS))):
        yield np.bincount(rows[chosen], which[chosen], count).astype(np.int32)
