"""An ordered list of rules as plain data: what `simplify` learns, and what an expert writes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rulegen.rules.rule import Condition
from rulegen.schema import Floats
from rulegen.tree import Tree

OTHER = "\N{HORIZONTAL ELLIPSIS}"
"""The value of an attribute that is none of those that hand-written rules name."""


@dataclass(frozen=True)
class Listed:
    conditions: tuple[Condition, ...]
    conclusion: str
    concludes: str | None = None  # an attribute that other rules test; None for the diagnosis
    shares: tuple[float, ...] | None = None  # two for each condition, as in ListNetwork
    class_cases: tuple[float, ...] | None = None
    probabilities: tuple[float, ...] | None = None
    is_new: bool = False  # written or changed by hand


@dataclass(frozen=True, eq=False)
class Listing:
    rules: tuple[Listed, ...]
    class_cases: tuple[float, ...] | None  # of all the cases; None if there were none
    is_edited: bool = False
    fills: Floats | None = None
    tree: Tree | None = None  # from which it was edited
    leaves: tuple[int, ...] = ()  # for each leaf of that tree the rule with its premise, from 0; else NOWHERE
    otherwise: dict[str, str] = field(default_factory=dict)  # a concluded attribute's value where no rule applies


def dependencies(rules: Iterable[Listed]) -> dict[str, list[str]]:
    """Each attribute that rules conclude, with those that it rests on."""
    rests_on: dict[str, list[str]] = {}
    for rule in rules:
        if rule.concludes:
            rests_on.setdefault(rule.concludes, []).extend(condition.attribute for condition in rule.conditions)
    return rests_on
