"""Results as the terminal shows them."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from rulegen.export import as_text
from rulegen.export.wording import ADVICE, percent, title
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


def diagnosis_text(rules: RuleBase, diagnosis: Diagnosis, lang: str) -> str:
    likeliest = [f"{name} {percent(p)}" for name, p in diagnosis.differential.items() if p > 0]
    parts: list[Message | str] = [
        Message(
            "Diagnosis: {conclusion} (confidence {confidence}, status {status})",
            conclusion=diagnosis.conclusion,
            confidence=percent(diagnosis.confidence),
            status=Message("ok") if diagnosis.status == "ok" else Message("weak"),
        ),
        Message("Differential: {classes}", classes=likeliest[:_MOST_CLASSES]),
    ]
    if diagnosis.note:
        parts.append(diagnosis.note)
    shown = diagnosis.rules[:_MOST_RULES]
    if len(diagnosis.rules) > 1:
        weights = [f"{number} ({percent(weight)})" for number, weight in zip(shown, diagnosis.weights, strict=False)]
        parts.append(
            Message("{count} rules can apply. The heaviest: {rules}", count=len(diagnosis.rules), rules=weights)
        )
    return lines([*parts, as_text(map(rules.rule, shown), rules.schema.target, lang)], lang)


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
