"""The expert's edit: rules as text to a rule base."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rulegen.editing.binding import Binder, target_of
from rulegen.editing.syntax import Written, parse
from rulegen.errors import RulegenError
from rulegen.export import as_text
from rulegen.language import LANGUAGES, Message
from rulegen.notices import notices
from rulegen.records.cases import prepare
from rulegen.records.names import name_key
from rulegen.records.patient import PatientReader
from rulegen.records.patients import read_cases
from rulegen.records.recipe import Recipe
from rulegen.rulebase import RuleBase
from rulegen.rules.counting import counted
from rulegen.rules.listing import Listed, Listing
from rulegen.schema import Floats, Schema
from rulegen.settings import Settings
from rulegen.tree import NOWHERE, Surrogates, Tree


def read_rules(text: str, cases: pd.DataFrame | None = None, *, edited_from: RuleBase | None = None) -> RuleBase:
    """Rules from text, counted against `cases`. Those that `edited_from` has too keep its figures and its recipe."""
    written, base = parse(text), edited_from
    if base and any(
        _wording(parse(as_text(base, base.schema, lang))) == _wording(written) for lang in _languages(base)
    ):
        return RuleBase(base.schema, base.knowledge, base.recipe, base.settings)
    target = target_of(written, base.schema.target if base else None)
    if base and not base.schema.classes and base.schema.target in target:
        raise RulegenError("Rules that predict a number or a time cannot be edited. Use prune or build to change them.")
    if base and (name_key(base.schema.target) != name_key(target) or not base.cases):
        base = None
    schema, recipe, settings = (base.schema, base.recipe, base.settings) if base else _vocabulary(cases, target)
    rules, schema, recipe = Binder(schema, recipe, is_closed=bool(schema.classes)).bind(written)
    found = None if cases is None else read_cases(cases, PatientReader(schema, recipe), schema)
    schema = found.schema if found else schema
    listing = _inheriting(rules, schema, base, recounts=found is not None)
    if found:
        listing = counted(listing, found, found, settings.smoothing)
    return RuleBase(schema, listing, recipe, settings)


def _languages(base: RuleBase) -> tuple[str, ...]:
    """A mean or a median is named in the language of the text."""
    return LANGUAGES[:1] if base.schema.classes else LANGUAGES


def _wording(written: list[Written]) -> list[object]:
    return [[clause[1:] for clause in (*rule.clauses, rule.conclusion) if clause] for rule in written]


def _vocabulary(cases: pd.DataFrame | None, target: str) -> tuple[Schema, Recipe, Settings]:
    settings = Settings.of({"target": target})
    if cases is not None:
        try:
            prepared = prepare(cases, settings)
        except RulegenError as error:
            notices.warning(Message("The rules are not counted against the cases. {reason}", reason=error.message))
        else:
            return prepared.cases.schema, prepared.recipe, settings
    return Schema((), target, ()), Recipe(), settings


def _inheriting(rules: list[Listed], schema: Schema, base: RuleBase | None, recounts: bool) -> Listing:
    """An unchanged rule keeps its figures. So does one with a new conclusion, if there are no cases to recount."""
    if base is None:
        return Listing(tuple(replace(rule, is_new=True) for rule in rules), None, is_edited=True)
    earlier, classes = base.as_listing(), len(schema.classes)
    place: dict[object, int] = {}
    for i, rule in enumerate(earlier.rules):
        place.setdefault((frozenset(rule.conditions), rule.concludes), i)
    heirs, inherited = dict[int, int](), []
    for i, rule in enumerate(rules):
        at = place.pop((frozenset(rule.conditions), rule.concludes), None)
        old = None if at is None else earlier.rules[at]
        heirs |= {} if at is None else {at: i}
        is_same = old is not None and old.conclusion == rule.conclusion
        if old and (is_same or not recounts):
            cases, probabilities = (each and _padded(each, classes) for each in (old.class_cases, old.probabilities))
            rule = Listed(old.conditions, rule.conclusion, rule.concludes, old.shares, cases, probabilities)
        inherited.append(replace(rule, is_new=not is_same or bool(old and old.is_new)))
    gaps = len(schema.attributes) - len(base.schema.attributes)
    fills = None if earlier.fills is None else np.append(earlier.fills, [np.nan] * gaps)
    leaves = tuple(heirs.get(rule, NOWHERE) for rule in earlier.leaves)
    tree = _widened(earlier.tree, schema, fills) if earlier.tree and max(leaves) != NOWHERE else None
    totals = earlier.class_cases and _padded(earlier.class_cases, classes)
    return Listing(tuple(inherited), totals, True, fills, tree, leaves if tree else ())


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
