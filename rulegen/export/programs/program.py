"""Rules in the form from which SQL, CLIPS and PMML are written.

All three decide alike. The stages of a chain come first. A tree is then walked, and so is the tree behind an edited
list if no new rule may fit. Otherwise the first rule of a list that may fit decides, provided that it does fit.
"""

import math
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rulegen.errors import RulegenError
from rulegen.export.naming import free_name
from rulegen.export.programs.findings import Finding, Test
from rulegen.export.programs.walk import Walk
from rulegen.records.patient import PatientReader
from rulegen.records.recipe import Recipe
from rulegen.rules.diagnosis import Rules
from rulegen.rules.matcher import weigh
from rulegen.rules.rule import Condition, written
from rulegen.rules.rulelist import RuleList
from rulegen.rules.ruleset import RuleSet
from rulegen.tree import LEAF, NOWHERE

OUTPUTS = ("conclusion", "confidence", "status", "rule")
MOST_PROBABILITIES = 2_000_000


class Answer(NamedTuple):
    """Of a patient who comes to rest at one node."""

    node: int
    label: int  # a place in `Program.conclusions`
    confidence: float | None
    status: str
    rule: int | None


class Premise(NamedTuple):
    node: int
    rule: int
    tests: list[Test]
    code: int = 0  # of the value that a rule of a stage concludes

    @property
    def may_be_open(self) -> list[Finding]:
        return list(dict.fromkeys(test.finding for test in self.tests if test.if_unknown is None))


class Stage(NamedTuple):
    finding: Finding
    premises: list[Premise]  # The last has no tests, if there is a value for when no rule applies.

    @property
    def runs(self) -> list[tuple[int, list[Premise]]]:
        """Neighbours that agree need no order: if one of them fits, it does not matter whether another may."""
        return [(code, list(run)) for code, run in groupby(self.premises, lambda premise: premise.code)]


