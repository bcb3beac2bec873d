"""From a table of records to cases, with the recipe that reads new patients the same way."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import progress
from rulegen.records.cells import value_key
from rulegen.records.choices import Choices
from rulegen.records.coded import spread
from rulegen.records.columns import Column, columns_of
from rulegen.records.decisions import Decision, Ledger
from rulegen.records.judging.compounds import Compounds
from rulegen.records.judging.findings import read_findings
from rulegen.records.judging.identifiers import text_reason
from rulegen.records.judging.keys import identities, patient_key, patient_serials
from rulegen.records.judging.leaks import Leaks
from rulegen.records.judging.repeats import note_repeated_keys
from rulegen.records.judging.targets import take_targets
from rulegen.records.judging.widening import widened
from rulegen.records.names import Names
from rulegen.records.parallel import for_each
from rulegen.records.recipe import Recipe
from rulegen.schema import MISSING, MOST_CASES, Cases
from rulegen.settings import Settings


@dataclass(frozen=True)
class Preparation:
    cases: Cases
    recipe: Recipe
    decisions: tuple[Decision, ...]  # in the order of the columns
    rows: int
    rows_without_case: int
    identities: list[Column]  # the columns that may tell one patient's visits

    @cached_property
    def patient_key(self) -> Column | None:
        return patient_key(self.identities)

    @cached_property
    def patients(self) -> NDArray[np.int64] | None:
        """Each case's patient, as an arbitrary serial. None unless some patient has several cases."""
        return None if self.patient_key is None else patient_serials(self.patient_key)


def prepare(
    records: pd.DataFrame,
    settings: Settings,
    keys: Collection[str] = (),
    gone: Collection[str] = (),
    serials: Column | None = None,
) -> Preparation:
    """`keys` are the columns that the database declares as keys. The settings may also name those that are `gone`.

    `serials` tell each record's patient, where the identities are gone.
    """
    progress.info(Message("Preparing the cases"))
    raw, ledger = columns_of(records), Ledger()
    if len(records) > MOST_CASES:
        raise RulegenError("There are more than {most} rows. Learn from a sample of them.", most=MOST_CASES)
    wide, long, case_of, rows = widened(raw, Choices(settings, raw), ledger)
    choices = Choices(settings, wide)
    columns = {name: _replaced(column, choices, ledger) for name, column in wide.items()}
    targets = take_targets(columns, choices, rows, ledger)
    without_case = len(records) - int(np.count_nonzero(spread(targets.labels != MISSING, case_of, False)))
    if len(diagnosed := np.flatnonzero(targets.labels != MISSING)) < len(targets):
        columns = for_each(lambda column: column.taken(diagnosed), columns)
        targets, rows = targets.taken(diagnosed), rows[diagnosed]

    patient = None if settings.patient in (None, "no") else Names(columns).column(str(settings.patient))
    target, keys = targets.schema.target, [*keys, *(long.case[:1] if long else ()), *filter(None, [patient])]
    leaks = Leaks(target, targets.labels, len(targets.schema.classes), list(wide))
    reasons = for_each(lambda column: _reason_to_leave(column, choices, leaks, keys), columns)
    compounds = Compounds(columns, wide.keys() - columns, rows, ledger)
    compounds.derive(choices, {name for name, reason in reasons.items() if not reason})
    choices = Choices(settings, dict.fromkeys([*wide, *compounds.made, *raw, *gone]))
    choices.check()
    reasons |= {name: "excluded" if name in choices.excluded else None for name in compounds.made}
    compounds.columns |= {name: _replaced(compounds.columns[name], choices, ledger) for name in compounds.made}

    first = {next(iter(wide)): len(records)}
    findings = read_findings(compounds.columns, reasons, choices, leaks, rows, first, ledger)
    if long is None:
        note_repeated_keys(columns, choices, ledger)
    ledger.tell()
    recipe = Recipe(
        long,
        {name: pairs for name, pairs in choices.replacements.items() if name not in ledger.left_out},
        compounds.steps,
        ledger.left_out,
        {name: finding.scale for name, finding in findings.items() if finding.scale},
        {name: bands for name, bands in choices.bands.items() if name in findings},
        {name: finding.synonyms for name, finding in findings.items() if finding.synonyms is not None},
        [name for name, finding in findings.items() if finding.is_verbatim],
    )
    schema = replace(targets.schema, attributes=tuple(finding.attribute for finding in findings.values()))
    cases = replace(targets, schema=schema, columns=tuple(finding.column for finding in findings.values()))
    decisions = ledger.in_order(compounds.places([*(raw if long else ()), *wide]))
    people = [columns[patient]] if patient else [] if settings.patient else identities(columns, ledger)
    people = [serials.taken(diagnosed)] if serials and not settings.patient else people
    return Preparation(cases, recipe, decisions, len(records), without_case, people)


def reprepare(
    cases: pd.DataFrame,
    settings: Settings,
    stored: Recipe,
    target: str,
    keys: Collection[str] = (),
    serials: Column | None = None,
) -> Preparation:
    """Read the cases that `stored` made, so that a patient can still be given as the records were."""
    types = dict.fromkeys(stored.scales, "numeric") | dict.fromkeys(stored.synonyms, "nominal")
    types |= dict.fromkeys(stored.verbatim, "verbatim")
    banded, scaled = Names(stored.bands), Names(stored.scales)
    as_stored = replace(
        settings,
        target=settings.target or target,
        keep=(*settings.keep, *types),
        long=("no",),
        patient=None if settings.patient and settings.patient in Names(stored.left_out) else settings.patient,
        types={**settings.types, **{name: (kind,) for name, kind in types.items()}},
        bands={name: bands for name, bands in settings.bands.items() if name not in banded},
        units={name: unit for name, unit in settings.units.items() if name not in scaled},
    )
    fresh = prepare(cases, as_stored, keys, [*types, *stored.columns], serials)
    return replace(fresh, recipe=stored.followed_by(fresh.recipe))


def _replaced(column: Column, choices: Choices, ledger: Ledger) -> Column:
    replacements, changed = choices.replacements.get(column.name, {}), defaultdict[str, Counter[str]](Counter)
    for text, count in zip(column.texts, column.counts.tolist(), strict=True) if replacements else ():
        if value_key(text) in replacements:
            changed[replacements[value_key(text)]][text] += count
    for new, texts in changed.items():
        ledger.note(column.name, "replaced", Message("read as '{value}' on request", value=new), texts)
    return column.replaced(replacements) if changed else column


def _reason_to_leave(column: Column, choices: Choices, leaks: Leaks, keys: Collection[str]) -> str | None:
    """What can be told before the column is read."""
    name = column.name
    if name in choices.excluded or name in choices.kept:
        return "excluded" if name in choices.excluded else None
    if name in keys:
        return "key"
    return (None if column.stores_numbers else text_reason(column)) or leaks.by_name(column)
