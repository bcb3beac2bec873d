"""The parts of a PMML model.

Consumers do not agree on PMML's own strategies for missing values. So the tree itself decides only complete
patients, and derived fields take the walk: one for each test and node, with the weight that reaches it.
"""

import re
from collections import defaultdict
from typing import Any

from rulegen.errors import RulegenError
from rulegen.export.programs.findings import Test, regex_of
from rulegen.export.programs.program import Program
from rulegen.export.programs.terms import Edge, Terms, apply, distribution, field, number, passes, row, xml
from rulegen.export.programs.walk import UNKNOWN, WALKING, Walk

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fields_of(program: Program) -> dict[str, Any]:
    if _NOT_XML.search("".join([*program.texts, program.schema.target])):
        raise RulegenError("A name or value holds a character that this format cannot. Correct the records.")
    prefix = "rulegen:"
    while any(name.startswith(prefix) for name in (program.schema.target, *(f.name for f in program.findings))):
        prefix += ":"
    functions = apply, distribution, field, number, passes, regex_of, row, xml
    fields = {"prefix": prefix, "terms": Terms(prefix), "class_names": list(map(xml, program.schema.classes))}
    fields |= {each.__name__: each for each in functions}
    return fields | _edges(program, program.walk) | {"outline": _outline(program.walk)} if program.walk else fields


def _edges(program: Program, walk: Walk) -> dict[str, Any]:
    """What leads to each test and to each node of rest, and the doubt that each test adds."""
    findings = {finding.place: finding for finding in program.findings}
    to_test, to_rest = defaultdict[int, list[Edge]](list), defaultdict[int, list[Edge]](list)
    doubts = defaultdict[int, list[Edge]](list)
    for test, steps in walk.steps_from.items():
        known, shares = defaultdict[tuple[str, int], list[int]](list), defaultdict[tuple[str, int], float](float)
        for step in steps:
            outcome = step.route - walk.first_route(test)
            for key in ("test", step.test) if step.node == WALKING else ("rest", step.node), ("doubt", step.doubt):
                shares[key] += step.share * (outcome == UNKNOWN)
                known[key] += [outcome] * (outcome != UNKNOWN)
        finding = findings[walk.network.attribute[test]]
        for (kind, target), outcomes in known.items():
            having = walk.having(test, outcomes) if outcomes else None
            edges = {"test": to_test, "rest": to_rest, "doubt": doubts}[kind]
            edges[target].append(Edge(test, finding, having, shares[kind, target]))
    resting = [program.answers[node] for node in to_rest if node >= 0]
    return {"to_test": to_test, "to_rest": to_rest, "doubts": doubts, "resting": resting}


def _outline(walk: Walk) -> list[tuple[int, Test | None, int]]:
    """Each node in order, with the test that leads to it and how many nodes end after it."""
    tests: dict[int, Test | None] = {0: None}
    ends = defaultdict[int, int](int)
    for node, size in enumerate(walk.sizes):
        tests |= {} if walk.is_leaf(node) else walk.branches(node)
        ends[node + size - 1] += 1
    return [(node, tests[node], ends[node]) for node in range(len(walk.sizes))]
