"""What a case adds to the sums of its side: the weight of its class, or its weight and its number."""

from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import inner, methods
from rulegen.induction.binary.levels import Cells, add_to_cells
from rulegen.induction.binary.scores import Gain, Gini, Phi
from rulegen.induction.table import Indices, Records, Table, label_of, position_of
from rulegen.schema import Floats


@methods
class Classes(NamedTuple):
    measure: Gini | Gain | Phi
    factors: Floats  # by which costs weigh each class when splits are scored
    costs: Floats  # true class by concluded class; empty if every error costs 1
    is_plain: bool  # a case adds 1

    def add_up(self, cases: Records, node: Any, summary: Floats, sums: Floats) -> None:
        for label in range(len(summary)):
            summary[label] = 0.0
        for i in range(len(cases)):
            summary[cases[i].label] += cases[i].weight
        node.weight, commonest = 0.0, 0
        for label in range(len(summary)):
            node.weight, sums[label] = node.weight + summary[label], summary[label] * self.factors[label]
            commonest = label if summary[label] > summary[commonest] else commonest
        node.risk = np.inf if len(self.costs) else node.weight - summary[commonest]
        for concluded in range(len(self.costs)):
            risk = 0.0
            for label in range(len(summary)):
                risk += summary[label] * self.costs[label, concluded]
            node.risk = risk if risk < node.risk else node.risk

    def add_by_value(
        self, table: Table, cases: Records, sums: Floats, slots: Indices, cells: Cells
    ) -> tuple[int, float, float]:
        """Return the number of slots in use, the node's weight, and the unit of its scores."""
        count, weight = 0, 0.0
        for label in range(len(self.factors)):
            slots[count] = label
            count, weight = count + (sums[label] > 0), weight + sums[label]
        for i in range(len(cases)):
            add_to_cells(table, cases[i].row, cases[i].label, cases[i].weight * self.factors[cases[i].label], cells)
        return count, weight, self.measure.unit(weight)

    def add(self, sums: Floats, cases: Records, entry: int, sign: float) -> None:
        label = np.uint32(label_of(entry))
        sums[label] += sign if self.is_plain else sign * cases[position_of(entry)].weight * self.factors[label]

    def weight_in(self, sums: Floats, slots: Indices) -> float:
        weight = 0.0
        for label in slots:
            weight += sums[label]
        return weight

    def improvement(self, left: Floats, known: Floats, slots: Indices, weight: float) -> float:
        return self.measure.improvement(left, known, slots, weight)

    def level_orders(self, slots: Indices) -> int:
        return 0 if len(self.factors) <= 2 else 1 if len(slots) <= 2 else len(slots)

    def level_key(self, sums: Floats, known: Floats, slots: Indices, order: int) -> float:
        """A level's share of the first class or, among more than two, of the class at place `order`."""
        return float(sums[slots[order]] / self.weight_in(sums, slots))

    def place_on_scale(self, case: Any, place: int) -> tuple[float, float]:
        """What a case weighs in the mean that tells the left side from the right, and its value there."""
        return case.weight * self.factors[case.label], float(case.label)


@methods
class Numbers(NamedTuple):
    """The sums are of the weights, and of the weighted distances from the node's mean."""

    outcomes: Floats  # of each row
    distances: Floats  # of each case of the node, weighted
    squares: Floats  # of the node
    is_plain: bool

    def add_up(self, cases: Records, node: Any, summary: Floats, sums: Floats) -> None:
        weight = total = squares = residue = 0.0
        origin = self.outcomes[cases[0].row]  # so that equal numbers have exactly their mean
        for i in range(len(cases)):
            self.distances[i] = self.outcomes[cases[i].row] - origin
            weight, total = weight + cases[i].weight, total + cases[i].weight * self.distances[i]
        for i in range(len(cases)):
            distance = self.distances[i] - total / weight
            self.distances[i] = cases[i].weight * distance
            squares, residue = squares + self.distances[i] * distance, residue + self.distances[i]
        node.weight = summary[0] = sums[0] = weight
        node.risk = summary[2] = self.squares[0] = squares
        summary[1], sums[1] = origin + total / weight, residue

    def add_by_value(
        self, table: Table, cases: Records, sums: Floats, slots: Indices, cells: Cells
    ) -> tuple[int, float, float]:
        slots[0], slots[1] = 0, 1
        for i in range(len(cases)):
            _add_pair(table, cases[i].row, cases[i].weight, self.distances[i], cells)
        return 2, sums[0], self.squares[0]

    def add(self, sums: Floats, cases: Records, entry: int, sign: float) -> None:
        place = np.uint32(position_of(entry))
        sums[0] += sign if self.is_plain else sign * cases[place].weight
        sums[1] += sign * self.distances[place]

    def weight_in(self, sums: Floats, slots: Indices) -> float:
        return float(sums[0])

    def improvement(self, left: Floats, known: Floats, slots: Indices, weight: float) -> float:
        apart = left[1] * known[0] - known[1] * left[0]
        return float(apart * apart / (left[0] * (known[0] - left[0]) * known[0]))

    def level_orders(self, slots: Indices) -> int:
        return 0

    def level_key(self, sums: Floats, known: Floats, slots: Indices, order: int) -> float:
        """Rounded, so that equal means stay equal whatever the order in which they were summed."""
        return float(np.rint(sums[1] / sums[0] / np.sqrt(self.squares[0] / known[0]) * 2**30))

    def place_on_scale(self, case: Any, place: int) -> tuple[float, float]:
        return case.weight, self.distances[place] / case.weight


@inner
def _add_pair(table: Table, row: int, weight: float, distance: float, cells: Cells) -> None:
    for column in range(table.codes.shape[1]):
        at = cells.first[column] + table.codes[row, column] * cells.width
        cells.sums[at] += weight
        cells.sums[at + np.uint32(1)] += distance
