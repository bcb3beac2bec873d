"""What a report says of how it was made: the settings, and what was learned from which cases."""

import shlex
from collections.abc import Iterator

from rulegen.evaluation.assessment import Evaluation
from rulegen.export.wording import case_count
from rulegen.induction.sample import completed
from rulegen.language import Message
from rulegen.records.cases import Preparation
from rulegen.records.names import Names
from rulegen.rulebase import RuleBase


def settings_line(rules: RuleBase) -> Message:
    settings = rules.settings
    method = "simplify" if settings.simplify else f"{settings.algorithm}, {settings.criterion}"
    flags = " ".join(_flags(rules)) or Message("the defaults")
    return Message("Method: {method}. Settings: {settings}", method=method, settings=flags)


def _flags(rules: RuleBase) -> Iterator[str]:
    """As `rulegen build` takes them. The cells of a column that was left out may be names, so they are withheld."""
    left_out = Names(rules.recipe.left_out)
    for name, value in rules.settings.given.items():
        flag, quotes_cells = name.replace("_", "-"), name in ("merge", "missing_marks")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
            continue
        if isinstance(value, dict):
            texts = [
                f"{key}={text}"
                for key, each in value.items()
                for text in (["..."] if quotes_cells and left_out.find(key) else each)
            ]
        else:
            texts = list(value) if isinstance(value, tuple) else [repr(value).removesuffix(".0")]
        yield from (f"--{flag} {shlex.quote(text)}" for text in ([value] if isinstance(value, str) else texts))


def totals(prepared: Preparation, rules: RuleBase) -> Iterator[Message]:
    """Why the rules count other cases than the data do."""
    cases = prepared.cases
    if cases.counts is not None:
        yield Message(
            "Each row stands for several patients, {count} in all. The rules and the evaluation count patients.",
            count=case_count(float(cases.counts.sum())),
        )
    if (used := completed(cases, rules.settings)[0]) is not cases and len(used) < len(cases):
        given, left = (case_count(float(each.sizes.sum())) for each in (cases, used))
        yield Message("Of the {given} cases, {used} are used. The others lack values.", given=given, used=left)


def design(found: Evaluation, shows_tested: bool) -> Message:
    if found.design == "cross-validation":
        return Message(
            "The rules above were learned from all the cases. To measure them, rules were learned anew in each fold, "
            "with the same settings, and tested on the patients who had been left out."
        )
    if not shows_tested:
        return Message(
            "The rules above were learned from all the cases. The figures are those of other rules, "
            "which were tuned and learned without the test patients."
        )
    if found.design == "holdout":
        return Message("The rules above were learned without the held-out patients, and then tested on them.")
    return Message("The rules above were learned from the data, and then tested on the separate test records.")


def tuning_design(rules: RuleBase, cases: float, folds: int, repeats: int, found: Evaluation) -> Iterator[Message]:
    yield Message(
        "Each value was tried by {folds}-fold cross-validation, {repeats:repeat/repeats}, on {cases:case/cases}.",
        folds=folds,
        repeats=repeats,
        cases=round(cases),
    )
    if found.design != "cross-validation":
        yield Message("The test patients took no part, so these scores differ from those of the evaluation.")
    elif not rules.schema.event:
        yield Message(
            "These scores are means over the folds. The evaluation pools the patients of all folds, "
            "so its figure for the same setting can differ a little."
        )
    if rules.settings.pruning == "1se":
        yield Message("Each tree was pruned at that cp alone, without --pruning 1se.")
