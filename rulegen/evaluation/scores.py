"""How well held-out patients were predicted."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.evaluation.confusion import kappa_of
from rulegen.rulebase import RuleBase
from rulegen.schema import Cases, Floats

ROC_GRID = np.linspace(0, 1, 101)
"""Shares of false alarms."""

_BINS = 10
_LEAST_PROBABILITY = 1e-6  # so that one certain mistake does not make the log loss infinite


@dataclass(frozen=True)
class CalibrationBin:
    confidence: float  # the mean
    accuracy: float
    cases: float


class Predicted(NamedTuple):
    labels: NDArray[Any]
    outcomes: Floats  # 0 for a class
    counts: Floats
    conclusions: NDArray[Any]  # a class's position, a mean, or a risk
    probabilities: Floats  # with no columns unless there are classes

    @classmethod
    def by(cls, rules: RuleBase, cases: Cases) -> "Predicted":
        """`cases` may have classes after those that the rules know."""
        conclusions, probabilities = rules.predict(cases)
        probabilities = np.pad(probabilities, ((0, 0), (0, len(cases.schema.classes) - probabilities.shape[1])))
        outcomes = np.zeros(len(cases)) if cases.outcomes is None else cases.outcomes
        return cls(cases.labels.astype(np.int64), outcomes, cases.sizes, conclusions, probabilities)

    @classmethod
    def pooled(cls, parts: list["Predicted"]) -> "Predicted":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def mean(self, figures: Any) -> float:
        return float(np.average(figures, weights=self.counts))

    def matrix(self) -> Floats:
        size = self.probabilities.shape[1]
        cells = np.bincount(self.conclusions * size + self.labels, self.counts, size**2)
        return cells.reshape(size, size).astype(float)


def main_scores(task: str, found: Predicted) -> dict[str, float | None]:
    """The first is the one that tuning goes by."""
    if task == "classification":
        return {"accuracy": found.mean(found.conclusions == found.labels), "kappa": kappa_of(found.matrix())}
    if task == "survival":
        return {"concordance": concordance(found)}
    errors = found.outcomes - found.conclusions
    squared, spread = found.mean(errors**2), found.mean((found.outcomes - found.mean(found.outcomes)) ** 2)
    return {
        "rmse": squared**0.5,
        "mae": found.mean(np.abs(errors)),
        "r2": 1 - squared / spread if np.ptp(found.outcomes) else None,
    }


def probability_scores(found: Predicted) -> dict[str, float]:
    own = found.probabilities[np.arange(len(found.labels)), found.labels]
    bins = calibration(found)
    return {
        "brier": found.mean((found.probabilities**2).sum(axis=1) - 2 * own + 1),
        "log_loss": found.mean(-np.log(np.maximum(own, _LEAST_PROBABILITY))),
        "calibration_error": sum(b.cases * abs(b.confidence - b.accuracy) for b in bins) / float(found.counts.sum()),
    }


def calibration(found: Predicted) -> list[CalibrationBin]:
    """Patients by the confidence of their conclusion, in tenths."""
    confidence = found.probabilities[np.arange(len(found.labels)), found.conclusions]
    bins = np.clip(np.ceil((confidence * _BINS).round(9)).astype(np.int64) - 1, 0, _BINS - 1)
    sums = (np.bincount(bins, found.counts * each) for each in (confidence, found.conclusions == found.labels, 1))
    return [CalibrationBin(c / n, right / n, n) for c, right, n in np.column_stack(list(sums)).tolist() if n]


def roc(found: Predicted, label: int) -> tuple[float, Floats] | None:
    """The area under the curve, and the sensitivity at each point of ROC_GRID. None without both kinds of patient.

    The area is the chance that a patient of the class gets a higher probability of it than another; a tie is a half.
    """
    ranks = np.unique(-found.probabilities[:, label].round(12), return_inverse=True)[1]
    ill, well = (np.bincount(ranks, found.counts * ((found.labels == label) == side)) for side in (True, False))
    if not (ill.sum() and well.sum()):
        return None
    hits, alarms = (np.append(0, np.cumsum(each)) / each.sum() for each in (ill, well))
    return float(np.trapezoid(hits, alarms)), np.interp(ROC_GRID + 1e-12, alarms, hits)


def concordance(found: Predicted) -> float | None:
    """Harrell's: of the pairs in which one patient is known to have outlived the other, the share that risk orders."""
    order = np.lexsort([-found.labels, found.outcomes])  # At one time, the censored outlive the others.
    times, events, counts, risks = (x[order] for x in (found.outcomes, found.labels, found.counts, found.conclusions))
    ends = np.flatnonzero(np.append((np.diff(times) != 0) | (np.diff(events) != 0), True))
    last_tied = ends[np.searchsorted(ends, np.arange(len(times)))]

    def pairs(survivors: Floats, fallen: Any) -> float:
        return float((survivors.sum() - np.cumsum(survivors)[last_tied]) @ (counts * events * fallen))

    ordered = sum(pairs(counts * (risks == r), (risks > r) + 0.5 * (risks == r)) for r in np.unique(risks))
    return ordered / comparable if (comparable := pairs(counts, 1)) else None


def mean_and_error(figures: list[float | None]) -> tuple[float | None, float | None]:
    """Over the folds in which the figure is defined."""
    known = [figure for figure in figures if figure is not None]
    error = float(np.std(known, ddof=1) / np.sqrt(len(known))) if len(known) > 1 else None
    return float(np.mean(known)) if known else None, error
