"""Each criterion by its name, with the rest of what makes it a method for the grower."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rulegen.errors import RulegenError
from rulegen.induction.binary import search
from rulegen.induction.binary.additive import new_additive
from rulegen.induction.binary.criterion import Criterion
from rulegen.induction.binary.divisions import new_scratch
from rulegen.induction.binary.logrank import MOST_LEVELS, new_logrank
from rulegen.induction.binary.scores import Gain, Gini, Phi
from rulegen.induction.binary.search import BinarySearch
from rulegen.induction.binary.surrogates import new_surrogates
from rulegen.induction.binary.targets import Classes, Numbers
from rulegen.induction.grower import Limits, Method
from rulegen.induction.multiway.measures import xlogx_table
from rulegen.induction.table import Table
from rulegen.schema import Cases, Floats
from rulegen.settings import Settings


class Problem(NamedTuple):
    cases: Cases
    settings: Settings
    costs: Floats
    factors: Floats  # of each class

    @property
    def sizes(self) -> Floats:
        """Of each row, unless the criterion can read its size off its weight."""
        if self.cases.weights is None and not len(self.costs):
            return np.empty(0)
        return self.cases.sizes.copy()


_Maker = Callable[[Problem, Table, int], Criterion]


def _for_classes(score: Callable[[Table], Gini | Gain | Phi]) -> _Maker:
    def make(problem: Problem, table: Table, _: int) -> Criterion:
        target = Classes(score(table), problem.factors, problem.costs, table.is_unweighted and not len(problem.costs))
        return new_additive(table, target, table.classes, problem.sizes)

    return make


def _variance(problem: Problem, table: Table, room: int) -> Criterion:
    target = Numbers(np.array(problem.cases.outcomes), np.empty(room), np.empty(1), table.is_unweighted)
    return new_additive(table, target, 2, problem.sizes)


def _for_times(gamma: float = 0.0, rho: float = 0.0) -> _Maker:
    def make(problem: Problem, table: Table, room: int) -> Criterion:
        if (values := table.values.max(initial=0)) > MOST_LEVELS:
            raise RulegenError(
                "{name} has more than {most} different values. Group them, or leave it out with --exclude.",
                name=problem.cases.schema.attributes[list(table.values).index(values)].name,
                most=MOST_LEVELS,
            )
        chosen = problem.settings.exponent
        powers = (gamma, rho) if chosen is None else (chosen * bool(gamma), chosen * bool(rho))
        return new_logrank(table, *powers, problem.sizes, room)

    return make


CRITERIA: dict[str | None, _Maker] = {
    "gini": _for_classes(lambda _: Gini()),
    "gain": _for_classes(lambda table: Gain(xlogx_table(len(table.codes)))),
    "phi": _for_classes(lambda _: Phi()),
    "variance": _variance,
    "log-rank": _for_times(),
    "tarone-ware": _for_times(gamma=0.5),
    "harrington-fleming": _for_times(rho=1.0),
}


def method_for(problem: Problem, table: Table, price: float, most_splits: int | None = None) -> Method:
    cases, settings, sizes = problem.cases, problem.settings, problem.sizes
    levels, weight = int(table.values.max(initial=0)), float(cases.masses.sum())

    def new_search(room: int) -> BinarySearch:
        return BinarySearch(
            criterion=CRITERIA[settings.criterion](problem, table, room),
            surrogates=new_surrogates(table, settings.surrogates, sizes, room),
            sizes=sizes,
            divisions=search.MOST_DIVISIONS / weight,
            min_cases=float(settings.min_cases or 1),
            min_improvement=float(settings.min_improvement),
            one_against_rest=settings.criterion == "phi",
            scratch=new_scratch(levels),
            candidates=np.zeros(len(table.values), search.CANDIDATE),
            sides=np.empty((table.codes.shape[1], levels), np.int32),
        )

    limits = Limits(settings.max_depth or 0, float(settings.min_split or 2), price)
    summary = 3 if settings.task == "regression" else table.classes
    return Method(new_search, limits, False, summary, 1 + settings.surrogates, most_splits)
