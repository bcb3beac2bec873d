"""A patient's diagnosis with its reasons, as the terminal shows it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rulegen.blocks import Cell, Table, lines
from rulegen.cli.views import build_text
from rulegen.db.consultations import Saved
from rulegen.export import as_text
from rulegen.export.wording import ADVICE, conclusion, percent
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.diagnosis import Diagnosis
from rulegen.rules.listing import OTHER
from rulegen.rules.reasons import Reasons
from rulegen.rules.rule import written
from rulegen.views.patient import caveats, hints

if TYPE_CHECKING:
    from rulegen.similar import SimilarCase

_MOST_CLASSES, _MOST_RULES = 5, 3

_Parts = Iterator[Message | str]


def diagnosis_text(
    rules: RuleBase,
    diagnosis: Diagnosis,
    reasons: Reasons,
    lang: str,
    similar: Sequence["SimilarCase"] = (),
    saved: int | None = None,
) -> str:
    parts = [*_verdict(rules, diagnosis, lang), *filter(None, [diagnosis.note]), *hints(reasons)]
    parts += [*_rules(rules, diagnosis, reasons, lang), *(["", _similar(similar).text(lang)] if similar else ())]
    if saved:
        advice = Message("Saved. Once the true diagnosis is known: rulegen confirm {number} DIAGNOSIS", number=saved)
        parts += ["", advice]
    return lines(parts, lang)


def _verdict(rules: RuleBase, diagnosis: Diagnosis, lang: str) -> _Parts:
    likeliest = [f"{name} {percent(p)}" for name, p in diagnosis.differential.items() if p > 0][:_MOST_CLASSES]
    status = Message("ok") if diagnosis.status == "ok" else Message("weak")
    if diagnosis.conclusion is None:
        yield Message("No diagnosis.") if diagnosis.status == "no_rule" else Message("Undecided.")
    elif not rules.schema.classes:
        said = conclusion(rules.schema, diagnosis.conclusion, lang)
        yield Message("Prediction: {conclusion} (status {status})", conclusion=said, status=status)
    elif diagnosis.confidence is None:
        yield Message(
            "Diagnosis: {conclusion} (no confidence, as the cases cannot tell)", conclusion=diagnosis.conclusion
        )
    elif diagnosis.too_little_known:
        yield Message("No diagnosis yet (status {status}).", status=status)
        yield Message("So far, the rules lean to: {classes}", classes=likeliest)
    else:
        yield Message(
            "Diagnosis: {conclusion} (confidence {confidence}, status {status})",
            conclusion=diagnosis.conclusion,
            confidence=percent(diagnosis.confidence),
            status=status,
        )
        yield Message("Differential: {classes}", classes=likeliest)
        yield from caveats(rules, diagnosis)


def _rules(rules: RuleBase, diagnosis: Diagnosis, reasons: Reasons, lang: str) -> _Parts:
    weights = {
        n: weight for n, weight in zip(diagnosis.rules, diagnosis.weights, strict=True) if n not in diagnosis.chain
    }
    shown = list(weights)[:_MOST_RULES]
    if len(weights) > 1:
        heaviest = [f"{n} ({percent(weights[n])})" if diagnosis.differential else n for n in shown]
        yield Message("{count} rules can apply. The heaviest: {rules}", count=len(weights), rules=heaviest)
    if diagnosis.chain:
        yield Message("Chain of rules: {rules: -> }", rules=[*diagnosis.chain, *shown[:1]])
    for number in (*diagnosis.chain, *shown):
        yield as_text([rules.rule(number)], rules.schema, lang)
        values = {f.condition.attribute: f.value for f in reasons.findings if f.rule == number}
        if values:
            yield Message("     The patient: {findings}", findings=[_finding(*pair) for pair in values.items()])


def _finding(name: str, value: str | float | None) -> Message | str:
    if value is None:
        return Message("{name} unknown", name=written(name))
    if value == OTHER:
        return Message("{name} has another value", name=written(name))
    return f"{written(name)} = {written(value)}"


def saved_text(saved: list[Saved], lang: str) -> str:
    if not saved:
        return lines([Message("No consultation has been saved. Add --save to consult or diagnose.")], lang)
    rows: list[list[Message | str]] = [["No", "UTC", Message("version"), Message("concluded"), Message("confirmed")]]
    for each in saved:
        when = f"{each.created_at:%Y-%m-%d %H:%M}"
        rows.append([str(each.number), when, str(each.version), each.conclusion or "-", each.confirmed or "-"])
    return Table(rows).text(lang)


def demo_text(rules: RuleBase, patients: Sequence[dict[str, str]], lang: str) -> str:
    tested, untested = (diagnosis_text(rules, rules.diagnose(p, lang), rules.explain(p), lang) for p in patients)
    parts: list[Message | str] = [
        Message(
            "This demo uses synthetic records. They describe no real patient, and the rules are not for clinical use."
        ),
        "\n$ rulegen build",
        build_text(rules, lang),
        "\n$ rulegen rules",
        rules.export("text", lang),
        "\n$ rulegen diagnose " + " ".join(f"{name}={value}" for name, value in patients[0].items()),
        tested,
        "",
        Message("The same patient, before the platelet count (Trombosit) is known:"),
        untested,
        "",
        ADVICE,
        Message("To start on your own records: rulegen import FILE"),
    ]
    return lines(parts, lang)


def _similar(cases: Sequence["SimilarCase"]) -> Table:
    rows: list[list[Cell]] = [
        [Message("Similar past cases"), *(case.diagnosis for case in cases)],
        [Message("similarity"), *(f"{case.similarity:.0%}" for case in cases)],
    ]
    return Table(rows + [[name, *(case.findings[name] or "?" for case in cases)] for name in cases[0].findings])
