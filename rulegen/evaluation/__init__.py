"""Measuring rules on patients that they were not learned from."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from rulegen.errors import RulegenError
from rulegen.evaluation.assessment import Evaluation, outcome_of, outcomes_of, summary
from rulegen.evaluation.folds import Cohort, cross_validation, hold_out
from rulegen.evaluation.outside import outside_cases
from rulegen.evaluation.positive import positive_class
from rulegen.evaluation.tuning import Grid, Tuning, tuned
from rulegen.records.cases import Preparation, prepare
from rulegen.rubric import Rubric
from rulegen.settings import ONLY_FOR, Settings

_MANY_CASES = 20_000  # Beyond them, another repeat hardly changes a figure.
_NUMBERS = {
    "folds": Rubric(int, least=2, most=10_000),
    "repeats": Rubric(int, least=1, most=100),
    "holdout": Rubric(float, least=0.01, most=0.99),
    "prevalence": Rubric(float, most=1),
}
OPTIONS = (*_NUMBERS, "test", "compare", "tune", "values", "choose")
"""The keywords that are no settings of a build."""


def evaluate(frame: pd.DataFrame, target: str | None = None, **options: Any) -> Evaluation:
    """By cross-validation (`folds`, `repeats`), a `holdout` share or a `test` frame. The rest are as for `learn`."""
    options |= {"target": target}
    return evaluated(prepare(frame, Settings.of(settings_in(options))), options)


def tune(frame: pd.DataFrame, target: str | None = None, setting: str | None = None, **options: Any) -> Tuning:
    """Try `values` of a setting by cross-validation, and `choose` the "best" or by "1se"."""
    options |= {"target": target}
    return tuning_of(prepare(frame, Settings.of(settings_in(options))), setting, options)


def settings_in(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in OPTIONS}


def tuning_of(prepared: Preparation, setting: str | None, options: dict[str, Any]) -> Tuning:
    _refuse(options, ["holdout", "test", "compare", "tune", "prevalence"], "tune")
    cohort = Cohort(prepared.cases, prepared.patients)
    grid = Grid.of(settings_in(options), setting, options.get("values"), options.get("choose") or "best")
    return tuned(cohort, grid, *folds_for(cohort, options))


def evaluated(prepared: Preparation, options: dict[str, Any]) -> Evaluation:
    given, cohort = settings_in(options), Cohort(prepared.cases, prepared.patients)
    settings, schema = Settings.of(given), prepared.cases.schema
    positive, prevalence = positive_class(cohort.cases, settings.positive), _number(options, "prevalence")
    if prevalence is not None and positive is None:
        raise RulegenError("--prevalence is that of one diagnosis. Name it with --positive.")
    if not options.get("tune"):
        _refuse(options, ["values", "choose"], "evaluate")
    folds, repeats, held, splits = 1, 1, None, []
    if options.get("test") is not None:
        _refuse(options, ["folds", "repeats", "holdout"], design := "test")
        schema = (held := outside_cases(options["test"], prepared, settings)).schema
    elif share := _number(options, "holdout"):
        _refuse(options, ["folds", "repeats"], design := "holdout")
        splits = [hold_out(cohort, share, settings.seed)]
    else:
        design, (folds, repeats) = "cross-validation", folds_for(cohort, options)
        splits = list(cross_validation(cohort, folds, repeats, settings.seed))
    key = prepared.patient_key.name if prepared.patient_key and cohort.patients is not None and splits else None

    def assessed(chosen: Settings, grid: Grid | None = None) -> Evaluation:
        outcomes = [outcome_of(cohort, held, chosen, grid)] if held else outcomes_of(splits, chosen, grid)
        method = "simplify" if chosen.simplify else chosen.algorithm
        return Evaluation(
            method, design, folds, repeats, key, **summary(outcomes, schema, repeats, positive, prevalence)
        )

    rivals = [Settings.of(given | _method(name)) for name in _listed(options.get("compare") or ())]
    setting = options.get("tune")
    grid = Grid.of(given, setting, options.get("values"), options.get("choose") or "best") if setting else None
    return replace(assessed(settings, grid), others=list(map(assessed, rivals)))


def _listed(names: str | Iterable[str]) -> list[str]:
    return [name.strip() for entry in ([names] if isinstance(names, str) else names) for name in entry.split(",")]


def _method(name: str) -> dict[str, Any]:
    """Without the settings that only the main method has."""
    foreign = [key for key, (aspect, *fitting) in ONLY_FOR.items() if aspect != "task" and name not in fitting]
    unset = dict.fromkeys([*foreign, "criterion"])
    return unset | {"simplify": name == "simplify", "algorithm": None if name == "simplify" else name}


def _number(options: dict[str, Any], name: str) -> Any:
    return None if options.get(name) is None else _NUMBERS[name].checked(name, options[name])


def folds_for(cohort: Cohort, options: dict[str, Any]) -> tuple[int, int]:
    folds = _number(options, "folds") or max(min(10, cohort.size), 2)
    return folds, _number(options, "repeats") or (3 if len(cohort.cases) <= _MANY_CASES else 1)


def _refuse(options: dict[str, Any], names: list[str], use: str) -> None:
    if strays := [name for name in names if options.get(name) is not None and not isinstance(options[name], tuple)]:
        raise RulegenError("{name} has no effect with {use}. Leave it out.", name=strays[0], use=use)
