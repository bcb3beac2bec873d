"""From a row for each finding to a row for each case."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.records.cells import UNKNOWN, cell_text, is_mark, value_key
from rulegen.records.coded import Coded, spread
from rulegen.records.columns import Column, as_index
from rulegen.records.derivations import with_units
from rulegen.records.judging.headers import COMPLAINTS, HISTORY, NUMBER, is_diagnosis
from rulegen.records.names import Names, has_word, name_key, name_words
from rulegen.records.recipe import Long
from rulegen.schema import MISSING

MOST_ATTRIBUTES = 5_000
MOST_CELLS = 2_000_000_000

_MOST_TYPED = 20_000

Rows = NDArray[Any]


def case_numbers(columns: Mapping[str, Column], long: Long) -> Rows:
    """Each row's case, or MISSING for a row that has no key or was voided."""
    key, *dates = (columns[name] for name in long.case)
    cases = _identities(key).astype(np.int64)
    if 0 < np.count_nonzero(cases == MISSING) >= len(cases) / 3:  # A sheet names each case once, in its first row.
        above = np.maximum.accumulate(np.where(cases == MISSING, 0, np.arange(len(cases))))
    else:
        above = np.arange(len(cases))
    is_gone = cases[above] == MISSING
    for days in (_numbered(column.days()) for column in dates):
        cases = cases * (days.max() + 2) + days + 1
    if voided := Names(columns).find("voided"):
        is_gone |= columns[voided].spread(np.array([value_key(t) == "1" for t in columns[voided].texts], bool), False)
    numbers: Rows = pd.factorize(pd.Series(cases[above], dtype="Int64").mask(is_gone))[0]
    return numbers


def is_constant(column: Column, cases: Rows) -> NDArray[np.bool_]:
    """For each case, whether its filled cells agree."""
    codes = _identities(column)
    first = spread(codes, _first_rows(codes, cases), MISSING)
    differs = (codes != MISSING) & (cases != MISSING) & (codes != first[cases])
    return ~np.bincount(cases[differs], minlength=cases.max() + 1).astype(bool)


def once_a_case(column: Column, cases: Rows) -> Column:
    return column.taken(_first_rows(_identities(column), cases))


def pivot(columns: Mapping[str, Column], long: Long, cases: Rows) -> tuple[dict[str, Column], Counter[str]]:
    """A column for each attribute, blank where a case has no row; and the cases whose rows disagree on it."""
    names, attributes = _attributes(columns[long.attribute])
    count = int(cases.max()) + 1
    if len(names) > MOST_ATTRIBUTES or len(names) * count > MOST_CELLS:
        raise RulegenError("{name} names too many attributes. Select fewer of them.", name=long.attribute)
    values = _values(columns, long)
    meanings = _numbered(values)
    order = np.flatnonzero((cases != MISSING) & (attributes != MISSING))
    order = order[np.lexsort((meanings[order], attributes[order]))]
    ends = np.cumsum(np.bincount(attributes[order], minlength=len(names)))
    wide, disputed, distinct = {}, Counter[str](), as_index([*values.cells, UNKNOWN])
    for name, rows in zip(names, np.split(order, ends), strict=False):
        codes, last = np.full(count, MISSING, np.int32), np.full(count, MISSING)
        codes[cases[rows]] = np.where(meanings[rows] == MISSING, len(values.cells), values.codes[rows])
        last[cases[rows]] = meanings[rows]
        clashing = np.unique(cases[rows][(meanings[rows] != MISSING) & (meanings[rows] != last[cases[rows]])])
        cells = distinct
        if len(clashing) and (has_word(name, COMPLAINTS | HISTORY) or is_diagnosis(name)):
            listed = defaultdict(set)
            for row in rows[np.isin(cases[rows], clashing) & (meanings[rows] != MISSING)]:
                listed[cases[row]].add(cell_text(values.cells[values.codes[row]]))
            cells = as_index([*distinct, *("; ".join(sorted(listed[case])) for case in clashing)])
            codes[clashing] = len(distinct) + np.arange(len(clashing))
        else:
            codes[clashing], disputed[name] = len(values.cells), len(clashing)
        wide[name] = Column(name, (codes, cells))
    return wide, disputed


def with_absent(column: Column, value: str) -> Column:
    codes = np.where(column.codes == MISSING, len(column.distinct), column.codes)
    return Column(column.name, Coded(codes, [*column.distinct.tolist(), value]))


def pivot_patients(given: dict[str, Column], long: Long) -> dict[str, Column]:
    """Give each row all the findings of its case. A table that has a row for each patient stays as it is."""
    found = Names([*long.case, long.attribute, *long.values, long.unit or ""]).pair(given)
    values = [found[name] for name in long.values if name in found]
    if long.attribute not in found or long.case[0] not in found or (long.values and not values):
        return given
    case = [found[name] for name in long.case if name in found]
    long = replace(long, case=case, attribute=found[long.attribute], values=values, unit=found.get(long.unit or ""))
    if not len(cases := case_numbers(given, long)) or cases.max() == MISSING:
        return given
    wide, _ = pivot(given, long, cases)
    spellings, blank = Names(long.absent).pair(wide), Coded(np.full(cases.max() + 1, MISSING), [])
    for name, value in long.absent.items():
        wide[name] = with_absent(wide.pop(spellings[name]) if name in spellings else Column(name, blank), value)
    rest = {name: once_a_case(given[name], cases) for name in given if name not in (long.attribute, *values)}
    return {name: column.taken(cases) for name, column in (rest | wide).items()}


def _identities(column: Column) -> Rows:
    """Equal for cells that say the same. Among very many, only a machine has typed, so spellings are not compared."""
    return column.codes if len(column.distinct) > _MOST_TYPED else _numbered(column.coded())


def _numbered(coded: Coded) -> Rows:
    """A number for each row, equal for spellings of one value, and in their order whatever that of the rows."""
    keys = [None if is_mark(text) else value_key(text) for text in map(cell_text, coded.cells)]
    return coded.spread(pd.factorize(np.array(keys, object), sort=True)[0], MISSING)


def _first_rows(codes: Rows, cases: Rows) -> Rows:
    """Each case's first row that is filled."""
    rows, first = np.flatnonzero((codes != MISSING) & (cases != MISSING))[::-1], np.full(cases.max() + 1, MISSING)
    first[cases[rows]] = rows
    return first


def _attributes(column: Column) -> tuple[list[str], Rows]:
    """Their sorted names, each in its commonest spelling, and each row's place among them."""
    noun = " ".join(word for word in name_words(column.name) if not re.fullmatch(NUMBER, word))
    texts = [f"{noun} {text}" if text.isdigit() else " ".join(text.split()) for text in column.texts]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, count in zip(texts, column.counts.tolist(), strict=True):
        if not is_mark(text):
            spellings[name_key(text)][text] += count
    places = {key: place for place, key in enumerate(sorted(spellings))}
    names = [max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in places]
    return names, column.spread(np.array([places.get(name_key(text), MISSING) for text in texts], np.int32), MISSING)


def _values(columns: Mapping[str, Column], long: Long) -> Coded:
    if not long.values:
        return Coded(np.zeros(len(columns[long.attribute]), np.intp), ["Ya"])
    values = reduce(Column.filled_from, (columns[name] for name in long.values)).coded()
    return with_units(values, columns[long.unit].coded()) if long.unit else values
