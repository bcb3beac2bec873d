"""What is amiss in an ordered list: rules that contradict each other or can never fire, and patients whom none fits.

All possible patients are divided up until each part fits one rule wholly, or none. An attribute's range is a set of
*atoms*, kept as bits: its values, or its thresholds and the stretches between them.
"""

from dataclasses import dataclass, field
from typing import Any

from rulegen.rules.listing import Listed
from rulegen.rules.rule import Condition
from rulegen.rules.rulelist import RuleList

_MOST_STEPS, _MOST_FINDINGS = 2_000_000, 50
_OPPOSITE = {"<=": ">", "<": ">=", ">": "<=", ">=": "<", "=": "not in", "in": "not in", "not in": "in"}

_Box = list[tuple[str, int, Condition]]


@dataclass
class Review:
    conflicts: list[tuple[int, int]] = field(default_factory=list)  # Both fit a patient, and the first one wins.
    unreachable: list[int] = field(default_factory=list)
    gaps: list[tuple[Condition, ...]] = field(default_factory=list)  # patients to whom no rule applies
    is_complete: bool = True  # The list was not too intricate to check in full.


def review(rules: RuleList) -> Review:
    found, listed, atoms = Review(), rules.listing.rules, _Atoms(rules)
    for stage in (*rules.stages, None):
        boxes = {i: atoms.box(each) for i, each in enumerate(listed) if each.concludes == stage}
        _divide(boxes, listed, atoms.whole, found, wants_gaps=stage is None)
    found.conflicts, found.unreachable = sorted(set(found.conflicts))[:_MOST_FINDINGS], sorted(found.unreachable)
    return found


class _Atoms:
    def __init__(self, rules: RuleList) -> None:
        self._values = {a.name: {value: i for i, value in enumerate(a.values or ())} for a in rules.schema.attributes}
        distinct = rules.conditions.distinct
        cuts: dict[str, set[float]] = {name: set() for name in self._values}
        for condition in distinct:
            cuts[condition.attribute] |= {condition.value} if isinstance(condition.value, float) else set()
        self._bit = {name: {cut: 2 << 2 * i for i, cut in enumerate(sorted(cuts[name]))} for name in cuts}
        self.whole = {
            name: (1 << (len(values) or 2 * len(cuts[name]) + 1)) - 1 for name, values in self._values.items()
        }
        self._tests = {each: (each.attribute, self._mask(each), each) for each in distinct}

    def box(self, listed: Listed) -> _Box:
        return [self._tests[condition] for condition in listed.conditions]

    def _mask(self, condition: Condition) -> int:
        name = condition.attribute
        if isinstance(condition.value, float):
            at = self._bit[name][condition.value]
            mask = {"=": at, "<": at - 1, ">=": at - 1}.get(condition.op, 2 * at - 1)
        else:
            mask = sum(
                1 << self._values[name][value] for value in map(str, condition.values) if value in self._values[name]
            )
        return self.whole[name] & ~mask if condition.op in (">", ">=", "not in") else mask


def _divide(
    boxes: dict[int, _Box], listed: tuple[Listed, ...], whole: dict[str, int], found: Review, wants_gaps: bool
) -> None:
    masks: dict[int, dict[str, int]] = {i: {} for i in boxes}
    for i, box in boxes.items():
        for name, mask, _ in box:
            masks[i][name] = masks[i].get(name, mask) & mask
    parts = [(whole, [i for i in boxes if all(masks[i].values())], tuple[Condition, ...]())]
    reached, steps = set(), 0
    while parts and steps < _MOST_STEPS:
        part, fitting, path = parts.pop()
        steps += 1 + len(fitting)
        if not fitting:
            found.gaps += [path] if wants_gaps and len(found.gaps) < _MOST_FINDINGS else []
        elif undecided := next((test for test in boxes[fitting[0]] if part[test[0]] & ~test[1]), None):
            name, mask, condition = undecided
            for atoms, step in (part[name] & ~mask, _opposite(condition)), (part[name] & mask, condition):
                parts.append(
                    (part | {name: atoms}, [i for i in fitting if masks[i].get(name, -1) & atoms], (*path, step))
                )
        else:
            first, *later = fitting
            reached.add(first)
            found.conflicts += [(first + 1, i + 1) for i in later if _contradict(listed[first], listed[i])]
    found.is_complete &= not parts
    found.unreachable += [] if parts else [i + 1 for i in boxes if i not in reached]


def _contradict(first: Listed, later: Listed) -> bool:
    """A default rule is meant to be overruled, and so are the later rules of a learned list."""
    return first.conclusion != later.conclusion and bool(later.conditions) and (first.is_new or later.is_new)


def _opposite(condition: Condition) -> Condition:
    value: Any = (condition.value,) if condition.op == "=" else condition.value
    return Condition(condition.attribute, _OPPOSITE[condition.op], value)
