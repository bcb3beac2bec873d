"""The columns that are no findings: the target, the event of a time, and the weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import RulegenError, abridged
from rulegen.language import Message
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger, told
from rulegen.records.judging.measures import agreed_mark, read_measure
from rulegen.records.judging.values import read_values, verbatim_values
from rulegen.records.judging.vocabulary import tick_sides, word_of
from rulegen.records.names import Names, words
from rulegen.records.units import quantity
from rulegen.schema import MISSING, MOST_CLASSES, Cases, Floats, Schema

_OCCURRED = words("meninggal mati wafat dead died death deceased event kejadian kambuh relapse recurrence gagal failed")
_CENSORED = words("hidup alive living sensor tersensor censor censored") | {"masih hidup", "lost to follow up"}
_LARGEST = 1e60  # Its fourth power must not overflow.


def take_targets(columns: dict[str, Column], choices: Choices, rows: NDArray[Any], ledger: Ledger) -> Cases:
    """Remove those columns, and return cases without attributes. A row that is no case has the label MISSING."""
    names, settings = Names(columns), choices.settings
    target = names.target(settings.target)
    event, weights, counts = (
        name and names.column(name) for name in (settings.event, settings.weights, settings.frequency)
    )
    roles = [name for name in (target, event, weights, counts) if name]
    if len(set(roles)) < len(roles):
        raise RulegenError("The target, the event and the weights must be different columns.")
    if target in choices.excluded:
        raise RulegenError(
            "{name} holds the diagnosis, so it cannot be left out. Name another with --target.", name=target
        )
    taken = {name: columns.pop(name) for name in roles}

    def numbers(name: str) -> Floats:
        return _numbers(taken[name], columns, choices, rows, ledger)

    classes, outcomes = tuple[str, ...](), None
    if settings.task == "classification":
        classes, labels = _diagnoses(taken[target], choices, ledger)
    else:
        outcomes = numbers(target)
        is_known = ~np.isnan(outcomes)
        labels = np.where(is_known, _events(taken[event], is_known, ledger) if event else 0, MISSING).astype(np.int8)
        _refuse_rows(event and outcomes < 0, Message("{name} cannot be negative", name=target), rows)
        ledger.note(target, "target", Message("the number to predict"), np.count_nonzero(is_known))
    if blank := np.count_nonzero(labels == MISSING):
        _note_blanks(target, event, int(blank), settings.task, ledger)
    masses = {reason: (name, numbers(name)) for reason, name in (("weights", weights), ("frequency", counts)) if name}
    for reason, (name, each) in masses.items():
        _refuse_rows(~(each >= 0) & (labels != MISSING), Message("{name} needs a number of 0 or more", name=name), rows)
        labels = np.where(each > 0, labels, MISSING).astype(labels.dtype)
        ledger.leave_out(name, reason, taken[name].filled())
    if (labels == MISSING).all() and outcomes is not None:
        raise RulegenError(
            "No row has a value in {name}. Fill it in, or name another column with --target.", name=target
        )
    if (labels == MISSING).all():
        raise RulegenError(
            "No row has a diagnosis in {name}. Fill it in, or name another column with --target.", name=target
        )
    extras = (masses[reason][1] if reason in masses else None for reason in ("weights", "frequency"))
    return Cases(Schema((), target, classes, event or None), (), labels, outcomes, *extras)


def _note_blanks(target: str, event: str | None, count: int, task: str, ledger: Ledger) -> None:
    if task == "classification":
        told.warning(Message("No diagnosis, so no case: {count:row/rows}.", count=count))
        ledger.note(target, "no_case", Message("no diagnosis, so no case"), count)
    else:
        names = [name for name in (target, event) if name]
        told.warning(Message("No value for {names: / }, so no case: {count:row/rows}.", names=names, count=count))
        ledger.note(target, "no_case", Message("no value, so no case"), count)


def _diagnoses(column: Column, choices: Choices, ledger: Ledger) -> tuple[tuple[str, ...], NDArray[Any]]:
    name, is_verbatim = column.name, choices.types.get(column.name) == "verbatim"
    classes, labels, _ = verbatim_values(column) if is_verbatim else read_values(column, ledger, "diagnosis")
    if len(classes) > MOST_CLASSES:
        raise RulegenError(
            "{name} has more than {most} different diagnoses. Group them, name another column with --target, "
            "or predict it as a number with --task regression.",
            name=name,
            most=MOST_CLASSES,
        )
    reason = Message("the diagnosis, with {count:class/classes}", count=len(classes))
    ledger.note(name, "target", reason, np.count_nonzero(labels != MISSING))
    return classes, labels


def _numbers(
    column: Column, others: Mapping[str, Column], choices: Choices, rows: NDArray[Any], ledger: Ledger
) -> Floats:
    name = column.name
    if column.stores_numbers:
        numbers = column.stored_numbers()
    elif column.sample and column.share(quantity) < 0.5:
        raise RulegenError("{name} must hold numbers, and most of its cells do not.", name=name)
    else:
        asked = others.values() if column.quantities.is_ambiguous.any() else ()
        mark = agreed_mark(
            c.quantities.proved_marks() for c in asked if not c.stores_numbers and c.share(quantity) > 0.9
        )
        numbers = read_measure(column, ledger, rows, choices.units.get(name), choices.settings.decimal, mark).numbers
    numbers = np.where(np.isinf(numbers), np.nan, numbers)
    _refuse_rows(np.abs(numbers) > _LARGEST, Message("{name} is too large to calculate with", name=name), rows)
    return numbers


def _events(column: Column, has_time: NDArray[np.bool_], ledger: Ledger) -> NDArray[Any]:
    """1 and 2 are refused, since R means by them the opposite of what many code books do."""
    kind = "diagnosis" if "1" in column.sample or column.stores_numbers else None
    values, codes, synonyms = read_values(column, ledger, kind)
    sides = tick_sides() | dict.fromkeys(_OCCURRED, True) | dict.fromkeys(_CENSORED, False)
    sides |= {word_of(synonyms[word]): sides[word] for word in ("ya", "tidak") if word in synonyms}
    if strays := [value for value in values if word_of(value) not in sides]:
        raise RulegenError(
            "It is not clear whether the event occurred where {name} is {values}. "
            'Say so with --merge "{name}=VALUE -> 1" for an event, and -> 0 for a censored time.',
            name=column.name,
            values=abridged(strays) if len(strays) < 6 else "...",
        )
    events: NDArray[Any] = np.array([*(sides[word_of(value)] for value in values), MISSING], np.int8)[codes]
    is_blank = (events == MISSING) & has_time & ~column.says_unknown()
    if is_blank.any() and not (events == 1).any():
        raise RulegenError(
            "{name} marks no event, so it is not clear what its blanks mean. Write 1 for an event and 0 for none.",
            name=column.name,
        )
    if not (events == 0).any():
        events[is_blank] = 0
        reason = Message("only events are marked, so a blank is a censored time")
        ledger.note(column.name, "tick", reason, np.count_nonzero(is_blank), tell=True)
    reason = Message("the event: {count} occurred", count=np.count_nonzero(events == 1))
    ledger.note(column.name, "target", reason, np.count_nonzero(events != MISSING))
    return events


def _refuse_rows(are_wrong: Any, problem: Message, rows: NDArray[Any]) -> None:
    if np.any(are_wrong):
        raise RulegenError(
            "{problem} (row {rows}). Mend the records.", problem=problem, rows=abridged(rows[are_wrong][:20] + 1)
        )
