"""The commands that show the work: the tree, its arithmetic, and the report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import rulegen
from rulegen.cli.console import Console
from rulegen.cli.program import (
    check_output,
    deliver,
    findings_argument,
    output_option,
    program,
    templates_option,
    version_option,
)
from rulegen.cli.study import design_options, held_out
from rulegen.cli.usage import Decorator, common_options, database_option, language_option, option, source_options
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.settings import PLOTS

if TYPE_CHECKING:
    from rulegen.export.document import Document

_table_option = option(
    "--table",
    metavar="NAME",
    says=Message("The table or view with the cases. Default: the one that the rules came from."),
)


def _part_options(command: Any) -> Any:
    depth = option("--depth", type=int, metavar="N", says=Message("Show this many levels of tests."))
    return depth(option("--node", metavar="1.2", says=Message("Start from this node."))(command))


def _format_option(*formats: str) -> Decorator:
    says = Message("Default: as the name of the file ends, else {format}.", format=formats[0])
    return option("--format", type=click.Choice(formats), says=says)


@program.command(
    says=Message("Draw the tree. With a patient's findings, mark the path."),
    examples=("tree", "tree -o pohon.png", "tree Demam=Ya Trombosit=85 -o pasien.svg", "tree --node 1.2 --depth 3"),
)
@findings_argument
@_part_options
@_format_option("text", "svg", "png", "pdf", "dot")
@output_option
@templates_option
@version_option
@common_options
def tree(
    console: Console,
    findings: list[tuple[str, str]],
    format: str | None,
    output: Path | None,
    version: int | None,
    db: str,
    as_json: bool,
    **options: Any,
) -> None:
    from rulegen.drawing import Drawing

    format = _chosen(Drawing, "json" if as_json else format, output, db)
    drawing = rulegen.Database(db).rules(version).draw(findings or None, lang=console.lang, **options)
    deliver(console, drawing.export(format), output)


@program.command(
    says=Message("Show the calculation behind the tree, node by node."),
    examples=("worksheet", "worksheet --lang id -o perhitungan.xlsx", "worksheet --depth 2 -o worksheet.html"),
)
@_part_options
@option("--decimals", type=int, default=9, metavar="N", says=Message("Of each figure. Default: 9."))
@_format_option("text", "html", "xlsx")
@output_option
@templates_option
@_table_option
@source_options
@version_option
@common_options
def worksheet(
    console: Console, format: str | None, output: Path | None, db: str, as_json: bool, **options: Any
) -> None:
    from rulegen.arithmetic import Worksheet

    format = _chosen(Worksheet, "json" if as_json else format, output, db, options["source"])
    deliver(console, rulegen.Database(db).worksheet(lang=console.lang, **options).export(format), output)


@program.command(
    says=Message("Put the data, the tree, the rules and their evaluation on one page, or save one plot."),
    examples=("report -o laporan.html", "report --holdout 0.3 -o laporan.html", "report --plot roc -o roc.png"),
)
@option("--plot", type=click.Choice(PLOTS), says=Message("Only this plot, as SVG, PNG or PDF."))
@option(
    "--tuning/--no-tuning", default=True, says=Message("Also try other sizes of the tree, which takes the longest.")
)
@design_options
@output_option
@templates_option
@_table_option
@source_options
@version_option
@database_option
@language_option
@click.pass_obj
def report(console: Console, /, plot: str | None, output: Path | None, db: str, **options: Any) -> None:
    from rulegen.reporting import Report
    from rulegen.reporting.plots import Plot

    if output is None:
        raise RulegenError("Name the file to write, as in: -o {name}", name=f"{plot}.png" if plot else "report.html")
    format = _chosen(Plot if plot else Report, None, output, db, options["source"], options["test"])
    study = rulegen.Database(db).report(lang=console.lang, **held_out(options))
    deliver(console, (study.plot(plot) if plot else study).export(format), output)


def _chosen(kind: "type[Document]", format: str | None, output: Path | None, *inputs: Any) -> str | None:
    """Before the work is done, so that a slip costs no time."""
    check_output(output, *inputs)
    return format or (kind.format_for(output) if output else None)
