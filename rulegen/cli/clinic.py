"""The commands that deal with patients."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import rulegen
from rulegen.cli.console import Console
from rulegen.cli.program import (
    PATH,
    check_output,
    deliver,
    findings_argument,
    format_of,
    output_option,
    program,
    version_option,
)
from rulegen.cli.usage import Decorator, common_options, file_options, option, source_options
from rulegen.errors import RulegenError
from rulegen.language import Message

_save_option = option("--save", is_flag=True, says=Message("Keep the consultation, so that it can be confirmed later."))


def _similar_option(default: int) -> Decorator:
    says = Message("{help} Default: {default}.", help=Message("Show this many similar past cases."), default=default)
    return option("--similar", type=int, default=default, metavar="N", says=says)


@program.command(
    says=Message("Diagnose one patient, or every row of a file or a table."),
    examples=(
        "diagnose Umur=34 Demam=Ya Suhu=38,5",
        "diagnose --file pasien.csv -o hasil.csv",
        "diagnose --table Antrean --json",
    ),
)
@findings_argument
@option("--file", type=PATH, metavar="FILE", says=Message("A file with a row for each patient."))
@file_options
@option("--table", metavar="NAME", says=Message("A table or view with a row for each patient."))
@option("--into", metavar="NAME", says=Message("Have the database diagnose --table itself, into this new table."))
@source_options
@_similar_option(0)
@_save_option
@output_option
@version_option
@common_options
def diagnose(
    console: Console,
    findings: list[tuple[str, str]],
    file: Path | None,
    sheet: str | None,
    header_row: int | None,
    table: str | None,
    into: str | None,
    query: str | None,
    source: str | None,
    similar: int,
    save: bool,
    output: Path | None,
    version: int | None,
    db: str,
    as_json: bool,
) -> None:
    if sum(map(bool, (findings, file, table, query))) != 1 or (source and (findings or file)):
        raise RulegenError("Give one of these: a patient's findings as NAME=VALUE, or --file, --table or --query.")
    if (similar or save) and not findings:
        raise RulegenError("--similar and --save are for one patient.")
    if into is not None:
        if not table or source or output:
            raise RulegenError("--into needs --table, and cannot go with --source or -o.")
        from rulegen.cli import views

        rows = rulegen.Database(db).diagnose_into(table, into, version)
        done = Message("Wrote {count:row/rows} to {table}.", count=rows, table=into).render(console.lang)
        console.show(views.as_json({"table": into, "rows": rows}) if as_json else done + "\n")
        return
    check_output(output, db, file, source)
    of_a_batch = {} if findings else {".csv": "csv", ".xlsx": "xlsx"}
    format = format_of(output, {".txt": "text", ".json": "json"} | of_a_batch, "text")
    as_json = as_json or format == "json"
    database = rulegen.Database(db)
    rules = database.rules(version)
    if findings:
        text = _result(console, database, rules, findings, similar, save, as_json)
        deliver(console, text.encode(errors="backslashreplace"), output)
        return
    from rulegen.ahead import ahead
    from rulegen.cli.batch import diagnose_parts
    from rulegen.files import in_parts, read_file

    use = partial(diagnose_parts, console, rules, "json" if as_json else format, output)
    if rules.recipe.long and file:  # The rows of one case could fall in different parts.
        use([read_file(file, sheet=sheet, header_row=header_row)])
    elif rules.recipe.long:
        use([database.read_table(table, query=query, source=source)])
    elif file:
        in_parts(use, file, sheet=sheet, header_row=header_row)
    else:
        use(ahead(database.read_parts(table, query=query, source=source)))


@program.command(
    says=Message("Diagnose a patient by asking only what the rules need."),
    examples=("consult", "consult Umur=34 --save"),
)
@findings_argument
@_similar_option(3)
@_save_option
@version_option
@common_options
def consult(
    console: Console,
    findings: list[tuple[str, str]],
    similar: int,
    save: bool,
    version: int | None,
    db: str,
    as_json: bool,
) -> None:
    from rulegen.cli.dialogue import hold

    database = rulegen.Database(db)
    rules = database.rules(version)
    consultation = rules.consult(findings, console.lang)
    hold(consultation, rules.schema, to_stderr=as_json)
    similar = similar if rules.schema.classes else 0
    console.show(_result(console, database, rules, consultation.answers, similar, save, as_json))


@program.command(says=Message("List the saved consultations."), examples=("consultations",))
@common_options
def consultations(console: Console, db: str, as_json: bool) -> None:
    from rulegen.cli import patient_views, views

    saved = rulegen.Database(db).consultations()
    console.show(views.as_json({"consultations": saved}) if as_json else patient_views.saved_text(saved, console.lang))


@program.command(
    says=Message("Record the true diagnosis of a saved consultation, so that it joins the cases of the next build."),
    examples=("confirm 12 DBD", "confirm 12 Campak --new", "confirm 12 --undo"),
)
@click.argument("number", type=int)
@click.argument("diagnosis", required=False)
@option("--new", is_flag=True, says=Message("The diagnosis is one that the rules do not know yet."))
@option("--undo", is_flag=True, says=Message("Take the confirmation back."))
@common_options
def confirm(
    console: Console, number: int, diagnosis: str | None, new: bool, undo: bool, db: str, as_json: bool
) -> None:
    from rulegen.cli import patient_views, views

    if undo != (diagnosis is None):
        raise RulegenError("Give either the true diagnosis or --undo.")
    saved = rulegen.Database(db).confirm(number, diagnosis, new=new)
    console.show(views.as_json(saved) if as_json else patient_views.saved_text([saved], console.lang))


def _result(
    console: Console,
    database: "rulegen.Database",
    rules: "rulegen.RuleBase",
    patient: Any,
    similar: int,
    save: bool,
    as_json: bool,
) -> str:
    from rulegen.cli import patient_views, views

    diagnosis, reasons = rules.diagnose(patient, console.lang), rules.explain(patient)
    cases = database.similar(patient, similar, rules.version) if similar else []
    number = database.save_consultation(patient, rules.version) if save else None
    if as_json:
        return views.as_json(vars(diagnosis) | {"reasons": reasons, "similar": cases, "consultation": number})
    return patient_views.diagnosis_text(rules, diagnosis, reasons, console.lang, cases, number)
