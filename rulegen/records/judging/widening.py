"""The records with a row for each case, however they came."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.identifiers import is_dates
from rulegen.records.judging.layout import SYMPTOM, find_long
from rulegen.records.judging.values import is_yes_no, read_values
from rulegen.records.judging.vocabulary import no_for, tick_sides, word_of
from rulegen.records.names import Names, has_word, words
from rulegen.records.pivot import case_numbers, is_constant, once_a_case, pivot, with_absent
from rulegen.records.recipe import Long
from rulegen.records.units import quantity
from rulegen.schema import MISSING


class Wide(NamedTuple):
    columns: dict[str, Column]
    long: Long | None
    case_of: NDArray[Any]  # each record's row in `columns`, or MISSING
    first_record: NDArray[Any]  # of each of those rows


def widened(columns: dict[str, Column], choices: Choices, ledger: Ledger) -> Wide:
    long = find_long(columns, choices)
    if long is None:
        rows = np.arange(len(next(iter(columns.values()), ())))
        return Wide(columns, None, rows, rows)
    cases = case_numbers(columns, long)
    if cases.max(initial=MISSING) == MISSING:
        raise RulegenError("No row names its case in {name}.", name=long.case[0])
    findings, disputed = pivot(columns, long, cases)
    reason = Message(
        "a row for each finding, gathered by {keys} into {count:attribute/attributes}; an absent symptom is no",
        keys=long.case,
        count=len(findings),
    )
    ledger.note(long.attribute, "long", reason, np.count_nonzero(cases != MISSING), tell=True)
    _note_disputes(ledger, disputed)
    absent = {name: no for name in findings if name not in choices.types and (no := _no(findings[name], long))}
    target = Names(findings).find(choices.settings.target or "") or Names(findings).evident_target()
    absent.pop(target or "", None)
    findings |= {name: with_absent(findings[name], value) for name, value in absent.items()}
    wide, taken = dict[str, Column](), Names(findings)
    for name, column in columns.items():
        if name == long.attribute:
            wide |= findings
        elif name in (*long.values, long.unit) or name in taken:
            continue
        elif (agrees := is_constant(_by_day(column), cases)).mean() < 0.9:
            ledger.leave_out(name, "varies", column.filled())
        else:
            wide[name] = once_a_case(column, cases).taken(np.where(agrees, np.arange(len(agrees)), MISSING))
            _note_disputes(ledger, Counter({name: int(np.count_nonzero(~agrees))}))
    numbers, first = np.unique(cases, return_index=True)
    return Wide(wide, replace(long, absent=absent), cases, first[numbers != MISSING])


def _by_day(column: Column) -> Column:
    """The findings of one visit may be minutes apart."""
    return Column(column.name, column.days()) if is_dates(column) else column


def _no(column: Column, long: Long) -> str | None:
    """How a symptom's absence is written. None for a measurement."""
    if column.share(quantity) > 0.9:
        if has_word(long.attribute, SYMPTOM) and column.share(lambda text: re.fullmatch(r"1|0([.,]\d+)?", text)) == 1:
            return "0"  # How sure the symptom is.
        if any(has_word(name, words("numeric angka")) for name in long.values):
            return None
    if not is_yes_no(column):
        return None
    values, _, synonyms = read_values(column, Ledger(), "nominal")
    return synonyms.get("tidak") or no_for(next(value for value in values if tick_sides().get(word_of(value))))


def _note_disputes(ledger: Ledger, disputed: Counter[str]) -> None:
    for name, count in disputed.items():
        ledger.note(name, "disputed", Message("missing where the rows of one case disagree"), count, tell=True)
