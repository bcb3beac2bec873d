"""The worksheet: the calculation behind a tree, node by node, as a student must show it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd

from rulegen.arithmetic.layout import Figure, Layout, Row
from rulegen.arithmetic.notes import formulas, treatment
from rulegen.arithmetic.pruning import Removal, removals
from rulegen.arithmetic.removed import pruning_blocks
from rulegen.arithmetic.steps import Step, steps_of
from rulegen.arithmetic.workbook import as_workbook
from rulegen.blocks import Block, Cell, Table, lines
from rulegen.errors import RulegenError
from rulegen.export.document import Document
from rulegen.export.templating import Folder, render
from rulegen.induction.replay import Replay
from rulegen.induction.sample import completed, weighted
from rulegen.language import Message
from rulegen.learning import learned
from rulegen.notices import progress
from rulegen.records.cases import prepare
from rulegen.records.costs import cost_matrix
from rulegen.rubric import Rubric
from rulegen.rulebase import RuleBase, checked_language
from rulegen.rules.outline import depth_within, place_named
from rulegen.schema import Cases
from rulegen.settings import Settings
from rulegen.tree import LEAF

OPTIONS = ("depth", "node", "decimals", "lang", "templates")

_USUAL_ENDS, _USUAL_CELLS, _MOST_CELLS = 60, 300_000, 5_000_000
_CLASSES_ALWAYS_SHOWN = 4


@dataclass(frozen=True)
class Worksheet(Document):
    SUFFIXES: ClassVar = {".txt": "text", ".html": "html", ".htm": "html", ".xlsx": "xlsx", ".json": "json"}

    rules: RuleBase
    steps: list[Step]
    removals: list[Removal]
    notes: list[Message]
    decimals: int
    lang: str
    templates: Folder

    def __repr__(self) -> str:
        return f"Worksheet(nodes={len(self.steps)})"

    def __str__(self) -> str:
        return str(self.export("text"))

    def _repr_html_(self) -> str:
        return render("worksheet_body.html.jinja", self.lang, self.templates, sheet=self)

    @cached_property
    def layout(self) -> Layout:
        has_cuts = any(candidate.cuts for step in self.steps for candidate in step.candidates)
        return Layout(self.rules.schema, self.rules.settings, has_cuts)

    @property
    def pruning(self) -> list[Block]:
        return list(pruning_blocks(self.removals, self.rules.settings))

    @property
    def onward(self) -> list[str]:
        """The nearest tests that are not shown."""
        shown = {step.node for step in self.steps}
        return [name for step in self.steps for name in step.onward if name not in shown]

    def table(self, step: Step) -> list[Row]:
        """The header first. Of many classes, only those that the node has."""
        layout, counts = self.layout, step.whole.counts
        absent = {
            c for c, n in zip(layout.counts, counts, strict=True) if not n and len(counts) > _CLASSES_ALWAYS_SHOWN
        }
        return [
            Row([self._shown(cell) for column, cell in enumerate(row.cells) if column not in absent], row.role)
            for row in (Row(list(layout.header), "header"), *layout.rows(step, 1))
        ]

    def _shown(self, cell: Cell | Figure) -> Cell:
        return cell.text(self.decimals) if isinstance(cell, Figure) else cell

    def _rendered(self, format: str) -> str | bytes:
        if format == "xlsx":
            notes = [self.rules.title, *self.notes]
            return as_workbook(self.layout, self.steps, notes, self.pruning, self.lang, self.decimals)
        if format == "html":
            return render("worksheet.html.jinja", self.lang, self.templates, sheet=self)
        if format == "json":
            parts = {"notes": self.notes, "steps": self.steps, "removals": self.removals}
            return json.dumps(parts, default=self._plain) + "\n"
        return lines(self._blocks(), self.lang)

    def _plain(self, value: object) -> object:
        return value.render(self.lang) if isinstance(value, Message) else vars(value)

    def _blocks(self) -> Iterator[Block]:
        yield from (self.rules.title, *self.notes)
        for step in self.steps:
            rows: list[Any] = [[*row.cells, "<-" * (row.role == "winner")] for row in self.table(step)]
            yield from ("", step.heading, "", Table(rows), "")
            yield from step.reasons
        yield from ("", *self.pruning)


def worksheet(frame: pd.DataFrame, target: str | None = None, **options: Any) -> Worksheet:
    """Of the tree that `learn` gives for the same settings. It starts at `node`, and has `depth` levels of tests."""
    shown = {name: options.pop(name) for name in OPTIONS if name in options}
    settings = Settings.of({"target": target, **options})
    prepared = prepare(frame, settings)
    return worksheet_of(learned(prepared.cases, prepared.recipe, settings), prepared.cases, **shown)


def worksheet_of(
    rules: RuleBase,
    cases: Cases,
    depth: int | None = None,
    node: str | None = None,
    decimals: int = 9,
    lang: str = "en",
    templates: Folder = None,
) -> Worksheet:
    """`rules` were learned from `cases`."""
    final, settings, schema = rules.grown, rules.settings, cases.schema
    decimals, lang = Rubric(int, most=15).checked("decimals", decimals), checked_language(lang)
    sample = weighted(patients := completed(cases, settings)[0], settings)
    replay, costs = Replay(sample, settings), cost_matrix(schema.classes, settings)
    grown, start = replay.tree, place_named(replay.tree, node)
    width, height = schema.labels + 9, sum(2 + (len(each.values or ()) or 2) for each in schema.attributes)
    ends = min(_USUAL_ENDS, 2 + _USUAL_CELLS // (width * height + 1))
    depth = depth_within(grown, start.node, ends) if depth is None else Rubric(int, least=1).checked("depth", depth)
    steps, cells = [], 0
    for step in steps_of(replay, start, depth, costs):
        steps.append(step)
        cells += sum(2 + len(candidate.branches) for candidate in step.candidates) * width
        if cells > _MOST_CELLS:
            raise RulegenError("The worksheet would have over {most} cells. Give a smaller --depth.", most=_MOST_CELLS)
        progress.info(Message("Working out node {name}", name=step.node))
    notes = list(formulas(settings, steps, is_weighted=replay.sample.weights is not None or bool(settings.costs)))
    notes += treatment(cases, patients, sample, settings)
    shown = sum(step.winner is not None for step in steps)
    if 0 < shown < (tests := int((grown.attribute != LEAF).sum())):
        notes.append(
            Message(
                "{shown} of the {count} tests that were grown are shown. Each can be chosen by its node.",
                shown=shown,
                count=tests,
            )
        )
    return Worksheet(rules, steps, list(removals(replay, final, costs)), notes, decimals, lang, templates)
