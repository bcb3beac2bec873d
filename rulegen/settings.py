"""Every setting of `learn` and `build`, declared once. The command line's flags are made from this."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, NamedTuple

from rulegen.errors import RulegenError, suggestion
from rulegen.language import Message


class Rubric(NamedTuple):
    """What a setting accepts. `kind` is str, bool, float, or tuple for a list of column names."""

    kind: type
    help: Message
    choices: tuple[str, ...] = ()
    least: float = 0
    most: float = math.inf

    def checked(self, name: str, value: Any) -> Any:
        if self.kind is tuple:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            return tuple(map(str, value)) if several else (str(value),)
        if self.kind is bool:
            if value not in (True, False):
                raise RulegenError("{name} must be True or False.", name=name)
            return bool(value)
        if self.kind is float:
            if isinstance(value, Real) and self.least <= float(value) <= self.most and math.isfinite(value):
                return float(value)
            if self.most == math.inf:
                raise RulegenError("{name} must be a number, at least {least:g}.", name=name, least=self.least)
            raise RulegenError(
                "{name} must be a number from {least:g} to {most:g}.", name=name, least=self.least, most=self.most
            )
        if self.choices and value not in self.choices:
            raise RulegenError("{name} must be one of: {choices}.", name=name, choices=[f"'{c}'" for c in self.choices])
        return str(value)


def _setting(default: Any, kind: type, help: Message, **limits: Any) -> Any:
    return field(default=default, metadata={"rubric": Rubric(kind, help, **limits)})


@dataclass(frozen=True)
class Settings:
    target: str | None = _setting(None, str, Message("The column that holds the diagnosis. Default: Hasil_Diagnosis."))
    exclude: tuple[str, ...] = _setting((), tuple, Message("Columns to leave out."))
    keep: tuple[str, ...] = _setting((), tuple, Message("Columns to use although they would be left out."))
    decimal: str | None = _setting(
        None,
        str,
        Message("The decimal mark, for numbers such as 150.000 that nothing else settles."),
        choices=(".", ","),
    )
    algorithm: str = _setting("c45", str, Message("How the tree is learned."), choices=("c45",))
    prune: bool = _setting(True, bool, Message("Cut back the branches that fit only noise."))
    pruning_confidence: float = _setting(0.25, float, Message("C4.5's CF. Smaller prunes more."), least=1e-6, most=0.5)
    min_cases: float = _setting(
        2, float, Message("C4.5's M: the cases that two branches of a test must have."), least=1
    )
    smoothing: float = _setting(
        15, float, Message("How strongly the confidence of small rules is tempered. 0 gives raw frequencies.")
    )

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Settings":
        """Check a user's settings. None stands for the default."""
        if unknown := [name for name in given if name not in RUBRICS]:
            raise RulegenError(
                "There is no setting '{name}'. {hint}", name=unknown[0], hint=suggestion(unknown[0], RUBRICS)
            )
        return cls(**{name: RUBRICS[name].checked(name, value) for name, value in given.items() if value is not None})


RUBRICS: dict[str, Rubric] = {setting.name: setting.metadata["rubric"] for setting in fields(Settings)}
