"""The commands that edit and compare stored rules."""

from pathlib import Path

import click

import rulegen
from rulegen.blocks import lines
from rulegen.cli.console import Console
from rulegen.cli.program import PATH, force_option, program, version_option
from rulegen.cli.usage import common_options, option
from rulegen.language import Message


@program.command(
    says=Message("Cut a stored tree back into a new version, or show the sizes that it can be cut to."),
    examples=("prune", "prune --cp 0.02"),
)
@option("--cp", type=float, metavar="X", says=Message("Remove the splits that earn this much or less."))
@version_option
@force_option
@common_options
def prune(console: Console, cp: float | None, version: int | None, force: bool, db: str, as_json: bool) -> None:
    from rulegen.cli import views

    if cp is None:
        rules = rulegen.Database(db).rules(version)
        console.show(views.as_json({"cp_table": rules.cp_table}) if as_json else views.cp_text(rules, console.lang))
        return
    database = rulegen.Database(db)
    rules = database.prune(cp, version, force=force)
    text = views.build_text(rules, console.lang, database.active_version() == rules.version)
    console.show(views.as_json(views.build_summary(rules)) if as_json else text)


@program.command(
    says=Message("Store edited or hand-written rules as a new version, and check them."), examples=("load aturan.txt",)
)
@click.argument("file", type=PATH)
@force_option
@common_options
def load(console: Console, file: Path, force: bool, db: str, as_json: bool) -> None:
    from rulegen.cli import views
    from rulegen.views.changes import review_lines

    rules = rulegen.Database(db).load(file, force=force)
    review = rules.review()
    text = views.build_text(rules, console.lang) + lines(review_lines(review), console.lang)
    console.show(views.as_json(views.build_summary(rules) | vars(review)) if as_json else text)


@program.command(says=Message("List the stored versions."), examples=("versions",))
@common_options
def versions(console: Console, db: str, as_json: bool) -> None:
    from rulegen.cli import history_views, views

    database = rulegen.Database(db)
    if not (stored := database.versions()):
        database.rules()  # It says how to make the first.
    console.show(views.as_json({"versions": stored}) if as_json else history_views.versions_text(stored, console.lang))


@program.command(
    says=Message("Show what changed between two versions, and how many cases change diagnosis."),
    examples=("diff", "diff 1 3"),
)
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@common_options
def diff(console: Console, old: int | None, new: int | None, db: str, as_json: bool) -> None:
    from rulegen.cli import history_views, views

    difference = rulegen.Database(db).diff(old, new)
    console.show(views.as_json(difference) if as_json else history_views.difference_text(difference, console.lang))


@program.command(says=Message("Make a stored version the active one."), examples=("activate 2",))
@click.argument("version", type=int)
@force_option
@common_options
def activate(console: Console, version: int, force: bool, db: str, as_json: bool) -> None:
    from rulegen.cli import views

    rules = rulegen.Database(db).activate(version, force=force)
    console.show(views.as_json(views.build_summary(rules)) if as_json else views.build_text(rules, console.lang))
