"""The templates of every format. A file of the same name in the user's folder takes the place of ours."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from rulegen.errors import RulegenError
from rulegen.export import wording
from rulegen.language import Message

Folder = str | os.PathLike[str] | None


def render(name: str, lang: str, folder: Folder = None, /, **fields: Any) -> str:
    if folder is None:
        return _environment(None).get_template(name).render(fields, lang=lang)
    if not Path(folder).is_dir():
        raise RulegenError("There is no folder of templates at {path}.", path=folder)
    try:
        return _environment(Path(folder).resolve()).get_template(name).render(fields, lang=lang)
    except RulegenError:
        raise
    except Exception as error:  # A user's template can fail in any way.
        place = f"{error.name}:{error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else name
        raise RulegenError("The template {name} fails: {reason}.", name=place, reason=error) from None


@jinja2.pass_context
def in_language(context: jinja2.runtime.Context, value: object) -> object:
    return value.render(context["lang"]) if isinstance(value, Message) else value


OPTIONS: dict[str, Any] = {
    "autoescape": jinja2.select_autoescape(["html.jinja", "xml.jinja"], default_for_string=False),
    "finalize": in_language,
    "keep_trailing_newline": True,
    "lstrip_blocks": True,
    "trim_blocks": True,
    "undefined": jinja2.StrictUndefined,
}


WORDS: dict[str, Any] = {
    "Message": Message,
    "ADVICE": wording.ADVICE,
    **{name: getattr(wording, name) for name in ("case_count", "concluded", "evidence", "percent", "premise")},
}
"""What every template can use."""


@cache
def _environment(folder: Path | None) -> jinja2.Environment:
    folders = [*filter(None, [folder]), Path(str(files("rulegen.templates")))]
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(folders, encoding="utf-8-sig"), **OPTIONS)
    environment.globals |= WORDS
    return environment
