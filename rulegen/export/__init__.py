"""Rules to a format."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from rulegen.errors import RulegenError
from rulegen.export.files import write_file
from rulegen.export.templating import Folder, render
from rulegen.export.wording import ADVICE, IN_ORDER, KEYWORDS, conclusion, curve_line, heading, title
from rulegen.language import Message
from rulegen.records.recipe import Recipe
from rulegen.rules.diagnosis import Rules
from rulegen.rules.rule import Rule
from rulegen.rules.ruleset import RuleSet
from rulegen.schema import Origin, Schema


class Format(NamedTuple):
    suffix: str
    title: Message
    template: str | None = None


FORMATS = {
    "text": Format(".txt", Message("Text, which can be edited and loaded"), "rules.txt.jinja"),
    "json": Format(".json", Message("JSON")),
    "markdown": Format(".md", Message("Markdown"), "rules.md.jinja"),
    "html": Format(".html", Message("A page to print"), "rules.html.jinja"),
    "csv": Format(".csv", Message("CSV"), "rules.csv.jinja"),
    "xlsx": Format(".xlsx", Message("An Excel workbook")),
    "sqlite": Format(".sql", Message("SQL for SQLite"), "rules.sql.jinja"),
    "postgresql": Format(".sql", Message("SQL for PostgreSQL"), "rules.sql.jinja"),
    "mysql": Format(".sql", Message("SQL for MySQL and MariaDB"), "rules.sql.jinja"),
    "spark": Format(".sql", Message("SQL for Spark"), "rules.spark.sql.jinja"),
    "python": Format(".py", Message("A Python module"), "rules.py.jinja"),
    "clips": Format(".clp", Message("CLIPS"), "rules.clp.jinja"),
    "pmml": Format(".pmml", Message("PMML"), "rules.pmml.xml.jinja"),
}
_OTHER_NAMES = {"sql": "sqlite", "mariadb": "mysql"}
_DOCUMENTS = ("text", "markdown", "html", "csv", "xlsx")


def export(
    rules: Rules, recipe: Recipe, origin: Origin | None, format: str, lang: str, templates: Folder, table: str
) -> str | bytes:
    format = _known(format)
    if format == "json":
        return _json(rules, origin)
    comments = [title(rules.schema, len(rules), rules.cases, origin), ADVICE]
    comments += [IN_ORDER] * (not isinstance(rules, RuleSet))
    fields = _text_fields(rules, rules.schema, lang, comments) | {"origin": origin}
    if format not in _DOCUMENTS:
        from rulegen.export.programs import fields_of

        fields |= fields_of(format, rules, recipe, lang, table)
    elif format != "text":
        from rulegen.export import sheet

        fields |= sheet.fields_of(rules, recipe, lang)
        if format == "xlsx":
            return sheet.as_workbook(fields, lang)
    text = render(str(FORMATS[format].template), lang, templates, **fields)
    # Without the mark, Excel takes UTF-8 for the system's code page.
    return "\ufeff" + text if format == "csv" and not text.isascii() else text


def as_text(rules: Iterable[Rule], schema: Schema, lang: str) -> str:
    return render("rules.txt.jinja", lang, **_text_fields(rules, schema, lang, ()))


def copy_template(format: str, folder: str | Path) -> Path:
    """Put a format's template into a folder, to be changed there."""
    if not (name := FORMATS[_known(format)].template):
        raise RulegenError("The format {name} has no template.", name=format)
    path = Path(folder, name)
    if path.exists():
        raise RulegenError("{path} is there already. Move it away, or name another folder.", path=path)
    with suppress(OSError):  # Writing the file then says what is wrong.
        path.parent.mkdir()
    write_file(path, resources.files("rulegen.templates").joinpath(name).read_bytes())
    return path


def _known(format: str) -> str:
    name = _OTHER_NAMES.get(format, format)
    if name not in FORMATS:
        hint = Message("Choose from: {names}.", names=list(FORMATS))
        raise RulegenError("There is no format '{name}'. {hint}", name=format, hint=hint)
    return name


def _text_fields(rules: Iterable[Rule], schema: Schema, lang: str, comments: Iterable[Message]) -> dict[str, Any]:
    return {name: word.render(lang).ljust(4) for name, word in KEYWORDS.items()} | {
        "comments": [comment.render(lang) for comment in comments],
        "rules": rules,
        "schema": schema,
        "heading": partial(heading, lang=lang),
        "conclusion": lambda rule: conclusion(schema, rule.conclusion, lang, rule.concludes),
        "curve": partial(curve_line, lang=lang),
    }


def _json(rules: Rules, origin: Origin | None) -> str:
    document = {
        **(asdict(origin) if origin else {"version": None}),
        "task": rules.schema.task,
        **asdict(rules.schema),
        "rules": [{**vars(rule), "inherited": rule.inherited} for rule in rules],
        "surrogates": list(rules.surrogates()) if isinstance(rules, RuleSet) else [],
        "is_ordered": not isinstance(rules, RuleSet),
    }
    return json.dumps(document, default=vars, ensure_ascii=False) + "\n"
