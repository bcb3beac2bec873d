"""C4.5's arithmetic. Information is in bits times weight, so that it adds up over branches."""

import math

import numpy as np

from rulegen.compiler import inner
from rulegen.induction.table import EPSILON, Records, Table, exceeds
from rulegen.schema import Floats


def xlogx_table(size: int) -> Floats:
    """x·lg x for every whole weight up to `size`."""
    x = np.arange(size + 1.0)
    table: Floats = x * np.log2(np.maximum(x, 1))
    return table


@inner
def xlogx(x: float, table: Floats) -> float:
    whole = int(x)
    if whole == x and whole < len(table):
        return float(table[np.uint32(whole)])
    return x * math.log2(x) if x >= EPSILON else 0.0


@inner
def weigh_classes(cases: Records, by_class: Floats) -> tuple[float, float]:
    """Fill in each class's weight. Return the total, and the errors of a leaf that holds these cases."""
    for label in range(len(by_class)):
        by_class[label] = 0.0
    for i in range(len(cases)):
        by_class[cases[i].label] += cases[i].weight
    weight = commonest = 0.0
    for label in range(len(by_class)):
        weight += by_class[label]
        if exceeds(by_class[label], commonest):
            commonest = by_class[label]
    return weight, weight - commonest


@inner
def all_whole(table: Table, cases: Records, weight: float) -> bool:
    """Every case weighs exactly 1."""
    return table.is_unweighted and weight == len(cases)


@inner
def gain(information_removed: float, weight: float, known: float) -> float:
    """Bits gained for each case of the node; cases that lack the value gain nothing."""
    return information_removed / weight if abs(information_removed) * known / weight >= EPSILON else 0.0


@inner
def gain_ratio(bits: float, branch_terms: float, weight: float, known: float, table: Floats) -> float:
    """Gain over split information, in which the cases that lack the value are one more branch."""
    split_information = xlogx(weight, table) - branch_terms - xlogx(weight - known, table)
    return bits / (split_information / weight) if abs(split_information) >= EPSILON else 0.0


@inner
def pessimistic_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """The upper confidence limit of a leaf's errors. `z` is the normal quantile at 1 - confidence."""
    if weight < EPSILON:
        return 0.0
    if errors >= 1:
        return errors + _added_errors(weight, errors, z)
    flawless = weight * (1 - math.pow(confidence, 1 / weight))
    return errors + flawless + errors * (_added_errors(weight, 1.0, z) - flawless)


@inner
def _added_errors(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return weight - errors if weight > errors else 0.0
    rate = (errors + 0.5) / weight
    spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - errors
