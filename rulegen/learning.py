"""Learning a rule base from a DataFrame."""

from typing import Any

import pandas as pd

from rulegen.induction import induce
from rulegen.records.cases import prepare
from rulegen.rulebase import RuleBase
from rulegen.settings import Settings


def learn(frame: pd.DataFrame, target: str | None = None, **settings: Any) -> RuleBase:
    """Learn rules from a row for each case. The keywords are the fields of `rulegen.settings.Settings`."""
    chosen = Settings.of({"target": target, **settings})
    prepared = prepare(frame, chosen)
    return RuleBase(prepared.cases.schema, induce(prepared.cases, chosen), prepared.recipe, chosen)
