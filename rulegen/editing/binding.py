"""From the words of written rules to attributes, values and classes, which are added where they are new."""

import math
import re
from dataclasses import replace
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from rulegen.editing.syntax import Clause, Written, mistake
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.cells import value_key
from rulegen.records.judging.vocabulary import sides_of, word_of
from rulegen.records.names import Names, name_key
from rulegen.records.readers import ANY_OTHER, NumericReader
from rulegen.records.recipe import Recipe, Scale
from rulegen.records.units import quantity, unit_in_header
from rulegen.rules.listing import OTHER, Listed
from rulegen.rules.rule import Condition
from rulegen.schema import Attribute, Schema

_ORDERINGS = ("<", "<=", ">", ">=")
_YES = "Ya"


def target_of(written: list[Written], usual: str | None) -> str:
    """The attribute that the rules conclude in the end."""
    tested = Names(clause.name for rule in written for clause in rule.clauses)
    named = {name_key(c.name): c for rule in written if (c := rule.conclusion) and c.op}
    concluded = Names(clause.name for clause in named.values())
    final = [clause for clause in named.values() if clause.name not in tested]
    if found := (usual and concluded.find(usual) and usual) or concluded.evident_target():
        return found
    if len(final) > 1:
        problem = Message(
            "The rules conclude both {one} and {other}, and test neither.", one=final[0].name, other=final[1].name
        )
        raise mistake(final[1].line, problem)
    if not final and all(rule.conclusion and rule.conclusion.op for rule in written):
        final = list(named.values())[-1:]
    return final[0].name if final else usual or "Hasil_Diagnosis"


