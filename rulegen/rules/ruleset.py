"""A tree seen as rules: one for each path from the root to a leaf, numbered from 1."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from rulegen.errors import RulegenError
from rulegen.rules.confidence import leaf_conclusions, leaf_probabilities
from rulegen.rules.matcher import Network
from rulegen.rules.rule import Condition, Rule
from rulegen.schema import Schema
from rulegen.tree import Tree


class RuleSet:
    def __init__(self, schema: Schema, tree: Tree, smoothing: float) -> None:
        self.schema, self.tree = schema, tree
        self._conclusions = leaf_conclusions(tree)
        self._probabilities = leaf_probabilities(tree, self._conclusions, smoothing)
        self._steps: dict[int, tuple[int, Condition]] = {}

    def __len__(self) -> int:
        return len(self.tree.leaves)

    def __iter__(self) -> Iterator[Rule]:
        return map(self.rule, range(1, len(self) + 1))

    def rule(self, number: int) -> Rule:
        if not 1 <= number <= len(self):
            raise RulegenError(
                "There is no rule {number}. The rules run from 1 to {last}.", number=number, last=len(self)
            )
        leaf, conclusion = int(self.tree.leaves[number - 1]), self._conclusions[number - 1]
        cases = float(self.tree.cases[leaf])
        return Rule(
            number=number,
            conditions=self._conditions(leaf),
            conclusion=self.schema.classes[conclusion],
            confidence=float(self._probabilities[number - 1, conclusion]),
            cases=cases,
            errors=cases - float(self.tree.class_cases[leaf, conclusion]),
        )

    @cached_property
    def network(self) -> Network:
        tree = self.tree
        below = np.bincount(tree.parent[1:], tree.cases[1:], len(tree))
        return Network(
            attribute=tree.attribute,
            threshold=tree.threshold,
            first_route=tree.first_route,
            routes=tree.routes,
            share=np.append(1.0, tree.cases[1:] / below[tree.parent[1:]]),
            rule=np.searchsorted(tree.leaves, np.arange(len(tree))),
            probabilities=self._probabilities,
        )

    def _conditions(self, node: int) -> tuple[Condition, ...]:
        """The tests above a node, in the order of their attributes' first use. The tightest bound stands."""
        path = []
        while node:
            node, condition = self._steps.get(node) or self._steps.setdefault(node, self._step(node))
            path.append(condition)
        by_attribute: dict[str, dict[str, Condition]] = {}
        for condition in reversed(path):
            by_attribute.setdefault(condition.attribute, {})[condition.op] = condition
        return tuple(by_op[op] for by_op in by_attribute.values() for op in sorted(by_op, key=lambda op: op != ">"))

    def _step(self, node: int) -> tuple[int, Condition]:
        """A node's parent, and the condition that leads from there."""
        parent = int(self.tree.parent[node])
        attribute = self.schema.attributes[self.tree.attribute[parent]]
        leads_here = self.tree.routes_of(parent) == node
        if attribute.values is None:
            return parent, Condition(attribute.name, "<=" if leads_here[0] else ">", float(self.tree.threshold[parent]))
        if leads_here.sum() == 1:
            return parent, Condition(attribute.name, "=", attribute.values[leads_here.argmax()])
        op, listed = ("in", leads_here) if leads_here.mean() <= 0.5 else ("not in", ~leads_here)
        return parent, Condition(attribute.name, op, tuple(attribute.values[i] for i in np.flatnonzero(listed)))
