"""Backward chaining: asking only what the diagnosis needs. Any interface can drive it."""

import math
from collections import defaultdict
from dataclasses import dataclass

from rulegen.errors import RulegenError
from rulegen.records.patient import PatientReader
from rulegen.rules.diagnosis import Diagnosis, Rules, diagnose
from rulegen.rules.listing import OTHER
from rulegen.rules.matcher import NEEDED, WOULD_HELP
from rulegen.rules.rule import Rule

_MOST_RULES = 3


@dataclass(frozen=True)
class Question:
    attribute: str
    choices: tuple[str, ...]  # none for a number
    unit: str | None


class Consultation:
    """Its whole state is `answers`, in the order given, with None for "don't know"."""

    def __init__(self, rules: Rules, reader: PatientReader, answers: dict[str, object], lang: str) -> None:
        self._rules, self._reader, self.answers, self.lang = rules, reader, answers, lang

    @property
    def diagnosis(self) -> Diagnosis:
        """From what has been answered so far."""
        return diagnose(self._rules, *self._reader.read(self.answers.items()), self.lang)

    @property
    def question(self) -> Question | None:
        """The first thing that the matcher asks for in vain, or None when there is nothing left to ask."""
        asked = defaultdict[int, int](int)  # It keeps the order of asking.
        diagnose(self._rules, self._reader.read(self.answers.items())[0], (), self.lang, asked)
        settled = {self._reader.names.find(name) for name in self.answers}
        for place, how in asked.items():
            attribute = self._rules.schema.attributes[place]
            if how & (NEEDED | WOULD_HELP) and attribute.name not in settled:
                scale = self._reader.recipe.scales.get(attribute.name)
                unit = scale.unit if scale and not (scale.unit_is_assumed or attribute.values) else None
                return Question(attribute.name, tuple(v for v in attribute.values or () if v != OTHER), unit)
        return None

    def answer(self, value: object) -> None:
        """None is "don't know". An answer that cannot be read is refused, and the question stands."""
        if (question := self.question) is None:
            raise RulegenError("There is no question left.")
        reader = next(reader for reader in self._reader.readers if reader.name == question.attribute)
        if value is not None and math.isnan((reading := reader.read(value)).value) and reading.remark:
            hint = reading.remark.fields.get("hint")
            raise RulegenError("{remark}", remark=hint or reading.remark)
        self.answers[question.attribute] = value

    def back(self) -> None:
        if self.answers:
            self.answers.popitem()

    def why(self) -> list[Rule]:
        """The likeliest rules that the present question would confirm or rule out."""
        question, rules = self.question, self._rules
        if question is None:
            return []
        possible = list(map(rules.rule, self.diagnosis.rules[:200]))
        testing = [r for r in possible if any(c.attribute == question.attribute for c in r.conditions)]
        steps = [] if testing or rules.has_surrogates else [r for r in rules if r.concludes]
        return (testing or [r for r in steps if question.attribute in {c.attribute for c in r.conditions}] or possible)[
            :_MOST_RULES
        ]
