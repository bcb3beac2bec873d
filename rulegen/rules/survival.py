"""A node's Kaplan-Meier curve, and its median with limits."""

from typing import NamedTuple

import numpy as np

from rulegen.schema import Floats
from rulegen.tree import Tree, curves_of

_Z = 1.959963984540054
_AT_A_HALF = 1.5e-8


class Curve(NamedTuple):
    times: Floats  # at which events occurred
    survival: Floats  # just after each
    lower: Floats  # Its 95% limits, NaN once it is 0.
    upper: Floats
    last: float  # the longest time, censored or not

    def at(self, times: Floats) -> Floats:
        """NaN beyond the longest time, unless nobody was left by then."""
        survival = np.append(1.0, self.survival)[np.searchsorted(self.times, times, side="right")]
        return np.where((times > self.last) & (survival > 0), np.nan, survival)

    def mean_up_to(self, horizon: float) -> float:
        """The area under the curve, which is taken to stay level past its end."""
        return float(np.diff(self.times, prepend=0, append=horizon) @ np.append(1.0, self.survival))

    def median(self, survival: Floats) -> float | None:
        """When this curve or one of its limits falls to a half. None if it never does."""
        reached, passed = (self.times[survival < 0.5 + sign * _AT_A_HALF] for sign in (1, -1))
        if not len(reached):
            return None
        return float(reached[0] / 2 + passed[0] / 2 if len(passed) else reached[0])


def curve_of(tree: Tree, node: int) -> Curve:
    assert tree.curves
    rows = slice(*np.searchsorted(tree.curves.node, [node, tree.end[node]]))
    _, times, censored, events = curves_of(0 * tree.curves.node[rows], *(column[rows] for column in tree.curves[1:]))
    at_risk, last = np.cumsum((censored + events)[::-1])[::-1], float(times[-1])
    times, at_risk, events = (column[events > 0] for column in (times, at_risk, events))
    survival = np.cumprod(1 - events / at_risk, dtype=np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = _Z * np.sqrt(np.cumsum(events / (at_risk * (at_risk - events))))
        lower, upper = (np.where(survival > 0, survival * np.exp(sign * spread), np.nan) for sign in (-1, 1))
    return Curve(times, survival, lower, np.minimum(upper, 1), last)
