"""What changed between two rule bases."""

from collections import Counter
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import pandas as pd

from rulegen.rulebase import RuleBase
from rulegen.rules.rule import Rule


@dataclass(frozen=True)
class Difference:
    old: int | None  # version
    new: int | None
    removed: list[Rule]
    added: list[Rule]
    changed: list[tuple[Rule, Rule]]  # the same premise with another conclusion
    unchanged: int
    is_reordered: bool  # The rules that both have stand in another order.
    settings: dict[str, tuple[Any, Any]]
    cases: int | None  # that both diagnosed; None if there are none
    cases_changed: int | None
    moves: list[tuple[Any, Any, int]]  # from a diagnosis to another, with the cases; the commonest first


def difference(old: RuleBase, new: RuleBase, cases: pd.DataFrame | None) -> Difference:
    before, after = ({(frozenset(r.conditions), r.concludes): r for r in reversed(list(rules))} for rules in (old, new))
    both = [(before[key], after[key]) for key in reversed(after) if key in before]
    changed = [(one, other) for one, other in both if one.conclusion != other.conclusion]
    then, now = asdict(old.settings), asdict(new.settings)
    moves = Counter[tuple[Any, Any]]()
    if cases is not None:
        pairs = pd.concat(
            [rules.diagnose_all(cases)["conclusion"] for rules in (old, new)], axis=1, keys=["old", "new"]
        )
        for pair, count in pairs.value_counts(dropna=False, sort=False).items():
            was, becomes = (None if pd.isna(each) else each for each in pair)  # type: ignore[attr-defined]
            moves[was, becomes] += int(count) * (was != becomes)
    return Difference(
        old.version,
        new.version,
        [before[key] for key in reversed(before) if key not in after],
        [after[key] for key in reversed(after) if key not in before],
        changed,
        len(both) - len(changed),
        new.tree is None and any(one.number > later.number for (one, _), (later, _) in pairwise(both)),
        {name: (then[name], now[name]) for name in now if then[name] != now[name]},
        None if cases is None else len(cases),
        None if cases is None else moves.total(),
        [(*pair, count) for pair, count in (+moves).most_common() if old.schema.classes and new.schema.classes],
    )
