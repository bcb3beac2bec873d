"""What the cases hold: each column's distribution, the diagnoses, and cases that repeat or contradict each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.language import Message
from rulegen.records.cases import Preparation
from rulegen.records.decisions import REASONS
from rulegen.schema import MISSING, Attribute, Cases, Floats

_IMBALANCE, _MOST_VALUES = 3, 6


@dataclass(frozen=True)
class Count:
    value: str
    count: int
    share: float  # of the cases whose value is known


@dataclass(frozen=True)
class Summary:
    mean: float
    sd: float | None
    min: float
    q1: float
    median: float
    q3: float
    max: float


@dataclass(frozen=True)
class ColumnDescription:
    name: str
    kind: str  # "numeric", "nominal" or "left_out"
    missing: int
    missing_share: float
    counts: list[Count] | None = None  # the commonest first
    summary: Summary | None = None
    unit: str | None = None
    reason: str | None = None  # to leave it out; the values of such a column are not shown

    @property
    def read_as(self) -> Message:
        if self.reason:
            return Message("left out: {why}", why=REASONS[self.reason])
        if self.counts:
            return Message("nominal")
        return Message("numeric, in {unit}", unit=self.unit) if self.unit else Message("numeric")

    @property
    def in_brief(self) -> Message:
        if self.summary:
            figures = {name: f"{float(f'{x:.5g}'):.12g}" for name, x in vars(self.summary).items() if x is not None}
            return Message("{min} to {max}; median {median}, mean {mean}", **figures)
        counts = self.counts or []
        listed = Message("{values}", values=[f"{each.value} ({each.count})" for each in counts[:_MOST_VALUES]])
        rest = len(counts) - _MOST_VALUES
        return Message("{values} and {count} more", values=listed, count=rest) if rest > 0 else listed


@dataclass(frozen=True)
class Description:
    rows: int
    rows_without_case: int
    cases: int
    target: str
    diagnoses: list[Count]  # none if the target is a number, which is then the last of `columns`
    imbalance: float  # the cases of the commonest diagnosis for each of the rarest
    is_imbalanced: bool
    duplicates: int  # cases that repeat an earlier one, in every attribute and in the diagnosis
    contradictory: int  # cases whose attributes are all those of a case with another diagnosis
    columns: list[ColumnDescription]

    @property
    def headline(self) -> Message:
        counts = {"cases": self.cases, "rows": self.rows, "without": self.rows_without_case}
        if self.diagnoses:
            return Message("{cases:case/cases} from {rows:row/rows}. Rows without a diagnosis: {without}.", **counts)
        return Message("{cases:case/cases} from {rows:row/rows}. Rows without an outcome: {without}.", **counts)

    @property
    def remarks(self) -> Iterator[Message]:
        if not self.diagnoses:
            yield Message("Duplicates, with the findings and outcome of an earlier case: {n}.", n=self.duplicates)
            yield Message("Cases with the same findings but another outcome: {n}.", n=self.contradictory)
            return
        if len(self.diagnoses) == 1:
            yield Message("Every case has the diagnosis {name}.", name=self.diagnoses[0].value)
        else:
            yield Message(
                "Imbalance: {ratio:.1f} cases of {commonest} for each of {rarest}.",
                ratio=self.imbalance,
                commonest=self.diagnoses[0].value,
                rarest=self.diagnoses[-1].value,
            )
        if self.is_imbalanced:
            yield Message("Rules for the rarer diagnoses will be less certain. See --balance and --costs.")
        yield Message("Duplicates, with the findings and diagnosis of an earlier case: {count}.", count=self.duplicates)
        yield Message(
            "Contradictory cases, with the same findings but another diagnosis: {count}.", count=self.contradictory
        )


def describe(prepared: Preparation) -> Description:
    cases, recipe = prepared.cases, prepared.recipe
    columns = {}
    for attribute, column in zip(cases.schema.attributes, cases.columns, strict=True):
        scale = recipe.scales.get(attribute.name)
        unit = scale.unit if scale and not scale.unit_is_assumed else None
        columns[attribute.name] = _column(attribute, column, unit)
    for decision in prepared.decisions:
        if decision.action == "left_out":
            name, blank = decision.column, max(len(cases) - decision.count, 0)
            columns[name] = ColumnDescription(name, "left_out", blank, blank / len(cases), reason=recipe.left_out[name])
    order = dict.fromkeys(decision.column for decision in prepared.decisions)
    schema, listed = cases.schema, [columns[name] for name in order if name in columns]
    diagnoses = [each for each in _counts(schema.classes, cases.labels) if each.count] if schema.classes else []
    imbalance = diagnoses[0].count / diagnoses[-1].count if diagnoses else 1.0
    if schema.event:
        listed.append(_column(Attribute(schema.event, ("0", "1")), cases.labels, None))
    if cases.outcomes is not None:
        listed.append(_column(Attribute(schema.target), cases.outcomes, None))
    return Description(
        prepared.rows,
        prepared.rows_without_case,
        len(cases),
        cases.schema.target,
        diagnoses,
        imbalance,
        imbalance >= _IMBALANCE,
        *_repeats(cases),
        listed,
    )


def _column(attribute: Attribute, column: NDArray[Any], unit: str | None) -> ColumnDescription:
    known = column[column != MISSING] if attribute.values else column[~np.isnan(column)]
    missing = len(column) - len(known), 1 - len(known) / len(column)
    if attribute.values:
        return ColumnDescription(attribute.name, "nominal", *missing, counts=_counts(attribute.values, known))
    return ColumnDescription(attribute.name, "numeric", *missing, summary=_summary(known), unit=unit)


def _counts(values: tuple[str, ...], codes: NDArray[Any]) -> list[Count]:
    counts = zip(values, np.bincount(codes, minlength=len(values)).tolist(), strict=True)
    return sorted((Count(value, count, count / len(codes)) for value, count in counts), key=lambda c: -c.count)


def _summary(numbers: Floats) -> Summary:
    spread = float(numbers.std(ddof=1)) if len(numbers) > 1 else None
    return Summary(float(numbers.mean()), spread, *np.quantile(numbers, [0, 0.25, 0.5, 0.75, 1]).tolist())


def _repeats(cases: Cases) -> tuple[int, int]:
    """The duplicate and the contradictory cases."""
    rows, group = np.arange(len(cases)), np.zeros(len(cases), np.int64)
    for column in sorted(cases.columns, key=lambda column: column.dtype.kind != "f"):  # Numbers part cases soonest.
        codes, distinct = pd.factorize(column[rows], use_na_sentinel=False)
        group = pd.factorize(group * len(distinct) + codes)[0]
        has_twin = np.bincount(group)[group] > 1
        rows, group = rows[has_twin], group[has_twin]
    answers = cases.labels[rows] + (0 if cases.outcomes is None else 2 * pd.factorize(cases.outcomes[rows])[0])
    width = int(answers.max(initial=0)) + 1
    kinds = pd.unique(group * width + answers)
    diagnoses = np.bincount(kinds // width)
    return len(rows) - len(kinds), int(np.count_nonzero(diagnoses[group] > 1))
