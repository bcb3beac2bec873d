"""Results as the terminal shows them."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import Any

from rulegen.export.wording import title
from rulegen.language import Message, printable
from rulegen.rulebase import RuleBase


def as_json(result: object) -> str:
    return (
        json.dumps(
            result,
            ensure_ascii=False,
            indent=2,
            default=lambda each: each.isoformat() if isinstance(each, datetime) else vars(each),
        )
        + "\n"
    )


def lines(parts: Iterable[Message | str], lang: str) -> str:
    return "".join(
        (part.render(lang) if isinstance(part, Message) else part.removesuffix("\n")) + "\n" for part in parts
    )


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
    named = title(rules.schema, len(rules), rules.cases, origin)
    parts = [
        Message("{title}. The rules are in Aturan.", title=named) if is_active else Message("{title}.", title=named)
    ]
    if origin and origin.records_without_case is not None and (origin.records_without_case or not origin.derived_from):
        parts.append(Message("Records in Rekam_Medis without a case: {count}.", count=origin.records_without_case))
        if origin.records_without_case and not origin.derived_from:
            parts.append(Message("To learn from the records instead: rulegen build --table Rekam_Medis"))
    return lines(parts, lang)


def table(rows: list[list[Message | str]], lang: str) -> str:
    cells = [[printable(cell if isinstance(cell, str) else cell.render(lang)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)


def cp_text(rules: RuleBase, lang: str) -> str:
    headers: dict[str, Message | str] = {"cp": "cp", "splits": Message("splits"), "rules": Message("rules")}
    headers |= {"error": Message("training error"), "xerror": "xerror", "xstd": "xstd"}
    rows = [vars(row) for row in rules.cp_table]
    shown = [name for name in headers if rows[0][name] is not None]
    figures: list[list[Message | str]] = [
        [f"{row[name]:.{10 if name == 'cp' else 6}g}" for name in shown] for row in rows
    ]
    advice = Message("To keep one of these sizes: rulegen prune --cp X")
    return lines([table([[headers[name] for name in shown], *figures], lang), advice], lang)
