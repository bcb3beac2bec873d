"""The diagnosis of one patient."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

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


def diagnose(
    rules: Rules, patient: Sequence[float], remarks: Sequence[Message], lang: str, asked: Any = None
) -> Diagnosis:
    """The matcher notes in `asked` what it wanted of each attribute."""
    network, key, plain = _views(rules)
    nodes, weights = np.empty(rules.room, np.int64).data, np.empty(rules.room).data
    asked = [0] * len(patient) if asked is None else asked
    count, weakness = network.match(list(patient), nodes, weights, asked)
    if count != 1 or remarks or weakness or not (isinstance(rules, RuleSet) and isinstance(asked, list)) or any(asked):
        return _diagnosis(rules, key, nodes, weights, count, weakness, asked, remarks, lang)
    # Most patients simply reach a leaf, which always says the same.
    if (usual := plain.get(nodes[0])) is None:
        usual = plain[nodes[0]] = _diagnosis(rules, key, nodes, weights, count, weakness, asked, (), lang)
    return Diagnosis(
        usual.conclusion,
        usual.confidence,
        "ok",
        usual.differential.copy(),
        usual.rules.copy(),
        usual.weights.copy(),
        [],
        "",
    )


def _diagnosis(
    rules: Rules,
    key: Any,
    nodes: Any,
    weights: Any,
    count: int,
    weakness: int,
    asked: Any,
    remarks: Sequence[Message],
    lang: str,
) -> Diagnosis:
    schema, probabilities = rules.schema, [0.0] * len(rules.schema.classes)
    best = weigh(key, nodes, weights, count, probabilities)
    is_concluded = not weakness & (NO_RULE | UNDECIDED)
    is_sure = is_concluded and bool(probabilities) and probabilities[best] == probabilities[best]
    order = sorted(range(len(probabilities)), key=probabilities.__getitem__, reverse=True) if is_sure else []
    first = [best] if is_sure and not len(key.costs) and not len(key.votes) else []
    fired = sorted((-weights[i], nodes[i]) for i in range(count) if key.numbers[nodes[i]])
    unknown = [attribute.name for place, attribute in enumerate(schema.attributes) if asked[place] & NEEDED]
    concluded = schema.classes[best] if schema.classes or isinstance(rules, RuleList) else rules.conclusion(nodes[0])
    return Diagnosis(
        conclusion=concluded if is_concluded else None,
        confidence=probabilities[best] if is_sure else None,
        status=status_of(weakness),
        differential={schema.classes[label]: probabilities[label] for label in (*first, *order)},
        rules=[key.numbers[node] for _, node in fired],
        weights=[0.0 - weight for weight, _ in fired],
        unknown=unknown,
        note=note_of(rules, remarks, unknown, weakness, lang),
        chain=[key.numbers[node] for weight, node in fired if not weight and _is_a_step(rules, node)],
        too_little_known=bool(weakness & TOO_LITTLE_KNOWN),
    )


def resting_places(rules: Rules, patient: Sequence[float]) -> dict[int, float]:
    """The nodes at which a patient comes to rest, each with its share."""
    nodes, weights = np.empty(rules.room, np.int64), np.empty(rules.room)
    count, _ = rules.network.match(list(patient), nodes, weights, [0] * len(patient))
    return dict(zip(nodes[:count].tolist(), weights[:count].tolist(), strict=True))


@lru_cache(maxsize=4)  # They cannot be pickled, so the rules do not keep them.
def _views(rules: Rules) -> tuple[Any, Any, dict[int, Diagnosis]]:
    """With room for the diagnosis at each leaf."""
    return _viewed(rules.network), _viewed(rules.key), {}


def _viewed(arrays: Any) -> Any:
    """Python reads a memoryview several times faster than an array."""
    return type(arrays)(*(_viewed(each) if isinstance(each, tuple) else each.data for each in arrays))


def _is_a_step(rules: Rules, node: int) -> bool:
    return isinstance(rules, RuleList) and node < rules.network.first_rule[-2]


def status_of(weakness: int) -> str:
    if weakness & (NO_RULE | UNDECIDED):
        return "no_rule" if weakness & NO_RULE else "undecided"
    return "weak" if weakness & ~OPEN else "ok"


def note_of(rules: Rules, remarks: Iterable[Message], unknown: list[str], weakness: int, lang: str) -> str:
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
    else:
        sentences += _doubts(rules, weakness)
    return " ".join(sentence.render(lang) for sentence in sentences)


def _doubts(rules: Rules, weakness: int) -> Iterable[Message]:
    if weakness & NO_BRANCH:
        yield Message("No training case had this combination of values, so the patient fits no rule exactly.")
    if weakness & TOO_LITTLE_KNOWN:
        yield Message("Too little is known for a firm diagnosis.")
    if weakness & NO_CASES and isinstance(rules, RuleList):
        yield Message("No case supports this rule.")
    elif weakness & NO_CASES:
        yield Message("No training case had these findings; the conclusion is inherited from a broader group.")
