"""How records became cases. It is stored with the rules, so that a new patient is read as the old ones were."""

from dataclasses import dataclass, field, replace
from typing import Any

from rulegen.records.bands import Bands
from rulegen.records.derivations import Age, Pressure, WithUnit
from rulegen.records.symptoms import Symptoms

Derivation = WithUnit | Pressure | Age | Symptoms
_DERIVATIONS = {step.kind: step for step in (WithUnit, Pressure, Age, Symptoms)}


@dataclass(frozen=True)
class Scale:
    """What training showed of a number: its range, its decimal mark if it had fractions, and its unit."""

    low: float
    high: float
    decimal: str | None
    unit: str | None = None
    unit_is_assumed: bool = False  # from the name and the range, as nothing stated it

    def is_outside(self, numbers: Any) -> Any:
        return (numbers < self.low) | (numbers > self.high)

    def is_far_from(self, numbers: Any) -> Any:
        """Farther from the range than it is wide, or far smaller, as a slip of the finger or of the unit is."""
        width = self.high - self.low
        is_far_smaller = (self.low > 0) & (numbers < self.low / 50)
        return (numbers < self.low - width) | (numbers > self.high + width) | is_far_smaller

    def settle(self, readings: dict[str, float]) -> float | None:
        """Choose between the two readings of a number such as 150.000, if the training cases can."""
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        least, most = min(self.low, self.low / 10), max(self.high, self.high * 10)
        plausible = [n for n in readings.values() if least <= n <= most]
        return plausible[0] if len(plausible) == 1 else readings.get(self.decimal or "")


@dataclass(frozen=True)
class Long:
    """The columns of a table that has a row for each finding."""

    case: list[str]
    attribute: str
    values: list[str]  # the first that is filled counts; with none, a row says that a symptom is present
    unit: str | None
    absent: dict[str, str]  # for each symptom, the value of a case that has no row for it


@dataclass(frozen=True)
class Recipe:
    """The fields are in the order in which they act."""

    long: Long | None = None
    replacements: dict[str, dict[str, str]] = field(default_factory=dict)  # the user's, by column and value key
    derivations: list[Derivation] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # each column's key in `decisions.REASONS`
    scales: dict[str, Scale] = field(default_factory=dict)
    bands: dict[str, Bands] = field(default_factory=dict)
    synonyms: dict[str, dict[str, str]] = field(default_factory=dict)  # of each nominal, by key; "" is a blank
    verbatim: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Recipe":
        plain = cls(**stored)
        nested: dict[str, Any] = {
            "long": plain.long and Long(**stored["long"]),
            "derivations": [_DERIVATIONS[step["kind"]](**step) for step in stored.get("derivations", ())],
            "scales": {name: Scale(**stored["scales"][name]) for name in plain.scales},
            "bands": {name: Bands(**stored["bands"][name]) for name in plain.bands},
        }
        return cls(**stored | nested)

    @property
    def columns(self) -> list[str]:
        """Those that a record may have beside the attributes and the diagnosis."""
        derived = [name for step in self.derivations for name in (*step.sources, *step.products)]
        long = [self.long.attribute, *self.long.values, *filter(None, [self.long.unit])] if self.long else []
        return [*derived, *self.left_out, *long]

    def followed_by(self, later: "Recipe") -> "Recipe":
        """`later` was made from the cases that this recipe gave."""
        widened = {
            name: replace(self.scales.get(name, scale), low=scale.low, high=scale.high)
            for name, scale in later.scales.items()
        }
        return Recipe(
            self.long,
            later.replacements | self.replacements,
            self.derivations + later.derivations,
            self.left_out | later.left_out,
            self.scales | widened,
            self.bands | later.bands,
            {name: self.synonyms.get(name, {}) | synonyms for name, synonyms in later.synonyms.items()},
            later.verbatim,
        )
