"""A step as the rows of a table. Each figure that follows from the counts has its spreadsheet formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name

from rulegen.arithmetic.candidates import Candidate, Group
from rulegen.arithmetic.reasons import SCORES
from rulegen.arithmetic.steps import Step
from rulegen.blocks import Cell
from rulegen.export.wording import in_short
from rulegen.language import Message
from rulegen.schema import Schema
from rulegen.settings import Settings

CASES = 3
"""The column of the number of cases. The counts follow it."""


class Figure(NamedTuple):
    value: float
    formula: str | None = None
    is_count: bool = False

    def text(self, decimals: int) -> str:
        return f"{self.value:.4f}".rstrip("0").removesuffix(".") if self.is_count else f"{self.value:.{decimals}f}"


@dataclass(frozen=True)
class Row:
    cells: list[Cell | Figure]
    role: str  # "total", "winner", "attribute" or "branch"


class Layout:
    def __init__(self, schema: Schema, settings: Settings, has_cuts: bool) -> None:
        self._criterion, self._is_binary, self._has_cuts = settings.criterion, settings.algorithm == "cart", has_cuts
        counted: list[Cell] = [Message("Censored"), Message("Events")] if schema.event else [*schema.classes]
        score = SCORES[settings.criterion]
        figures: dict[str | None, list[Cell]] = {
            "gini": ["Gini", score],
            "gain": ["Entropy", score],
            "phi": ["2·P(L)·P(R)", "Q(s|t)", score],
            "variance": [Message("Mean"), Message("Variance"), score],
        }
        multiway: list[Cell] = [
            "Entropy",
            *[Message("Thresholds Tried")] * has_cuts,
            "Gain",
            "Split Info",
            "Gain Ratio",
        ]
        self.counts = range(CASES + 1, CASES + 1 + len(counted))
        self.header: list[Cell] = ["Node", Message("Attribute"), Message("Value"), Message("Cases"), *counted]
        self.header += figures.get(settings.criterion, [score]) if self._is_binary else multiway
        self._impurity = self.counts.stop + (settings.criterion == "variance")

    def rows(self, step: Step, top: int) -> Iterator[Row]:
        """`top` is the number of the first, as a spreadsheet counts."""
        yield self._row([step.node, Message("Total"), "", *self._group(step.whole, top)], "total")
        at = top + 1
        for place, candidate in enumerate(step.candidates):
            first, last = at + 1, at + len(candidate.branches)
            known = self._group(candidate.known, at) if candidate.unknown else []
            is_barred = candidate.fault != "no-gain" if candidate.fault else candidate.score is None
            remarks = [Message("(not allowed)")] * is_barred + [Message("(known)")] * bool(known)
            cells: list[Any] = ["", candidate.attribute, Message("{values}", values=remarks), *known]
            scores = [] if candidate.score is None else self._scores(candidate, step.whole, top, at, first, last)
            cells += [""] * (len(self.header) - len(cells) - len(scores)) + scores
            yield Row(cells, "winner" if place == step.winner else "attribute")
            for row, branch in enumerate(candidate.branches, first):
                value = in_short(branch.condition) if branch.condition else ""
                yield self._row(["", "", value, *self._group(branch, row)])
            if candidate.unknown:
                counts = self._group(candidate.unknown, last + 1)[: 1 + len(self.counts)]
                yield self._row(["", "", Message("(unknown)"), *counts])
            at = last + 1 + bool(candidate.unknown)

    def _row(self, cells: list[Any], role: str = "branch") -> Row:
        return Row(cells + [""] * (len(self.header) - len(cells)), role)

    def _span(self, row: int) -> str:
        return f"{_cell(self.counts[0], row)}:{_cell(self.counts[-1], row)}"

    def _group(self, group: Group, row: int) -> list[Figure]:
        if group.mean is not None:
            return [Figure(group.cases, is_count=True), Figure(group.mean), Figure(group.impurity or 0)]
        cases, counts = _cell(CASES, row), self._span(row)
        figures = [Figure(group.cases, f"SUM({counts})", True), *(Figure(n, is_count=True) for n in group.counts)]
        impurity = f"1-SUMSQ({counts})/{cases}^2" if self._criterion == "gini" else _entropy(counts, cases)
        return figures + ([] if group.impurity is None else [Figure(group.impurity, f"IF({cases}=0,0,{impurity})")])

    def _scores(self, candidate: Candidate, whole: Group, top: int, at: int, first: int, last: int) -> list[Any]:
        assert candidate.score is not None
        total, known = _cell(CASES, top), at if candidate.unknown else top
        if self._criterion == "phi":
            return self._phi(candidate, whole, total, at)
        if whole.impurity is None:
            return [Figure(candidate.score)]
        after = f"SUMPRODUCT({_column(CASES, first, last)},{_column(self._impurity, first, last)})/{total}"
        share = f"{_cell(CASES, at)}/{total}*" if candidate.unknown else ""
        gain = f"{share}{_cell(self._impurity, known)}-{after}"
        if self._is_binary:
            return [Figure(candidate.score, gain)]
        cuts, gained, split = (_cell(len(self.header) - back, at) for back in (4, 3, 2))
        return [
            *[Figure(candidate.cuts, is_count=True) if candidate.cuts else ""] * self._has_cuts,
            Figure(candidate.score, gain + f"-LOG({cuts},2)/{total}" * bool(candidate.cuts)),
            Figure(candidate.split_info or 0, _entropy(_column(CASES, first, last + bool(candidate.unknown)), total)),
            Figure(candidate.gain_ratio or 0, f"IF({split}=0,0,{gained}/{split})"),
        ]

    def _phi(self, candidate: Candidate, whole: Group, total: str, at: int) -> list[Figure]:
        (left, right), score = (_cell(CASES, at + i) for i in (1, 2)), candidate.score or 0.0
        balance = 2 * candidate.branches[0].cases * candidate.branches[1].cases / whole.cases**2
        return [
            Figure(balance, f"2*{left}/{total}*{right}/{total}"),
            Figure(score / balance, f"SUMPRODUCT(ABS({self._span(at + 1)}/{left}-{self._span(at + 2)}/{right}))"),
            Figure(score, f"{_cell(self._impurity, at)}*{_cell(self._impurity + 1, at)}"),
        ]


def _cell(column: int, row: int) -> str:
    return f"{xl_col_to_name(column)}{row}"


def _column(column: int, first: int, last: int) -> str:
    return f"{_cell(column, first)}:{_cell(column, last)}"


def _entropy(counts: str, total: str) -> str:
    """Adding (x=0) makes the logarithm of an empty cell 0."""
    return f"-SUMPRODUCT({counts}/{total}*LOG({counts}/{total}+({counts}=0),2))"
