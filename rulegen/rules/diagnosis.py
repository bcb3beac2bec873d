"""The diagnosis of one patient."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rulegen.language import Message
from rulegen.rules.matcher import NO_BRANCH, NO_CASES, TOO_LITTLE_KNOWN, Network, match, weigh
from rulegen.rules.ruleset import RuleSet


@dataclass(frozen=True)
class Diagnosis:
    conclusion: str | float  # a class, a mean, or a median time
    confidence: float | None  # of a class
    status: str  # "ok" or "weak"
    differential: dict[str, float]  # every class, the likeliest first
    rules: list[int]  # the numbers of the rules that fired, the heaviest first
    weights: list[float]  # of those rules; they add up to 1
    unknown: list[str]  # the attributes that the rules asked for in vain
    note: str


def diagnose(rules: RuleSet, patient: Sequence[float], remarks: Iterable[Message], lang: str) -> Diagnosis:
    network, schema, numbers = Network(*(array.data for array in rules.network)), rules.schema, rules.numbers.data
    nodes, weights = np.empty(len(rules) + 1, np.int64).data, np.empty(len(rules) + 1).data
    asked, probabilities = [False] * len(patient), [0.0] * len(schema.classes)
    count, weakness = match(network, patient, nodes, weights, asked)
    best = weigh(rules.probabilities.data, rules.costs, nodes, weights, count, probabilities)

    likeliest = sorted(range(len(probabilities)), key=probabilities.__getitem__, reverse=True)
    first = [best] if schema.classes and not len(rules.costs) else []
    fired = sorted((-weights[i], numbers[nodes[i]]) for i in range(count) if numbers[nodes[i]])
    unknown = [attribute.name for attribute, missed in zip(schema.attributes, asked, strict=True) if missed]
    return Diagnosis(
        conclusion=schema.classes[best] if schema.classes else rules.conclusion(nodes[0]),
        confidence=probabilities[best] if schema.classes else None,
        status=status_of(weakness),
        differential={schema.classes[label]: probabilities[label] for label in (*first, *likeliest)},
        rules=[number for _, number in fired],
        weights=[-weight for weight, _ in fired],
        unknown=unknown,
        note=note_of(rules, remarks, unknown, weakness, lang),
    )


def status_of(weakness: int) -> str:
    return "weak" if weakness else "ok"


def note_of(rules: RuleSet, remarks: Iterable[Message], unknown: list[str], weakness: int, lang: str) -> str:
    sentences = list(remarks)
    if unknown:
        sentences.append(Message("Unknown: {names}.", names=unknown))
        if rules.tree.fills is not None:
            sentences.append(Message("The mean or the commonest value stood in."))
        elif rules.tree.surrogates:
            sentences.append(Message("Related findings, or else the majority, stood in."))
    if weakness & NO_BRANCH:
        sentences.append(
            Message("No training case had this combination of values, so the patient fits no rule exactly.")
        )
    if weakness & TOO_LITTLE_KNOWN:
        sentences.append(Message("Too little is known for a firm diagnosis."))
    if weakness & NO_CASES:
        sentences.append(
            Message("No training case had these findings; the conclusion is inherited from a broader group.")
        )
    return " ".join(sentence.render(lang) for sentence in sentences)
