"""Choosing the size of a tree by cross-validation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed

from rulegen.errors import RulegenError
from rulegen.evaluation.folds import Cohort, Split, cross_validation
from rulegen.evaluation.scores import Predicted, main_scores, mean_and_error
from rulegen.language import Message
from rulegen.learning import learned
from rulegen.notices import progress
from rulegen.records.recipe import Recipe
from rulegen.rubric import Rubric
from rulegen.rulebase import RuleBase
from rulegen.schema import Cases
from rulegen.settings import RUBRICS, TUNABLE, Settings

T = TypeVar("T")

_USUALLY_TUNED = {"cart": "cp", "c45": "pruning_confidence"}
_VALUES = {
    "cp": (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
    "max_depth": (1, 2, 3, 4, 5, 6, 8, 10, 15, 30),
    "pruning_confidence": (0.001, 0.005, 0.01, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5),
    "min_cases": (1, 2, 3, 5, 7, 10, 20, 50, 100),
}
_SURVIVAL_CPS = (2, 4, 6, 8, 10, 15, 20, 30, 50)  # There it is a chi-squared statistic.


@dataclass(frozen=True)
class Trial:
    value: float
    rules: float  # This and the scores are means over the folds.
    scores: dict[str, float | None]
    standard_error: float | None  # of the first score


@dataclass(frozen=True)
class Tuning:
    setting: str
    trials: list[Trial]  # the smallest tree first
    best: float
    one_se: float  # the first within one standard error of the best
    chosen: float


@dataclass(frozen=True)
class Grid:
    setting: str
    candidates: list[Settings]  # the smallest tree first
    choose: str

    @classmethod
    def of(cls, given: dict[str, Any], setting: str | None, values: Iterable[float] | None, choose: str) -> "Grid":
        """From the user's settings as they were given, since some defaults follow from the one that is tuned."""
        usual = Settings.of(given)
        setting = (setting or _USUALLY_TUNED.get(usual.algorithm, "max_depth")).replace("-", "_")
        Rubric(str, choices=TUNABLE).checked("setting", setting)
        Rubric(str, choices=("best", "1se")).checked("choose", choose)
        if usual.simplify:
            raise RulegenError("A simplified list chooses its own length, so there is nothing to tune.")
        default = _SURVIVAL_CPS if (setting, usual.task) == ("cp", "survival") else _VALUES[setting]
        asked = [] if values is None else np.ravel(list(values) if isinstance(values, Iterable) else values).tolist()
        tried = {RUBRICS[setting].checked(setting, value) for value in asked or default}
        ordered = sorted(tried, reverse=setting in ("cp", "min_cases"))
        return cls(setting, [Settings.of(given | {setting: value}) for value in ordered], choose)

    def learned(self, cases: Cases) -> Iterator[RuleBase]:
        """For each candidate. One tree is pruned to every cp, unless something else has a say in its size."""
        largest = self.candidates[-1]
        if self.setting == "cp" and not (largest.max_rules or largest.pruning == "1se"):
            whole = learned(cases, Recipe(), replace(largest, folds=0))
            return (whole if each is largest else whole.prune(each.cp or 0) for each in self.candidates)
        return (learned(cases, Recipe(), each) for each in self.candidates)


def tuned(cohort: Cohort, grid: Grid, folds: int, repeats: int) -> Tuning:
    task, splits = cohort.cases.schema.task, list(cross_validation(cohort, folds, repeats, grid.candidates[0].seed))

    def tried(split: Split) -> list[tuple[int, dict[str, float | None]]]:
        training, held = split.parts()
        return [(len(each), main_scores(task, Predicted.by(each, held))) for each in grid.learned(training.cases)]

    trials = []
    for settings, *by_fold in zip(grid.candidates, *over_folds(tried, splits), strict=True):
        sizes, scores = zip(*by_fold, strict=True)
        summary = {name: mean_and_error([each[name] for each in scores]) for name in scores[0]}
        error = next(iter(summary.values()))[1]
        means = {name: mean for name, (mean, _) in summary.items()}
        # Repeats test the same patients again, so they do not make the score surer.
        trials.append(
            Trial(getattr(settings, grid.setting), float(np.mean(sizes)), means, error and error * repeats**0.5)
        )
    sign = -1 if task == "regression" else 1
    merits = sign * np.array([next(iter(trial.scores.values())) or 0.0 for trial in trials])
    best = trials[int((merits >= merits.max() - 1e-12 * abs(merits.max())).argmax())]
    one_se = trials[int((merits >= merits[trials.index(best)] - (best.standard_error or 0)).argmax())]
    return Tuning(grid.setting, trials, best.value, one_se.value, (best if grid.choose == "best" else one_se).value)


def over_folds(work: Callable[[Split], T], splits: Sequence[Split]) -> list[T]:
    """In turn, since each tree is grown on every core; `joblib.parallel_config` can send them elsewhere."""

    def tasks() -> Iterator[Any]:
        for number, split in enumerate(splits, 1):
            progress.info(Message("Fold {number} of {count}", number=number, count=len(splits)))
            yield delayed(_on_split)(work, split.cohort, split.rows, split.folds, split.held)

    return list(Parallel(prefer="threads")(tasks()))


def _on_split(work: Callable[[Split], T], *fields: Any) -> T:
    """Dask sends a large argument once for all the tasks that share it, but does not look inside one."""
    return work(Split(*fields))
