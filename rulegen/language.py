"""Text for people. It is written in English where it arises, and translated when it is shown."""

import locale
import os
import tomllib
from functools import cache
from importlib.resources import files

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
        return template.format_map({name: _Field(value, lang) for name, value in self.fields.items()})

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


class _Field:
    def __init__(self, value: object, lang: str) -> None:
        self.value, self.lang = value, lang

    def __format__(self, spec: str) -> str:
        value = self.value
        if isinstance(value, Message):
            return value.render(self.lang)
        if isinstance(value, list | tuple):
            return (spec or ", ").join(
                [printable(item) if isinstance(item, str) else format(_Field(item, self.lang)) for item in value]
            )
        if "/" in spec:
            one, many = spec.split("/")
            return f"{value} {one if str(value) == '1' else many}"
        return printable(format(value, spec))
