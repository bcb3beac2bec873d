"""The tests that a node could have had, each with the table of its branches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rulegen.induction.binary.scores import Gain, Gini, Phi
from rulegen.induction.multiway.measures import xlogx
from rulegen.induction.replay import Holding, Offer, Replay
from rulegen.induction.sample import cost_factors
from rulegen.induction.table import EPSILON, Integers, reaches
from rulegen.induction.thresholds import middle
from rulegen.rules.rule import Condition
from rulegen.rules.ruleset import condition_on
from rulegen.schema import MISSING, Floats
from rulegen.tree import NOWHERE

_NO_TABLE = np.empty(0)
_MEASURES: dict[str | None, Any] = {"gini": Gini(), "gain": Gain(_NO_TABLE), "phi": Phi()}
_FEW = 10  # values, which are listed though no case has them; and tests of CART's, which are all listed


@dataclass(frozen=True)
class Group:
    """Some of a node's cases."""

    cases: float
    counts: list[float]  # of each class; or of the censored and the events
    mean: float | None = None
    impurity: float | None = None  # entropy, Gini or variance
    condition: Condition | None = None


@dataclass(frozen=True)
class Candidate:
    attribute: str
    branches: list[Group]
    known: Group
    unknown: Group | None
    score: float | None  # the gain or CART's figure, for each case of the node; None if it has none
    split_info: float | None = None
    gain_ratio: float | None = None
    cuts: int = 0  # among which C4.5 chose the threshold, at a price
    is_best: bool = field(default=True, repr=False)  # of its attribute
    fault: str | None = None  # why the attribute cannot win, as in `Offer`
    least: float = 0.0  # the cases that a branch needed


def entropy(counts: list[float]) -> float:
    total = sum(counts)
    terms = sum(xlogx(count, _NO_TABLE) for count in counts if count)
    return max(xlogx(total, _NO_TABLE) - terms, 0) / total if total else 0.0


