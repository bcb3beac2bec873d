"""What written rules conclude in the end, and what only on the way."""

import re
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter

from rulegen.editing.syntax import Clause, Quoted, Written, distinct_clauses, mistake
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.records.judging.vocabulary import tick_sides, word_of
from rulegen.records.names import Names, name_key
from rulegen.rules.listing import Listed, dependencies

_YES, _NO = "Ya", "Tidak"
_DENIED = re.compile(r"(?:tidak ada|tidak|tdk|tanpa|bukan|not|no|without)\s+(\S.*)", re.IGNORECASE)


def target_of(written: list[Written], usual: str | None) -> str:
    """The attribute that the rules conclude in the end."""
    tested = Names(clause.name for clause in distinct_clauses(written))
    named = {name_key(c.name): c for rule in written if (c := rule.conclusion) and c.op}
    concluded = Names(clause.name for clause in named.values())
    final = [clause for clause in named.values() if clause.name not in tested]
    if found := (usual and concluded.find(usual) and usual) or concluded.evident_target():
        return str(found)
    if len(final) > 1:
        problem = Message(
            "The rules conclude both {one} and {other}, and test neither.", one=final[0].name, other=final[1].name
        )
        raise mistake(final[1].line, problem)
    if not final and all(rule.conclusion and rule.conclusion.op for rule in written):
        final = list(named.values())[-1:]
    return str(final[0].name) if final else usual or "Hasil_Diagnosis"


def with_facts(written: list[Written], target: str, findings: Names) -> list[Written]:
    """A diagnosis that another rule tests becomes a yes/no attribute, and stays a diagnosis if nothing follows.

    `findings` are the attributes that the cases have. `Diare` may be one of them and a diagnosis too.
    """

    @cache
    def bare(clause: Clause) -> Clause:
        is_diagnosis = clause.op == "=" and name_key(clause.name) == name_key(target)
        return Clause(clause.line, clause.values[0], None) if is_diagnosis else clause

    spelt_out = {clause: _spelt_out(bare(clause), findings) for clause in distinct_clauses(written)}
    rules = [
        (replace(rule, clauses=[spelt_out[clause] for clause in rule.clauses]), bare(rule.conclusion))
        for rule in written
        if rule.conclusion
    ]
    key_of = cache(name_key)
    own_signs = Names(
        end.name for rule, end in rules if not end.op and key_of(end.name) in [key_of(c.name) for c in rule.clauses]
    )
    tested_diagnoses = [bare(clause).name for clause in spelt_out if bare(clause) != clause]
    ticked = [
        c.name
        for c in distinct_clauses(rule for rule, _ in rules if not rule.was_exported)
        if not (c.name in findings or c.name in own_signs) and all(word_of(value) in tick_sides() for value in c.values)
    ]
    facts = Names([*tested_diagnoses, *ticked])
    bound, fallbacks = [], dict[str, tuple[int, Written]]()
    for place, (rule, conclusion) in enumerate(rules):
        if conclusion.op is None and conclusion.name in facts:
            fact = Clause(rule.line, conclusion.name, "=", (_YES,))
            fallbacks.setdefault(name_key(fact.name), (place, replace(rule, clauses=[fact], conclusion=conclusion)))
            conclusion = fact
        bound.append(replace(rule, conclusion=conclusion))

    def place_of(key: str, seen: frozenset[str]) -> float:
        """Just after its own rule and all that follows from it, so that the most specific diagnosis comes first."""
        after = [float(fallbacks[key][0])]
        for place, rule in enumerate(bound):
            if rule.conclusion and any(key_of(clause.name) == key for clause in rule.clauses):
                later = name_key(rule.conclusion.name)
                after.append(place_of(later, seen | {key}) if later in fallbacks.keys() - seen - {key} else place)
        return max(after) + 1e-6

    placed = [*enumerate(bound), *((place_of(key, frozenset()), rule) for key, (_, rule) in fallbacks.items())]
    return [rule for _, rule in sorted(placed, key=lambda pair: pair[0])]


def _spelt_out(clause: Clause, findings: Names) -> Clause:
    """`Batuk` is `Batuk = Ya`, and `tidak Batuk` its opposite."""
    if clause.op:
        return clause
    denied = None if isinstance(clause.name, Quoted) or clause.name in findings else _DENIED.fullmatch(clause.name)
    return Clause(clause.line, denied[1] if denied else clause.name, "=", (_NO if denied else _YES,))


def refuse_cycles(rules: list[Listed], written: list[Written]) -> None:
    try:
        TopologicalSorter(dependencies(rules)).prepare()
    except CycleError as error:
        cycle = error.args[1]
        line = next(each.line for rule, each in zip(rules, written, strict=True) if rule.concludes == cycle[0])
        raise mistake(line, Message("The rules form a cycle: {names: -> }. Break it.", names=cycle)) from None
    if all(rule.concludes for rule in rules):
        raise RulegenError("No rule concludes a diagnosis.")
