"""PMML's expressions and predicates. A large tree has millions, which a template's macros would be slow to write."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from markupsafe import Markup, escape

from rulegen.export.programs.findings import Finding, Test
from rulegen.export.programs.program import Answer

_OPERATORS = {"=": "equal", "<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}
_BREAK = re.compile("[\t\n\r]")


class Edge(NamedTuple):
    """Some of the weight at a test goes on: all if the value passes, and `share` of it if the value is unknown."""

    source: int
    finding: Finding
    test: Test | None
    share: float


def xml(text: object) -> Markup:
    """A parser turns a line break or a tab in an attribute into a space, unless it is a reference."""
    if isinstance(text, int | float):
        return Markup(text)
    return Markup(_BREAK.sub(lambda found: f"&#{ord(found[0])};", escape(text)))


def apply(function: str, *arguments: str) -> Markup:
    """`arguments` are markup already."""
    return Markup(f'<Apply function="{function}">{"".join(arguments)}</Apply>')


def number(value: float) -> Markup:
    return Markup(f'<Constant dataType="double">{value}</Constant>')


def field(name: str) -> Markup:
    return Markup(f'<FieldRef field="{xml(name)}"/>')


def passes(test: Test, subject: Markup) -> Markup:
    if test.op == "in":
        return apply("isIn", subject, *map(number, test.codes or [-1]))
    return apply(_OPERATORS[test.op], subject, number(test.number))


def row(source: object, result: object) -> Markup:
    return Markup(f"<row><from>{xml(source)}</from><to>{xml(result)}</to></row>")


def distribution(classes: Iterable[Markup], shares: Iterable[float]) -> Markup:
    scores = zip(classes, map(str, shares), strict=True)
    return Markup("".join(f'<ScoreDistribution value="{c}" recordCount="{p}" probability="{p}"/>' for c, p in scores))


class Terms:
    """Those that refer to derived fields, whose names start with `prefix`."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        # The same few fields and tests come up all over a tree.
        self.own, self.predicate = cache(self._own), cache(self._predicate)
        self._if_known, self._is_missing = (
            cache(self._passing),
            cache(lambda each: apply("isMissing", self._value(each))),
        )

    def degree(self, finding: Finding, test: Test | None, share: float) -> Markup:
        """1 if the value passes, 0 if it fails, and `share` if it is unknown."""
        return apply("if", self._is_missing(finding), number(share), self._if_known(test))

    def flow(self, edges: Iterable[Edge]) -> Markup:
        parts = [self._times(f"test {edge.source}", self.degree(edge.finding, edge.test, edge.share)) for edge in edges]
        return apply("sum", *parts or [number(0)])

    def total(self, answers: Iterable[Answer], factors: Sequence[Sequence[float]] = (), label: int = 0) -> Markup:
        """Of the weight at their nodes, each times its factor for a class if there is a table of those."""
        by_node = ((each.node, factors[each.node][label] if factors else 1) for each in answers)
        parts = [self._times(f"node {node}", number(factor)) for node, factor in by_node if factor]
        return apply("sum", number(0), *parts)

    def compare(self, name: str, operator: str, to: object) -> Markup:
        value = "" if to is None else f' value="{xml(to)}"'
        return Markup(f'<SimplePredicate field="{xml(self._prefix + name)}" operator="{operator}"{value}/>')

    def _times(self, name: str, factor: Markup) -> str:
        """Plain text, since the garbage collector would go through a long list of `Markup` again and again."""
        return f'<Apply function="product">{self.own(name)}{factor}</Apply>'

    def _own(self, name: str) -> Markup:
        return field(self._prefix + name)

    def _value(self, finding: Finding) -> Markup:
        return self.own(f"value {finding.name}")

    def _passing(self, test: Test | None) -> Markup:
        return apply("if", passes(test, self._value(test.finding)), number(1), number(0)) if test else number(0)

    def _predicate(self, test: Test) -> Markup:
        if test.op != "in":
            return self.compare(f"value {test.finding.name}", _OPERATORS[test.op], test.number)
        choices = [self.compare(f"spelt {test.finding.name}", "equal", value) for value in test.values]
        if len(choices) > 1:
            return Markup(f'<CompoundPredicate booleanOperator="or">{"".join(choices)}</CompoundPredicate>')
        return choices[0] if choices else Markup("<False/>")
