"""From the words of written rules to attributes, values and classes, which are added where they are new."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from rulegen.editing.answers import answers_for, same_answer
from rulegen.editing.chains import refuse_cycles, with_facts
from rulegen.editing.syntax import Clause, Quoted, Written, distinct_clauses, mistake
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.cells import value_key
from rulegen.records.judging.headers import is_age
from rulegen.records.judging.vocabulary import word_of
from rulegen.records.names import Names, name_key
from rulegen.records.readers import NumericReader
from rulegen.records.recipe import Recipe, Scale
from rulegen.records.units import quantity, unit_in_header
from rulegen.rules.listing import Listed
from rulegen.rules.rule import Condition
from rulegen.schema import Attribute, Schema

_ORDERINGS = ("<", "<=", ">", ">=")
_RANGE = re.compile(r"[\d.,]+ ?(-|\N{EN DASH}|s/d|sampai|to) ?[\d.,]+( \w+)?")
_NO_NAME = re.compile(
    r"(^|\s)(tidak|tdk|bukan|not|dari|than|antara|between|di ?atas|di ?bawah)(\s|$)|[,&|;]|^[\d.]+$|\([^)]*$|^[^(]*\)",
    re.IGNORECASE,
)
_BEYOND = 200  # times the largest threshold, which is as a slip of the unit is


class Binder:
    """`is_closed` says that cases showed every attribute and value, so that a near miss is a slip."""

    def __init__(self, schema: Schema, recipe: Recipe, is_closed: bool) -> None:
        self._schema, self._recipe, self._is_closed = schema, recipe, is_closed
        self._values = {a.name: None if a.values is None else dict.fromkeys(a.values) for a in schema.attributes}
        self._classes, self._scales, self._new = dict.fromkeys(schema.classes), dict(recipe.scales), list[str]()
        self._names, self._was_exported = Names(self._values), False
        self._conditions: dict[Clause, Condition] = {}
        self.otherwise: dict[str, str] = {}

    def bind(self, written: list[Written]) -> tuple[list[Listed], Schema, Recipe]:
        written = with_facts(written, self._schema.target, self._names)
        self._concluded = Names(rule.conclusion.name for rule in written if rule.conclusion and rule.conclusion.op)
        self._ordered = Names(clause.name for clause in distinct_clauses(written) if clause.op in _ORDERINGS)
        rules = list(map(self._rule, written))
        refuse_cycles(rules, written)
        if strange := [name for name in self._new if self._is_closed and name not in self._concluded]:
            notices.warning(Message("The cases have no {names}, so it is unknown for each of them.", names=strange))
        synonyms = dict(self._recipe.synonyms)
        for name in self._new:
            if (values := self._values[name]) is not None:
                answers, synonyms[name], otherwise = answers_for(name, list(values))
                self._values[name] = dict.fromkeys(answers)
                self.otherwise |= {name: otherwise} if otherwise else {}
            else:
                largest = max(abs(c.value) for r in rules for c in r.conditions if c.attribute == name)  # type: ignore[arg-type]
                self._scales[name] = replace(self._scales[name], high=_BEYOND * max(largest, 1))
        attributes = tuple(Attribute(name, tuple(values) if values else None) for name, values in self._values.items())
        added = Names(self._new)
        left_out = {name: reason for name, reason in self._recipe.left_out.items() if name not in added}
        recipe = replace(self._recipe, scales=self._scales, synonyms=synonyms, left_out=left_out)
        return rules, replace(self._schema, attributes=attributes, classes=tuple(self._classes)), recipe

    def _rule(self, rule: Written) -> Listed:
        self._was_exported = rule.was_exported
        bound, concluded = self._conditions, rule.conclusion
        conditions = tuple([bound.get(each) or bound.setdefault(each, self._condition(each)) for each in rule.clauses])
        assert concluded
        if concluded.op is None:
            return Listed(conditions, self._value(concluded.name, self._schema.target, concluded.line))
        name = self._attribute(concluded)
        if self._values[name] is None:
            raise mistake(concluded.line, Message("{name} is a number, which a rule cannot conclude.", name=name))
        return Listed(conditions, self._value(concluded.values[0], name, concluded.line), name)

    def _condition(self, clause: Clause) -> Condition:
        name, op = self._attribute(clause), str(clause.op)
        if (values := self._values[name]) is None:
            if op in ("in", "not in"):
                raise mistake(clause.line, Message("{name} is a number. Compare it with <, <=, > or >=.", name=name))
            return Condition(name, op, self._number(name, clause) + 0.0)  # -0.0 becomes 0.0
        if op in _ORDERINGS:
            problem = Message("{name} is not a number. Its values are: {values}", name=name, values=list(values)[:12])
            raise mistake(clause.line, problem)
        named = [self._value(value, name, clause.line) for value in clause.values]
        return Condition(name, op, named[0] if op == "=" else tuple(dict.fromkeys(named)))

    def _attribute(self, clause: Clause) -> str:
        if found := self._names.find(clause.name):
            return found
        if name_key(clause.name) == name_key(self._schema.target):
            raise mistake(clause.line, Message("Test a diagnosis with =, as in: {name} = DBD", name=clause.name))
        if clause.name not in self._concluded:
            self._refuse_slip(clause.name, [a.name for a in self._schema.attributes], clause.line)
        if _NO_NAME.search(clause.name) and not (self._was_exported or isinstance(clause.name, Quoted)):
            problem = Message(
                "'{name}' does not read as one name. Use =, !=, <, > and AND, or put the name in quotation marks.",
                name=clause.name,
            )
            raise mistake(clause.line, problem)
        name = str(clause.name)
        self._values[name] = None if name in self._ordered else {}
        if name in self._ordered:
            unit = unit_in_header(name) or ("tahun" if is_age(name) else None)
            self._scales[name] = Scale(-math.inf, math.inf, None, unit)
        self._new.append(name)
        self._names = Names(self._values)
        return name

    def _value(self, typed: str, name: str, line: int) -> str:
        known = self._classes if name == self._schema.target else self._values[name]
        assert known is not None
        if typed in known:
            return str(typed)
        synonyms = self._recipe.synonyms.get(name, {})
        is_as_learned = self._was_exported and not self._is_closed  # Learning kept these values apart.
        spellings = {} if is_as_learned else synonyms | {value_key(value): value for value in known}
        if (found := spellings.get(value_key(typed)) or spellings.get(word_of(typed))) in known:
            return str(found)
        if name not in self._new:
            self._refuse_slip(typed, self._schema.classes if known is self._classes else known, line)
            if self._is_closed:
                unseen = Message("Line {line}: no case has {name} = {value}.", line=line, name=name, value=typed)
                notices.warning(unseen)
        elif not is_as_learned and (found := same_answer(typed, list(known), name)):
            return found
        elif _RANGE.fullmatch(typed) and not (self._was_exported or isinstance(typed, Quoted)):
            problem = Message("Write a range as in: 20 <= Umur <= 30. If it is text, put it in quotation marks.")
            raise mistake(line, problem)
        known[str(typed)] = None
        return str(typed)

    def _refuse_slip(self, typed: str, known: Iterable[str], line: int) -> None:
        if not self._is_closed or isinstance(typed, Quoted):
            return
        by_key = {name.casefold(): name for name in known}
        if near := get_close_matches(typed.casefold(), by_key, 1, 0.8):
            problem = Message(
                "The cases have no '{name}'. Did you mean '{meant}'? If not, put it in quotation marks.",
                name=typed,
                meant=by_key[near[0]],
            )
            raise mistake(line, problem)

    def _number(self, name: str, clause: Clause) -> float:
        text, scale = clause.values[0], self._scales[name]
        written = quantity(text)
        is_as_exported = self._was_exported and "," not in text and not re.search(r"\.\d*0$", text)
        if is_as_exported and written and not written.unit and "." in written.readings:
            return written.readings["."]
        if written and written.unit and scale.unit is None and name in self._new:
            scale = self._scales[name] = replace(scale, unit=written.unit)
        reading = NumericReader(name, scale).read(text)
        if math.isnan(reading.value):
            problem = reading.remark or Message("{name} must be a number, not '{value}'.", name=name, value=text)
            raise mistake(clause.line, problem)
        if scale.is_outside(reading.value):
            facts = {"name": name, "value": text, "low": scale.low, "high": scale.high}
            outside = Message("'{value}' is outside the {low:g} to {high:g} that the cases have for {name}.", **facts)
            if written and written.unit and scale.unit is None:
                problem = Message("{outside} Write it in their unit, as a bare number.", outside=outside)
                raise mistake(clause.line, problem)
            notices.warning(mistake(clause.line, outside).message)
        return reading.value
