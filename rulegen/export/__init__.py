"""Rules to a format."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial

from rulegen.errors import RulegenError, suggestion
from rulegen.export.templating import Folder, render
from rulegen.export.wording import ADVICE, IN_ORDER, KEYWORDS, conclusion, curve_line, heading, title
from rulegen.language import Message
from rulegen.records.recipe import Recipe
from rulegen.rules.diagnosis import Rules
from rulegen.rules.rule import Rule
from rulegen.rules.ruleset import RuleSet
from rulegen.schema import Origin, Schema


def export(
    rules: Rules, recipe: Recipe, origin: Origin | None, format: str, lang: str, templates: Folder, table: str
) -> str:
    if format == "text":
        comments = [title(rules.schema, len(rules), rules.cases, origin), ADVICE]
        return as_text(rules, rules.schema, lang, comments + [IN_ORDER] * (not isinstance(rules, RuleSet)))
    if format == "json":
        return _json(rules, origin)
    raise RulegenError("There is no format '{name}'. {hint}", name=format, hint=suggestion(format, ("text", "json")))


def as_text(rules: Iterable[Rule], schema: Schema, lang: str, comments: Iterable[Message] = ()) -> str:
    return render(
        "rules.txt.jinja",
        lang,
        **{name: word.render(lang).ljust(4) for name, word in KEYWORDS.items()},
        comments=[comment.render(lang) for comment in comments],
        rules=rules,
        heading=partial(heading, lang=lang),
        conclusion=lambda rule: conclusion(schema, rule.conclusion, lang, rule.concludes),
        curve=partial(curve_line, lang=lang),
    )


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
