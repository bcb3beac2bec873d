"""The plots. None needs colour: curves differ by their dashes or have a panel each."""

import math
import threading
import warnings
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any, ClassVar

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rulegen.drawing.wrapping import wrapped
from rulegen.evaluation.assessment import Evaluation
from rulegen.evaluation.scores import ROC_GRID
from rulegen.evaluation.tuning import Tuning
from rulegen.export.document import Document
from rulegen.export.wording import case_count
from rulegen.language import Message
from rulegen.reporting.tables import NAMES
from rulegen.rules.survival import Curve, curve_of
from rulegen.schema import Floats
from rulegen.tree import Tree

MOST = 30
"""Bars, panels or classes in one plot. The largest are shown."""

_INK, _PALE = "#1f4e79", "#9aa5b1"
_DASHES = ("-", "--", "-.", ":")
_STYLE: Any = {
    "font.family": ["DejaVu Sans", "sans-serif"],
    "font.size": 9,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rulegen",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "figure.titlesize": 11,
    "figure.labelsize": 9,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
}
_styled = threading.Lock()  # matplotlib's style is the whole process's.


class Canvas:
    def __init__(self, lang: str) -> None:
        self.figure, self.lang = Figure(), lang

    def words(self, text: Message | str, width: int = 70) -> str:
        return "\n".join(wrapped(text, self.lang, width))

    def axes(self, width: float, height: float, x: Message | str, y: Message | str) -> Any:
        self.figure.set_size_inches(width, height)
        return self.figure.add_subplot(xlabel=self.words(x), ylabel=self.words(y, 45))

    def panels(self, titles: Sequence[Message | str], x: Message | str, y: Message | str) -> list[Any]:
        columns, named = min(len(titles), 4), [self.words(title, 26) for title in titles]
        rows = math.ceil(len(titles) / columns)
        self.figure.set_size_inches(0.6 + 1.8 * columns, 0.8 + rows * (1.5 + 0.15 * _lines(named)))
        self.figure.supxlabel(self.words(x))
        self.figure.supylabel(self.words(y))
        return [self.figure.add_subplot(rows, columns, i, title=title) for i, title in enumerate(named, 1)]


@dataclass(frozen=True)
class Plot(Document):
    SUFFIXES: ClassVar = {".svg": "svg", ".png": "png", ".pdf": "pdf"}

    title: Message
    paint: Callable[[Canvas], None]
    lang: str

    def _repr_svg_(self) -> str:
        return str(self.export("svg"))

    def _rendered(self, format: str) -> str | bytes:
        content = BytesIO()
        with _styled, mpl.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            self.paint(canvas := Canvas(self.lang))
            canvas.figure.suptitle(canvas.words(self.title, int(11 * canvas.figure.get_figwidth())), weight="bold")
            canvas.figure.savefig(content, format=format, dpi=200, metadata={"Date": None} if format == "svg" else None)
        return content.getvalue().decode() if format == "svg" else content.getvalue()


def of_the_largest(title: Message, all_of_them: Sized) -> Message:
    if len(all_of_them) <= MOST:
        return title
    return Message("{title}: the {most} largest of {count}", title=title, most=MOST, count=len(all_of_them))


def of_evaluation(name: str, found: Evaluation) -> tuple[Message, Callable[[Canvas], None]] | None:
    """The title and the painter of "confusion", "roc" or "calibration", if the evaluation has what it needs."""
    if not found.confusion or (name == "roc" and not found.roc_by_class):
        return None
    classes = found.confusion.classes
    title, paint = {
        "confusion": (of_the_largest(Message("Confusion matrix"), classes), confusion),
        "roc": (of_the_largest(Message("ROC curves"), classes), roc),
        "calibration": (Message("Calibration"), calibration),
    }[name]
    return title, partial(paint, found=found)


def bars(canvas: Canvas, figures: dict[str, tuple[float, str]], what: Message) -> None:
    """Each name has its length and its label. The longest comes first."""
    names = [canvas.words(name, 36) for name in list(figures)[:MOST]]
    lengths, labels = zip(*list(figures.values())[:MOST], strict=True)
    axes = canvas.axes(6.5, 1 + len(names) * (0.1 + 0.15 * _lines(names)), what, "")
    axes.bar_label(axes.barh(range(len(names)), lengths, color=_INK), labels, padding=3)
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(len(names) - 0.4, -0.6), xlim=(0, 1.35 * lengths[0]), xticks=[])
    axes.spines["bottom"].set_visible(False)


def histogram(canvas: Canvas, numbers: Floats, sizes: Floats, name: str) -> None:
    axes = canvas.axes(6.5, 3, name, Message("Cases"))
    axes.hist(numbers, min(30, 1 + int(len(numbers) ** 0.5)), weights=sizes, color=_INK, edgecolor="white")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))


