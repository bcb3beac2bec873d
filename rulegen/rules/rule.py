"""A rule and its conditions, and how they are written."""

import json
import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from rulegen.errors import RulegenError

NOT_REACHED = "not reached"

# Anything that could be mistaken for the notation around it.
_NOTATION = re.compile(
    r'["“”{},=<>≤≥≠#]|^[\s:]|\s{20}|[\s!]$|^$|(^|\s)(in|and|dan|or|atau|then|maka)(\s|$)|\snot$', re.IGNORECASE
)


@dataclass(frozen=True)
class Condition:
    attribute: str
    op: str
    value: str | float | tuple[str, ...]

    @property
    def values(self) -> frozenset[str | float]:
        return frozenset(self.value if isinstance(self.value, tuple) else [self.value])

    def __str__(self) -> str:
        return f"{written(self.attribute)} {self.op} {written(self.value)}"


@dataclass(frozen=True)
class Rule:
    number: int
    conditions: tuple[Condition, ...]
    conclusion: str | float
    confidence: float | None  # of a class
    cases: float
    errors: float | None
    lift: float | None = field(default=None, kw_only=True)  # the confidence over the class's share of all cases
    concludes: str | None = field(default=None, kw_only=True)  # an attribute that other rules test, if not the target

    @property
    def inherited(self) -> bool:
        """No training case fits the rule. Its conclusion is that of the cases one test earlier."""
        return self.cases == 0 and self.confidence is not None

    @property
    def clauses(self) -> list[str]:
        """The conditions as text, with the two ends of a range joined: `30 < Umur <= 50`."""
        return [clause for clause, _ in self.named_clauses]

    @property
    def named_clauses(self) -> list[tuple[str, str]]:
        """Each with its attribute."""
        clauses: list[tuple[str, str]] = []
        for before, condition in zip((None, *self.conditions), self.conditions, strict=False):
            if before and before.attribute == condition.attribute and (before.op[0], condition.op[0]) == (">", "<"):
                clauses[-1] = f"{written(before.value)} {before.op.replace('>', '<')} {condition}", before.attribute
            else:
                clauses.append((str(condition), condition.attribute))
        return clauses

    @property
    def premise(self) -> str:
        return " AND ".join(self.clauses) or "TRUE"


@dataclass(frozen=True)
class MeanRule(Rule):
    spread: float | None  # the standard deviation, if there are two cases


@dataclass(frozen=True)
class SurvivalRule(Rule):
    """It concludes the median time, or NOT_REACHED."""

    events: float
    lower: float | None  # The median's 95% limits, if they are reached.
    upper: float | None
    curve: tuple[tuple[float, float], ...]  # each time of an event, and the share that survives it


def check_number(number: int, last: int) -> None:
    if not 1 <= number <= last:
        raise RulegenError("There is no rule {number}. The rules run from 1 to {last}.", number=number, last=last)


@lru_cache(maxsize=65_536)
def written(value: str | float | tuple[str, ...]) -> str:
    """A name or value, exactly: a number reads back to the same bits, and awkward text is quoted."""
    if isinstance(value, tuple):
        return "{" + ", ".join(map(written, value)) + "}"
    if isinstance(value, str):
        if value.isprintable() and not _NOTATION.search(value):
            return value
        return '"' + "".join(json.dumps(c, ensure_ascii=not c.isprintable())[1:-1] for c in value) + '"'
    plain = 1e-12 < abs(value) < 1e16
    return (format(Decimal(repr(value)), "f") if plain else repr(value)).removesuffix(".0")
