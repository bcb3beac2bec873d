"""Counting the rules of a list against cases."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.compiler import kernel
from rulegen.rules.confidence import listed_answers
from rulegen.rules.list_matcher import ListNetwork, chain_forward, holds
from rulegen.rules.listing import Listed, Listing
from rulegen.rules.reach import at_rest, blocks_of, scratch_for
from rulegen.rules.rulelist import RuleList
from rulegen.schema import Cases, Floats
from rulegen.tree import Integers

_MOST_TRIALS = 2e8
"""Of a rule on a case, to estimate the shares of its conditions. Beyond that, cases are drawn for it."""


def counted(listing: Listing, patients: Cases, sample: Cases, smoothing: float) -> Listing:
    """Fill in the figures that rules lack. `sample` is the patients as they are weighted."""
    schema, evidence = patients.schema, replace(sample, counts=sample.masses, weights=None)
    # A last rule takes what fits no other. Without it, a case that only may fit a rule would count wholly.
    listing = replace(listing, rules=(*listing.rules, Listed((), schema.classes[0])))
    view = RuleList(schema, listing, np.empty((0, 0)))
    network, node_of = view.network, np.argsort(view.order)
    outcomes, winners = np.zeros((2 * len(network.attribute), 2)), np.zeros((len(view), schema.labels))
    for rows, block in blocks_of(sample):
        labels, masses = sample.labels[rows].astype(np.int64), np.array(evidence.masses[rows])
        is_drawn = _lots(block) <= _MOST_TRIALS / (len(view) * len(sample))
        _count_outcomes(network, block, labels, masses, is_drawn, *scratch_for(view.room, sample), outcomes, winners)
    tried = outcomes.sum(axis=1)
    tried[tried == 0] = evidence.masses.sum()  # What no case records is taken to be rare.
    shares = np.split((outcomes[:, 1] + 0.5) / (tried + 1), 2 * network.first_condition[1:-1])
    rules = [
        replace(r, shares=r.shares or tuple(shares[node].tolist()))
        for r, node in zip(listing.rules, node_of, strict=True)
    ]

    network = RuleList(schema, replace(listing, rules=tuple(rules)), view.costs).network
    real = at_rest(network, view.room, patients)[0][node_of]
    weights = (
        real if sample is patients and sample.weights is None else at_rest(network, view.room, evidence)[0][node_of]
    )
    totals = np.bincount(sample.labels, evidence.masses, schema.labels).astype(np.float64)
    probabilities = listed_answers(weights, real.sum(axis=1), totals / totals.sum(), smoothing)
    for i, listed in enumerate(rules):
        if listed.concludes:
            rules[i] = replace(listed, class_cases=tuple(winners[node_of[i]].tolist()))
        elif listed.class_cases is None:
            is_unheard_of = listed.is_new and not (
                winners[node_of[i]].any() and totals[schema.classes.index(listed.conclusion)]
            )
            figures = tuple(probabilities[i].tolist()) if real[i].any() and not is_unheard_of else None
            rules[i] = replace(listed, class_cases=tuple(real[i].tolist()), probabilities=figures)
    everyone = np.bincount(patients.labels, patients.counts, schema.labels).astype(np.float64)
    return replace(listing, rules=tuple(rules[:-1]), class_cases=listing.class_cases or tuple(everyone.tolist()))


def _lots(block: Floats) -> Floats:
    """From 0 to 1 for each case, by what it holds and not by its place."""
    mixed = np.zeros(block.shape[1], np.uint64)
    for values in np.nan_to_num(block + 0.0, nan=-0.5):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ values.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed / 2.0**64


@kernel
def _count_outcomes(
    network: ListNetwork,
    block: Floats,
    labels: Integers,
    masses: Floats,
    is_drawn: NDArray[np.bool_],
    nodes: Integers,
    weights: Floats,
    unknown: NDArray[Any],
    outcomes: Floats,
    winners: Floats,
) -> None:
    """For each share of each condition, the drawn cases that fail and pass; for each rule, all that it wins."""
    for row in range(len(labels)):
        patient = block[:, row]
        chain_forward(network, patient, nodes, weights, unknown)
        for stage in range(len(network.first_rule) - 1):
            following, mass = network.first_rule[stage], masses[row] * is_drawn[row]
            while following < network.first_rule[stage + 1]:
                rule, following = following, following + 1
                first, end = network.first_condition[rule], network.first_condition[rule + 1]
                failed, failures, is_open = 0, 0, False
                for condition in range(first, end):
                    value = patient[network.attribute[condition]]
                    is_open |= value != value
                    if value == value and not failures:
                        outcomes[2 * condition + 1, int(holds(network, condition, value))] += mass
                    if value == value and not holds(network, condition, value):
                        failed, failures = condition, failures + 1
                        following = following if is_drawn[row] else network.beyond[condition]
                        if failures > is_drawn[row]:
                            break
                if failures == 1:
                    outcomes[2 * failed, 0] += mass
                for condition in range(first, first if failures else end):
                    value = patient[network.attribute[condition]]
                    outcomes[2 * condition, 1] += mass * (value == value)
                if not (failures or is_open):
                    winners[rule, labels[row]] += masses[row]
                    break
