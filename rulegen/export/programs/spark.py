"""Spark has no recursion to speak of, and cannot compile a large CASE. It folds over arrays of the steps instead."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from rulegen.export.programs.program import Program
from rulegen.export.programs.walk import Walk
from rulegen.rules.rulelist import RuleList


def fields_of(program: Program) -> dict[str, Any]:
    answers = [program.answers.get(node) for node in range(program.no_rule + 2)]  # The last is "undecided".
    fields: dict[str, Any] = {
        "array": array,
        "flat": chain.from_iterable,
        "by_node": lambda field: [answer and getattr(answer, field) for answer in answers],
        "weak": [int(answer is not None and answer.status == "weak") for answer in answers],
    }
    if isinstance(program.rules, RuleList):
        network = program.rules.network
        bounds = {name: np.nan_to_num(getattr(network, name)) for name in ("low", "high")}
        arrays = {"passes": np.append(network.passes, 0), "first_condition": network.first_condition} | bounds
        arrays |= {"attribute": network.attribute, "first_value": network.first_value}
        fields["listed"] = {name: each.tolist() or [0] for name, each in arrays.items()}
    if not program.walk:
        return fields
    routes = [step.route for step in program.walk.steps]
    return fields | {
        "first_step": np.searchsorted(routes, range(routes[-1] + 2)).tolist(),
        "depth": _depth(program.walk),
    }


def array(numbers: Iterable[float | None], kind: str) -> str:
    """Spark parses one long string much faster than as many literals. None is -1."""
    listed = ",".join(str(-1 if number is None else number) for number in numbers)
    return f"CAST(split('{listed}', ',') AS ARRAY<{kind}>)"


def _depth(walk: Walk) -> int:
    """The most steps that a path takes."""
    depth = {0: 1}  # on coming to a test
    for _, test in walk.tests:
        for step in walk.steps_from[test]:
            depth[step.test] = max(depth.get(step.test, 0), depth.get(test, 0) + 1)
    return max(depth.values())
