"""Counting the rules of a list against cases."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import inner, kernel
from rulegen.rules.confidence import listed_answers
from rulegen.rules.list_matcher import ListNetwork, chain_forward
from rulegen.rules.listing import Listed, Listing
from rulegen.rules.reach import at_rest, blocks_of, scratch_for
from rulegen.rules.rulelist import RuleList, next_among
from rulegen.rules.shares import Outcomes
from rulegen.schema import Cases, Floats
from rulegen.tree import Integers

_MOST_TRIALS = 2e8
"""Of a rule on a case, to estimate the shares of its conditions. Beyond that, cases are drawn for it."""


def counted(listing: Listing, patients: Cases, sample: Cases, smoothing: float) -> Listing:
    """Fill in the figures that rules lack. `sample` is the patients as they are weighted."""
    schema, evidence = patients.schema, replace(sample, counts=sample.masses, weights=None)
    # A last rule takes what fits no other. Without it, a case that only may fit a rule would count wholly.
    view = RuleList(schema, replace(listing, rules=(*listing.rules, Listed((), schema.classes[0]))), np.empty((0, 0)))
    network, winners = _tried(view, evidence)
    real = weights = at_rest(network, view.room, patients)[0]
    if sample is not patients or sample.weights is not None:
        weights = at_rest(network, view.room, evidence)[0]
    totals = np.bincount(sample.labels, evidence.masses, schema.labels).astype(np.float64)
    shares = np.column_stack([network.share_alone, network.share_in_turn])

    def filled_in(listed: Listed, node: int) -> Listed:
        cases, probabilities = listed.class_cases, listed.probabilities
        if listed.concludes:
            cases = tuple(winners[node].tolist())
        elif cases is None:
            is_heard_of = winners[node].any() and totals[schema.classes.index(listed.conclusion)]
            cases, probabilities = tuple(real[node].tolist()), None
            if real[node].any() and (is_heard_of or not listed.is_new):
                answers = listed_answers(weights[[node]], real[[node]].sum(axis=1), totals / totals.sum(), smoothing)
                probabilities = tuple(answers[0].tolist())
        own = shares[network.first_condition[node] : network.first_condition[node + 1]]
        return replace(listed, shares=tuple(own.ravel().tolist()), class_cases=cases, probabilities=probabilities)

    rules = tuple(map(filled_in, listing.rules, np.argsort(view.order).tolist()))
    everyone = np.bincount(patients.labels, patients.counts, schema.labels).astype(np.float64)
    return replace(listing, rules=rules, class_cases=listing.class_cases or tuple(everyone.tolist()))


def _tried(view: RuleList, cases: Cases) -> tuple[ListNetwork, Floats]:
    """The network with the shares that it lacks; and node by label, the cases that each step or new rule wins."""
    network, rules = view.network, [view.listing.rules[i] for i in view.order]
    next_wanted = next_among(np.array([bool(r.concludes) or (r.is_new and r.class_cases is None) for r in rules]))
    winners, outcomes = np.zeros((len(view), cases.schema.labels)), Outcomes(network, view.conditions.kinds)
    next_of_all, masses, scratch = np.arange(len(view) + 1), cases.masses.copy(), scratch_for(view.room, cases)
    for rows, block in blocks_of(cases):
        drawn = np.flatnonzero(_lots(block) <= _MOST_TRIALS / (len(view) * len(cases)))
        labels = cases.labels[rows].astype(np.int64)
        _count_winners(network, next_of_all, next_wanted, block, labels, masses[rows], *scratch, winners)
        outcomes.add(block.take(drawn, axis=1), masses[rows][drawn])
    return outcomes.network_with_shares(masses.sum()), winners


def _lots(block: Floats) -> Floats:
    """From 0 to 1 for each case, by what it holds and not by its place."""
    mixed = np.zeros(block.shape[1], np.uint64)
    for values in np.nan_to_num(block + 0.0, nan=-0.5):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ values.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed / 2.0**64


@kernel
def _count_winners(
    network: ListNetwork,
    next_of_all: Integers,
    next_wanted: Integers,
    block: Floats,
    labels: Integers,
    masses: Floats,
    nodes: Integers,
    weights: Floats,
    unknown: NDArray[Any],
    winners: Floats,
) -> None:
    """A case is won by the first rule that it is known to fit. What the stages conclude is written into `block`."""
    for row in range(len(labels)):
        patient = block[:, row]
        chain_forward(network, patient, nodes, weights, unknown)
        for stage in range(len(network.first_rule) - 1):
            start, end = network.first_rule[stage], network.first_rule[stage + 1]
            if network.first_possible(patient, start, next_wanted) >= end:
                continue
            rule = network.first_possible(patient, start, next_of_all)
            while rule < end and _is_open(network, rule, patient):
                rule = network.first_possible(patient, rule + 1, next_of_all)
            if rule < end:
                winners[rule, labels[row]] += masses[row]


@inner
def _is_open(network: ListNetwork, rule: int, patient: Floats) -> bool:
    is_open = False
    for condition in range(network.first_condition[rule], network.first_condition[rule + 1]):
        is_open |= np.isnan(patient[network.attribute[condition]])
    return is_open
