"""The figures that edited rules keep from the version that they were exported from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rulegen.rulebase import RuleBase
from rulegen.rules.listing import Listed, Listing
from rulegen.schema import Floats, Schema
from rulegen.tree import NOWHERE, Surrogates, Tree


def inheriting(rules: list[Listed], schema: Schema, base: RuleBase | None, recounts: bool) -> Listing:
    """An unchanged rule keeps its figures. So does one with a new conclusion, if there are no cases to recount.

    The figures of a tree's rule are those of its premise. Any other's depend on the rules that come before it.
    """
    if base is None:
        return Listing(tuple(replace(rule, is_new=True) for rule in rules), None, is_edited=True)
    earlier, classes = base.as_listing(), len(schema.classes)
    premises_before, premises = (
        [(frozenset(r.conditions), r.concludes) for r in each] for each in (earlier.rules, rules)
    )
    place = {premise: i for i, premise in reversed(list(enumerate(premises_before)))}
    heirs, inherited, leaves_before = dict[int, int](), [], set(earlier.leaves)
    contexts_before = list(_contexts(earlier.rules, premises_before))
    for i, (rule, context) in enumerate(zip(rules, _contexts(rules, premises), strict=True)):
        at = place.pop(premises[i], None)
        old = None if at is None else earlier.rules[at]
        heirs |= {} if at is None else {at: i}
        is_same = old is not None and old.conclusion == rule.conclusion
        has_same_patients = at is not None and (at in leaves_before or context == contexts_before[at])
        if old and has_same_patients and (is_same or not recounts):
            cases, probabilities = (each and _padded(each, classes) for each in (old.class_cases, old.probabilities))
            rule = Listed(old.conditions, rule.conclusion, rule.concludes, old.shares, cases, probabilities)
        inherited.append(replace(rule, is_new=not is_same or bool(old and old.is_new)))
    gaps = len(schema.attributes) - len(base.schema.attributes)
    fills = None if earlier.fills is None else np.append(earlier.fills, [np.nan] * gaps)
    leaves = tuple(heirs.get(rule, NOWHERE) for rule in earlier.leaves)
    tree = _widened(earlier.tree, schema, fills) if earlier.tree and max(leaves) != NOWHERE else None
    totals = earlier.class_cases and _padded(earlier.class_cases, classes)
    return Listing(tuple(inherited), totals, True, fills, tree, leaves if tree else (), earlier.otherwise)


def _contexts(rules: Sequence[Listed], premises: Sequence[object]) -> Iterator[int]:
    """For each rule, a digest of what decides which patients reach it."""
    pairs = list(zip(rules, premises, strict=True))
    steps = hash(tuple((premise, rule.conclusion) for rule, premise in pairs if rule.concludes))
    before = defaultdict[str | None, int](int)
    for rule, premise in pairs:
        yield steps + before[rule.concludes]
        before[rule.concludes] += hash(premise)


def _padded(by_class: tuple[float, ...], classes: int) -> tuple[float, ...]:
    return by_class + (0.0,) * (classes - len(by_class))


def _widened(tree: Tree, schema: Schema, fills: Floats | None) -> Tree:
    """With room for the values and the classes that the edit has added."""
    outcomes = np.array([*(len(attribute.values or ()) or 2 for attribute in schema.attributes), 0])

    def routes(tests: Tree | Surrogates) -> dict[str, Any]:
        added = outcomes[tests.attribute] - np.diff(tests.first_route)
        widened = np.insert(tests.routes, np.repeat(tests.first_route[1:], added), NOWHERE)
        return {"first_route": np.append(0, np.cumsum(outcomes[tests.attribute])), "routes": widened}

    def by_class(figures: Floats) -> Floats:
        return np.pad(figures, ((0, 0), (0, len(schema.classes) - figures.shape[1])))

    return replace(
        tree,
        **routes(tree),
        class_cases=by_class(tree.class_cases),
        class_weights=None if tree.class_weights is None else by_class(tree.class_weights),
        surrogates=tree.surrogates and tree.surrogates._replace(**routes(tree.surrogates)),
        fills=fills,
    )
