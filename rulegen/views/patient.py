"""The sentences around a diagnosis."""

from collections.abc import Iterator

from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.diagnosis import Diagnosis
from rulegen.rules.reasons import Reasons


def caveats(rules: RuleBase, diagnosis: Diagnosis) -> Iterator[Message]:
    if diagnosis.confidence is not None and diagnosis.confidence < max(diagnosis.differential.values()) - 1e-6:
        if rules.is_edited:
            yield Message("It is the expert's conclusion, though not the commonest in past cases.")
        else:
            yield Message("It is not the likeliest, but it would cost the most to miss.")


def hints(reasons: Reasons) -> Iterator[Message]:
    if reasons.ask_next:
        yield Message("Most worth finding out: {name}", name=reasons.ask_next)
    if change := reasons.change:
        yield Message(
            "The smallest change to another diagnosis: {conditions} gives {other}",
            conditions=list(map(str, change.conditions)),
            other=change.conclusion,
        )
