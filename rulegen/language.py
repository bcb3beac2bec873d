"""Text for people. It is written in English where it arises, and translated when it is shown."""

import locale
import os
import tomllib
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

LANGUAGES = ("en", "id")


class Message:
    """An English template and its fields. `{n:case/cases}` prints a count with the right noun."""

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template = template
        self.fields = fields

    def render(self, lang: str = "en") -> str:
        template = self.template if lang == "en" else translations(lang)[self.template]
        if "{" not in template:
            return template
        return _Renderer(lang).vformat(template, (), self.fields)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"


@cache
def translations(lang: str) -> dict[str, str]:
    """The folder of a language has a file for each area of the product."""
    areas = (tomllib.loads(area.read_text(encoding="utf-8")) for area in files("rulegen").joinpath(lang).iterdir())
    return {english: translated for area in areas for english, translated in area.items()}


def default_language(chosen: str | None = None) -> str:
    system = (os.environ.get(name) for name in ("RULEGEN_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = chosen or next(filter(None, system), None) or locale.setlocale(locale.LC_CTYPE)
    code = "id" if name.startswith("Indonesian") else name[:2].lower()  # Windows spells it out.
    return code if code in LANGUAGES else "en"


def printable(text: str) -> str:
    """Escape control characters, so that a user's text cannot forge a line or drive a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


class _Renderer(Formatter):
    def __init__(self, lang: str) -> None:
        self.lang = lang

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return value.render(self.lang)
        if isinstance(value, list | tuple):
            texts = (printable(item) if isinstance(item, str) else self.format_field(item, "") for item in value)
            return (format_spec or ", ").join(texts)
        if "/" in format_spec:
            one, many = format_spec.split("/")
            return f"{value} {one if str(value) == '1' else many}"
        return printable(format(value, format_spec))