class Binder:
    """`is_closed` says that cases showed every attribute and value, so that a near miss is a slip."""

    def __init__(self, schema: Schema, recipe: Recipe, is_closed: bool) -> None:
        self._schema, self._recipe, self._is_closed = schema, recipe, is_closed
        self._values = {a.name: None if a.values is None else list(a.values) for a in schema.attributes}
        self._classes, self._scales, self._new = list(schema.classes), dict(recipe.scales), list[str]()
        self._names, self._was_exported = Names(self._values), False

    def bind(self, written: list[Written]) -> tuple[list[Listed], Schema, Recipe]:
        written = self._with_facts(written)
        self._concluded = Names(rule.conclusion.name for rule in written if rule.conclusion and rule.conclusion.op)
        self._ordered = Names(clause.name for rule in written for clause in rule.clauses if clause.op in _ORDERINGS)
        rules = list(map(self._rule, written))
        _refuse_cycles(rules, written)
        if strange := [name for name in self._new if self._is_closed and name not in self._concluded]:
            notices.warning(Message("The cases have no {names}, so it is unknown for each of them.", names=strange))
        synonyms = dict(self._recipe.synonyms)
        for name in self._new:
            if (values := self._values[name]) is not None:
                synonyms[name] = _synonyms(name, values)
                values.append(OTHER)
        attributes = tuple(Attribute(name, values and tuple(values)) for name, values in self._values.items())  # type: ignore[arg-type]
        left_out = {name: reason for name, reason in self._recipe.left_out.items() if name not in Names(self._new)}
        recipe = replace(self._recipe, scales=self._scales, synonyms=synonyms, left_out=left_out)
        return rules, replace(self._schema, attributes=attributes, classes=tuple(self._classes)), recipe

    def _with_facts(self, written: list[Written]) -> list[Written]:
        """A diagnosis that another rule tests becomes a yes/no attribute, and stays a diagnosis if nothing follows."""
        target = name_key(self._schema.target)

        def bare(clause: Clause) -> Clause:
            is_diagnosis = clause.op == "=" and name_key(clause.name) == target
            return Clause(clause.line, clause.values[0], None) if is_diagnosis else clause

        rules = [(rule, list(map(bare, rule.clauses)), bare(rule.conclusion)) for rule in written if rule.conclusion]
        tested = Names(clause.name for _, clauses, _ in rules for clause in clauses if clause.op is None)
        bound, fallbacks = [], {}
        for rule, clauses, conclusion in rules:
            if conclusion.op is None and conclusion.name in tested:
                fact = Clause(rule.line, conclusion.name, "=", (_YES,))
                fallbacks[name_key(fact.name)] = replace(rule, clauses=[fact], conclusion=conclusion)
                conclusion = fact
            clauses = [clause if clause.op else clause._replace(op="=", values=(_YES,)) for clause in clauses]
            bound.append(replace(rule, clauses=clauses, conclusion=conclusion))
        defaults = [rule for rule in bound[-1:] if not rule.clauses]
        return [*bound[: len(bound) - len(defaults)], *reversed(fallbacks.values()), *defaults]

    def _rule(self, rule: Written) -> Listed:
        self._was_exported = rule.was_exported
        conditions, concluded = tuple(map(self._condition, rule.clauses)), rule.conclusion
        assert concluded
        if concluded.op is None:
            return Listed(conditions, self._value(concluded.name, self._classes, {}, concluded.line))
        name = self._attribute(concluded)
        if (values := self._values[name]) is None:
            raise mistake(concluded.line, Message("{name} is a number, which a rule cannot conclude.", name=name))
        return Listed(
            conditions, self._value(concluded.values[0], values, self._synonyms_of(name), concluded.line), name
        )

    def _condition(self, clause: Clause) -> Condition:
        name, op = self._attribute(clause), str(clause.op)
        if (values := self._values[name]) is None:
            if op in ("in", "not in"):
                raise mistake(clause.line, Message("{name} is a number. Compare it with <, <=, > or >=.", name=name))
            return Condition(name, op, self._number(name, clause))
        if op in _ORDERINGS:
            raise mistake(
                clause.line, Message("{name} is not a number. Its values are: {values}", name=name, values=values[:12])
            )
        named = [self._value(value, values, self._synonyms_of(name), clause.line) for value in clause.values]
        return Condition(name, op, named[0] if op == "=" else tuple(dict.fromkeys(named)))

    def _synonyms_of(self, name: str) -> dict[str, str]:
        return self._recipe.synonyms.get(name, {})

    def _attribute(self, clause: Clause) -> str:
        if found := self._names.find(clause.name):
            return found
        if name_key(clause.name) == name_key(self._schema.target):
            raise mistake(clause.line, Message("Test a diagnosis with =, as in: {name} = DBD", name=clause.name))
        if clause.name not in self._concluded:
            self._refuse_slip(clause.name, [a.name for a in self._schema.attributes], clause.line)
        self._values[clause.name] = None if clause.name in self._ordered else []
        if clause.name in self._ordered:
            self._scales[clause.name] = Scale(-math.inf, math.inf, None, unit_in_header(clause.name))
        self._new.append(clause.name)
        self._names = Names(self._values)
        return clause.name

    def _value(self, typed: str, known: list[str], synonyms: dict[str, str], line: int) -> str:
        if typed in known:
            return typed
        is_as_learned = self._was_exported and not self._is_closed  # Learning kept these values apart.
        spellings = {} if is_as_learned else synonyms | {value_key(value): value for value in known}
        if (found := spellings.get(value_key(typed)) or spellings.get(word_of(typed))) in known:
            return str(found)
        if any(known is self._values[attribute.name] for attribute in self._schema.attributes):
            self._refuse_slip(typed, known, line)
        known.append(typed)
        return typed

    def _refuse_slip(self, typed: str, known: list[str], line: int) -> None:
        by_key = {name.casefold(): name for name in known}
        if self._is_closed and (near := get_close_matches(typed.casefold(), by_key, 1, 0.8)):
            raise mistake(
                line, Message("The cases have no '{name}'. Did you mean '{meant}'?", name=typed, meant=by_key[near[0]])
            )

    def _number(self, name: str, clause: Clause) -> float:
        text, scale = clause.values[0], self._scales[name]
        if (
            (written := quantity(text))
            and not written.unit
            and self._was_exported
            and "." in written.readings
            and "," not in text
            and not re.search(r"\.\d*0$", text)
        ):
            return written.readings["."]
        if written and written.unit and scale.unit is None and name in self._new:
            scale = self._scales[name] = replace(scale, unit=written.unit)
        reading = NumericReader(name, scale).read(text)
        if math.isnan(reading.value):
            raise mistake(
                clause.line, reading.remark or Message("{name} must be a number, not '{value}'.", name=name, value=text)
            )
        return reading.value


def _synonyms(name: str, values: list[str]) -> dict[str, str]:
    """Whatever the rules do not name is another value, so that `Demam = Ya` is false for `Tidak`."""
    words = {word_of(value): value for value in values}
    sides = next(
        (
            s
            for pair in ((), ("ya", "tidak"), ("laki laki", "perempuan"))
            if (s := sides_of(name, dict.fromkeys([*words, *pair], 1))) and s.keys() >= words.keys()
        ),
        {},
    )
    shown = {sides[word]: value for word, value in words.items() if word in sides}
    are_distinct = len(shown) == len(words)
    return ({word: shown.get(side, OTHER) for word, side in sides.items()} if are_distinct else {}) | {ANY_OTHER: OTHER}


def _refuse_cycles(rules: list[Listed], written: list[Written]) -> None:
    rests_on: dict[str, list[str]] = {}
    for rule in rules:
        if rule.concludes:
            rests_on.setdefault(rule.concludes, []).extend(condition.attribute for condition in rule.conditions)
    try:
        TopologicalSorter(rests_on).prepare()
    except CycleError as error:
        cycle = error.args[1]
        line = next(each.line for rule, each in zip(rules, written, strict=True) if rule.concludes == cycle[0])
        raise mistake(line, Message("The rules form a cycle: {names: -> }. Break it.", names=cycle)) from None
    if all(rule.concludes for rule in rules):
        raise RulegenError("No rule concludes a diagnosis.")
