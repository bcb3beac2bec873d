"""The commands that measure rules."""

from typing import Any

import click

import rulegen
from rulegen.blocks import lines
from rulegen.cli.console import Console
from rulegen.cli.program import PATH, force_option, program, table_option, version_option
from rulegen.cli.usage import common_options, file_options, option, setting_options, source_options
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.settings import TUNABLE, Settings

_TUNABLE = click.Choice([name.replace("_", "-") for name in TUNABLE])


def _numbers(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise RulegenError("--values takes numbers with a decimal point, as in 0.001,0.01,0.1") from None


def _fold_options(command: Any) -> Any:
    folds = option("--folds", type=int, says=Message("Of the cross-validation. Default: 10."))
    repeats = option(
        "--repeats", type=int, says=Message("Of the cross-validation. Default: 3, or 1 above 20,000 cases.")
    )
    return folds(repeats(command))


def design_options(command: Any) -> Any:
    """How patients are held out, and what the rules are compared with."""
    for decorate in (
        option(
            "--prevalence",
            type=float,
            says=Message("Of the positive class in the population, for the predictive values."),
        ),
        option(
            "--compare",
            multiple=True,
            metavar="NAME",
            says=Message("Other algorithms, or simplify, to try on the same folds."),
        ),
        file_options,
        option("--test", type=PATH, metavar="FILE", says=Message("Test on the records in this file.")),
        option(
            "--holdout",
            type=float,
            metavar="SHARE",
            says=Message("Test on this share, such as 0.3, and learn from the rest."),
        ),
        _fold_options,
    ):
        command = decorate(command)
    return command


def held_out(options: dict[str, Any]) -> dict[str, Any]:
    """With the records of the test file in place of its name."""
    from rulegen.files import read_file

    how = {name: options.pop(name) for name in ("sheet", "header_row")}
    return options | {"test": options["test"] and read_file(options["test"], **how)}


def _tuning_options(command: Any) -> Any:
    for decorate in (
        setting_options(Settings, without="folds"),
        source_options,
        table_option,
        option(
            "--choose",
            type=click.Choice(["best", "1se"]),
            says=Message("The best value, or the smallest tree within one standard error of it. Default: best."),
        ),
        option(
            "--values",
            metavar="X,Y,...",
            callback=lambda _, __, text: _numbers(text),
            says=Message("The values to try."),
        ),
    ):
        command = decorate(command)
    return command


@program.command(
    says=Message("Measure how well rules predict patients that they were not learned from."),
    examples=("evaluate", "evaluate --compare cart,simplify", "evaluate --holdout 0.3", "evaluate --test uji.csv"),
)
@design_options
@option("--tune", type=_TUNABLE, says=Message("Tune this setting inside each fold."))
@_tuning_options
@common_options
def evaluate(console: Console, db: str, as_json: bool, **options: Any) -> None:
    from rulegen.cli import views
    from rulegen.reporting.tables import evaluation_blocks

    found = rulegen.Database(db).evaluate(**held_out(options))
    console.show(views.as_json(found) if as_json else lines(evaluation_blocks(found), console.lang))


@program.command(
    says=Message("Choose the size of the tree by cross-validation."),
    examples=("tune", "tune max-depth --values 2,3,4,6", "tune cp --algorithm cart --choose 1se --build"),
)
@click.argument("setting", type=_TUNABLE, required=False)
@option("--build", is_flag=True, says=Message("Then build with the chosen value."))
@force_option
@_fold_options
@_tuning_options
@common_options
def tune(
    console: Console, setting: str | None, build: bool, force: bool, db: str, as_json: bool, **options: Any
) -> None:
    from rulegen.cli import views
    from rulegen.evaluation import settings_in
    from rulegen.reporting.tables import tuning_table

    database = rulegen.Database(db)
    tuning = database.tune(setting, **options)
    options[tuning.setting] = tuning.chosen
    rules = database.build(force=force, **settings_in(options)) if build else None
    if as_json:
        console.show(views.as_json(vars(tuning) | {"built": rules and views.build_summary(rules)}))
        return
    built = views.build_text(rules, console.lang, database.active_version() == rules.version) if rules else ""
    chosen = Message(
        "Chosen: --{flag} {value:g}. Its score is a little too good, being picked from many. "
        "For a fair one: rulegen evaluate --tune {flag}",
        flag=tuning.setting.replace("_", "-"),
        value=tuning.chosen,
    )
    console.show(lines([tuning_table(tuning), "", chosen], console.lang) + built)


@program.command(says=Message("Show how much each attribute contributes to the tree."), examples=("importance",))
@version_option
@common_options
def importance(console: Console, version: int | None, db: str, as_json: bool) -> None:
    from rulegen.cli import views

    figures = rulegen.Database(db).rules(version).importance
    console.show(views.as_json({"importance": figures}) if as_json else views.importance_text(figures, console.lang))
