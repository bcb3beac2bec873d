"""Settings as the fields of a form, and back."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.rubric import Rubric
from rulegen.settings import RUBRICS, RecordSettings, Settings
from rulegen.web.words import LABELS

OF_RECORDS = [each.name for each in fields(RecordSettings)]
OF_LEARNING = [name for name in RUBRICS if name not in OF_RECORDS]


class Field(NamedTuple):
    name: str
    rubric: Rubric
    text: str  # blank for the default
    default: object

    @property
    def label(self) -> Message | str:
        return LABELS.get(self.name, "")

    @property
    def kind(self) -> str:
        return self.rubric.kind.__name__


def fields_for(names: Iterable[str], settings: Mapping[str, Any]) -> list[Field]:
    usual = Settings()
    return [Field(name, RUBRICS[name], text_of(settings.get(name)), getattr(usual, name)) for name in names]


def settings_in(form: Mapping[str, str], names: Iterable[str]) -> dict[str, Any]:
    """Those that are filled in."""
    typed = {name: form.get(name, "").strip() for name in names}
    return {name: RUBRICS[name].checked(name, _value(name, text)) for name, text in typed.items() if text}


def as_typed(field: str) -> str:
    """A browser rewrites the line breaks in a field."""
    return field.replace("\r\n", "\n")


def text_of(value: Any, between: str = "\n") -> str:
    if isinstance(value, Mapping):
        return between.join(f"{column}={text}" for column, texts in value.items() for text in texts)
    if isinstance(value, list | tuple):
        return ", ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "")


def _value(name: str, text: str) -> object:
    kind = RUBRICS[name].kind
    if kind is dict:
        return [line for line in text.splitlines() if line.strip()]
    if kind in (int, float):
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise RulegenError("{name} must be a number, such as 2 or 0.25.", name=name) from None
    return text == "yes" if kind is bool else text


def of_records(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in OF_RECORDS}
