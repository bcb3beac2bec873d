"""The diagnosis of one patient."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from operator import itemgetter, neg
from typing import Any, NamedTuple

import numpy as np

from rulegen.language import Message
from rulegen.rules.matcher import NEEDED, NO_BRANCH, NO_CASES, NO_RULE, OPEN, TOO_LITTLE_KNOWN, UNDECIDED, weigh
from rulegen.rules.rulelist import RuleList
from rulegen.rules.ruleset import RuleSet

Rules = RuleSet | RuleList


@dataclass(frozen=True)
class Diagnosis:
    conclusion: str | float | None  # a class, a mean, or a median time
    confidence: float | None  # of a class, if cases tell it
    status: str  # "ok", "weak", "undecided" or "no_rule"
    differential: dict[str, float]  # every class, the likeliest first
    rules: list[int]  # the numbers of the rules that fired, the heaviest first
    weights: list[float]  # of those rules; they add up to 1
    unknown: list[str]  # the attributes that the rules asked for in vain
    note: str
    chain: list[int] = field(default_factory=list)  # the rules that concluded what those test, in the order of firing
    too_little_known: bool = False


def diagnose(rules: Rules, patient: Sequence[float], remarks: Sequence[Message], lang: str) -> Diagnosis:
    asked = [0] * len(patient)
    nodes, weights, weakness = match(rules, patient, asked)
    if len(nodes) != 1 or remarks or weakness or any(asked) or not isinstance(rules, RuleSet):
        return _diagnosis(rules, nodes, weights, weakness, asked, remarks, lang)
    # Most patients simply reach a leaf, which always says the same.
    if (usual := (plain := _views(rules).plain).get(nodes[0])) is None:
        usual = plain[nodes[0]] = _diagnosis(rules, nodes, weights, weakness, asked, (), lang)
    copies = usual.differential.copy(), usual.rules.copy(), usual.weights.copy()
    return Diagnosis(usual.conclusion, usual.confidence, "ok", *copies, [], "")


def match(rules: Rules, patient: Sequence[float], asked: Any) -> tuple[list[int], list[float], int]:
    """The nodes at which a patient comes to rest, their shares, and the weaknesses. `asked` is noted by attribute."""
    nodes, weights = np.empty(rules.room, np.int64).data, np.empty(rules.room).data
    count, weakness = _views(rules).network.match(list(patient), nodes, weights, asked)
    return list(nodes[:count]), list(weights[:count]), weakness


def resting_places(rules: Rules, patient: Sequence[float]) -> dict[int, float]:
    nodes, weights, _ = match(rules, patient, [0] * len(patient))
    return dict(zip(nodes, weights, strict=True))


def _diagnosis(
    rules: Rules,
    nodes: list[int],
    weights: list[float],
    weakness: int,
    asked: list[int],
    remarks: Sequence[Message],
    lang: str,
) -> Diagnosis:
    key, attributes, classes = _views(rules).key, rules.schema.attributes, rules.schema.classes
    probabilities = [0.0] * len(classes)
    best = weigh(key, nodes, weights, len(nodes), probabilities)
    conclusion, confidence, differential = None, None, {}
    if not weakness & (NO_RULE | UNDECIDED):
        conclusion = classes[best] if classes or isinstance(rules, RuleList) else rules.conclusion(nodes[0])
        if classes and probabilities[best] == probabilities[best]:
            confidence = probabilities[best]
            differential = {} if len(key.costs) or len(key.votes) else {classes[best]: confidence}  # It wins a tie.
            differential.update(sorted(zip(classes, probabilities, strict=True), key=itemgetter(1), reverse=True))
    numbers, shares, chain = [], [], []
    for weight, node in sorted(zip(map(neg, weights), nodes, strict=True)):
        if number := key.numbers[node]:
            numbers.append(number)
            shares.append(0.0 - weight)
            if not weight and isinstance(rules, RuleList) and node < rules.network.first_rule[-2]:
                chain.append(number)
    unknown = [attributes[place].name for place in compress(range(len(asked)), asked) if asked[place] & NEEDED]
    status, note = status_of(weakness), note_of(rules, remarks, unknown, weakness, lang)
    too_little_known = bool(weakness & TOO_LITTLE_KNOWN)
    return Diagnosis(
        conclusion, confidence, status, differential, numbers, shares, unknown, note, chain, too_little_known
    )


class _Views(NamedTuple):
    network: Any
    key: Any
    plain: dict[int, Diagnosis]  # by leaf


@lru_cache(maxsize=4)  # They cannot be pickled, so the rules do not keep them.
def _views(rules: Rules) -> _Views:
    return _Views(_viewed(rules.network), _viewed(rules.key), {})


def _viewed(arrays: Any) -> Any:
    """Python reads a memoryview several times faster than an array."""
    return type(arrays)(*(_viewed(each) if isinstance(each, tuple) else each.data for each in arrays))


def status_of(weakness: int) -> str:
    if weakness & (NO_RULE | UNDECIDED):
        return "no_rule" if weakness & NO_RULE else "undecided"
    return "weak" if weakness & ~OPEN else "ok"


def note_of(rules: Rules, remarks: Iterable[Message], unknown: list[str], weakness: int, lang: str) -> str:
    """A batch puts its own names in the place of `unknown`, so they must come once, and not shape the sentence."""
    sentences = list(remarks)
    if unknown:
        sentences.append(Message("Unknown: {names}.", names=unknown))
        if rules.fills is not None:
            sentences.append(Message("The mean or the commonest value stood in."))
        elif rules.has_surrogates:
            sentences.append(Message("Related findings, or else the majority, stood in."))
    if weakness & NO_RULE:
        sentences.append(Message("No rule applies."))
    elif weakness & UNDECIDED:
        sentences.append(Message("The rules cannot decide until more is known."))
    elif weakness:
        sentences += _doubts(rules, weakness)
    return " ".join([sentence.render(lang) for sentence in sentences])


def _doubts(rules: Rules, weakness: int) -> Iterable[Message]:
    if weakness & NO_BRANCH:
        yield Message("No training case had this combination of values, so the patient fits no rule exactly.")
    if weakness & TOO_LITTLE_KNOWN:
        yield Message("Too little is known for a firm diagnosis.")
    if weakness & NO_CASES and isinstance(rules, RuleList):
        yield Message("No case supports this rule.")
    elif weakness & NO_CASES:
        yield Message("No training case had these findings; the conclusion is inherited from a broader group.")
