"""The split of one node: each attribute's best candidate, then the choice among attributes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner, methods
from rulegen.induction.grown import Grown, add_routes
from rulegen.induction.multiway.candidates import (
    CANDIDATE,
    Node,
    Scorer,
    count_values,
    information,
    new_scorer,
    score_cuts,
    score_values,
)
from rulegen.induction.multiway.groups import EachValue, Groups, new_groups
from rulegen.induction.multiway.measures import all_whole, weigh_classes, xlogx_table
from rulegen.induction.partition import mark
from rulegen.induction.table import EPSILON, Indices, Integers, Records, Table, Training, exceeds
from rulegen.schema import Floats
from rulegen.settings import Settings
from rulegen.tree import LEAF


class Choice(NamedTuple):
    averaged: NDArray[np.bool_]  # the attributes that count towards the average gain
    needs_average: bool
    by_ratio: bool
    least_gain: float


@methods
class MultiwaySearch(NamedTuple):
    scorer: Scorer
    shape: EachValue | Groups
    choice: Choice
    by_class: Floats
    present: Indices
    candidates: Records

    def assess(self, cases: Records, node: Any, summary: Floats) -> float:
        node.weight, errors = weigh_classes(cases, self.by_class)
        node.risk = errors if errors >= EPSILON else 0.0
        return float(node.weight)

    def choose(self, table: Table, cases: Records, lists: Integers, start: int, node: Any) -> None:
        count = 0
        for label in range(table.classes):
            self.present[count] = label
            count += self.by_class[label] > 0
        present = self.present[:count]
        bits = information(self.by_class, node.weight, present, self.scorer)
        here = Node(cases, node.weight, self.by_class, present, bits, all_whole(table, cases, node.weight))

        count_values(table, cases, self.scorer)
        for attribute in range(len(table.values)):
            if table.values[attribute]:
                self.shape.merge(table, attribute, here, self.scorer)
                score_values(
                    table, attribute, here, self.scorer, self.candidates[attribute], len(self.shape.group_of) > 0
                )
            else:
                entries = lists[table.column[attribute]][start : start + len(cases)]
                score_cuts(entries, here, self.scorer, self.candidates[attribute])
        node.attribute = _best_attribute(self.candidates, self.choice)
        if node.attribute != LEAF:
            best = self.candidates[node.attribute]
            node.below, node.above, node.branches = best.below, best.above, table.branches[node.attribute]
            node.score = best.gain * node.weight

    def send(self, table: Table, cases: Records, lists: Integers, start: int, grown: Grown) -> None:
        node, routes = grown.nodes[grown.used[0] - 1], grown.routes[:0]
        if len(self.shape.group_of) and table.values[node.attribute]:
            group_of = self.shape.group_of[self.scorer.first_cell[table.column[node.attribute]] // table.classes :]
            routes, node.branches = grown.routes[add_routes(table, node, 0, grown)], 0
            for value in range(1, len(routes)):
                if not routes[group_of[value]]:
                    node.branches += 1
                    routes[group_of[value]] = node.branches
                routes[value] = routes[group_of[value]]
        mark(table, node.attribute, node.below, routes, cases)


def searches(training: Training, min_cases: float, settings: Settings) -> Callable[[int], MultiwaySearch]:
    table, is_release_8 = training.table, settings.algorithm == "c45"
    many_valued = (table.values > 0) & (0.3 * training.cases["weight"].sum() - table.values < EPSILON)
    averaged = ~many_valued | many_valued.all() | settings.groups | (not is_release_8)
    choice = Choice(averaged, is_release_8, settings.criterion == "gain-ratio", float(settings.min_improvement))
    xlogx = xlogx_table(len(training.cases))
    return lambda _: MultiwaySearch(
        scorer=new_scorer(table, min_cases, is_release_8, xlogx),
        shape=new_groups(table) if settings.groups else EachValue(np.empty(0, np.int64)),
        choice=choice,
        by_class=np.empty(table.classes),
        present=np.empty(table.classes, np.uint32),
        candidates=np.zeros(len(table.values), CANDIDATE),
    )


@inner
def _best_attribute(candidates: Records, choice: Choice) -> int:
    """The best gain ratio or gain, among the candidates that gain enough."""
    total, count = 0.0, 0
    for attribute in range(len(candidates)):
        if candidates[attribute].valid and choice.averaged[attribute]:
            total += candidates[attribute].gain
            count += 1
    best, best_merit = LEAF, 0.0
    for attribute in range(len(candidates) if count else 0):
        candidate = candidates[attribute]
        merit = candidate.ratio if choice.by_ratio else candidate.gain
        is_average = candidate.gain >= total / count - 1e-3 or not choice.needs_average
        if candidate.valid and is_average and candidate.gain >= choice.least_gain and exceeds(merit, best_merit):
            best, best_merit = attribute, merit
    return best
