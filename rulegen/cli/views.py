"""Results as the terminal shows them."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Any

from rulegen.blocks import Table, lines
from rulegen.language import Message
from rulegen.rulebase import RuleBase


def as_json(result: object) -> str:
    def plain(each: object) -> object:
        return each.isoformat() if isinstance(each, datetime) else vars(each)

    return json.dumps(result, ensure_ascii=False, indent=2, default=plain) + "\n"


def build_summary(rules: RuleBase) -> dict[str, Any]:
    return {
        **(asdict(rules.origin) if rules.origin else {}),
        "target": rules.schema.target,
        "cases": round(rules.cases),
        "rules": len(rules),
        "left_out": rules.recipe.left_out,
    }


def build_text(rules: RuleBase, lang: str, is_active: bool = True) -> str:
    origin = rules.origin
    named = rules.title
    parts = [
        Message("{title}. The rules are in Aturan.", title=named) if is_active else Message("{title}.", title=named)
    ]
    if origin and origin.records_without_case is not None and (origin.records_without_case or not origin.derived_from):
        parts.append(Message("Records in Rekam_Medis without a case: {count}.", count=origin.records_without_case))
        if origin.records_without_case and not origin.derived_from:
            parts.append(Message("To learn from the records instead: rulegen build --table Rekam_Medis"))
    return lines(parts, lang)


def cp_text(rules: RuleBase, lang: str) -> str:
    headers: dict[str, Message | str] = {"cp": "cp", "splits": Message("splits"), "rules": Message("rules")}
    headers |= {"error": Message("training error"), "xerror": "xerror", "xstd": "xstd"}
    rows = [vars(row) for row in rules.cp_table]
    shown = [name for name in headers if rows[0][name] is not None]
    figures: list[list[Message | str]] = [
        [f"{row[name]:.{10 if name == 'cp' else 6}g}" for name in shown] for row in rows
    ]
    advice = Message("To keep one of these sizes: rulegen prune --cp X")
    return lines([Table([[headers[name] for name in shown], *figures]), advice], lang)


def importance_text(importance: dict[str, float], lang: str) -> str:
    total = sum(importance.values())
    rows = [[name, f"{figure:.4g}", f"{figure / total:.1%}"] for name, figure in importance.items()]
    return Table([[Message("Attribute"), Message("Importance"), Message("Share")], *rows]).text(lang)
