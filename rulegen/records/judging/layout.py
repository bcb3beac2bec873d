"""Telling a table with a row for each finding from one with a row for each visit."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from rulegen.errors import RulegenError
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.judging.ages import visit_column
from rulegen.records.judging.headers import TIMES, UNITS, is_diagnosis, is_visit_key
from rulegen.records.judging.identifiers import is_dates, text_reason
from rulegen.records.judging.lists import is_list
from rulegen.records.names import Names, has_word, name_words, words
from rulegen.records.pivot import case_numbers, is_constant
from rulegen.records.recipe import Long
from rulegen.schema import MISSING

SYMPTOM = words("gejala symptom keluhan temuan finding")
_ANYTHING = words("atribut attribute concept konsep parameter variabel variable observation observasi feature fitur")
_ATTRIBUTE = SYMPTOM | _ANYTHING | words("pemeriksaan item pertanyaan question tes test kriteria indikator")
_VALUE = words("nilai value val hasil jawaban jawab result answer isi")
_BESIDE_THE_VALUE = words(
    "rujukan normal reference range flag modifier keterangan ket catatan comments bobot cf weight"
)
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
    target = names.find(choices.settings.target or "") or names.evident_target()
    usable = [name for name in columns if name != target and not re.search(r"\d", name) and not is_diagnosis(name)]
    values = [name for name in usable if has_word(name, _VALUE) and not has_word(name, _BESIDE_THE_VALUE)]
    attributes = [name for name in usable if name not in values and _names_attributes(name, bool(values))]
    if not attributes:
        return None
    attribute = max(attributes, key=lambda name: _suitability(columns[name]))
    is_symptom = has_word(attribute, SYMPTOM)
    if (not values and not (target and is_symptom)) or (is_symptom and is_list(columns[attribute])):
        return None
    others = {name: column for name, column in columns.items() if name not in (attribute, *values, unit)}
    for case in _case_keys(others, choices, needs_date=is_symptom):
        long = Long(case, attribute, values, unit, {})
        if _fits(columns, long, target, others):
            return long
    return None


def _names_attributes(name: str, has_values: bool) -> bool:
    said = name_words(name)
    is_vague = has_values and said in (["key"], ["kunci"], ["name"], ["nama"], ["field"], ["label"])
    is_about_the_visit = has_word(name, TIMES) or is_visit_key(name)
    return is_vague or (has_word(name, _ATTRIBUTE) and len(said) <= 3 and not is_about_the_visit)


def _suitability(column: Column) -> tuple[bool, ...]:
    return has_word(column.name, _ATTRIBUTE), has_word(column.name, words("nama name nm")), not column.stores_numbers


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
    is_certain = has_word(long.attribute, _ANYTHING) and bool(long.values)
    repeats_may_be_visits = not (is_certain or is_visit_key(long.case[0]))
    if count < 2 or pairs < 1.5 * count or pairs < (_MOSTLY if repeats_may_be_visits else 0.6) * rows:
        return False
    if target and is_constant(columns[target], cases).mean() < _MOSTLY:
        return False
    # Unless the headers leave no doubt, only rows that agree in all else show that they are one visit.
    return is_certain or all(
        is_diagnosis(name)
        or _is_key(column)
        or is_dates(column)
        or any(is_constant(column, groups).mean() >= _MOSTLY for groups in (cases, attribute.codes))
        for name, column in others.items()
        if not has_word(name, _BESIDE_THE_VALUE)
    )
