"""Backward chaining: asking only what the diagnosis needs. Any interface can drive it."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from rulegen.errors import RulegenError
from rulegen.records.patient import PatientReader
from rulegen.rules.diagnosis import Diagnosis, Rules, diagnose, match
from rulegen.rules.listing import OTHER
from rulegen.rules.matcher import NEEDED, WOULD_HELP
from rulegen.rules.rule import Rule
from rulegen.rules.ruleset import RuleSet
from rulegen.schema import Attribute
from rulegen.tree import LEAF

_MOST_RULES = 3


@dataclass(frozen=True)
class Question:
    attribute: str
    choices: tuple[str, ...]  # none for a number
    unit: str | None
    seen: tuple[float, float] | None = None  # the least and the greatest number in training
    has_others: bool = False  # Hand-written rules name only some of the values.


class Consultation:
    """Its whole state is `answers`, in the order given, with None for "don't know"."""

    def __init__(self, rules: Rules, reader: PatientReader, answers: dict[str, object], lang: str) -> None:
        self._rules, self._reader, self.answers, self.lang = rules, reader, answers, lang

    @property
    def diagnosis(self) -> Diagnosis:
        """From what has been answered so far."""
        return diagnose(self._rules, *self._reader.read(self.answers.items()), self.lang)

    @property
    def questions(self) -> list[Question]:
        """All that could be asked, for a form."""
        network, attributes = self._rules.network, self._rules.schema.attributes
        concluded = set(getattr(self._rules, "stages", ()))
        places = sorted(set(np.unique(network.attribute).tolist()) - {LEAF})
        return [self._question(attributes[place]) for place in places if attributes[place].name not in concluded]

    @property
    def question(self) -> Question | None:
        """The first thing that the matcher asks for in vain, or None when there is nothing left to ask."""
        settled, attributes = {self._reader.names.find(name) for name in self.answers}, self._rules.schema.attributes
        open_ones = {place for place, attribute in enumerate(attributes) if attribute.name not in settled}
        asked = _Asked(open_ones if isinstance(self._rules, RuleSet) else set())
        with suppress(_Enough):
            match(self._rules, self._reader.read(self.answers.items())[0], asked)
        wanted = (place for place, how in asked.items() if how & (NEEDED | WOULD_HELP) and place in open_ones)
        return next((self._question(attributes[place]) for place in wanted), None)

    def answer(self, value: object, attribute: str | None = None) -> None:
        """To the present question, unless another is named. None is "don't know". What cannot be read is refused."""
        if attribute is None:
            if (question := self.question) is None:
                raise RulegenError("There is no question left.")
            attribute = question.attribute
        reader = next(reader for reader in self._reader.readers if reader.name == attribute)
        if value is not None and math.isnan((reading := reader.read(value)).value) and reading.remark:
            hint = reading.remark.fields.get("hint")
            raise RulegenError("{remark}", remark=hint or reading.remark)
        self.answers[attribute] = value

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
        leading = [r for r in steps if any(c.attribute == question.attribute for c in r.conditions)]
        return (testing or leading or possible)[:_MOST_RULES]

    def _question(self, attribute: Attribute) -> Question:
        scale = self._reader.recipe.scales.get(attribute.name)
        choices = tuple(value for value in attribute.values or () if value != OTHER)
        if scale is None or attribute.values:
            return Question(attribute.name, choices, None, has_others=OTHER in (attribute.values or ()))
        seen = (scale.low, scale.high) if self._rules.cases and math.isfinite(scale.low) else None
        return Question(attribute.name, (), None if scale.unit_is_assumed else scale.unit, seen)


class _Enough(Exception):
    pass


class _Asked(defaultdict[int, int]):
    """What the matcher notes, in the order of asking. With little known it would go on through the whole tree."""

    def __init__(self, stops: set[int]) -> None:
        super().__init__(int)
        self._stops = stops

    def __setitem__(self, place: int, how: int) -> None:
        super().__setitem__(place, how)
        if how and place in self._stops:
            raise _Enough
