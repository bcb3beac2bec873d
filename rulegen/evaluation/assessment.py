"""Learning from some patients and testing on the others."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rulegen.evaluation import scores
from rulegen.evaluation.confusion import Confusion, confusion_of
from rulegen.evaluation.folds import Cohort, Split
from rulegen.evaluation.scores import CalibrationBin, Predicted, mean_and_error
from rulegen.evaluation.tuning import Grid, over_folds, tuned
from rulegen.learning import learned
from rulegen.records.recipe import Recipe
from rulegen.rulebase import RuleBase
from rulegen.schema import Cases, Schema
from rulegen.settings import Settings

_INNER_FOLDS = 5


@dataclass(frozen=True)
class Evaluation:
    """Every figure is from patients whom the rules had not seen."""

    method: str  # the algorithm, or "simplify"
    design: str  # "cross-validation", "holdout" or "test"
    folds: int
    repeats: int
    patient_key: str | None  # the column by which visits were kept together
    target: str
    cases: float  # that were tested, in one repeat
    rules: float  # the mean
    scores: dict[str, float | None]
    by_fold: list[dict[str, float | None]]
    importance: dict[str, float]  # each attribute's mean share of a tree's improvement, largest first
    positive: str | None = None
    confusion: Confusion | None = None  # the mean over repeats
    auc_by_class: dict[str, float | None] = field(default_factory=dict)
    roc_by_class: dict[str, list[float]] = field(default_factory=dict)  # sensitivity at 0%, 1%, ... false alarms
    calibration: list[CalibrationBin] = field(default_factory=list)
    others: list["Evaluation"] = field(default_factory=list)  # the algorithms that it was compared with


@dataclass(frozen=True)
class Outcome:
    rules: int
    importance: dict[str, float]
    found: Predicted


def outcome_of(training: Cohort, held: Cases, settings: Settings, grid: Grid | None) -> Outcome:
    if grid:
        chosen = tuned(training, grid, max(min(_INNER_FOLDS, training.size), 2), 1).chosen
        settings = next(each for each in grid.candidates if getattr(each, grid.setting) == chosen)
    rules = learned(training.cases, Recipe(), settings)
    return Outcome(len(rules), _shares(rules), Predicted.by(rules, held))


def outcomes_of(splits: list[Split], settings: Settings, grid: Grid | None) -> list[Outcome]:
    return over_folds(lambda split: outcome_of(*split.parts(), settings, grid), splits)


def summary(
    outcomes: list[Outcome], schema: Schema, repeats: int, positive: str | None, prevalence: float | None
) -> dict[str, Any]:
    """The fields of `Evaluation` from `target` on."""
    pooled = Predicted.pooled([outcome.found for outcome in outcomes])
    pooled = pooled._replace(counts=pooled.counts / repeats)
    by_fold = [scores.main_scores(schema.task, outcome.found) for outcome in outcomes]
    importance = {a.name: float(np.mean([o.importance.get(a.name, 0) for o in outcomes])) for a in schema.attributes}
    common = {
        "target": schema.target,
        "cases": round(float(pooled.counts.sum()), 6),
        "rules": float(np.mean([outcome.rules for outcome in outcomes])),
        "by_fold": by_fold,
        "importance": {name: share for name, share in sorted(importance.items(), key=lambda pair: -pair[1]) if share},
    }
    if schema.event:  # Risks from different trees are on different scales, so they are not pooled.
        return common | {"scores": {"concordance": mean_and_error([each["concordance"] for each in by_fold])[0]}}
    figures = scores.main_scores(schema.task, pooled)
    if not schema.classes:
        return common | {"scores": figures}
    # Within folds, since pooling sets one tree's probabilities against another's.
    curves = {name: [c for o in outcomes if (c := scores.roc(o.found, i))] for i, name in enumerate(schema.classes)}
    areas = {name: mean_and_error([area for area, _ in each])[0] for name, each in curves.items()}
    area = areas[positive] if positive else mean_and_error(list(areas.values()))[0]
    known = {positive: prevalence} if positive and prevalence is not None else None
    return common | {
        "scores": figures | {"auc": area} | scores.probability_scores(pooled),
        "positive": positive,
        "confusion": confusion_of(pooled.matrix().round(9), schema.classes, known),
        "auc_by_class": areas,
        "roc_by_class": {
            n: np.mean([c for _, c in each], axis=0).round(6).tolist() for n, each in curves.items() if each
        },
        "calibration": scores.calibration(pooled),
    }


def _shares(rules: RuleBase) -> dict[str, float]:
    importance = rules.importance if rules.tree else {}
    total = sum(importance.values())
    return {name: figure / total for name, figure in importance.items()}
