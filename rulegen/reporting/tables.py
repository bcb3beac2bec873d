"""A study as sentences and tables."""

from collections.abc import Iterator

from rulegen.blocks import Block, Cell, Table
from rulegen.evaluation.assessment import Evaluation
from rulegen.evaluation.confusion import Confusion
from rulegen.evaluation.tuning import Tuning
from rulegen.export.wording import IN_ORDER, KEYWORDS, concluded, evidence, premise
from rulegen.language import Message
from rulegen.records.description import Description
from rulegen.rulebase import RuleBase
from rulegen.rules.rule import Rule

_Row = list[Cell]
NAMES: dict[str, Message | str] = {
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
_LETTERS_ABREAST = 84


def description_blocks(description: Description) -> Iterator[Block]:
    yield description.headline
    rows: list[_Row] = [[c.name, c.read_as, f"{c.missing_share:.1%}", c.in_brief] for c in description.columns]
    yield Table([[Message("Column"), Message("Kind"), Message("Missing"), Message("Values")], *rows])
    yield from description.remarks


def rule_blocks(rules: RuleBase, listed: list[Rule]) -> Iterator[Block]:
    if rules.tree is None:
        yield IN_ORDER
    if len(listed) < len(rules):
        yield Message(
            "{shown} of the {count} rules are listed. An export has them all.", shown=len(listed), count=len(rules)
        )
    rows: list[_Row] = [["No", KEYWORDS["if_"], KEYWORDS["then"], Message("Evidence")]]
    for rule in listed:
        figures = Message("{values}", values=evidence(rule))
        rows.append([str(rule.number), premise(rule.conditions), concluded(rules.schema, rule), figures])
    yield Table(rows)


def headline(found: Evaluation) -> list[tuple[Cell, str]]:
    """The few figures that say most."""
    figures = dict(list(found.scores.items())[:3])
    if found.confusion and found.positive:
        own = found.confusion.by_class[found.positive]
        figures |= {"sensitivity": own.sensitivity, "specificity": own.specificity}
    shares = ("accuracy", "sensitivity", "specificity")
    return [(NAMES[name], f"{x:.1%}" if name in shares else f"{x:.3f}") for name, x in figures.items() if x is not None]


def evaluation_blocks(found: Evaluation, most_in_a_matrix: int = 30) -> Iterator[Block]:
    methods = [found, *found.others]
    rows: list[_Row] = [["", *(each.method for each in methods)]]
    rows += [[NAMES[name], *(_figure(each.scores[name]) for each in methods)] for name in found.scores]
    rows.append([Message("Rules"), *(f"{each.rules:.1f}" for each in methods)])
    yield from _design(found)
    yield from ("", Table(rows))
    if found.confusion:
        yield from _confusion(found, found.confusion, most_in_a_matrix)


def tuning_table(tuning: Tuning) -> Table:
    names = list(tuning.trials[0].scores)
    header: _Row = [tuning.setting.replace("_", "-"), Message("Rules"), *(NAMES[name] for name in names), "SE", ""]
    rows = [header]
    for trial in tuning.trials:
        marks = [*[Message("best")] * (trial.value == tuning.best), *["1se"] * (trial.value == tuning.one_se)]
        figures = map(_figure, [*trial.scores.values(), trial.standard_error])
        rows.append([f"{trial.value:g}", f"{trial.rules:.1f}", *figures, Message("{values}", values=marks)])
    return Table(rows)


def _design(found: Evaluation) -> Iterator[Message]:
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


def _confusion(found: Evaluation, confusion: Confusion, most_in_a_matrix: int) -> Iterator[Block]:
    if found.others:
        yield from ("", f"{found.method}:")
    if len(confusion.classes) <= most_in_a_matrix:
        rows: list[_Row] = [
            [name, *(f"{count:.1f}".removesuffix(".0") for count in row)]
            for name, row in zip(confusion.classes, confusion.matrix, strict=True)
        ]
        yield from ("", Table([[Message("Predicted \\ true"), *confusion.classes], *rows]))
        yield from [Message("The counts are means over the repeats.")] * (found.repeats > 1)
    overall: list[_Row] = [
        [Message("Accuracy, 95% interval"), f"{confusion.ci_lower:.4f} \N{EN DASH} {confusion.ci_upper:.4f}"],
        [Message("No-information rate"), _figure(confusion.no_information_rate)],
        [Message("p-value, accuracy above that"), _p_value(confusion.p_accuracy_above_nir)],
        [Message("p-value, McNemar's test"), _p_value(confusion.mcnemar_p)],
    ]
    yield from ("", Table(overall, has_header=False))
    shown = [found.positive] if found.positive and len(confusion.classes) == 2 else confusion.classes
    abreast = max(_LETTERS_ABREAST // (2 + max(6, *map(len, shown))), 2)
    for start in range(0, len(shown), abreast):
        names = shown[start : start + abreast]
        columns = [vars(confusion.by_class[name]) | {"auc": found.auc_by_class[name]} for name in names]
        rows = [[NAMES[key], *(_figure(column[key]) for column in columns)] for key in columns[0]]
        yield from ("", Table([[Message("Positive class"), *names], *rows]))


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def _p_value(p: float | None) -> str:
    return "-" if p is None else "< 2.2e-16" if p < 2.2e-16 else f"{p:.4g}"
