"""How records became cases. It is stored with the rules, so that a new patient is read as the old ones were."""

from dataclasses import dataclass
from typing import Any

from rulegen.language import Message

REASONS = {
    "excluded": Message("excluded on request"),
    "key": Message("a key of the table"),
    "identifier": Message("looks like an identity, a key or a row number"),
    "date": Message("a raw date"),
    "text": Message("many different texts, like names or notes"),
    "constant": Message("the same in every row"),
    "empty": Message("empty"),
}


@dataclass(frozen=True)
class Scale:
    """What training showed of a numeric attribute: its range, and its decimal mark if it had fractions."""

    low: float
    high: float
    decimal: str | None

    def is_far_from(self, numbers: Any) -> Any:
        """Farther from the range than it is wide, as a slip of the finger or of the unit is. Takes arrays too."""
        width = self.high - self.low
        return (numbers < self.low - width) | (numbers > self.high + width)

    def settle(self, readings: dict[str, float]) -> float | None:
        """Choose between the two readings of a number such as 150.000, if the training cases can."""
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        plausible = [
            n for n in readings.values() if min(self.low, self.low / 10) <= n <= max(self.high, self.high * 10)
        ]
        return plausible[0] if len(plausible) == 1 else readings.get(self.decimal or "")


@dataclass(frozen=True)
class Recipe:
    scales: dict[str, Scale]
    left_out: dict[str, str]  # each column's key in REASONS

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Recipe":
        return cls({name: Scale(**scale) for name, scale in stored["scales"].items()}, stored["left_out"])
