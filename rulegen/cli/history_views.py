"""Versions and their differences, as the terminal shows them."""

from typing import TYPE_CHECKING

from rulegen.blocks import Table, lines
from rulegen.db.summaries import VersionSummary
from rulegen.export.wording import KEYWORDS, figure, premise
from rulegen.language import Message
from rulegen.rules.rule import Rule, written
from rulegen.views.changes import abridged, difference_lines

if TYPE_CHECKING:
    from rulegen.comparison import Difference


def versions_text(versions: list[VersionSummary], lang: str) -> str:
    rows: list[list[Message | str]] = [
        [Message("version"), "UTC", Message("method"), "target", Message("rules"), Message("cases"), ""]
    ]
    for each in versions:
        method = Message("edited") if each.method == "edited" else each.method
        mark = Message("active") if each.is_active else ""
        when = f"{each.created_at:%Y-%m-%d %H:%M}"
        rows.append([str(each.version), when, method, each.target, str(each.rules), str(each.cases), mark])
    return Table(rows).text(lang)


def difference_text(d: "Difference", lang: str) -> str:
    parts: list[Message | str] = [*difference_lines(d)]
    parts += abridged([_line("~", new, lang, was=old) for old, new in d.changed])
    for sign, rules in ("-", d.removed), ("+", d.added):
        parts += abridged([_line(sign, rule, lang) for rule in rules])
    return lines(parts, lang)


def _line(sign: str, rule: Rule, lang: str, was: Rule | None = None) -> str:
    if_, then = (KEYWORDS[word].render(lang) for word in ("if_", "then"))
    concluded = " -> ".join(_concluded(each, lang) for each in (was, rule) if each)
    return f"{sign} {rule.number}. {if_} {premise(rule.conditions).render(lang)} {then} {concluded}"


def _concluded(rule: Rule, lang: str) -> str:
    said = rule.conclusion
    value = written(said) if isinstance(said, str) else lines([figure(said)], lang).strip()
    return f"{written(rule.concludes)} = {value}" if rule.concludes else value
