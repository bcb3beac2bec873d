"""The rules as a table with a row for each: for Markdown, HTML, CSV and Excel."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import xlsxwriter

from rulegen.errors import RulegenError
from rulegen.export.legend import legend
from rulegen.export.naming import inert
from rulegen.export.wording import KEYWORDS, case_count, figure, percent
from rulegen.export.workbook import LONGEST_CELL, write_text
from rulegen.language import Message, printable
from rulegen.records.recipe import Recipe
from rulegen.rules.diagnosis import Rules
from rulegen.rules.rule import Rule

Cell = str | float | None

_MARKUP = re.compile(r"[\\`*\[\]|&~$]|<(?!=? )|(?<![^\W_])_|_(?![^\W_])")


class Figure(NamedTuple):
    field: str  # of a rule
    title: Message
    show: Callable[[float], object]
    in_excel: str = "General"

    def of(self, rule: Rule) -> float | None:
        value: float | None = getattr(rule, self.field)
        return value

    def shown(self, rule: Rule) -> object:
        return "" if (value := self.of(rule)) is None else self.show(value)


def _count(cases: float) -> str:
    return case_count(cases) if cases > 1e-9 else "0"


_CASES = Figure("cases", Message("Cases"), _count)
_FIGURES = {
    "classification": [
        Figure("confidence", Message("Confidence"), percent, "0.0%"),
        _CASES,
        Figure("errors", Message("Errors"), _count),
        Figure("lift", Message("Lift"), "{:.1f}".format, "0.0"),
    ],
    "regression": [Figure("spread", Message("SD"), figure), _CASES],
    "survival": [
        Figure("lower", Message("Lower 95% limit"), figure),
        Figure("upper", Message("Upper 95% limit"), figure),
        _CASES,
        Figure("events", Message("Events"), _count),
    ],
}


def fields_of(rules: Rules, recipe: Recipe, lang: str) -> dict[str, Any]:
    schema, listed = rules.schema, list(rules)
    figures = [each for each in _FIGURES[schema.task] if rules.cases]
    anyone, conjunction = KEYWORDS["anyone"].render(lang), f" {KEYWORDS['and_'].render(lang)} "
    value = {"regression": Message("Mean"), "survival": Message("Median")}.get(schema.task, Message("Conclusion"))
    titles = [Message("Rule"), Message("Premise"), Message("Attribute"), value, *(each.title for each in figures)]

    def row(rule: Rule) -> list[Cell]:
        concluded = figure(None) if schema.event and isinstance(rule.conclusion, str) else rule.conclusion
        return [
            rule.number,
            conjunction.join(rule.clauses) or anyone,
            rule.concludes or schema.target,
            concluded.render(lang) if isinstance(concluded, Message) else concluded,
            *(each.of(rule) for each in figures),
        ]

    tested = {condition.attribute for rule in listed for condition in rule.conditions}
    return {
        "rules": listed,
        "figures": figures,
        "titles": [title.render(lang) for title in titles],
        "rows": list(map(row, listed)),
        "legend": legend((attribute for attribute in schema.attributes if attribute.name in tested), recipe, lang),
        "csv": csv_line,
        "markdown": markdown,
    }


def csv_line(cells: Iterable[Cell]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(
        inert(cell) if isinstance(cell, str) else cell if cell is None else f"{cell:.12g}" for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")


def markdown(text: str) -> str:
    """As plain text in a line or a table's cell."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def as_workbook(fields: dict[str, Any], lang: str) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        head, wrapped = book.add_format({"bold": True, "bottom": 1}), {"text_wrap": True, "valign": "top"}
        rules, notes = (book.add_worksheet(name.render(lang)) for name in (Message("Rules"), Message("Notes")))
        formats = ["General"] * 4 + [each.in_excel for each in fields["figures"]]
        styles = [book.add_format(wrapped | {"num_format": each}) for each in formats]
        for column, (width, style) in enumerate(zip([9, 80, 20, 22, *[14] * len(styles)], styles, strict=False)):
            rules.set_column(column, column, width, style)
        rules.set_row(0, None, head)
        rules.freeze_panes(1, 1)
        rules.autofilter(0, 0, len(fields["rows"]), len(styles) - 1)
        rules.repeat_rows(0)
        rules.set_landscape()
        rules.fit_to_pages(1, 0)
        notes.set_column(0, 0, 28)
        _fill(rules, [fields["titles"], *fields["rows"]])
        explained = [(name, takes[:LONGEST_CELL]) for name, takes in fields["legend"].items()]
        _fill(notes, [*zip(fields["comments"]), (), *explained])
    return content.getvalue()


def _fill(sheet: Any, rows: Iterable[Iterable[Cell]]) -> None:
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if not isinstance(cell, str):
                sheet.write(row, column, cell)
            elif len(cell) > LONGEST_CELL:
                raise RulegenError("Rule {number} is too long for a cell of Excel. Export it as CSV.", number=row)
            else:
                write_text(sheet, row, column, cell)
