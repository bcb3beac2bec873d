"""Growth again, a node at a time, keeping what the search thought of every attribute."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from rulegen.compiler import thread_pool
from rulegen.induction import multiway
from rulegen.induction.binary import problem_of, recipes
from rulegen.induction.binary.assembly import assembled, thresholds_of
from rulegen.induction.binary.survival import survival_complexities, with_curves
from rulegen.induction.grower import grow
from rulegen.induction.multiway.candidates import least_side
from rulegen.induction.multiway.pruner import prune
from rulegen.induction.multiway.skeleton import Skeleton, skeleton_of
from rulegen.induction.multiway.tally import tally
from rulegen.induction.sample import steered_by_costs
from rulegen.induction.table import EPSILON, Integers, Records, position_of, tabulate
from rulegen.induction.thresholds import rank_below_middle
from rulegen.rules.reach import reach
from rulegen.schema import MISSING, Cases, Floats
from rulegen.settings import Settings
from rulegen.tree import LEAF, NOWHERE, Tree


class Offer(NamedTuple):
    """The best test that an attribute has for a node."""

    attribute: int
    threshold: float
    branch_of: Integers  # each outcome; NOWHERE if no case has it
    score: float | None  # the gain, or CART's improvement; None if it has no test
    ratio: float = 0.0
    cuts: int = 0  # among which the threshold was chosen
    fault: str | None = None  # why it cannot win: "too-few" cases in a branch, "no-gain", or "charged" for its cuts
    least: float = 0.0  # the cases that a branch needed


class Verdict(NamedTuple):
    """The estimated errors by which C4.5 removed a test."""

    cases: float
    with_test: float
    without: float
    heir: int | None  # the node whose test was raised to its place


class Holding(NamedTuple):
    """The cases of a node, as the grower has them."""

    cases: Records
    lists: Integers


class Replay:
    """`tree` is the tree before any pruning. If it is binary, `homes` has the node at which each case rests."""

    def __init__(self, sample: Cases, settings: Settings) -> None:
        self.settings, self.is_binary = settings, settings.algorithm == "cart"
        self._collapses = settings.algorithm == "c45"
        self.sample = sample if self.is_binary else steered_by_costs(sample, settings)
        with thread_pool() as pool:
            training, lists = tabulate(self.sample, pool)
            if self.is_binary:
                self._method = recipes.method_for(problem_of(sample, settings), training.table, 0.0)
            else:
                self._method = multiway.method_for(self.sample, training, settings)
            grown = grow(training, lists.copy(), self._method, pool)
        self._training, self._grown, self._masses = training, grown, sample.masses
        self.root, self.limits = Holding(training.cases, lists), self._method.limits
        if self.is_binary:
            self.tree = assembled(grown, training, settings)
            self.homes = reach(self.tree, sample, self.tree.heavier)[1]
            if sample.schema.event:
                tree = with_curves(self.tree, sample, self.homes)
                self.tree = replace(tree, complexity=survival_complexities(tree, settings))
        else:
            self.tree = tally(skeleton_of(grown, training, collapses=False), training)

    @cached_property
    def collapsed(self) -> Tree:
        """Of C4.5 and ID3: the tree that comes to be pruned by estimates."""
        return self._counted(self._skeleton(self._collapses))

    def without_costs(self) -> Tree:
        """`tree`, with the counts that conclusions are drawn from."""
        return self._counted(self._skeleton(False)) if self.settings.costs and not self.is_binary else self.tree

    def estimated(self) -> tuple[Tree, list[int], dict[int, Verdict]]:
        """The tree after that, the nodes of `collapsed` that had its tests, and the verdicts on the others."""
        skeleton = self._skeleton(self._collapses)
        nodes = np.flatnonzero(self.collapsed.attribute != LEAF).tolist()
        node_of = dict(zip(_tests_of(skeleton), nodes, strict=True))
        records = prune(skeleton, self._training, self.settings.pruning_confidence)
        verdicts = {}
        for test, node in node_of.items():
            cases, with_test, without, heir = records[test].tolist()
            verdicts[node] = Verdict(cases, with_test, without, node_of.get(heir))
        kept = [node_of[test] for test in _tests_of(skeleton)]
        return self._counted(skeleton), kept, {node: verdicts[node] for node in verdicts.keys() - kept}

    def _skeleton(self, collapses: bool) -> Skeleton:
        grown = self._grown._replace(nodes=self._grown.nodes.copy())
        return skeleton_of(grown, self._training, collapses)

    def _counted(self, skeleton: Skeleton) -> Tree:
        """Without the costs, as in a finished tree."""
        cases = self._training.cases.copy()
        cases["weight"] = self._masses
        return tally(skeleton, self._training._replace(cases=cases))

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
        return list((self._binary if self.is_binary else self._multiway)(held))

    def _search(self, held: Holding, least: float | None = None) -> Any:
        """With `least`, it asks only for so many cases in a branch, and charges nothing for thresholds."""
        searches: list[Any] = []

        def new_search(room: int) -> Any:
            search: Any = self._method.new_search(room)
            if least is not None and self.is_binary:
                search = search._replace(min_cases=least)
            elif least is not None:
                search = search._replace(scorer=search.scorer._replace(min_cases=least, is_wary=False))
            searches.append(search)
            return search

        stump = self._method._replace(new_search=new_search, limits=self.limits._replace(max_depth=1))
        with thread_pool() as pool:
            grow(self._training._replace(cases=held.cases), held.lists.copy(), stump, pool)
        return searches[0]

    def _multiway(self, held: Holding) -> Iterator[Offer]:
        table, search, weights = self._training.table, self._search(held), held.cases["weight"]
        uncharged = cache(lambda least: self._search(held, least).candidates)
        for attribute, found in enumerate(search.candidates):
            offer = Offer(attribute, np.nan, np.arange(table.branches[attribute]), None, least=search.scorer.min_cases)
            if found["valid"]:
                offer = offer._replace(score=float(found["gain"]), ratio=float(found["ratio"]))
            if (distinct := self._training.distinct.get(attribute)) is None:
                if len(search.shape.group_of):
                    first = search.scorer.first_cell[table.column[attribute]] // table.classes
                    offer = offer._replace(branch_of=search.shape.group_of[first + 1 :][: len(offer.branch_of)])
                yield offer._replace(fault=None if found["valid"] else "too-few")
                continue
            known, cuts = weights[self.outcomes(held, attribute, 0) != MISSING].sum(), int(found["cuts"])
            offer = offer._replace(least=float(least_side(known, search.scorer)))
            if not found["valid"]:
                if not cuts or not (found := uncharged(offer.least)[attribute])["valid"]:
                    yield offer._replace(fault="no-gain" if cuts else "too-few")
                    continue
                gain = float(found["gain"] - np.log2(cuts) / weights.sum())
                offer = offer._replace(score=gain, ratio=float(gain * found["ratio"] / found["gain"]), fault="charged")
            threshold = float(distinct[rank_below_middle(distinct, found["below"], found["above"])]) + 0.0
            yield offer._replace(threshold=threshold, cuts=cuts)

    def _binary(self, held: Holding) -> Iterator[Offer]:
        table, search = self._training.table, self._search(held)
        found, unlimited = search.candidates, cache(lambda: self._search(held, 2 * EPSILON).candidates["score"])
        allowed = np.where(found["score"] > 0, np.arange(len(found)), LEAF)
        cuts: Any = {"attribute": allowed, "below": found["below"], "above": found["above"]}
        thresholds = thresholds_of(cuts, self._training, self.settings).tolist()
        for attribute, (score, *_, levels) in enumerate(found.tolist()):
            branch_of = np.arange(2)
            if table.values[attribute]:
                codes = search.sides[table.column[attribute], :levels]
                branch_of = np.full(table.values[attribute], 1 if search.one_against_rest else NOWHERE)
                branch_of[np.abs(codes) - 1] = codes < 0
            fault = None if score else "too-few" if unlimited()[attribute] else "no-gain"
            yield Offer(attribute, thresholds[attribute], branch_of, score or None, fault=fault, least=search.min_cases)


def _tests_of(skeleton: Skeleton) -> Iterator[int]:
    """Depth first, as in a tree. Each is known by its first child, which stays with it when it is raised."""
    waiting = [0]
    while waiting:
        split = skeleton.splits[waiting.pop()]
        if split["attribute"] != LEAF:
            yield (first := int(split["first_child"]))
            waiting += range(first, first + split["branches"])[::-1]
