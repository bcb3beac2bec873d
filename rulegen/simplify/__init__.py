"""Cases to a short ordered list of rules."""

import numpy as np

from rulegen.rules.rule import Condition
from rulegen.schema import Cases
from rulegen.settings import Settings
from rulegen.simplify.grid import condition_of, grid_of, thresholds_of
from rulegen.simplify.review import reviewed
from rulegen.simplify.sample import blended, shuffled
from rulegen.simplify.search import Search


def short_list(cases: Cases, settings: Settings) -> list[tuple[Condition, ...]]:
    """The premises in order. The last is empty: it is the default rule's."""
    if not cases.columns:
        return [()]
    random = np.random.default_rng(settings.seed)
    cases = shuffled(cases, random)
    thresholds, attributes = thresholds_of(cases), cases.schema.attributes
    search = Search(
        grid_of(blended(cases, random), thresholds), settings.min_cases or 1.0, settings.max_rules or np.inf, random
    )
    premises = reviewed(grid_of(cases, thresholds), search.best_list(), search.least)
    ordered = (sorted(premise, key=lambda test: (test.attribute, test.kind)) for premise in premises)
    return [
        tuple(condition_of(test, attributes[test.attribute], thresholds[test.attribute]) for test in tests)
        for tests in ordered
    ]
