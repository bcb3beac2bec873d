"""Why a patient got a diagnosis, what to find out next, and what would change it. All of it comes from the matcher."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product

import numpy as np

from rulegen.rules.diagnosis import Diagnosis, Rules, diagnose
from rulegen.rules.listing import OTHER
from rulegen.rules.rule import Condition
from rulegen.rules.rulelist import RuleList

_MOST_THRESHOLDS, _MOST_VALUES, _MOST_TRIALS = 8, 40, 400
_MOST_RULES, _MOST_TO_WEIGH = 3, 150


@dataclass(frozen=True)
class Finding:
    rule: int
    condition: Condition
    value: str | float | None  # the patient's; None if it is unknown


@dataclass(frozen=True)
class Change:
    conditions: list[Condition]  # that the patient would have to meet
    conclusion: str | float


@dataclass(frozen=True)
class Reasons:
    findings: list[Finding]  # of the chain and of the heaviest rules
    ask_next: str | None  # the unknown attribute that would settle the diagnosis best
    change: Change | None  # the smallest that would give another diagnosis


@dataclass(frozen=True)
class _Move:
    attribute: int
    value: float
    condition: Condition
    distance: float


def reasons_for(rules: Rules, patient: list[float], diagnosis: Diagnosis, spans: Sequence[float]) -> Reasons:
    """`spans` has the range of each numeric attribute, by which changes to different ones are compared."""
    attributes = rules.schema.attributes
    known: dict[str, str | float | None] = {
        a.name: None if math.isnan(x) else a.values[int(x)] if a.values else x
        for a, x in zip(attributes, patient, strict=True)
    }
    known |= {str(step.concludes): step.conclusion for step in map(rules.rule, diagnosis.chain)}
    shown = [*diagnosis.chain, *[n for n in diagnosis.rules if n not in diagnosis.chain][:_MOST_RULES]]
    findings = [Finding(n, c, known[c.attribute]) for n in shown for c in rules.rule(n).conditions]
    places = {attribute.name: place for place, attribute in enumerate(attributes)}
    if len(diagnosis.rules) > _MOST_TO_WEIGH:  # Each trial would walk them all. The learner's first test will do.
        open_tests = (finding.condition.attribute for finding in findings if finding.value is None)
        return Reasons(findings, next(open_tests, None), None)
    doubt = {name: _doubt_after(rules, patient, places[name]) for name in diagnosis.unknown[:_MOST_VALUES]}
    ask_next = min(doubt, key=lambda name: round(doubt[name], 9), default=None)
    if not rules.schema.classes or diagnosis.too_little_known or diagnosis.status == "undecided":
        return Reasons(findings, ask_next, None)
    # In a list, an earlier rule can take over. In a tree, only a test on the patient's way can change it.
    names = rules.tested if isinstance(rules, RuleList) else dict.fromkeys(f.condition.attribute for f in findings)
    return Reasons(findings, ask_next, _smallest_change(rules, patient, diagnosis, [places[n] for n in names], spans))


def _with(patient: list[float], *changes: tuple[int, float]) -> list[float]:
    changed = patient.copy()
    for attribute, value in changes:
        changed[attribute] = value
    return changed


def _doubt_after(rules: Rules, patient: list[float], attribute: int) -> float:
    """What is expected to remain once the attribute is known. An answer is as likely as its rules have cases."""
    if values := rules.schema.attributes[attribute].values:
        answers = list(map(float, range(min(len(values), _MOST_VALUES))))
    else:
        cuts = rules.thresholds(attribute)
        answers = [
            *cuts[:: 1 + len(cuts) // (2 * _MOST_THRESHOLDS)].tolist(),
            math.nextafter(cuts.max(initial=0), math.inf),
        ]
    outcomes = {tuple(d.rules): d for d in (diagnose(rules, _with(patient, (attribute, x)), (), "en") for x in answers)}
    cases = [
        1e-9 + sum(w * rules.rule(n).cases for n, w in islice(zip(d.rules, d.weights, strict=True), 8))
        for d in outcomes.values()
    ]
    if rules.schema.classes:
        return float(np.average(list(map(_doubt, outcomes.values())), weights=cases))
    numbers = [d.conclusion for d in outcomes.values() if isinstance(d.conclusion, float)]
    return -float(np.ptp(numbers)) if numbers else 0.0


def _doubt(diagnosis: Diagnosis) -> float:
    """The entropy of the differential or, without cases, what is still unknown."""
    if diagnosis.differential:
        return -sum(p * math.log2(p) for p in diagnosis.differential.values() if p > 0)
    return float(len(diagnosis.unknown))


def _moves(rules: Rules, patient: list[float], place: int, span: float) -> Iterator[_Move]:
    attribute, now = rules.schema.attributes[place], patient[place]
    if math.isnan(now):
        return
    if attribute.values:
        others = ((i, value) for i, value in enumerate(attribute.values) if i != now and value != OTHER)
        yield from (_Move(place, i, Condition(attribute.name, "=", v), 1.0) for i, v in islice(others, _MOST_VALUES))
        return
    cuts = rules.thresholds(place)
    at = int(np.searchsorted(cuts, now))
    for cut in cuts[max(at - _MOST_THRESHOLDS, 0) : at + _MOST_THRESHOLDS].tolist():
        above = math.nextafter(cut, math.inf)
        is_strict = len(repr(above)) < len(repr(cut))  # The rule was written as x < above.
        op = ("<" if is_strict else "<=") if cut < now else (">=" if is_strict else ">")
        distance = abs(cut - now) / span if 0 < span < math.inf else abs(cut - now) / max(abs(cut), abs(now), 1e-300)
        yield _Move(
            place, cut if cut < now else above, Condition(attribute.name, op, above if is_strict else cut), distance
        )


def _smallest_change(
    rules: Rules, patient: list[float], diagnosis: Diagnosis, places: list[int], spans: Sequence[float]
) -> Change | None:
    """One finding if one will do, and else two."""
    moves = [list(_moves(rules, patient, place, spans[place])) for place in places]
    singles = [(move,) for each in moves for move in each]
    pairs = islice((pair for some, more in combinations(moves, 2) for pair in product(some, more)), 50 * _MOST_TRIALS)
    for trials in singles, pairs:
        for trial in sorted(trials, key=lambda trial: sum(move.distance for move in trial))[:_MOST_TRIALS]:
            other = diagnose(rules, _with(patient, *((move.attribute, move.value) for move in trial)), (), "en")
            if other.conclusion is not None and other.conclusion != diagnosis.conclusion:
                return Change([move.condition for move in trial], other.conclusion)
    return None
