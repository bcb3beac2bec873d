"""A tree seen as rules: one for each path from the root to a leaf, numbered from 1."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from rulegen.rules.confidence import answers
from rulegen.rules.matcher import Key, Network
from rulegen.rules.network import network_of
from rulegen.rules.rule import NOT_REACHED, Condition, MeanRule, Rule, SurvivalRule, check_number
from rulegen.rules.survival import curve_of
from rulegen.schema import Attribute, Floats, Schema
from rulegen.tree import LEAF, Tree

_MOST_LISTED = 8


class RuleSet:
    def __init__(self, schema: Schema, tree: Tree, smoothing: float, costs: Floats) -> None:
        self.schema, self.tree, self.costs = schema, tree, costs
        self._conclusions, self._probabilities = np.empty(0, np.int64), np.zeros((len(tree), 0))  # by node
        if schema.classes:
            self._conclusions, self._probabilities = answers(tree, smoothing, self.costs)
        self.cases, self.fills, self.has_surrogates = float(tree.cases[0]), tree.fills, bool(tree.surrogates)
        self.room = len(tree.leaves) + 1  # that the matcher needs
        self._bounds: dict[int, dict[str, tuple[Condition, ...]]] = {0: {}}  # above each inner node, by attribute
        self._steps: dict[int, tuple[int, Condition]] = {}
        self._distinct: dict[Condition, Condition] = {}
        self._medians: dict[int, float | str] = {}

    def __len__(self) -> int:
        return len(self.tree.leaves)

    def __iter__(self) -> Iterator[Rule]:
        return map(self.rule, range(1, len(self) + 1))

    def rule(self, number: int) -> Rule:
        check_number(number, len(self))
        tree, leaf = self.tree, int(self.tree.leaves[number - 1])
        head, cases = (number, self.path(leaf), self.conclusion(leaf)), float(tree.cases[leaf])
        if tree.squares is not None:
            variance = tree.squares[leaf] / tree.evidence[leaf, 0] * cases / (cases - 1) if cases > 1 else None
            return MeanRule(*head, None, cases, None, None if variance is None else float(np.sqrt(variance)))
        if tree.curves:
            curve = curve_of(tree, leaf)
            steps = tuple(zip(curve.times.tolist(), curve.survival.tolist(), strict=True))
            limits = curve.median(curve.lower), curve.median(curve.upper)
            return SurvivalRule(*head, None, cases, None, float(tree.class_cases[leaf, 1]), *limits, steps)
        label = self._conclusions[leaf]
        confidence = float(self._probabilities[leaf, label])
        share = float(tree.evidence[0, label] / tree.evidence[0].sum())
        errors = cases - float(tree.class_cases[leaf, label])
        return Rule(*head, confidence, cases, errors, lift=confidence / share if share else None)

    def conclusion(self, node: int) -> str | float:
        if self.tree.mean is not None:
            return float(self.tree.mean[node])
        if not self.tree.curves:
            return self.schema.classes[int(self._conclusions[node])]
        if node not in self._medians:
            curve = curve_of(self.tree, node)
            median = curve.median(curve.survival)
            self._medians[node] = NOT_REACHED if median is None else median
        return self._medians[node]

    @cached_property
    def network(self) -> Network:
        return network_of(self.tree, len(self.schema.attributes))

    @cached_property
    def key(self) -> Key:
        is_leaf = self.tree.attribute == LEAF
        return Key(self._probabilities, self._probabilities[:0], self.costs, np.cumsum(is_leaf) * is_leaf)

    @cached_property
    def tested(self) -> list[str]:
        return [self.schema.attributes[place].name for place in sorted(set(self.tree.attribute.tolist()) - {LEAF})]

    def thresholds(self, attribute: int) -> Floats:
        """Each as the largest number that goes below."""
        return np.unique(self.network.threshold[: len(self.tree)][self.tree.attribute == attribute])

    def surrogates(self) -> Iterator[dict[str, Any]]:
        """Each with the test that it stands in for. Both conditions lead to the node's first branch."""
        if each := self.tree.surrogates:
            for i, node in enumerate(each.node.tolist()):
                routes = each.routes[each.first_route[i] : each.first_route[i + 1]]
                yield {
                    "after": self.path(node),
                    "test": self.step(node + 1)[1],
                    "surrogate": self._condition(each.attribute[i], each.threshold[i], routes == node + 1),
                    "agreement": float(each.agreement[i]),
                    "adjusted": float(each.adjusted[i]),
                }

    def path(self, node: int) -> tuple[Condition, ...]:
        """The tests above a node, in the order of their attributes' first use. The tightest bound stands."""
        descent = []
        while node not in self._bounds:
            descent.append(node)
            node = self.step(node)[0]
        bounds = self._bounds[node]
        for child in reversed(descent):
            parent, condition = self.step(child)
            self._bounds[parent] = bounds
            bounds = bounds | {condition.attribute: self._narrowed(bounds.get(condition.attribute, ()), condition)}
        return tuple(chain.from_iterable(bounds.values()))

    def step(self, node: int) -> tuple[int, Condition]:
        """A node's parent, and the condition that leads from there."""
        if node not in self._steps:
            tree, parent = self.tree, int(self.tree.parent[node])
            condition = self._condition(tree.attribute[parent], tree.threshold[parent], tree.routes_of(parent) == node)
            self._steps[node] = parent, self._distinct.setdefault(condition, condition)
        return self._steps[node]

    def _condition(self, place: int, threshold: float, leads_here: Any) -> Condition:
        return condition_on(self.schema.attributes[place], threshold, leads_here, self.tree.is_strict)

    def _narrowed(self, earlier: tuple[Condition, ...], later: Condition) -> tuple[Condition, ...]:
        """The conditions on one attribute, a lower bound first."""
        if not earlier:
            return (later,)
        if isinstance(later.value, float):
            opposite = [each for each in earlier if each.op != later.op]
            return (later, *opposite) if later.op[0] == ">" else (*opposite, later)
        attribute = next(attribute for attribute in self.schema.attributes if attribute.name == later.attribute)
        values, tests = attribute.values or (), [(each.values, each.op == "not in") for each in (*earlier, later)]
        fits = [all((value in named) != denies for named, denies in tests) for value in values]
        return (_among(attribute, np.array(fits)),)


def condition_on(attribute: Attribute, threshold: float, leads_here: Any, is_strict: bool) -> Condition:
    """`leads_here` marks the outcomes of the test that take the branch."""
    if attribute.values:
        return _among(attribute, leads_here)
    below, above = ("<", ">=") if is_strict else ("<=", ">")
    return Condition(attribute.name, below if leads_here[0] else above, float(threshold))


def _among(attribute: Attribute, chosen: Any) -> Condition:
    values, count = attribute.values or (), np.count_nonzero(chosen)
    if count == 1:
        return Condition(attribute.name, "=", values[chosen.argmax()])
    op, listed = ("not in", ~chosen) if count > max(len(values) / 2, _MOST_LISTED) else ("in", chosen)
    return Condition(attribute.name, op, tuple(values[i] for i in np.flatnonzero(listed)))
