"""Where a threshold goes in the gap between two neighbouring values. `distinct` has the value of each rank."""

import numpy as np

from rulegen.induction.table import Records
from rulegen.schema import Floats


def rank_below_middle(distinct: Floats, below: Records, above: Records) -> Records:
    """The largest training value that does not pass the middle, so that a rule quotes a real value."""
    with np.errstate(over="ignore"):  # Doubling is exact where halving the tiniest numbers would round.
        ranks = np.searchsorted(2 * distinct, distinct[below] + distinct[above], side="right") - 1
    return np.clip(ranks, below, above - 1)


def middle(low: Floats, high: Floats, is_strict: bool) -> Floats:
    """As a person would write it: 37.15, not 37.150000000000006. A strict test sends the threshold itself up."""
    exact = low / 2 + high / 2
    with np.errstate(all="ignore"):
        scale = 10 ** np.clip(13 - np.floor(np.log10(np.maximum(np.abs(low), np.abs(high)))), 0, 22)
        rounded = np.round(exact * scale) / scale
    is_close = np.abs(rounded - exact) <= high / 1000 - low / 1000
    chosen = np.where(is_close, rounded, exact)
    return np.where((low < chosen) & (chosen < high), chosen, high if is_strict else low) + 0.0
