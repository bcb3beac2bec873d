"""Versions, their differences, and what is amiss in edited rules, as the terminal shows them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rulegen.database.history import VersionSummary
from rulegen.export.blocks import Table, lines
from rulegen.export.wording import KEYWORDS, figure, premise
from rulegen.language import Message
from rulegen.rules.review import Review
from rulegen.rules.rule import Rule, written

if TYPE_CHECKING:
    from rulegen.comparison import Difference

_MOST_LINES = 20

_Parts = Iterator[Message | str]


def versions_text(versions: list[VersionSummary], lang: str) -> str:
    rows: list[list[Message | str]] = [
        [Message("version"), "UTC", Message("method"), "target", Message("rules"), Message("cases"), ""]
    ]
    for each in versions:
        method = Message("edited") if each.method == "edited" else each.method
        mark = Message("active") if each.is_active else ""
        rows.append(
            [
                str(each.version),
                f"{each.created_at:%Y-%m-%d %H:%M}",
                method,
                each.target,
                str(each.rules),
                str(each.cases),
                mark,
            ]
        )
    return Table(rows).text(lang)


def review_text(review: Review, lang: str) -> str:
    conflicts = [
        Message(
            "Conflict: rules {first} and {later} can fit one patient and disagree. Rule {first} wins.",
            first=first,
            later=later,
        )
        for first, later in review.conflicts
    ]
    unreachable = [
        Message("Unreachable: rule {number} can never decide.", number=number) for number in review.unreachable
    ]
    gaps = [Message("Gap: no rule applies if {premise}", premise=premise(gap)) for gap in review.gaps]
    parts = [*_abridged(conflicts), *_abridged(unreachable), *_abridged(gaps)]
    if not review.is_complete:
        parts.append(Message("The rules are too intricate to be checked in full."))
    return lines(
        parts or [Message("No new rule conflicts with another, each can decide, and one fits every patient.")], lang
    )


def difference_text(difference: "Difference", lang: str) -> str:
    d = difference
    parts: list[Message | str] = [
        Message(
            "From version {old} to {new}: {added} added, {removed} removed, "
            "{changed} with another conclusion, {same} unchanged.",
            old=d.old,
            new=d.new,
            added=len(d.added),
            removed=len(d.removed),
            changed=len(d.changed),
            same=d.unchanged,
        )
    ]
    parts += [
        Message("Setting {name}: {old} -> {new}", name=name, old=str(old), new=str(new))
        for name, (old, new) in d.settings.items()
    ]
    parts += [Message("The order of the rules has changed.")] * d.is_reordered
    if d.cases is not None:
        parts.append(
            Message("Cases that change diagnosis: {changed} of {cases}.", changed=d.cases_changed, cases=d.cases)
        )
        parts += _abridged(
            [Message("  {old} -> {new}: {count}", old=old or "-", new=new or "-", count=n) for old, new, n in d.moves]
        )
    parts += _abridged([_line("~", new, lang, was=old) for old, new in d.changed])
    for sign, rules in ("-", d.removed), ("+", d.added):
        parts += _abridged([_line(sign, rule, lang) for rule in rules])
    return lines(parts, lang)


def _line(sign: str, rule: Rule, lang: str, was: Rule | None = None) -> str:
    if_, then = (KEYWORDS[word].render(lang) for word in ("if_", "then"))
    concluded = " -> ".join(_concluded(each, lang) for each in (was, rule) if each)
    return f"{sign} {rule.number}. {if_} {premise(rule.conditions).render(lang)} {then} {concluded}"


def _concluded(rule: Rule, lang: str) -> str:
    value = (
        written(rule.conclusion) if isinstance(rule.conclusion, str) else lines([figure(rule.conclusion)], lang).strip()
    )
    return f"{written(rule.concludes)} = {value}" if rule.concludes else value


def _abridged(parts: Sequence[Message | str]) -> _Parts:
    yield from parts[:_MOST_LINES]
    if len(parts) > _MOST_LINES:
        yield Message("  and {count} more; --json lists them", count=len(parts) - _MOST_LINES)
