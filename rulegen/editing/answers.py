"""The answers that a patient can give for an attribute that only written rules know."""

from typing import NamedTuple

from rulegen.records.judging.vocabulary import sides_of, word_of
from rulegen.records.readers import ANY_OTHER
from rulegen.rules.listing import OTHER

_PAIRS = (
    ("Ya", "Tidak"),
    ("Yes", "No"),
    ("Ada", "Tidak Ada"),
    ("Positif", "Negatif"),
    ("Positive", "Negative"),
    ("Laki-laki", "Perempuan"),
)


class Answers(NamedTuple):
    values: list[str]  # those that the rules name come first
    synonyms: dict[str, str]
    otherwise: str | None  # where a rule could conclude it, and none does


def answers_for(name: str, named: list[str]) -> Answers:
    """With two possible answers, any third is unknown. Otherwise what the rules do not name is some other value."""
    words = {word_of(value): value for value in named}
    for pair in sorted(_PAIRS, key=lambda pair: words.keys().isdisjoint(map(word_of, pair))):
        sides = sides_of(name, dict.fromkeys([*words, *map(word_of, pair)], 1))
        if not sides or not sides.keys() >= words.keys():
            continue
        shown = {sides[word]: value for word, value in words.items()}
        if len(shown) == len(named):
            shown = {True: pair[0], False: pair[1]} | shown
            is_open = all(map(str.isdigit, named))  # 1 may be the first of many codes.
            values = list(dict.fromkeys([*named, shown[True], shown[False], *[OTHER] * is_open]))
            synonyms = {word: shown[side] for word, side in sides.items()} | ({ANY_OTHER: OTHER} if is_open else {})
            return Answers(values, synonyms, None if pair is _PAIRS[-1] else shown[False])
    return Answers([*named, OTHER], {ANY_OTHER: OTHER}, OTHER)


def same_answer(typed: str, named: list[str], name: str) -> str | None:
    """`Y` where the rules have said `Ya`."""
    value = answers_for(name, named).synonyms.get(word_of(typed)) if named else None
    return value if value in named else None
