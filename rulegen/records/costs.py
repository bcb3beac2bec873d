"""The user's figures for classes: their weights, and the costs of mistaking them."""

import math
from collections.abc import Sequence

import numpy as np

from rulegen.errors import RulegenError, suggestion
from rulegen.records.cells import cell_text, readings, value_key
from rulegen.schema import Floats
from rulegen.settings import Settings


def cost_matrix(classes: Sequence[str], settings: Settings) -> Floats:
    """True class by concluded class. It is empty if every mistake costs the same."""
    costs = 1 - np.eye(len(classes) if settings.costs else 0)
    for true, entries in settings.costs.items():
        row = _place(true, classes)
        for concluded, _, cost in sorted(entry.rpartition("->") for entry in entries):
            costs[row, _place(concluded, classes) if concluded else slice(None)] = _positive("costs", cost)
        costs[row, row] = 0
    return costs


def class_weights(classes: Sequence[str], settings: Settings) -> Floats:
    weights = np.ones(len(classes))
    for name, entries in settings.class_weights.items():
        weights[_place(name, classes)] = _positive("class_weights", entries[-1])
    return weights


def _place(name: str, classes: Sequence[str]) -> int:
    keys, key = list(map(value_key, classes)), value_key(cell_text(name))
    if key not in keys:
        hint = suggestion(name, classes)
        raise RulegenError("No case has the diagnosis '{name}'. {hint}", name=name.strip(), hint=hint)
    return classes.index(name) if name in classes else keys.index(key)


def _positive(name: str, text: str) -> float:
    numbers = readings(text.strip())
    number = numbers.get(".", numbers.get(",", math.nan))
    if not 1e-6 <= number <= 1e6:
        raise RulegenError("{name} must be a number from {least:g} to {most:.10g}.", name=name, least=1e-6, most=1e6)
    return number
