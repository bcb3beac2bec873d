"""Cases to a short ordered list of rules.

`sample` chooses the cases and `grid` codes them. `search` sweeps the list, holding a `contest` at each place, whose
loops are in `scan`. `review` drops what chance would explain.
"""

import numpy as np

from rulegen.rules.rule import Condition
from rulegen.schema import Cases
from rulegen.settings import Settings
from rulegen.simplify.grid import conditions_of, grid_of, thresholds_of
from rulegen.simplify.review import reviewed
from rulegen.simplify.sample import blended, thinned
from rulegen.simplify.search import Search


def short_list(cases: Cases, settings: Settings) -> list[tuple[Condition, ...]]:
    """The premises in order. The last is empty: it is the default rule's."""
    if not cases.columns:
        return [()]
    random = np.random.default_rng(settings.seed)
    real, unit = thinned(cases, random)
    thresholds, least = thresholds_of(real), (settings.min_cases or 1.0) * unit
    grid, blends = grid_of(real, thresholds), blended(real, random)
    search = Search(grid if blends is real else grid_of(blends, thresholds), least, settings.max_rules, random)
    premises = reviewed(grid, search.best_list(), least)
    return [conditions_of(premise, cases.schema, thresholds) for premise in premises]