def confusion(canvas: Canvas, found: Evaluation) -> None:
    assert found.confusion
    whole, kept = np.array(found.confusion.matrix), _commonest(found)
    matrix, count = whole[np.ix_(kept, kept)], len(kept)
    names = [canvas.words(found.confusion.classes[i], 24 if count < 8 else 40) for i in kept]
    cell = max(min(0.7, 4 / count), 0.08 * len(f"{matrix.max():.0f}") + 0.16, 0.04 + 0.14 * _lines(names))
    side = 1 + count * cell + 0.07 * max(len(line) for name in names for line in name.split("\n"))
    axes = canvas.axes(max(side, 4.5), side + 0.4, Message("True"), Message("Predicted"))
    shares = matrix / np.maximum(whole.sum(axis=0)[kept], 1e-12)
    axes.pcolormesh(
        *[np.arange(count + 1) - 0.5] * 2, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="#e4e7eb", linewidth=0.3
    )
    for row, column in np.argwhere(matrix > 0 if count > 5 else matrix >= 0).tolist():
        text = f"{matrix[row, column]:.{int(matrix[row, column] < 9.95 or count < 8)}f}".removesuffix(".0")
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, size=9 if count < 8 else 7.5)
    axes.set_xticks(range(count), names, rotation=0 if max(map(len, names)) * 0.08 < cell else 90)
    axes.set_yticks(range(count), names)
    axes.set(aspect="equal", ylim=(count - 0.5, -0.5))


def roc(canvas: Canvas, found: Evaluation) -> None:
    assert found.confusion
    classes, x, y = found.confusion.classes, Message("1 - specificity"), NAMES["sensitivity"]
    names = [found.positive] if found.positive and len(classes) == 2 else [classes[i] for i in _commonest(found)]
    names = [name for name in names if name in found.roc_by_class]
    panels = canvas.panels(names, x, y) if len(names) > 1 else [canvas.axes(4.5, 4.4, x, y)]
    for name, axes in zip(names, panels, strict=False):
        axes.plot([0, 1], [0, 1], color=_PALE, linestyle="--", linewidth=0.8)
        axes.plot([0, *ROC_GRID], [0, *found.roc_by_class[name]], color=_INK, clip_on=False)
        axes.text(1, 0.04, f"AUC {found.auc_by_class[name]:.3f}", ha="right")
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_title(axes.get_title() or canvas.words(name, 50))


def calibration(canvas: Canvas, found: Evaluation) -> None:
    axes = canvas.axes(4.5, 4.6, Message("Confidence"), Message("Share that was right"))
    confidence, accuracy, cases = np.array([(b.confidence, b.accuracy, b.cases) for b in found.calibration]).T
    axes.plot([0, 1], [0, 1], color=_PALE, linestyle="--", linewidth=0.8)
    axes.plot(confidence, accuracy, color=_INK, linewidth=1)
    areas = 10 + 250 * cases / cases.max()
    axes.scatter(confidence, accuracy, areas, _INK, edgecolors="white", zorder=3, clip_on=False)
    axes.set(xlim=(0, 1.04), ylim=(0, 1.04), title=canvas.words(Message("A larger dot has more patients.")))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))


def tuning(canvas: Canvas, tuned: Tuning) -> None:
    name, values = next(iter(tuned.trials[0].scores)), [trial.value for trial in tuned.trials]
    x = Message("{setting}, and the number of rules", setting=tuned.setting.replace("_", "-"))
    axes = canvas.axes(max(6.5, 0.6 * len(values)), 3.6, x, NAMES[name])
    scores, errors = np.array([(t.scores[name], t.standard_error) for t in tuned.trials], float).T
    axes.errorbar(range(len(values)), scores, errors, color=_INK, marker="o", markersize=4, capsize=3, linewidth=1)
    marks = (tuned.best, "o", Message("best")), (tuned.one_se, "s", Message("smallest within one standard error"))
    for value, marker, text in marks:
        at = values.index(value)
        axes.plot(at, scores[at], marker, markersize=13, fillstyle="none", color="black", label=canvas.words(text))
    axes.set_xticks(range(len(values)), [f"{trial.value:g}\n({trial.rules:.0f})" for trial in tuned.trials])
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def survival(canvas: Canvas, tree: Tree, target: str) -> None:
    numbers = np.sort(np.argsort(-tree.cases[tree.leaves], kind="stable")[:MOST]).tolist()
    everyone, y = curve_of(tree, 0), Message("Share without the event")
    cases = (Message("{count:case/cases}", count=case_count(tree.cases[tree.leaves[n]])) for n in numbers)
    titles = [
        Message("Rule {number} ({figures})", number=n + 1, figures=c) for n, c in zip(numbers, cases, strict=True)
    ]
    x = Message("{time}. The pale curve is that of all cases.", time=target)
    is_together = len(numbers) <= len(_DASHES)
    panels = [canvas.axes(6.5, 4, target, y)] * len(numbers) if is_together else canvas.panels(titles, x, y)
    for place, (number, axes) in enumerate(zip(numbers, panels, strict=True)):
        if not is_together:
            _steps(axes, everyone, color=_PALE, linewidth=0.8)
        dashes, label = _DASHES[place * is_together], canvas.words(titles[place])
        _steps(axes, curve_of(tree, tree.leaves[number]), color=_INK, linestyle=dashes, label=label)
        axes.set(xlim=(0, everyone.last or 1), ylim=(0, 1.03))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if is_together:
        panels[0].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def _steps(axes: Any, curve: Curve, **style: Any) -> None:
    levels = np.append(1.0, curve.survival)
    axes.step([0, *curve.times, curve.last], np.append(levels, levels[-1]), where="post", **style)


def _commonest(found: Evaluation) -> list[int]:
    assert found.confusion
    return sorted(np.argsort(-np.sum(found.confusion.matrix, axis=0), kind="stable")[:MOST].tolist())


def _lines(texts: list[str]) -> int:
    return 1 + max(text.count("\n") for text in texts)