class Tables:
    """Of one node. Costs weigh its classes as they do in the search."""

    def __init__(self, replay: Replay, held: Holding) -> None:
        self._replay, self._held, self._settings = replay, held, replay.settings
        sample, self._labels, self._weights = replay.sample, held.cases["label"].astype(np.int64), held.cases["weight"]
        if replay.is_binary and self._settings.costs:
            self._weights = self._weights * cost_factors(sample, self._settings)[self._labels]
        self._numbers = None if sample.schema.event or sample.outcomes is None else sample.outcomes[held.cases["row"]]
        (self.whole,) = self._groups(np.zeros(len(self._labels), np.int64), 1)
        # CART's minimums count patients, and C4.5's weight.
        self._sizes = sample.sizes[held.cases["row"]] if replay.is_binary else self._weights
        self.size = float(self._sizes.sum())

    @property
    def is_pure(self) -> bool:
        if self._numbers is not None:
            return bool(np.ptp(self._numbers) == 0)
        return not self._replay.sample.schema.event and self.whole.cases - max(self.whole.counts) < EPSILON

    def candidates(self) -> Iterator[Candidate]:
        for offer in self._replay.offers(self._held):
            column = self._replay.sample.columns[offer.attribute][self._held.cases["row"]]
            present = np.unique(column[column != MISSING] if column.dtype.kind == "i" else column[~np.isnan(column)])
            if len(present) > 1:
                listed = self._all_of(offer, present)
                yield from (replace(each, fault=offer.fault, least=offer.least) for each in listed)

    def _all_of(self, best: Offer, present: Any) -> list[Candidate]:
        """Textbooks on CART list every candidate, so where they are few the others stand beside the best."""
        found = self._candidate(best)
        if not (self._replay.is_binary and self._settings.criterion in _MEASURES and len(present) <= _FEW):
            return [found]
        listed = [self._candidate(offer, is_best=False) for offer in self._simple(best, present)]
        tests = [{branch.condition for branch in each.branches} for each in (found, *listed)]
        listed = [found if test == tests[0] else each for each, test in zip(listed, tests[1:], strict=True)]
        return listed if found in listed or found.score is None else [*listed, found]

    def _simple(self, best: Offer, present: Any) -> Iterator[Offer]:
        """Each cut, or each value against the others."""
        is_phi = self._settings.criterion == "phi"
        if present.dtype.kind == "f":
            cuts = present[:-1] if is_phi else middle(present[:-1], present[1:], self._replay.tree.is_strict)
            yield from (best._replace(threshold=cut) for cut in cuts.tolist())
            return
        values = np.arange(len(best.branch_of))
        for value in present[: 1 if len(present) == 2 else None]:
            yield best._replace(branch_of=np.where(np.isin(values, present) | is_phi, values != value, NOWHERE))

    def _candidate(self, offer: Offer, is_best: bool = True) -> Candidate:
        replay, attribute = self._replay, self._replay.sample.schema.attributes[offer.attribute]
        outcomes = replay.outcomes(self._held, offer.attribute, offer.threshold)
        known, unknown = self._groups((outcomes == MISSING).astype(np.int64), 2)
        head = attribute.name, list(self._branches(offer, outcomes)), known, unknown if unknown.cases else None
        if is_best and offer.score is None:
            return Candidate(head[0], head[1] if attribute.values and not replay.is_binary else [], *head[2:], None)
        if replay.is_binary:
            score = offer.score if is_best else self._rescored(offer, outcomes, head[1])
            return Candidate(*head, self._per_case(score), is_best=is_best)
        split_info = entropy([*(branch.cases for branch in head[1]), unknown.cases])
        cuts = offer.cuts if self._settings.algorithm == "c45" and not attribute.values else 0
        return Candidate(*head, offer.score, split_info, offer.ratio, cuts)

    def _branches(self, offer: Offer, outcomes: Integers) -> Iterator[Group]:
        attribute = self._replay.sample.schema.attributes[offer.attribute]
        names, branch_of = np.unique(offer.branch_of, return_inverse=True)
        groups = self._groups(np.append(branch_of, len(names))[outcomes], len(names) + 1)
        for name, group in zip(names.tolist(), groups, strict=False):
            if name != NOWHERE and (group.cases or len(names) <= _FEW):
                test = condition_on(attribute, offer.threshold, offer.branch_of == name, self._replay.tree.is_strict)
                yield replace(group, condition=test)

    def _rescored(self, offer: Offer, outcomes: Integers, branches: list[Group]) -> float | None:
        sides = np.append(offer.branch_of, NOWHERE)[outcomes]
        if not all(reaches(self._sizes[sides == side].sum(), offer.least) for side in (0, 1)):
            return None
        left, right = (np.array(branch.counts) for branch in branches)
        measure = _MEASURES[self._settings.criterion]
        return float(measure.improvement(left, left + right, range(len(left)), self.whole.cases))

    def _per_case(self, score: float | None) -> float | None:
        if score is None or self._settings.task == "survival":
            return score
        return max(score, 0) / self.whole.cases / (math.log(2) if self._settings.criterion == "gain" else 1)

    def _groups(self, group_of: Integers, count: int) -> list[Group]:
        labels = self._replay.sample.schema.labels
        cells = np.bincount(group_of * labels + self._labels, self._weights, count * labels)
        counts: Any = cells.reshape(count, labels)
        sizes: Floats = counts.sum(axis=1)
        if self._numbers is None:
            by_group = zip(sizes.tolist(), counts.tolist(), strict=True)
            return [Group(cases, row, None, self._impurity(row)) for cases, row in by_group]
        means = np.bincount(group_of, self._weights * self._numbers, count) / np.where(sizes, sizes, 1)
        squares = np.bincount(group_of, self._weights * (self._numbers - means[group_of]) ** 2, count)
        rows = np.column_stack([sizes, means, squares / np.where(sizes, sizes, 1)]).tolist()
        return [Group(cases, [], mean, variance) for cases, mean, variance in rows]

    def _impurity(self, counts: list[float]) -> float | None:
        if self._settings.criterion == "gini":
            return 1 - sum(count**2 for count in counts) / sum(counts) ** 2 if any(counts) else 0.0
        return entropy(counts) if self._settings.criterion in ("gain", "gain-ratio") else None
