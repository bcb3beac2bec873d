"""The last step: the real cases, without blends, say whether the list is more than chance.

*Evidence* is a gain in log likelihood. Searching among n conditions finds about log n of it in pure noise.
"""

import numpy as np

from rulegen.schema import Floats
from rulegen.simplify.grid import Grid, Premise, price_of
from rulegen.simplify.scan import Crowd, class_masses, everyone, has_least, passing, without

# The part of log n, for each condition, that the whole list must show; and that each rule must, until the list does.
_PROOF_OF_LIST = 0.75
_PROOFS_OF_RULE = (0.0, 0.25, 0.5, 0.75, 1.0)


def reviewed(grid: Grid, premises: list[Premise], least: float) -> list[Premise]:
    luck = np.log(2 * len(grid.choices) * grid.choices)
    for proof in _PROOFS_OF_RULE:
        premises, evidence = _weeded(grid, premises, least, proof * luck)
        if evidence >= _PROOF_OF_LIST * sum(price_of(premise, luck) for premise in premises):
            return premises
    return [()]


def _weeded(grid: Grid, premises: list[Premise], least: float, prices: Floats) -> tuple[list[Premise], float]:
    """From the bottom up, drop the rules that are too small, too weak or idle. Also return the evidence left."""
    crowds, counts = _routed(grid, everyone(grid), premises)
    totals = counts.sum(axis=0, keepdims=True)
    prior = totals[0] / totals.sum()
    for place in reversed(range(len(premises) - 1)):
        later = premises[place + 1 :]
        merged = counts[place + 1 :] + _routed(grid, crowds[place], later)[1]
        evidence = _likelihood(counts[place:], prior) - _likelihood(merged, prior)
        is_small = not has_least(min(counts[place].sum(), counts[-1].sum() if len(later) == 1 else np.inf), least)
        is_idle = len(later) == 1 and counts[place].argmax() == counts[-1].argmax()
        if is_small or is_idle or evidence < price_of(premises[place], prices):
            premises, counts = premises[:place] + later, np.vstack([counts[:place], merged])
    return premises, _likelihood(counts, prior) - _likelihood(totals, prior)


def _routed(grid: Grid, crowd: Crowd, premises: list[Premise]) -> tuple[list[Crowd], Floats]:
    """What each rule takes of the crowd, and the same as rule by class."""
    crowds, counts = [], np.zeros((len(premises), grid.classes))
    for place, premise in enumerate(premises):
        taken = passing(grid, crowd, premise)
        crowds.append(taken.compact())
        if len(taken.rows):
            counts[place], crowd = class_masses(grid, taken), without(crowd, taken)
    return crowds, counts


def _likelihood(counts: Floats, prior: Floats) -> float:
    """The log probability of the classes, with each case judged by the others of its rule and one of the prior."""
    rules, labels = np.nonzero(counts)
    own = counts[rules, labels]
    others = np.maximum(own - 1, 0) + prior[labels]
    return float((own * np.log(others / np.maximum(counts.sum(axis=1), 1)[rules])).sum())
