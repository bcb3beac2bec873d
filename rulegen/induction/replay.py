"""Growth again, a node at a time, keeping what the search thought of every attribute."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import thread_pool
from rulegen.induction import multiway
from rulegen.induction.binary import problem_of, recipes
from rulegen.induction.binary.assembly import assembled, thresholds_of
from rulegen.induction.grower import grow
from rulegen.induction.multiway.skeleton import skeleton_of
from rulegen.induction.multiway.tally import tally
from rulegen.induction.sample import steered_by_costs
from rulegen.induction.table import EPSILON, Integers, Records, position_of, tabulate
from rulegen.induction.thresholds import rank_below_middle
from rulegen.rules.reach import reach
from rulegen.schema import MISSING, Cases, Floats
from rulegen.settings import Settings
from rulegen.tree import LEAF, NOWHERE


class Offer(NamedTuple):
    """The best test that an attribute has for a node."""

    attribute: int
    threshold: float
    branch_of: Integers  # each outcome; NOWHERE if no case has it
    score: float | None  # the gain, or CART's improvement; None if the test is not allowed
    ratio: float = 0.0
    cuts: int = 0  # among which the threshold was chosen


class Holding(NamedTuple):
    """The cases of a node, as the grower has them."""

    cases: Records
    lists: Integers


class Replay:
    """`tree` is the tree before any pruning. If it is binary, `homes` has the node at which each case rests."""

    def __init__(self, sample: Cases, settings: Settings) -> None:
        self.settings, self.is_binary = settings, settings.algorithm == "cart"
        self.sample = sample if self.is_binary else steered_by_costs(sample, settings)
        with thread_pool() as pool:
            training, lists = tabulate(self.sample, pool)
            if self.is_binary:
                self._method = recipes.method_for(problem_of(sample, settings), training.table, 0.0)
            else:
                self._method = multiway.method_for(self.sample, training, settings)
            grown = grow(training, lists.copy(), self._method, pool)
        self._training, self.root = training, Holding(training.cases, lists)
        if self.is_binary:
            self.tree = assembled(grown, training, settings)
            self.homes = reach(self.tree, sample, self.tree.heavier)[1]
        else:
            self.tree = tally(skeleton_of(grown, training, collapses=False), training)

    def outcomes(self, held: Holding, attribute: int, threshold: float) -> Integers:
        """Of a test, for each case; MISSING where the value is."""
        values: Integers = self.sample.columns[attribute][held.cases["row"]]
        if values.dtype.kind == "i":
            return values.astype(np.int64)
        return np.where(np.isnan(values), MISSING, values >= threshold if self.tree.is_strict else values > threshold)

    def passed_on(self, held: Holding, child: int) -> Holding:
        tree, node = self.tree, self.tree.parent[child]
        if self.is_binary:
            homes = self.homes[held.cases["row"]]
            shares: Floats = 1.0 * ((child <= homes) & (homes < tree.end[child]))
        else:
            outcomes = self.outcomes(held, tree.attribute[node], tree.threshold[node])
            share = tree.cases[child] / tree.cases[node]
            shares = np.where(outcomes == MISSING, share * (share > EPSILON), tree.routes_of(node)[outcomes] == child)
        goes = shares > 0
        cases, moves = held.cases[goes], np.cumsum(goes) - 1 - np.arange(len(goes))
        cases["weight"] *= shares[goes]
        lists = np.empty((len(held.lists), len(cases)), np.int64)
        for entries, kept in zip(held.lists, lists, strict=True):
            positions: Any = position_of(entries)
            kept[:] = (entries + moves[positions])[goes[positions]]
        return Holding(cases, lists)

    def offers(self, held: Holding) -> list[Offer]:
        """From the search itself, after it has split this one node."""
        searches: list[Any] = []

        def new_search(room: int) -> Any:
            searches.append(search := self._method.new_search(room))
            return search

        stump = self._method._replace(new_search=new_search, limits=self._method.limits._replace(max_depth=1))
        with thread_pool() as pool:
            grow(self._training._replace(cases=held.cases), held.lists.copy(), stump, pool)
        return list((self._binary if self.is_binary else self._multiway)(searches[0]))

    def _multiway(self, search: Any) -> Iterator[Offer]:
        table = self._training.table
        for attribute, found in enumerate(search.candidates):
            threshold, branch_of = np.nan, np.arange(table.branches[attribute])
            if (distinct := self._training.distinct.get(attribute)) is not None and found["valid"]:
                threshold = float(distinct[rank_below_middle(distinct, found["below"], found["above"])]) + 0.0
            elif distinct is None and len(search.shape.group_of):
                first = search.scorer.first_cell[table.column[attribute]] // table.classes
                branch_of = search.shape.group_of[first + 1 :][: len(branch_of)]
            score = float(found["gain"]) if found["valid"] else None
            yield Offer(attribute, threshold, branch_of, score, float(found["ratio"]), int(found["cuts"]))

    def _binary(self, search: Any) -> Iterator[Offer]:
        table, found = self._training.table, search.candidates
        allowed = np.where(found["score"] > 0, np.arange(len(found)), LEAF)
        cuts: Any = {"attribute": allowed, "below": found["below"], "above": found["above"]}
        thresholds = thresholds_of(cuts, self._training, self.settings).tolist()
        for attribute, (score, *_, levels) in enumerate(found.tolist()):
            branch_of = np.arange(2)
            if table.values[attribute]:
                codes = search.sides[table.column[attribute], :levels]
                branch_of = np.full(table.values[attribute], 1 if search.one_against_rest else NOWHERE)
                branch_of[np.abs(codes) - 1] = codes < 0
            yield Offer(attribute, thresholds[attribute], branch_of, score or None)
