"""A Python module: the matcher's and the readers' own source, and the arrays that they work on."""

import re
from base64 import b64encode
from typing import Any

from rulegen.export.programs.source import copy_of
from rulegen.language import translations
from rulegen.records.recipe import Recipe
from rulegen.rules.diagnosis import Rules
from rulegen.rules.ruleset import RuleSet

_WANTED = {
    "rulegen.records.cells": ["cell_text", "is_void", "value_key"],
    "rulegen.records.names": ["Names"],
    "rulegen.records.readers": ["reader_for"],
    "rulegen.rules.diagnosis": ["note_of", "status_of"],
    "rulegen.rules.matcher": ["NEEDED", "weigh"],
}
_IN_THE_TEMPLATE = ("np", "cell_number", "translations", "Recipe", "Rules", "RuleList")
_MOST_SPELT_OUT = 100_000  # numbers in a table. Digits are slow to write, and slower for Python to compile.
_LINE = re.compile(r"\S.{0,109}(?= |$)")


def fields_of(rules: Rules, recipe: Recipe, lang: str) -> dict[str, Any]:
    network = type(rules.network)
    wanted = [(module, name) for module, names in _WANTED.items() for name in names]
    copy = copy_of([*wanted, (network.__module__, network.__name__)], _IN_THE_TEMPLATE)
    names = {attribute.name for attribute in rules.schema.attributes}
    by_node = []
    if isinstance(rules, RuleSet) and not rules.schema.classes:
        by_node = list(map(rules.conclusion, range(len(rules.tree))))
    return {
        "source": copy,
        "translated": {english: translations(lang)[english] for english in copy.messages} if lang != "en" else {},
        "recipe": {
            field: {name: each for name, each in getattr(recipe, field).items() if name in names}
            for field in ("replacements", "scales", "bands", "synonyms")
        },
        "verbatim": recipe.verbatim,
        "raw": {
            source: list(step.products)
            for step in recipe.derivations
            for source in step.sources
            if source not in step.products
        },
        "by_node": by_node,
        "is_list": not isinstance(rules, RuleSet),
        "literal": literal,
    }


def literal(value: Any, indent: str = "") -> str:
    """Source for data, which needs the names `inf`, `nan`, `Table` and `unpacked`."""
    inner = indent + "    "
    if hasattr(value, "_asdict"):
        fields = "".join(f"{inner}{name}={literal(each, inner)},\n" for name, each in value._asdict().items())
        return f"{type(value).__name__}(\n{fields}{indent})"
    if getattr(value, "ndim", None) == 2 and value.size > _MOST_SPELT_OUT:
        rows = "".join(f'{inner}"{b64encode(row.tobytes()).decode()}",\n' for row in value.astype("<f8"))
        return f"Table(map(unpacked, [\n{rows}{indent}]))"
    if hasattr(value, "ndim"):
        return f"Table({literal(value.tolist(), indent)})" if value.ndim == 2 else literal(value.tolist(), indent)
    if len(text := repr(value)) < 90 or not isinstance(value, list | tuple | dict):
        return text
    if isinstance(value, dict):
        return "{\n" + "".join(f"{inner}{key!r}: {each!r},\n" for key, each in value.items()) + indent + "}"
    if all(isinstance(each, int | float) for each in value):
        return "[\n" + "".join(f"{inner}{line}\n" for line in _LINE.findall(text[1:-1])) + indent + "]"
    return "[\n" + "".join(f"{inner}{each!r},\n" for each in value) + indent + "]"
