"""What a setting accepts."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import field
from numbers import Real
from typing import Any, NamedTuple

from rulegen.errors import RulegenError
from rulegen.language import Message


class Rubric(NamedTuple):
    """What a setting accepts.

    `kind` is str, bool, int, float, tuple for a list of column names, or dict for texts by column name.
    """

    kind: type
    help: Message | None = None
    choices: tuple[str, ...] = ()
    least: float = 0
    most: float = math.inf

    def checked(self, name: str, value: Any) -> Any:
        if self.kind is tuple:
            return _texts(value)
        if self.kind is dict:
            one = self._replace(kind=str)
            return {column: tuple(one.checked(name, t) for t in texts) for column, texts in _by_column(name, value)}
        if self.kind is bool:
            if value not in (True, False):
                raise RulegenError("{name} must be True or False.", name=name)
            return bool(value)
        if self.kind in (int, float):
            if isinstance(value, Real) and self.least <= float(value) <= self.most and math.isfinite(value):
                if self.kind is int and float(value) % 1:
                    raise RulegenError("{name} must be a whole number.", name=name)
                return self.kind(float(value))
            if self.most == math.inf:
                raise RulegenError("{name} must be a number, at least {least:g}.", name=name, least=self.least)
            raise RulegenError(
                "{name} must be a number from {least:g} to {most:.10g}.", name=name, least=self.least, most=self.most
            )
        if self.choices and value not in self.choices:
            raise RulegenError("{name} must be one of: {choices}.", name=name, choices=[f"'{c}'" for c in self.choices])
        return str(value)


def _texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        return tuple(f"{old} -> {new}" for old, new in value.items())
    return tuple(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else (str(value),)


def _by_column(name: str, value: Any) -> Iterable[tuple[str, tuple[str, ...]]]:
    """From a mapping, or from the command line's COLUMN=TEXT."""
    if isinstance(value, Mapping):
        return [(str(column), texts) for column, given in value.items() if (texts := _texts(given))]
    found: dict[str, tuple[str, ...]] = {}
    for entry in _texts(value):
        column, equals, text = map(str.strip, entry.partition("="))
        if not equals:
            raise RulegenError("{name} takes COLUMN=VALUE, not '{entry}'.", name=name, entry=entry)
        found[column] = (*found.get(column, ()), text)
    return found.items()


def setting(default: Any, kind: type, help: Message, **limits: Any) -> Any:
    metadata = {"rubric": Rubric(kind, help, **limits)}
    return field(default_factory=dict, metadata=metadata) if kind is dict else field(default=default, metadata=metadata)
