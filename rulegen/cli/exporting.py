"""The command that shows and exports the rules."""

from pathlib import Path

import rulegen
from rulegen.cli.console import Console
from rulegen.cli.program import (
    PATH,
    check_output,
    deliver,
    format_of,
    output_option,
    program,
    templates_option,
    version_option,
)
from rulegen.cli.usage import common_options, option
from rulegen.errors import RulegenError
from rulegen.language import Message


@program.command(
    "rules",
    says=Message("Show the rules, or export them."),
    examples=(
        "rules",
        "rules --lang id -o aturan.html",
        "rules --format mysql --table Antrean -o aturan.sql",
        "rules --format json --version 2",
    ),
)
@option(
    "--format",
    metavar="NAME",
    says=Message(
        "text, json, markdown, html, csv, xlsx, sqlite, postgresql, mysql, spark, python, clips or pmml. "
        "Default: by the name of the file, else text."
    ),
)
@output_option
@option("--table", metavar="NAME", default="Kasus", says=Message("The table that SQL reads. Default: Kasus."))
@templates_option
@option(
    "--copy-template",
    type=PATH,
    metavar="FOLDER",
    says=Message("Only put the format's template into this folder, for you to change."),
)
@version_option
@common_options
def show_rules(
    console: Console,
    format: str | None,
    output: Path | None,
    table: str,
    templates: Path | None,
    copy_template: Path | None,
    version: int | None,
    db: str,
    as_json: bool,
) -> None:
    from rulegen import export

    check_output(output, db)
    by_suffix = {each.suffix: name for name, each in reversed(export.FORMATS.items())}
    format = format or format_of(output, dict(sorted(by_suffix.items())), "json" if as_json else "text")
    if copy_template:
        console.tell(Message("Wrote {path}.", path=export.copy_template(format, copy_template)))
        return
    if format == "xlsx" and not output:
        raise RulegenError("A workbook cannot be printed. Name a file with -o.")
    content = rulegen.Database(db).rules(version).export(format, console.lang, templates=templates, table=table)
    deliver(console, content if isinstance(content, bytes) else content.encode(), output)
