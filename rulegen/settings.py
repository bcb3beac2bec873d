"""Every setting of `learn` and `build`, declared once. The command line's flags are made from this."""

import math
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from rulegen.errors import RulegenError, suggestion
from rulegen.language import Message


class Rubric(NamedTuple):
    """What a setting accepts.

    `kind` is str, bool, float, tuple for a list of column names, or dict for texts by column name.
    """

    kind: type
    help: Message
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


def _setting(default: Any, kind: type, help: Message, **limits: Any) -> Any:
    metadata = {"rubric": Rubric(kind, help, **limits)}
    return field(default_factory=dict, metadata=metadata) if kind is dict else field(default=default, metadata=metadata)


TYPES = ("numeric", "nominal", "verbatim", "tick", "list", "pressure", "birth-date", "visit-date")


@dataclass(frozen=True)
class RecordSettings:
    """Those that turn records into cases."""

    target: str | None = _setting(None, str, Message("The column that holds the diagnosis. Default: Hasil_Diagnosis."))
    exclude: tuple[str, ...] = _setting((), tuple, Message("Columns to leave out."))
    keep: tuple[str, ...] = _setting((), tuple, Message("Columns to use although they would be left out."))
    decimal: str | None = _setting(
        None,
        str,
        Message("The decimal mark, for numbers such as 150.000 that nothing else settles."),
        choices=(".", ","),
    )
    date_order: str | None = _setting(
        None, str, Message("Day or month first, for dates that nothing else settles."), choices=("dmy", "mdy")
    )
    visit_date: str | None = _setting(None, str, Message("The date of every visit, for ages from birth dates."))
    long: tuple[str, ...] = _setting(
        (), tuple, Message("For a row a finding: the columns of the case, the attribute and any value. Or: no.")
    )
    types: Mapping[str, tuple[str, ...]] = _setting(
        {}, dict, Message("How to read a column, as in Stadium=nominal."), choices=TYPES
    )
    units: Mapping[str, tuple[str, ...]] = _setting(
        {}, dict, Message("The unit of a column's plain numbers, as in Umur=bulan.")
    )
    missing_marks: Mapping[str, tuple[str, ...]] = _setting(
        {}, dict, Message("A value that means missing, as in Gula=999; * is any column.")
    )
    merge: Mapping[str, tuple[str, ...]] = _setting(
        {}, dict, Message('A value to read as another, as in "Diagnosis=DHF -> DBD".')
    )
    bands: Mapping[str, tuple[str, ...]] = _setting(
        {}, dict, Message('Names for ranges, as in "Umur=Balita < 5 <= Anak < 18 <= Dewasa".')
    )


@dataclass(frozen=True)
class Settings(RecordSettings):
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
        """Check a user's settings. None stands for the default, and `config` names a TOML file with more."""
        chosen = _checked({name: value for name, value in given.items() if name != "config"})
        lasting = _checked(_read_config(Path(given["config"]))) if given.get("config") else {}
        for name, opposite in ("keep", "exclude"), ("exclude", "keep"):
            overruled = {column.casefold() for entry in chosen.get(opposite, ()) for column in entry.split(",")}
            standing = (column for column in lasting.get(name, ()) if column.casefold() not in overruled)
            lasting[name] = tuple(standing)
        for name, value in chosen.items():
            if name in ("keep", "exclude"):
                lasting[name] += value
            elif isinstance(value, dict):
                lasting[name] = lasting.get(name, {}) | value
            elif value != ():
                lasting[name] = value
        return cls(**lasting)


def _checked(given: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := [name for name in given if name not in RUBRICS]:
        raise RulegenError(
            "There is no setting '{name}'. {hint}", name=unknown[0], hint=suggestion(unknown[0], RUBRICS)
        )
    return {name: RUBRICS[name].checked(name, value) for name, value in given.items() if value is not None}


def _read_config(path: Path) -> dict[str, Any]:
    try:
        return {name.replace("-", "_"): value for name, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
    except (OSError, ValueError) as error:
        raise RulegenError(
            "Cannot read the settings in {path}: {reason}. It must be a TOML file in UTF-8.",
            path=path,
            reason=getattr(error, "strerror", error),
        ) from None


RUBRICS: dict[str, Rubric] = {setting.name: setting.metadata["rubric"] for setting in fields(Settings)}
