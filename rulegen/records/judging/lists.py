"""Finding the lists of symptoms and the slots that hold them, and which symptoms they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from rulegen.records.coded import split_items
from rulegen.records.columns import Column
from rulegen.records.judging.headers import COMPLAINTS, HISTORY, is_diagnosis
from rulegen.records.judging.identifiers import is_personal
from rulegen.records.judging.values import is_yes_no
from rulegen.records.names import has_word, name_key, words
from rulegen.records.symptoms import Symptoms, parts_of, symptom_key, symptom_text
from rulegen.records.units import quantity
from rulegen.schema import MISSING

MOST_SYMPTOMS = 1_000

_SLOTTED = COMPLAINTS | HISTORY - {"on"} | words("alergi")
_GRADES = words(
    "ringan sedang berat rendah tinggi normal abnormal kadang sering jarang selalu pernah positif negatif mild "
    "moderate severe low medium high sometimes often rarely always never positive negative"
)
_SLOT_NUMBER = re.compile(
    r"[ _(.-]*(ke[ -]?)?\d+\)?$"
    r"|[ _-]([a-z]|[ivx]+|pertama|ke(dua|tiga|empat|lima|enam|tujuh)|utama|tambahan|lain(nya)?)$",
    re.IGNORECASE,
)
_LONGEST = 6  # words in a symptom's name
_FEW_ROWS = 40


def is_list(column: Column) -> bool:
    """Under a header that does not say so, the items must recur in other combinations."""
    if column.stores_numbers or is_diagnosis(column.name):
        return False
    says_so = has_word(column.name, COMPLAINTS)
    if _lists_codes(column):
        return True
    if not says_so and sum(len(split_items(text)) > 1 for text in column.sample) < max(len(column.sample) / 4, 1):
        return False
    lists = {text: {symptom_key(symptom_text(item)) for item in split_items(text)} - {""} for text in column.sample}
    cells = Counter(item for items in set(map(frozenset, lists.values())) for item in items if _is_name(item))
    if says_so and any(parts_of(item, cells) for item in cells):
        return True
    if says_so:
        has_several = any(len(items & cells.keys()) > 1 and re.search("[,;|(]", text) for text, items in lists.items())
        return has_several or any(count > 1 for count in cells.values())
    recurring = sum(count > 1 for count in cells.values())
    return len(set(map(len, lists.values())) - {0}) > 1 and recurring >= max(len(cells) / 2, 2)


def slot_groups(columns: Iterable[Column]) -> list[list[Column]]:
    groups: defaultdict[str, list[Column]] = defaultdict(list)
    for column in columns:
        stem = _SLOT_NUMBER.sub("", column.name)
        if (has_word(stem, _SLOTTED) or stem in ("G", "g")) and (not column.filled() or _holds_names(column)):
            groups[name_key(stem)].append(column)
    return [group for group in groups.values() if len(group) > 1 and _are_slots(group)]


def find_symptoms(sources: Sequence[Column], merges: Mapping[str, str], is_asked_for: bool) -> Symptoms | None:
    """None if it is prose. A phrase that only one patient has may be a name, so it is no symptom."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for column in sources:
        _, items = column.items()
        for item, count in zip(items.cells, np.bincount(items.codes, minlength=len(items.cells)).tolist(), strict=True):
            if count and (text := symptom_text(item)):
                text = merges.get(symptom_key(text), text)
                spellings[symptom_key(text)][text] += count
    mentions = Counter({key: texts.total() for key, texts in sorted(spellings.items())})
    for key in sorted(spellings, key=len, reverse=True):
        if (parts := parts_of(key, spellings)) is not None:
            mentions.update(dict.fromkeys(parts, mentions.pop(key)))
    are_codes = _lists_codes(sources[0])
    fewest = 1 if is_asked_for or len(sources[0]) < _FEW_ROWS else 2
    names = [key for key, count in mentions.most_common() if count >= fewest and (are_codes or _is_name(key))]
    keys = sorted(names[:MOST_SYMPTOMS])
    recurring = sum(mentions[key] for key in keys if mentions[key] > 1 or len(key.split()) <= 3)
    if not keys or not (is_asked_for or recurring >= 0.6 * mentions.total()):
        return None
    places = {key: place for place, key in enumerate(keys)}
    places |= {symptom_key(old): places[key] for old, new in merges.items() if (key := symptom_key(new)) in places}
    commonest = [max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in keys]
    commonest = [f"{sources[0].name} {name}" for name in commonest] if are_codes else commonest
    return Symptoms([column.name for column in sources], commonest, places)


def _lists_codes(column: Column) -> bool:
    """Under a plain `Gejala`, `1,2` names two symptoms."""
    is_plain = re.fullmatch(f"(kode|kd|id|no)?({'|'.join(COMPLAINTS)})", name_key(column.name))
    codes = re.compile(r"[1-9]\d{0,2}( ?[,;] ?[1-9]\d{0,2})*")
    return bool(is_plain) and column.share(codes.fullmatch) == 1 and not all(map(str.isdigit, column.sample))


def _is_name(key: str) -> bool:
    return len(key.split()) <= _LONGEST and bool(re.search(r"[^\W\d]", key)) and not (quantity(key) or is_personal(key))


def _holds_names(column: Column) -> bool:
    if column.stores_numbers or is_yes_no(column):
        return False
    is_grade = column.share(lambda text: not _GRADES.isdisjoint(text.casefold().split()[:1]) and len(text) < 14) > 0.5
    return not is_grade and column.share(lambda text: not symptom_text(text) or _is_name(symptom_key(text))) > 0.8


def _are_slots(group: list[Column]) -> bool:
    """Slots share their values, yet a row does not repeat one, as it would a grade that each column gives."""
    numbering: dict[str, int] = {"": MISSING}
    slots = []
    for column in group:
        keys = (symptom_key(symptom_text(text)) for text in column.texts)
        numbers = np.array([numbering.setdefault(key, len(numbering) - 1) for key in keys], np.int32)
        slots.append(column.spread(numbers, MISSING))
    shares = np.array([np.bincount(slot + 1, minlength=len(numbering))[1:] for slot in slots]) / len(group[0])
    if ((shares > 0).sum(axis=1) <= 1).all():  # Each column names its own symptom, or is blank.
        return bool(shares.any() and (shares > 0).sum(axis=0).max() == 1)
    by_chance = len(group[0]) * (shares.sum(axis=0) ** 2 - (shares**2).sum(axis=0)).sum() / 2
    ordered = np.sort(slots, axis=0)
    repeats = np.count_nonzero((ordered[1:] == ordered[:-1]) & (ordered[1:] != MISSING))
    is_packed = all(((before != MISSING) | (after == MISSING)).all() for before, after in pairwise(slots))
    return bool(by_chance > 0 and repeats <= by_chance / 5 and (by_chance >= 5 or is_packed))
