"""How large a survival statistic comes about by chance, as the best of all the splits that the cases offer."""

from dataclasses import replace

import numpy as np

from rulegen.compiler import kernel, thread_pool
from rulegen.induction.binary.recipes import Problem, method_for
from rulegen.induction.binary.search import MOST_DIVISIONS
from rulegen.induction.draws import one_by_one
from rulegen.induction.grown import GROWN, Search
from rulegen.induction.table import Integers, Records, Table, position_of, tabulate
from rulegen.schema import Floats

# The largest of many statistics has about Gumbel's distribution, which passes its mean by two standard deviations
# 4% of the time. The moments settle in far fewer shuffles than the quantile itself would.
_DEVIATIONS = 2.0
_DOUBT = 3 * 2.8  # three standard errors of that estimate, in deviations, after one shuffle

_SHUFFLES_A_ROUND, _MOST_ROUNDS, _CELLS_IN_ALL = 20, 50, 3_000_000
_ENOUGH_PATIENTS, _SMALL_BRANCH = 20_000, 7


def price_of_a_split(problem: Problem, at_stake: Floats) -> float:
    """What the root's best split seldom beats once the outcomes are shuffled among the patients.

    Shuffling ends when more of it would hardly move the price across any of the complexities `at_stake`.
    """
    problem = _as_patients(problem)
    with thread_pool() as pool:
        (table, cases, _), lists = tabulate(problem.cases, pool)
    search = method_for(problem, table, 0.0).new_search(len(cases))
    random, by_time = np.random.default_rng(problem.settings.seed), lists[-1].copy()
    scratch = cases.copy(), lists, np.zeros(1, GROWN), np.empty(2)
    best: list[float] = []
    for _ in range(_rounds(table)):
        for _ in range(_SHUFFLES_A_ROUND):
            best.append(_best_statistic(search, table, cases, by_time, random.permutation(len(cases)), *scratch))
        price = np.mean(best) + _DEVIATIONS * np.std(best)
        if np.abs(at_stake - price).min() >= _DOUBT * np.std(best) / np.sqrt(len(best)):
            break
    return float(f"{price:.4g}")


def _as_patients(problem: Problem) -> Problem:
    """A share of the patients will do, since chance hardly grows with their number. A large minimum shrinks too."""
    cases, least = problem.cases, problem.settings.min_cases or 1
    patients = one_by_one(cases, _ENOUGH_PATIENTS)
    share = len(patients) / cases.sizes.sum()
    least = min(least, max(least * share, _SMALL_BRANCH))
    return problem._replace(cases=patients, settings=replace(problem.settings, min_cases=least))


def _rounds(table: Table) -> int:
    """As many as can be afforded."""
    divisions = 2.0 ** (table.values[table.values - 1 <= np.log2(MOST_DIVISIONS)] - 1)
    cells = len(table.codes) * len(table.values) + divisions.sum()
    return int(np.clip(_CELLS_IN_ALL // (cells * _SHUFFLES_A_ROUND), 1, _MOST_ROUNDS))


@kernel
def _best_statistic(
    search: Search,
    table: Table,
    cases: Records,
    by_time: Integers,
    owners: Integers,
    shuffled: Records,
    lists: Integers,
    nodes: Records,
    summary: Floats,
) -> float:
    """The outcomes, in the order of their times, go with their weights to the rows `owners`."""
    for i in range(len(owners)):
        row, owner = position_of(by_time[i]), owners[i]
        shuffled[owner].label, shuffled[owner].weight = cases[row].label, cases[row].weight
        lists[-1][i] = by_time[i] - row + owner
    nodes[0].score = 0.0
    search.assess(shuffled, nodes[0], summary)
    search.choose(table, shuffled, lists, 0, nodes[0])
    return float(nodes[0].score)
