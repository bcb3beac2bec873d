"""The size of a survival tree: Segal's pruning, and split-complexity pruning with a bootstrap."""

from dataclasses import replace

import numpy as np

from rulegen.compiler import kernel, thread_pool
from rulegen.induction.binary.criterion import Criterion
from rulegen.induction.binary.growth import grown_tree
from rulegen.induction.binary.recipes import CRITERIA, Problem
from rulegen.induction.partition import outcome_of
from rulegen.induction.sample import canonical_order, recounted
from rulegen.induction.table import Integers, Records, Table, position_of, tabulate
from rulegen.rules.reach import reach
from rulegen.rules.size import cp_table, improvements, pruned, weakest_links
from rulegen.schema import Floats
from rulegen.tree import LEAF, Tree, curves_of

_SEGAL_CP = 10.83  # The 0.1% point of chi-squared, as a split's statistic is the largest of many.
_PRICE_OF_A_SPLIT = 4.0  # about its 5% point
_FEWEST_SAMPLES, _MOST_SAMPLES, _CASES_IN_ALL_SAMPLES = 5, 25, 100_000


def survival_tree(problem: Problem) -> Tree:
    cases, settings = problem.cases, problem.settings
    tree = grown_tree(problem, most_rules=None if settings.prune else settings.max_rules)
    assert cases.outcomes is not None
    _, homes = reach(tree, cases, tree.heavier)
    tree = replace(tree, curves=curves_of(homes, cases.outcomes, *(cases.masses * (cases.labels == i) for i in (0, 1))))
    if not settings.prune:
        return tree
    statistics = improvements(tree)
    if settings.pruning == "segal":
        largest = np.array([statistics[node:end].max() for node, end in enumerate(tree.end.tolist())])
        return pruned(
            replace(tree, complexity=largest), _SEGAL_CP if settings.cp is None else settings.cp, problem.costs
        )
    tree = replace(tree, complexity=weakest_links(tree, statistics))
    return pruned(tree, _best_cp(tree, problem) if settings.cp is None else settings.cp, problem.costs)


def _best_cp(tree: Tree, problem: Problem) -> float:
    """A tree's statistics are too high on the cases that grew it. Trees grown on resamples show by how much."""
    table, cases = cp_table(tree, problem.costs), problem.cases
    cps, splits = np.array([row.cp for row in table]), np.array([row.splits for row in table])
    if len(table) == 1:
        return 0.0
    trials = np.append(np.inf, np.sqrt(cps[1:] * cps[:-1]))
    random, order, judge = np.random.default_rng(problem.settings.seed), canonical_order(cases), Judge(problem)
    patients = np.ones(len(cases)) if cases.counts is None else cases.counts[order]
    samples = int(np.clip(_CASES_IN_ALL_SAMPLES // len(cases), _FEWEST_SAMPLES, _MOST_SAMPLES))
    honest = _total_above(tree, improvements(tree), trials)
    for _ in range(samples):
        counts = np.empty(len(cases))
        counts[order] = random.multinomial(max(round(patients.sum()), 1), patients / patients.sum())
        resampled = grown_tree(problem._replace(cases=recounted(cases, counts)))
        honest += _total_above(resampled, judge.statistics(resampled) - improvements(resampled), trials) / samples
    return float(cps[np.argmax((honest - _PRICE_OF_A_SPLIT * splits).round(6))])


def _total_above(tree: Tree, by_node: Floats, cps: Floats) -> Floats:
    """The total over the tests that pruning at each cp leaves."""
    complexity = weakest_links(tree, improvements(tree)) if tree.complexity is None else tree.complexity
    order = np.argsort(-complexity)
    totals: Floats = np.append(0, np.cumsum(by_node[order]))[np.searchsorted(-complexity[order], -cps)]
    return totals


class Judge:
    """Scores the splits of any tree on the problem's cases."""

    def __init__(self, problem: Problem) -> None:
        with thread_pool() as pool:
            self._training, lists = tabulate(problem.cases, pool)
        self._cases, self._by_time = problem.cases, lists[-1].copy()
        self._criterion = CRITERIA[problem.settings.criterion](problem, self._training.table, len(problem.cases))

    def statistics(self, tree: Tree) -> Floats:
        table, cases, _ = self._training
        _, homes = reach(tree, self._cases, tree.heavier)
        statistics, spans = np.zeros(len(tree)), np.zeros((len(tree), 2), np.int64)
        scratch = np.empty((2, len(cases)), np.int64), np.empty_like(cases)
        by_time = self._by_time.copy()
        _score(self._criterion, table, cases, by_time, homes, tree.attribute, tree.end, spans, *scratch, statistics)
        return statistics


@kernel
def _score(
    criterion: Criterion,
    table: Table,
    rows: Records,
    by_time: Integers,
    homes: Integers,
    attribute: Integers,
    end: Integers,
    spans: Integers,
    scratch: Integers,
    cases: Records,
    statistics: Floats,
) -> None:
    """`by_time` names rows. Each node divides its span of it between its children, and the order stays."""
    spans[0, 1] = len(by_time)
    for node in range(len(attribute)):
        if attribute[node] == LEAF:
            continue
        start, right, known = spans[node, 0], end[node + 1], 0
        entries, others, count = by_time[start : spans[node, 1]], scratch[0], 0
        for entry in entries:
            row = position_of(entry)
            if outcome_of(table, attribute[node], 0, row):
                cases[known], scratch[1, known] = rows[row], entry - row + known
                known += 1
        if known:
            criterion.begin(table, cases[:known], scratch, 0)
            criterion.open_cuts(cases[:known], others[:0])
            for i in range(known):
                if node < homes[cases[i].row] < right:
                    criterion.move_case(cases, scratch[1, i])
            statistics[node] = criterion.score()
        on_left = 0
        for entry in entries:
            if homes[position_of(entry)] >= right:
                others[count], count = entry, count + 1
            elif homes[position_of(entry)] > node:
                entries[on_left], on_left = entry, on_left + 1
        for i in range(count):
            entries[on_left + i] = others[i]
        spans[node + 1, 0], spans[node + 1, 1] = start, start + on_left
        spans[right, 0], spans[right, 1] = start + on_left, start + on_left + count
