"""The command that shows and exports the rules."""

from pathlib import Path

import rulegen
from rulegen.cli.console import Console
from rulegen.cli.program import check_output, deliver, format_of, output_option, program, version_option
from rulegen.cli.usage import common_options, option
from rulegen.language import Message


@program.command(
    "rules",
    says=Message("Show the rules, or export them."),
    examples=("rules", "rules --lang id -o aturan.txt", "rules --format json --version 2"),
)
@option("--format", metavar="[text|json]", says=Message("Default: text, or json for a file that ends in .json."))
@output_option
@version_option
@common_options
def show_rules(
    console: Console, format: str | None, output: Path | None, version: int | None, db: str, as_json: bool
) -> None:
    check_output(output, db)
    format = format or format_of(output, {".txt": "text", ".json": "json"}, "json" if as_json else "text")
    deliver(console, rulegen.Database(db).rules(version).export(format, console.lang).encode(), output)
