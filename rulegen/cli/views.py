"""Results as the terminal shows them."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from rulegen.export import as_text
from rulegen.export.wording import ADVICE, conclusion, percent, title
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.diagnosis import Diagnosis

_MOST_CLASSES, _MOST_RULES = 5, 3


def as_json(result: object) -> str:
    return json.dumps(result, ensure_ascii=False, indent=2, default=asdict) + "\n"


def lines(parts: Iterable[Message | str], lang: str) -> str:
    return "".join(
        (part.render(lang) if isinstance(part, Message) else part.removesuffix("\n")) + "\n" for part in parts
    )


def build_summary(rules: RuleBase) -> dict[str, Any]:
    return {
        **(asdict(rules.origin) if rules.origin else {}),
        "target": rules.schema.target,
        "cases": round(rules.tree.cases[0]),
        "rules": len(rules),
        "left_out": rules.recipe.left_out,
    }


def build_text(rules: RuleBase, lang: str) -> str:
    origin = rules.origin
    parts = [Message("{title}. The rules are in Aturan.", title=title(rules.schema, rules.tree, origin))]
    if origin and origin.records_without_case is not None and (origin.records_without_case or not origin.derived_from):
        parts.append(Message("Records in Rekam_Medis without a case: {count}.", count=origin.records_without_case))
        if origin.records_without_case and not origin.derived_from:
            parts.append(Message("To learn from the records instead: rulegen build --table Rekam_Medis"))
    return lines(parts, lang)


def cp_text(rules: RuleBase, lang: str) -> str:
    headers = {
        "cp": "cp",
        "splits": Message("splits").render(lang),
        "rules": Message("rules").render(lang),
        "error": Message("training error").render(lang),
        "xerror": "xerror",
        "xstd": "xstd",
    }
    table = [vars(row) for row in rules.cp_table]
    shown = [name for name in headers if table[0][name] is not None]
    rows = [
        [headers[name] for name in shown],
        *([f"{row[name]:.{10 if name == 'cp' else 6}g}" for name in shown] for row in table),
    ]
    advice = Message("To keep one of these sizes: rulegen prune --cp X")
    return lines([*("".join(cell.rjust(17) for cell in row) for row in rows), advice], lang)


def diagnosis_text(rules: RuleBase, diagnosis: Diagnosis, lang: str) -> str:
    likeliest = [f"{name} {percent(p)}" for name, p in diagnosis.differential.items() if p > 0]
    status = Message("ok") if diagnosis.status == "ok" else Message("weak")
    parts: list[Message | str]
    if diagnosis.confidence is None:
        said = conclusion(rules.schema, diagnosis.conclusion, lang)
        parts = [Message("Prediction: {conclusion} (status {status})", conclusion=said, status=status)]
    else:
        parts = [
            Message(
                "Diagnosis: {conclusion} (confidence {confidence}, status {status})",
                conclusion=diagnosis.conclusion,
                confidence=percent(diagnosis.confidence),
                status=status,
            ),
            Message("Differential: {classes}", classes=likeliest[:_MOST_CLASSES]),
        ]
        if diagnosis.conclusion != next(iter(diagnosis.differential)):
            parts.append(Message("It is not the likeliest, but it would cost the most to miss."))
    if diagnosis.note:
        parts.append(diagnosis.note)
    shown = diagnosis.rules[:_MOST_RULES]
    if len(diagnosis.rules) > 1:
        weights = [f"{number} ({percent(weight)})" for number, weight in zip(shown, diagnosis.weights, strict=False)]
        parts.append(
            Message("{count} rules can apply. The heaviest: {rules}", count=len(diagnosis.rules), rules=weights)
        )
    return lines([*parts, as_text(map(rules.rule, shown), rules.schema, lang)], lang)


def demo_text(rules: RuleBase, patient: dict[str, str], diagnoses: list[Diagnosis], lang: str) -> str:
    tested, untested = (diagnosis_text(rules, diagnosis, lang) for diagnosis in diagnoses)
    parts: list[Message | str] = [
        Message(
            "This demo uses synthetic records. They describe no real patient, and the rules are not for clinical use."
        ),
        "\n$ rulegen build",
        build_text(rules, lang),
        "\n$ rulegen rules",
        rules.export("text", lang),
        "\n$ rulegen diagnose " + " ".join(f"{name}={value}" for name, value in patient.items()),
        tested,
        "",
        Message("The same patient, before the platelet count (Trombosit) is known:"),
        untested,
        "",
        ADVICE,
        Message("To start on your own records: rulegen import FILE"),
    ]
    return lines(parts, lang)
