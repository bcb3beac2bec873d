"""Learning a rule base from a DataFrame."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rulegen.induction import induce
from rulegen.induction.sample import completed, steered_by_costs, weighted
from rulegen.records.cases import prepare
from rulegen.records.costs import cost_matrix
from rulegen.records.recipe import Recipe
from rulegen.rulebase import RuleBase
from rulegen.rules.confidence import cheapest
from rulegen.rules.counting import counted
from rulegen.rules.listing import Listed, Listing
from rulegen.schema import Cases
from rulegen.settings import Settings


def learn(frame: pd.DataFrame, target: str | None = None, **settings: Any) -> RuleBase:
    """Learn rules from a row for each case. The keywords are the fields of `rulegen.settings.Settings`."""
    chosen = Settings.of({"target": target, **settings})
    prepared = prepare(frame, chosen)
    return learned(prepared.cases, prepared.recipe, chosen)


def learned(cases: Cases, recipe: Recipe, settings: Settings) -> RuleBase:
    return RuleBase(cases.schema, (_simplified if settings.simplify else induce)(cases, settings), recipe, settings)


def _simplified(cases: Cases, settings: Settings) -> Listing:
    from rulegen.simplify import short_list

    (patients, fills), classes = completed(cases, settings), cases.schema.classes
    sample, costs = weighted(patients, settings), cost_matrix(classes, settings)
    premises = short_list(steered_by_costs(sample, settings), settings)
    draft = Listing(tuple(Listed(premise, classes[0]) for premise in premises), None, fills=fills)
    listing = counted(draft, patients, sample, settings.smoothing)
    rules = [
        replace(listed, conclusion=classes[cheapest(np.array([listed.probabilities]), costs)[0]])
        for listed in listing.rules
        if listed.probabilities
    ]
    return replace(listing, rules=(*rules[:-1], replace(rules[-1], conditions=(), shares=())))
