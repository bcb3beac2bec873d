"""The criterion of every score that needs only sums over the cases on each side."""

from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import methods
from rulegen.induction.binary.criterion import Levels
from rulegen.induction.binary.levels import Cells, add_to_cells, cell, likely_codes, new_cells
from rulegen.induction.binary.targets import Classes, Numbers
from rulegen.induction.table import Indices, Integers, Records, Table
from rulegen.schema import Floats


@methods
class Additive(NamedTuple):
    target: Classes | Numbers
    sizes: Floats  # of each row; empty if its weight is its size
    cells: Cells  # The last slot is for sizes.
    by_level: Floats
    whole: Floats
    known: Floats
    left: Floats
    slots: Indices
    used: Integers  # of the slots
    weight: Floats  # of the node

    def summarise(self, cases: Records, node: Any, summary: Floats) -> None:
        self.target.add_up(cases, node, summary, self.whole)

    def begin(self, table: Table, cases: Records, lists: Integers, start: int) -> float:
        self.used[0], self.weight[0], unit = self.target.add_by_value(table, cases, self.whole, self.slots, self.cells)
        for i in range(len(cases) if len(self.sizes) else 0):
            add_to_cells(table, cases[i].row, len(self.whole), self.sizes[cases[i].row], self.cells)
        return unit

    def open_cuts(self, cases: Records, missing: Integers) -> None:
        for slot in self.slots[: self.used[0]]:
            self.known[slot], self.left[slot] = self.whole[slot], 0.0
        for entry in missing:
            self.target.add(self.known, cases, entry, -1.0)

    def move_case(self, cases: Records, entry: int) -> None:
        self.target.add(self.left, cases, entry, 1.0)

    def open_levels(self, table: Table, attribute: int, cases: Records, levels: Levels) -> int:
        slots, column, count = self.slots[: self.used[0]], table.column[attribute], 0
        sums = self.cells.sums[cell(self.cells, column, 0)]
        for slot in slots:
            self.known[slot], self.left[slot], sums[slot] = self.whole[slot] - sums[slot], 0.0, 0.0
        sums[-1] = 0.0
        for code in levels.codes[: likely_codes(table, attribute, cases, self.cells.is_seen, levels.codes)]:
            sums = self.cells.sums[cell(self.cells, column, code)]
            size = sums[-1] if len(self.sizes) else self.target.weight_in(sums, slots)
            if size:
                for slot in slots:
                    self.by_level[count, slot], sums[slot] = sums[slot], 0.0
                levels.codes[count], levels.sizes[count], sums[-1] = code, size, 0.0
                count += 1
        return count

    def move_level(self, level: int, sign: float) -> None:
        for slot in self.slots[: self.used[0]]:
            self.left[slot] += sign * self.by_level[np.uint32(level), slot]

    def orders(self) -> int:
        return self.target.level_orders(self.slots[: self.used[0]])

    def key(self, level: int, order: int) -> float:
        return self.target.level_key(self.by_level[level], self.known, self.slots[: self.used[0]], order)

    def score(self) -> float:
        return self.target.improvement(self.left, self.known, self.slots[: self.used[0]], self.weight[0])

    def leans(self, cases: Records) -> float:
        """The side with the smaller mean comes first."""
        weight_1 = weight_2 = total_1 = total_2 = 0.0
        for i in range(len(cases)):
            weight, value = self.target.place_on_scale(cases[i], i)
            first, second = weight * (cases[i].branch == 1), weight * (cases[i].branch == 2)
            weight_1, total_1 = weight_1 + first, total_1 + first * value
            weight_2, total_2 = weight_2 + second, total_2 + second * value
        difference = total_1 / weight_1 - total_2 / weight_2
        return difference if abs(difference) > 1e-12 * abs(total_1 / weight_1) else 0.0


def new_additive(table: Table, target: Classes | Numbers, width: int, sizes: Floats) -> Additive:
    by_level = np.empty((int(table.values.max(initial=0)), width))
    whole, known, left = np.zeros((3, width))
    slots, used = np.empty(width, np.uint32), np.zeros(1, np.int64)
    return Additive(target, sizes, new_cells(table, width + 1), by_level, whole, known, left, slots, used, np.zeros(1))
