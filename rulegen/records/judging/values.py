"""A column of words as values: its spellings, synonyms, ticks and missing marks."""

import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.language import Message
from rulegen.records.cells import UNKNOWN, is_dash, is_mark, value_key
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.headers import HISTORY
from rulegen.records.judging.identifiers import ID_NUMBER, is_personal
from rulegen.records.judging.vocabulary import TICKS, Sides, is_tick, no_for, sides_of, tick_sides, word_of, yes_no
from rulegen.records.names import has_word, words
from rulegen.schema import MISSING

MISSING_MARKS = Message("marks of a missing value")

_CAN_BE_NONE = HISTORY | words("obat alergi komplikasi medicine medication drug allergy complication")


class Values(NamedTuple):
    values: tuple[str, ...]  # sorted
    codes: NDArray[Any]  # each row's position among them
    synonyms: dict[str, str]


def words_in(column: Column) -> Counter[str]:
    """The rows of each word, if there are few enough for the column to have two answers."""
    found = Counter[str]()
    if len(column.distinct) <= 200:
        for text, count in _spellings(column).items():
            if not is_mark(text):
                found["-" if is_dash(text) else word_of(text)] += count
    return found


def is_yes_no(column: Column) -> bool:
    return is_tick(counts := words_in(column)) or bool(yes_no(counts))


def has_genotypes(column: Column) -> bool:
    """`AA`, `Aa` and `aa` are three values."""
    texts = column.sample
    return len(texts) > 2 and all(re.fullmatch(r"([a-z])\1", text, re.IGNORECASE) for text in texts)


def verbatim_values(column: Column) -> Values:
    return _coded(column, {text: text for text in column.texts if text}, {})


def read_values(column: Column, ledger: Ledger, kind: str | None = None, is_kept: bool = False) -> Values:
    """`kind` is "tick", "diagnosis", or a type that rules out ticks."""
    name, spellings, counts = column.name, _spellings(column), words_in(column)
    ticked = kind == "tick" or (kind is None and is_tick(counts) and counts.total() - counts["-"] < len(column))
    sides = (yes_no(counts) or tick_sides()) if ticked else sides_of(name, counts) or {}
    keeps_dash = not ticked and _dash_is_a_value(column, spellings, sides, kind == "diagnosis")
    groups: defaultdict[object, Counter[str]] = defaultdict(Counter)
    marks, strays = Counter[str](), 0
    for text, count in spellings.items():
        if is_mark(text) or (is_dash(text) and not keeps_dash):
            marks[text] = count
        elif (
            not is_kept
            and kind != "diagnosis"
            and is_personal(text)
            and (count < len(column) / 10 or ID_NUMBER.search(text[:200]))
        ):
            strays += count
        else:
            groups[sides.get(word_of(text), value_key(text)) if sides else value_key(text)][text] = count
    # Of spellings that are equally common, a word reads better than its initial.
    shown = {group: max(sorted(texts), key=lambda t: (texts[t], len(t) > 1)) for group, texts in groups.items()}
    if ticked:
        shown[True] = "Ya" if word_of(shown.get(True, "v")) in TICKS else shown[True]
        shown.setdefault(False, no_for(shown[True]))
    value_of = {text: shown[group] for group, texts in groups.items() for text in texts}
    synonyms = {word: shown[side] for word, side in sides.items()}
    synonyms |= {value_key(text): value for text, value in value_of.items() if sides}
    for group, texts in groups.items():
        others = Counter({text: count for text, count in texts.items() if text != shown[group]})
        ledger.note(name, "merged", Message("read as '{value}'", value=shown[group]), others)
    if ticked:
        blanks = len(column) - spellings.total() + sum(count for text, count in marks.items() if text != UNKNOWN)
        # A file with no way to leave a cell blank writes a question mark.
        unticked = [text for text in ("", *marks) if text != UNKNOWN or not blanks]
        value_of |= dict.fromkeys(unticked, shown[False])
        synonyms |= {text: shown[False] for text in ("", UNKNOWN) if text in unticked}
        reason = Message("a tick column, so a blank is '{value}'", value=shown[False])
        ledger.note(name, "tick", reason, blanks or marks.total(), tell=True)
    ledger.note(name, "missing", MISSING_MARKS, Counter({t: marks[t] for t in marks if t and t not in value_of}))
    note_strays(ledger, name, strays)
    return _coded(column, value_of, synonyms)


def note_strays(ledger: Ledger, name: str, count: int) -> None:
    reason = Message("what looks like a name, an address or an ID number counts as missing")
    ledger.note(name, "identifier", reason, count, tell=True)


def _spellings(column: Column) -> Counter[str]:
    spellings = Counter[str]()
    for text, count in zip(column.texts, column.counts.tolist(), strict=True):
        spellings[text] += count
    return spellings


def _dash_is_a_value(column: Column, spellings: Counter[str], sides: Sides, is_diagnosis: bool) -> bool:
    """It is one beside a plus, and where it says "none", as in a column of allergies."""
    if sides:
        return "-" in sides
    if any(text.startswith("+") or re.fullmatch(r"\d\+", text) for text in spellings):
        return True
    dashes = sum(count for text, count in spellings.items() if is_dash(text))
    return not is_diagnosis and (has_word(column.name, _CAN_BE_NONE) or dashes >= 0.3 * len(column))


def _coded(column: Column, value_of: dict[str, str], synonyms: dict[str, str]) -> Values:
    values = sorted(set(value_of.values()))
    place = {value: i for i, value in enumerate(values)}
    *codes, blank = (place[value_of[text]] if text in value_of else MISSING for text in (*column.texts, ""))
    if blank == MISSING and codes == list(range(len(codes))):
        return Values(tuple(values), column.codes, synonyms)
    return Values(tuple(values), column.spread(np.array(codes, np.min_scalar_type(-1 - len(values))), blank), synonyms)
