"""The expert's edit: rules as text to a rule base."""

from dataclasses import replace
from functools import cache
from itertools import repeat

import pandas as pd

from rulegen.editing.binding import Binder
from rulegen.editing.chains import target_of
from rulegen.editing.inheritance import inheriting
from rulegen.editing.syntax import Clause, Written, exported_clause, parse
from rulegen.errors import RulegenError
from rulegen.export.wording import conclusion
from rulegen.language import LANGUAGES, Message
from rulegen.notices import notices
from rulegen.records.cases import prepare
from rulegen.records.names import Names, name_key
from rulegen.records.patient import PatientReader
from rulegen.records.patients import read_cases
from rulegen.records.recipe import Recipe
from rulegen.rulebase import RuleBase
from rulegen.rules.counting import counted
from rulegen.rules.rule import Rule
from rulegen.schema import Schema
from rulegen.settings import Settings


def read_rules(text: str, cases: pd.DataFrame | None = None, *, edited_from: RuleBase | None = None) -> RuleBase:
    """Rules from text, counted against `cases`. Those that `edited_from` has too keep its figures and its recipe."""
    written, base = parse(text), edited_from
    if base and _is_unchanged(written, base):
        return RuleBase(base.schema, base.knowledge, base.recipe, base.settings)
    columns = Names([] if cases is None else map(str, cases.columns))
    usual = columns.evident_target()
    target = target_of(written, base.schema.target if base and (base.cases or not usual) else usual)
    if usual and target not in columns and Names([target]).evident_target():
        written, target = _renamed(written, target, usual), usual
    if base and not base.schema.classes and base.schema.target in target:
        raise RulegenError("Rules that predict a number or a time cannot be edited. Use prune or build to change them.")
    if base and (name_key(base.schema.target) != name_key(target) or not base.cases):
        base = None
    schema, recipe, settings = (base.schema, base.recipe, base.settings) if base else _vocabulary(cases, target)
    binder = Binder(schema, recipe, is_closed=bool(schema.classes))
    rules, schema, recipe = binder.bind(written)
    found = None if cases is None else read_cases(cases, PatientReader(schema, recipe), schema)
    schema = found.schema if found else schema
    listing = inheriting(rules, schema, base, recounts=found is not None)
    listing = replace(listing, otherwise=listing.otherwise | binder.otherwise)
    if found:
        listing = counted(listing, found, found, settings.smoothing)
    return RuleBase(schema, listing, recipe, settings)


def _renamed(written: list[Written], old: str, new: str) -> list[Written]:
    def renamed(clause: Clause) -> Clause:
        return clause._replace(name=new) if name_key(clause.name) == name_key(old) else clause

    return [
        replace(rule, clauses=list(map(renamed, rule.clauses)), conclusion=rule.conclusion and renamed(rule.conclusion))
        for rule in written
    ]


def _is_unchanged(written: list[Written], base: RuleBase) -> bool:
    """A mean or a median is named in the language of the text."""
    wording = cache(lambda said: exported_clause(str(said))[1:])

    def is_same(typed: Written, rule: Rule, lang: str) -> bool:
        said = (*rule.conditions, conclusion(base.schema, rule.conclusion, lang, rule.concludes))
        return [clause[1:] for clause in (*typed.clauses, typed.conclusion) if clause] == list(map(wording, said))

    languages = LANGUAGES[:1] if base.schema.classes else LANGUAGES
    return len(written) == len(base) and any(all(map(is_same, written, base, repeat(lang))) for lang in languages)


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
