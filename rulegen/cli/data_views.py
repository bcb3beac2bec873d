"""The decisions about the records, and the description of the cases, as the terminal shows them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from rulegen.blocks import lines
from rulegen.language import Message, printable
from rulegen.records.cases import Preparation
from rulegen.records.description import ColumnDescription, Count, Description

_WIDEST_NAME, _MOST_VALUES = 28, 12


def cases_summary(prepared: Preparation, lang: str) -> dict[str, Any]:
    schema = prepared.cases.schema
    return {
        "rows": prepared.rows,
        "rows_without_case": prepared.rows_without_case,
        "cases": len(prepared.cases),
        "target": schema.target,
        "attributes": [attribute.name for attribute in schema.attributes],
        "left_out": prepared.recipe.left_out,
        "decisions": [vars(decision) | {"reason": decision.reason.render(lang)} for decision in prepared.decisions],
    }


def cases_text(prepared: Preparation, lang: str) -> str:
    title = Message(
        "{rows:row/rows} gave {cases:case/cases} with {attributes:attribute/attributes}.",
        rows=prepared.rows,
        cases=len(prepared.cases),
        attributes=len(prepared.cases.columns),
    )
    by_column = groupby(prepared.decisions, lambda decision: decision.column)
    body = _beside([(name, [each.told for each in decisions]) for name, decisions in by_column], lang)
    advice = Message("To overrule a decision, see: rulegen cases --help")
    return lines([title, "", *body, "", advice], lang)


def description_text(description: Description, lang: str) -> str:
    diagnoses = description.diagnoses
    target = description.target, [Message("the diagnosis"), *_counts(diagnoses, len(diagnoses))]
    of_target = [*_beside([target], lang), ""] if diagnoses else []
    of_columns = _beside([(column.name, list(_column(column))) for column in description.columns], lang)
    return lines([description.headline, "", *of_target, *of_columns, "", *description.remarks], lang)


def _beside(entries: list[tuple[str, list[Any]]], lang: str) -> Iterator[str]:
    """Each name with its lines to the right of it."""
    width = min(max((len(name) for name, _ in entries), default=0), _WIDEST_NAME)
    for name, parts in entries:
        if len(name) > width:
            yield printable(name)
        for i, line in enumerate(lines(parts, lang).splitlines()):
            yield f"{printable(name) if i == 0 and len(name) <= width else '':{width}}  {line}"


def _column(column: ColumnDescription) -> Iterator[Message | str]:
    yield Message(
        "{kind}; missing: {count} ({share:.1%})", kind=column.read_as, count=column.missing, share=column.missing_share
    )
    yield from _counts(column.counts or [], _MOST_VALUES)
    if column.summary:
        figures = {name: "-" if x is None else f"{float(f'{x:.6g}'):.12g}" for name, x in vars(column.summary).items()}
        yield Message("  mean {mean}, SD {sd}, minimum {min}, maximum {max}", **figures)
        yield Message("  median {median}, quartiles {q1} and {q3}", **figures)


def _counts(counts: list[Count], most: int) -> Iterable[Message | str]:
    width = len(str(counts[0].count)) if counts else 0
    yield from (f"  {c.count:{width}} {c.share:6.1%}  {printable(c.value)}" for c in counts[:most])
    if rest := counts[most:]:
        yield Message("  and {count:value/values} more; --json lists them", count=len(rest))
