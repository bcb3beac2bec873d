"""Telling a table with a row for each finding from one with a row for each visit."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from rulegen.errors import RulegenError
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.judging.ages import visit_column
from rulegen.records.judging.headers import NUMBER, UNITS, is_diagnosis, is_visit_key
from rulegen.records.judging.identifiers import is_dates, text_reason
from rulegen.records.judging.lists import is_list
from rulegen.records.names import Names, has_word, name_words, words
from rulegen.records.pivot import case_numbers, is_constant
from rulegen.records.recipe import Long
from rulegen.schema import MISSING

_SYMPTOM = words("gejala symptom keluhan temuan finding")
_ATTRIBUTE = _SYMPTOM | words(
    "atribut attribute concept konsep parameter variabel variable pemeriksaan item pertanyaan question tes test "
    "kriteria indikator observation observasi feature fitur"
)
_FILLERS = words("nama name nm jenis " + NUMBER.replace("|", " "))
_VALUE = re.compile(r"(nilai|value|val|hasil|jawaban|jawab|result|answer|isi)( (numeric|coded|text|teks|angka|\w+an))?")
_PATIENT = words("pasien patient person subject subjek responden rm rkm")
_MOSTLY = 0.95


def find_long(columns: Mapping[str, Column], choices: Choices) -> Long | None:
    names, asked = Names(columns), choices.settings.long
    unit = next((name for name in columns if set(name_words(name)) <= UNITS and name_words(name)), None)
    if asked == ("no",):
        return None
    if asked:
        listed = [names.column(name) for name in names.split(asked)]
        if len(set(listed)) < max(len(listed), 2):
            raise RulegenError("Give --long the columns of the case, the attribute and any value, or the word no.")
        return Long(listed[:1], listed[1], listed[2:], unit, {})
    attributes = [name for name in columns if _names_attributes(name)]
    if not attributes:
        return None
    target = names.find(choices.settings.target or "") or names.evident_target()
    values = [name for name in columns if name != target and _VALUE.fullmatch(" ".join(name_words(name)))]
    attribute = min(
        attributes, key=lambda name: (not has_word(name, words("nama name nm")), columns[name].stores_numbers)
    )
    if not values and not (target and has_word(attribute, _SYMPTOM) and not is_list(columns[attribute])):
        return None
    others = {name: column for name, column in columns.items() if name not in (*attributes, *values, unit)}
    for case in _case_keys(others, choices, needs_date=not values):
        long = Long(case, attribute, values, unit, {})
        if _fits(columns, long, target, others):
            return long
    return None


def _names_attributes(name: str) -> bool:
    said = set(name_words(name)) - _FILLERS
    return len(said) == 1 and said <= _ATTRIBUTE and not re.search(r"\d", name)


def _case_keys(columns: Mapping[str, Column], choices: Choices, needs_date: bool) -> Iterator[list[str]]:
    """Visits before patients, and a patient's visits told apart by their dates."""
    keys = [
        name for name, column in columns.items() if is_visit_key(name) or has_word(name, _PATIENT) or _is_key(column)
    ]
    visit = visit_column(columns, choices)
    for key in sorted(keys, key=lambda name: (not is_visit_key(name), -len(columns[name].distinct))):
        if visit is not None and not is_visit_key(key):
            yield [key, visit.name]
        if visit is None or is_visit_key(key) or not needs_date:
            yield [key]


def _is_key(column: Column) -> bool:
    return text_reason(column) == "identifier"


def _fits(columns: Mapping[str, Column], long: Long, target: str | None, others: Mapping[str, Column]) -> bool:
    if len(columns[long.case[0]].distinct) > len(columns[long.case[0]]) / 1.5:
        return False
    cases, attribute = case_numbers(columns, long), columns[long.attribute]
    count, rows = cases.max(initial=MISSING) + 1, np.count_nonzero(cases != MISSING)
    pairs = len(pd.unique((cases * len(attribute.distinct) + attribute.codes)[cases != MISSING]))
    if count < 2 or pairs < 1.5 * count or pairs < (0.6 if long.values else _MOSTLY) * rows:
        return False
    if target and is_constant(columns[target], cases).mean() < _MOSTLY:
        return False
    # Without a column of values, only rows that agree in all else show that they are one visit.
    return bool(long.values) or all(
        is_diagnosis(name) or _is_key(column) or is_dates(column) or is_constant(column, cases).mean() >= _MOSTLY
        for name, column in others.items()
        if not has_word(name, words("bobot cf weight"))
    )
