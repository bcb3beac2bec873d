"""The past cases that are most like a patient. They show only what the rules test, and numbers only in bands."""

import math
from dataclasses import dataclass

import numpy as np

from rulegen.rulebase import Patient, RuleBase
from rulegen.rules.rule import written
from rulegen.schema import MISSING, Cases

_BANDS = 6


@dataclass(frozen=True)
class SimilarCase:
    similarity: float  # from 0 to 1
    diagnosis: str
    findings: dict[str, str | None]


def most_similar(rules: RuleBase, patient: Patient, cases: Cases, count: int) -> list[SimilarCase]:
    """By Gower's measure over what is known of the patient. The attributes of the patient's own rules count double."""
    values, attributes = rules.reader.read(patient)[0], rules.schema.attributes
    deciding = {finding.condition.attribute for finding in rules.explain(patient).findings}
    shown = [place for place, attribute in enumerate(attributes) if attribute.name in rules.tested]
    distance, total, columns, spans = np.zeros(len(cases)), 0, {}, {}
    for place in shown:
        column = cases.columns[place]
        column = columns[place] = np.where(column == MISSING, np.nan, column) if column.dtype.kind == "i" else column
        spans[place] = float(np.nan_to_num(np.fmax.reduce(column) - np.fmin.reduce(column))) or 1.0
        if not math.isnan(values[place]):
            apart = np.abs(column - values[place]) / (1 if attributes[place].values else spans[place])
            weight = 1 + (attributes[place].name in deciding)
            distance, total = distance + weight * np.nan_to_num(np.minimum(apart, 1), nan=0.5), total + weight
    if not total:
        return []
    distance, last = distance.round(9), min(count, len(cases)) - 1
    near = np.flatnonzero(distance <= np.partition(distance, last)[last])
    # Ties go by what the cases hold, not by their order.
    order = np.lexsort([cases.labels[near], *(column[near] for column in columns.values()), distance[near]])
    return [
        SimilarCase(
            1 - float(distance[row]) / total,
            cases.schema.classes[cases.labels[row]],
            {attributes[i].name: _shown(float(columns[i][row]), attributes[i].values, spans[i]) for i in shown},
        )
        for row in near[order[:count]]
    ]


def _shown(value: float, values: tuple[str, ...] | None, span: float) -> str | None:
    if math.isnan(value):
        return None
    if values:
        return values[int(value)]
    power = 10.0 ** math.floor(math.log10(span / _BANDS))
    width = next(step * power for step in (1, 2, 5, 10) if step * power >= span / _BANDS)
    low = math.floor(value / width + 1e-9) * width
    return "\N{EN DASH}".join(written(float(f"{edge:.10g}")) for edge in (low, low + width))