class Program:
    def __init__(self, rules: Rules, recipe: Recipe) -> None:
        if len(rules) * len(rules.schema.classes) > MOST_PROBABILITIES:
            raise RulegenError(
                "With this many diagnoses, SQL, CLIPS and PMML take at most {most} rules. "
                "Build with --max-rules or --simplify.",
                most=MOST_PROBABILITIES // len(rules.schema.classes),
            )
        self.rules, self.schema, self.is_list = rules, rules.schema, isinstance(rules, RuleList)
        self.reader = PatientReader(rules.schema, recipe)
        self._chain = rules.stages if isinstance(rules, RuleList) else []
        self.findings = [self._finding(place) for place in needed_places(rules)]
        self._by_name = {finding.name: finding for finding in self.findings}
        names = [*(a.name for a in self.schema.attributes), self.schema.target, self.schema.event, *recipe.columns]
        self.outputs = {output: free_name(output, names) for output in OUTPUTS}
        self.no_rule = len(rules.key.numbers)  # a node of its own
        self.texts = [*self.schema.classes, *(text for f in self.findings for text in (f.name, *f.values))]
        if any("\0" in text for text in self.texts):
            raise RulegenError("A name or value holds a character that this format cannot. Correct the records.")

    @cached_property
    def walk(self) -> Walk | None:
        rules, findings = self.rules, {finding.place: finding for finding in self.findings}
        if isinstance(rules, RuleSet):
            return Walk(rules.network, findings, range(len(rules.tree)))
        node_of = rules.network.rule_of.tolist()
        return Walk(rules.network.tree, findings, node_of) if max(node_of, default=NOWHERE) != NOWHERE else None

    @cached_property
    def premises(self) -> list[Premise]:
        """Of the rules that conclude the diagnosis."""
        return self._premises(None)

    @cached_property
    def foreign(self) -> list[Premise]:
        """Those that keep a patient whom they may fit from the tree."""
        rules = self.rules
        return [p for p in self.premises if rules.network.is_foreign[p.node]] if isinstance(rules, RuleList) else []

    @cached_property
    def stages(self) -> list[Stage]:
        stages, otherwise = [], self.rules.listing.otherwise if isinstance(self.rules, RuleList) else {}
        for finding in map(self._by_name.__getitem__, self._chain):
            last = [
                Premise(NOWHERE, 0, [], c) for c, v in enumerate(finding.values) if v == otherwise.get(finding.name)
            ]
            stages.append(Stage(finding, self._premises(finding) + last))
        return stages

    @cached_property
    def must_be_known(self) -> list[Finding]:
        """The engine can settle a stage that a program leaves open, and would then take another way down the tree."""
        walked = {step.place for step in self.walk.steps} if self.walk else set()
        return [stage.finding for stage in self.stages if stage.finding.place in walked]

    @cached_property
    def filled(self) -> list[Finding]:
        """A list's answer is weak if one of these is unknown."""
        return [finding for finding in self.findings if finding.fill is not None]

    @cached_property
    def conclusions(self) -> list[str | float]:
        """The classes; the means; or the median times, as text since some are not reached."""
        if self.schema.classes or isinstance(self.rules, RuleList):
            return list(self.schema.classes)
        found = map(self.rules.conclusion, self._resting)
        return [written(each) if self.schema.event and not isinstance(each, str) else each for each in found]

    @cached_property
    def answers(self) -> dict[int, Answer]:
        key, answers = self.rules.key, {}
        is_supported = dict(enumerate(self.rules.network.is_supported)) if isinstance(self.rules, RuleList) else {}
        if self.walk:
            is_supported |= dict(zip(self.walk.node_of, map(bool, self.walk.network.share), strict=True))
        for place, node in enumerate(self._resting):
            sums = [0.0] * len(self.schema.classes)
            label = weigh(key, [node], [1.0], 1, sums) if sums else place
            confidence = float(sums[label]) if sums and not math.isnan(sums[label]) else None
            status = "ok" if is_supported[node] else "weak"
            answers[node] = Answer(node, label, confidence, status, int(key.numbers[node]) or None)
        return answers

    @property
    def all_answers(self) -> list[Answer]:
        return [*self.answers.values(), Answer(self.no_rule, NOWHERE, None, "no_rule", None)]

    @cached_property
    def probabilities(self) -> list[list[float]]:
        """Node by class, and 0 where there are no cases to tell."""
        return list(np.nan_to_num(self.rules.key.probabilities).tolist())

    @cached_property
    def merits(self) -> list[list[float]]:
        """Node by class. The class with the largest weighted sum is concluded. Empty if these are the probabilities."""
        key = self.rules.key
        votes = key.votes if len(key.votes) else key.probabilities
        return list((0.0 - votes @ key.costs if len(key.costs) else key.votes).tolist())

    @cached_property
    def _resting(self) -> list[int]:
        if self.walk and not self.is_list:
            return sorted({step.node for step in self.walk.steps if step.node >= 0})
        return [premise.node for premise in self.premises]

    def _premises(self, concluded: Finding | None) -> list[Premise]:
        numbered = [(node, self.rules.rule(n)) for node, n in enumerate(self.rules.key.numbers.tolist()) if n]
        return [
            Premise(
                node,
                rule.number,
                list(map(self._test, rule.conditions)),
                concluded.values.index(str(rule.conclusion)) if concluded else 0,
            )
            for node, rule in numbered
            if rule.concludes == (concluded and concluded.name)
        ]

    def _test(self, condition: Condition) -> Test:
        finding = self._by_name[condition.attribute]
        if isinstance(condition.value, float):
            return Test(finding, condition.op, condition.value)
        listed = condition.values
        among = finding.among(code for code, value in enumerate(finding.values) if value in listed)
        return among.opposite if condition.op == "not in" else among

    def _finding(self, place: int) -> Finding:
        attribute, fill = self.schema.attributes[place], float(self.rules.network.fills[place])
        is_filled = self.is_list and not math.isnan(fill) and attribute.name not in self._chain
        return Finding(attribute, place, self.reader, fill if is_filled else None)


def needed_places(rules: Rules) -> list[int]:
    """Of the attributes that the matcher may look at, those of surrogates too."""
    places = set(rules.network.attribute.tolist())
    if isinstance(rules, RuleList):
        places |= {*rules.network.tree.attribute.tolist(), *rules.network.concludes.tolist()}
    return sorted(places - {LEAF})
