"""Evaluations and tunings as the terminal shows them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rulegen.cli.views import lines, table
from rulegen.language import Message

if TYPE_CHECKING:
    from rulegen.evaluation.assessment import Evaluation
    from rulegen.evaluation.confusion import Confusion
    from rulegen.evaluation.tuning import Tuning

_Row = list[Message | str]
_NAMES: dict[str, Message | str] = {
    "accuracy": Message("Accuracy"),
    "kappa": "Kappa",
    "auc": "AUC",
    "brier": Message("Brier score"),
    "log_loss": "Log loss",
    "calibration_error": Message("Calibration error"),
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "concordance": Message("Concordance"),
    "sensitivity": Message("Sensitivity"),
    "specificity": Message("Specificity"),
    "pos_pred_value": Message("Positive predictive value"),
    "neg_pred_value": Message("Negative predictive value"),
    "precision": Message("Precision"),
    "recall": "Recall",
    "f1": "F1",
    "prevalence": Message("Prevalence"),
    "detection_rate": Message("Detection rate"),
    "detection_prevalence": Message("Detection prevalence"),
    "balanced_accuracy": Message("Balanced accuracy"),
}
_CLASSES_ABREAST, _MOST_IN_A_MATRIX = 5, 30


def evaluation_text(found: "Evaluation", lang: str) -> str:
    methods = [found, *found.others]
    rows: list[_Row] = [["", *(each.method for each in methods)]]
    rows += [[_NAMES[name], *(_figure(each.scores[name]) for each in methods)] for name in found.scores]
    rows.append([Message("Rules"), *(f"{each.rules:.1f}" for each in methods)])
    parts: _Row = [*_design(found), "", table(rows, lang)]
    if found.confusion:
        parts += _confusion(found, found.confusion, lang)
    return lines(parts, lang)


def tuning_text(tuning: "Tuning", lang: str) -> str:
    flag, names = tuning.setting.replace("_", "-"), list(tuning.trials[0].scores)
    rows: list[_Row] = [[flag, Message("Rules"), *(_NAMES[name] for name in names), "SE", ""]]
    for trial in tuning.trials:
        marks = [Message("best").render(lang)] * (trial.value == tuning.best) + ["1se"] * (trial.value == tuning.one_se)
        figures = map(_figure, [*trial.scores.values(), trial.standard_error])
        rows.append([f"{trial.value:g}", f"{trial.rules:.1f}", *figures, ", ".join(marks)])
    chosen = Message(
        "Chosen: --{flag} {value:g}. Its score is a little too good, being picked from many. "
        "For a fair one: rulegen evaluate --tune {flag}",
        flag=flag,
        value=tuning.chosen,
    )
    return lines([table(rows, lang), "", chosen], lang)


def importance_text(importance: dict[str, float], lang: str) -> str:
    total = sum(importance.values())
    rows: list[_Row] = [[name, f"{figure:.4g}", f"{figure / total:.1%}"] for name, figure in importance.items()]
    return table([[Message("Attribute"), Message("Importance"), Message("Share")], *rows], lang)


def _design(found: "Evaluation") -> Iterator[Message]:
    facts = {"target": found.target, "cases": round(found.cases), "folds": found.folds, "repeats": found.repeats}
    yield {
        "cross-validation": Message(
            "{target}: {cases:case/cases}, stratified {folds}-fold cross-validation, {repeats:repeat/repeats}.", **facts
        ),
        "holdout": Message("{target}: {cases:case/cases} held out from learning.", **facts),
        "test": Message("{target}: {cases:case/cases} in the test records.", **facts),
    }[found.design]
    if found.patient_key:
        yield Message("One patient's visits were kept together, by {name}.", name=found.patient_key)


def _confusion(found: "Evaluation", confusion: "Confusion", lang: str) -> Iterator[Message | str]:
    if found.others:
        yield from ("", f"{found.method}:")
    if len(confusion.classes) <= _MOST_IN_A_MATRIX:
        rows: list[_Row] = [
            [name, *(f"{count:.1f}".removesuffix(".0") for count in row)]
            for name, row in zip(confusion.classes, confusion.matrix, strict=True)
        ]
        yield from ("", table([[Message("Predicted \\ true"), *confusion.classes], *rows], lang))
        yield from [Message("The counts are means over the repeats.")] * (found.repeats > 1)
    overall: list[_Row] = [
        [Message("Accuracy, 95% interval"), f"{confusion.ci_lower:.4f} \N{EN DASH} {confusion.ci_upper:.4f}"],
        [Message("No-information rate"), _figure(confusion.no_information_rate)],
        [Message("p-value, accuracy above that"), _p_value(confusion.p_accuracy_above_nir)],
        [Message("p-value, McNemar's test"), _p_value(confusion.mcnemar_p)],
    ]
    yield from ("", table(overall, lang))
    shown = [found.positive] if found.positive and len(confusion.classes) == 2 else confusion.classes
    for start in range(0, len(shown), _CLASSES_ABREAST):
        names = shown[start : start + _CLASSES_ABREAST]
        columns = [vars(confusion.by_class[name]) | {"auc": found.auc_by_class[name]} for name in names]
        rows = [[_NAMES[figure], *(_figure(column[figure]) for column in columns)] for figure in columns[0]]
        yield from ("", table([[Message("Positive class"), *names], *rows], lang))


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def _p_value(p: float | None) -> str:
    return "-" if p is None else "< 2.2e-16" if p < 2.2e-16 else f"{p:.4g}"
