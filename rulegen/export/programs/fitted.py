"""The SQL export, fitted to a table that is at hand: to its columns, and to the ways its cells are spelt."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rulegen.errors import RulegenError, abridged
from rulegen.export.naming import free_name
from rulegen.export.programs import CONSTANTS
from rulegen.export.programs.dialects import Dialect
from rulegen.export.programs.findings import UNREAD, Finding
from rulegen.export.programs.program import OUTPUTS, Program
from rulegen.export.programs.sql import Sql, case
from rulegen.export.templating import render
from rulegen.records.coded import OneCell
from rulegen.records.patients import check_columns

MOST_SPELLINGS = 5000  # in one column. The query must stay within a server's packet.
_MOST_ARMS = 8

Fetch = Callable[[str], Iterable[Sequence[Any]]]


class FittedSql(Sql):
    def __init__(self, program: Program, dialect: Dialect, table: str, headers: Mapping[str, str]) -> None:
        """`headers` has each column's name in the database, with the header that it stands for."""
        super().__init__(program, dialect)
        named = {header: name for name, header in headers.items()}
        paired = program.reader.names.pair(named)
        _refuse_records(program, paired)
        check_columns(program.rules.tested, paired, [header for header in named if header not in paired.values()])
        self.outputs = {output: free_name(output, headers) for output in OUTPUTS}
        self._table, self._columns = table, {attribute: named[header] for attribute, header in paired.items()}
        self._spellings: dict[Finding, list[tuple[str, float | None]]] = {}

    def query(self, fetch: Fetch) -> str:
        """`fetch` runs the small queries that find the spellings which only the engine can read."""
        present = [finding for finding in self.program.findings if finding.name in self._columns]
        self._spellings = {finding: self._odd_spellings(finding, fetch) for finding in present}
        fields = {"program": self.program, "schema": self.program.schema, "dialect": self.dialect, "table": self._table}
        return render("rules.sql.jinja", "en", sql=self, comments=[], legend={}, **fields, **CONSTANTS)

    def source(self, table: str) -> str:
        return f"{self.dialect.table(table)} k"

    def cell(self, finding: Finding) -> str:
        name = self._columns.get(finding.name)
        return f"({self.dialect.as_text('NULL')})" if name is None else f"k.{self.dialect.name(name)}"

    def read(self, finding: Finding) -> str:
        """An absent column is unknown, even where an empty cell would say no."""
        if finding.name not in self._columns:
            return self._value(finding, None)
        if not (spellings := self._spellings.get(finding)):
            return super().read(finding)
        usual = super().read(finding)
        return case([(f"{usual} = {UNREAD}", self._looked_up(finding, spellings))], usual)

    def _odd_spellings(self, finding: Finding, fetch: Fetch) -> list[tuple[str, float | None]]:
        cell = self.cell(finding)
        found = fetch(
            f"SELECT DISTINCT {self.dialect.as_text(cell)}, {cell} FROM {self.source(self._table)} "
            f"WHERE {super().read(finding)} = {UNREAD} LIMIT {MOST_SPELLINGS}"
        )
        values = {_decoded(text): finding.value_of(cell) for text, cell in found if not isinstance(cell, bytes)}
        return sorted((text, value) for text, value in values.items() if "\0" not in text)

    def _looked_up(self, finding: Finding, spellings: list[tuple[str, float | None]]) -> str:
        """By halving, since a database tries the arms of a CASE one by one."""
        text, literal, middle = self.dialect.as_text(self.cell(finding)), self.dialect.text, len(spellings) // 2
        if len(spellings) <= _MOST_ARMS:
            return case([(literal(each), self._value(finding, value)) for each, value in spellings], str(UNREAD), text)
        lower, upper = (self._looked_up(finding, half) for half in (spellings[:middle], spellings[middle:]))
        return case([(f"{text} < {literal(spellings[middle][0])}", lower)], upper)

    def _value(self, finding: Finding, value: float | None) -> str:
        if value is None:
            return "NULLIF(0, 0)" if finding.values else self.dialect.number(None)
        return str(int(value)) if finding.values else self.dialect.threshold(value)


def _refuse_records(program: Program, paired: Mapping[str, str]) -> None:
    recipe, needed = program.reader.recipe, {finding.name for finding in program.findings}
    attributes = {attribute.name for attribute in program.schema.attributes}
    raw = [recipe.long.attribute] if recipe.long and recipe.long.attribute in paired else []
    for step in recipe.derivations:
        given = {name: OneCell("") for name in step.sources if name in paired}
        if given and needed.intersection(step.products) and step.apply(given):
            raw += [name for name in given if name not in attributes]
    if raw:
        raise RulegenError(
            "The table holds raw records: the rules need what rulegen works out from {names}, and --into cannot do "
            "that inside the database. Leave out --into, or give a table of cases like Kasus.",
            names=abridged(paired[name] for name in raw),
        )


def _decoded(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode(errors="replace")
