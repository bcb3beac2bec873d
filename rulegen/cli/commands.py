"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

import os
from pathlib import Path
from typing import Any

import click

import rulegen
from rulegen.cli.console import Console
from rulegen.cli.usage import (
    Program,
    common_options,
    file_options,
    json_option,
    language_option,
    option,
    setting_options,
    source_options,
)
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.settings import RecordSettings, Settings

_PATH = click.Path(path_type=Path, readable=False)
_output_option = option("-o", "--output", type=_PATH, metavar="FILE", says=Message("Write to this file."))
_table_option = option(
    "--table", metavar="NAME", says=Message("The table or view to read. Default: your own Kasus, else Rekam_Medis.")
)
_force_option = option("--force", is_flag=True, says=Message("Discard changes that were made directly in Aturan."))
_version_option = option(
    "--version", type=int, metavar="N", says=Message("Use this version instead of the active one.")
)


@click.group(
    cls=Program,
    context_settings={"help_option_names": ["-h", "--help"]},
    says=Message("Learn IF-THEN rules from medical records, and diagnose new patients with them."),
    examples=("demo", "import rekam_medis.csv", "build", "diagnose Demam=Ya Trombosit=85", "build --help"),
)
@click.version_option(package_name="rulegen", message="%(prog)s %(version)s", hidden=True)
@language_option
def program() -> None:
    pass


@program.command(
    says=Message("Run the whole flow on synthetic records."), examples=("demo", "demo --db demo.db --lang id")
)
@option("--db", metavar="FILE", says=Message("Keep the demo's database in this new file."))
@language_option
@json_option
@click.pass_obj
def demo(console: Console, db: str | None, as_json: bool) -> None:
    from rulegen.cli import views
    from rulegen.demo import PATIENT, build_demo

    rules = build_demo(db)
    untested = {name: value for name, value in PATIENT.items() if name != "Trombosit"}
    diagnoses = [rules.diagnose(patient, console.lang) for patient in (PATIENT, untested)]
    if as_json:
        console.show(views.as_json({"synthetic": True, **views.build_summary(rules), "diagnoses": diagnoses}))
    else:
        console.show(views.demo_text(rules, PATIENT, diagnoses, console.lang))


@program.command(
    "import",
    says=Message("Put a CSV, Excel, ODS, Parquet or ARFF file into Rekam_Medis, or into another table."),
    examples=("import rekam_medis.xlsx", "import maret.csv --append", "import kasus.csv --table Kasus"),
)
@click.argument("file", type=_PATH)
@option("--table", default="Rekam_Medis", metavar="NAME", says=Message("The table to fill. Default: Rekam_Medis."))
@option("--append", is_flag=True, says=Message("Add to the rows that the table has."))
@option("--replace", is_flag=True, says=Message("Discard the rows that the table has."))
@file_options
@common_options
def import_file(console: Console, file: Path, table: str, db: str, as_json: bool, **options: Any) -> None:
    from rulegen.cli import views

    rows = rulegen.Database(db).import_file(file, table, **options)
    done = Message("Imported {rows:row/rows} into {table}.", rows=rows, table=table)
    console.show(views.as_json(done.fields) if as_json else views.lines([done], console.lang))


@program.command(
    says=Message("Show what the data holds: each column, the diagnoses, duplicates and contradictions."),
    examples=("describe", "describe --table Kunjungan --target Penyakit"),
)
@_table_option
@source_options
@setting_options(RecordSettings)
@common_options
def describe(console: Console, db: str, as_json: bool, **settings: Any) -> None:
    from rulegen.cli import data_views, views

    description = rulegen.Database(db).describe(**settings)
    console.show(views.as_json(description) if as_json else data_views.description_text(description, console.lang))


@program.command(
    says=Message("Turn the records into Kasus, and show each decision with its reason."),
    examples=("cases", "cases --keep Obat --types Stadium=nominal", "cases --source simrs.db --query kunjungan.sql"),
)
@option("--table", metavar="NAME", says=Message("The table or view with the records. Default: Rekam_Medis."))
@source_options
@setting_options(RecordSettings)
@common_options
def cases(console: Console, db: str, as_json: bool, **settings: Any) -> None:
    from rulegen.cli import data_views, views
    from rulegen.records.decisions import told

    console.addFilter(lambda record: record.name != told.name)  # They are in the result.
    prepared = rulegen.Database(db).cases(**settings)
    summary = data_views.cases_summary(prepared, console.lang)
    console.show(views.as_json(summary) if as_json else data_views.cases_text(prepared, console.lang))


@program.command(
    says=Message("Learn rules from the cases and store them in Aturan, as a new version."),
    examples=(
        "build",
        "build --target Penyakit --exclude Dokter",
        "build --algorithm cart --costs DBD=5",
        "build --task regression --target Lama_Rawat",
        "build --target Hari --event Meninggal",
    ),
)
@_table_option
@source_options
@setting_options(Settings)
@_force_option
@common_options
def build(console: Console, db: str, as_json: bool, **settings: Any) -> None:
    from rulegen.cli import views

    rules = rulegen.Database(db).build(**settings)
    console.show(views.as_json(views.build_summary(rules)) if as_json else views.build_text(rules, console.lang))


@program.command(
    says=Message("Cut a stored tree back into a new version, or show the sizes that it can be cut to."),
    examples=("prune", "prune --cp 0.02"),
)
@option("--cp", type=float, metavar="X", says=Message("Remove the splits that earn this much or less."))
@_version_option
@_force_option
@common_options
def prune(console: Console, cp: float | None, version: int | None, force: bool, db: str, as_json: bool) -> None:
    from rulegen.cli import views

    if cp is None:
        rules = rulegen.Database(db).rules(version)
        console.show(views.as_json({"cp_table": rules.cp_table}) if as_json else views.cp_text(rules, console.lang))
        return
    rules = rulegen.Database(db).prune(cp, version, force=force)
    console.show(views.as_json(views.build_summary(rules)) if as_json else views.build_text(rules, console.lang))


@program.command(
    "rules",
    says=Message("Show the rules, or export them."),
    examples=("rules", "rules --lang id -o aturan.txt", "rules --format json --version 2"),
)
@option("--format", metavar="[text|json]", says=Message("Default: text, or json for a file that ends in .json."))
@_output_option
@_version_option
@common_options
def show_rules(
    console: Console, format: str | None, output: Path | None, version: int | None, db: str, as_json: bool
) -> None:
    _check_output(output, db)
    format = format or ("json" if as_json or _is_json(output) else "text")
    _deliver(console, rulegen.Database(db).rules(version).export(format, console.lang).encode(), output)


@program.command(
    says=Message("Diagnose one patient, or every row of a file or a table."),
    examples=(
        "diagnose Umur=34 Demam=Ya Suhu=38,5",
        "diagnose --file pasien.csv -o hasil.csv",
        "diagnose --table Antrean --json",
    ),
)
@click.argument("findings", metavar="[NAME=VALUE]...", nargs=-1)
@option("--file", type=_PATH, metavar="FILE", says=Message("A file with a row for each patient."))
@file_options
@option("--table", metavar="NAME", says=Message("A table or view with a row for each patient."))
@source_options
@_output_option
@_version_option
@common_options
def diagnose(
    console: Console,
    findings: tuple[str, ...],
    file: Path | None,
    sheet: str | None,
    header_row: int | None,
    table: str | None,
    query: str | None,
    source: str | None,
    output: Path | None,
    version: int | None,
    db: str,
    as_json: bool,
) -> None:
    from rulegen.cli import views

    if sum(map(bool, (findings, file, table, query))) != 1 or (source and (findings or file)):
        raise RulegenError("Give one of these: a patient's findings as NAME=VALUE, or --file, --table or --query.")
    _check_output(output, db, file, source)
    as_json = as_json or _is_json(output)
    database = rulegen.Database(db)
    rules = database.rules(version)
    if findings:
        diagnosis = rules.diagnose([_pair(finding) for finding in findings], console.lang)
        text = views.as_json(diagnosis) if as_json else views.diagnosis_text(rules, diagnosis, console.lang)
        _deliver(console, text.encode(errors="backslashreplace"), output)
        return
    from rulegen.export.batch import as_csv, as_records, beside
    from rulegen.files import read_file

    if file:
        patients = read_file(file, sheet=sheet, header_row=header_row)
    else:
        patients = database.read_table(table, query=query, source=source)
    result = beside(patients, rules.diagnose_all(patients, console.lang))
    _deliver(console, as_records(result) if as_json else as_csv(result, for_spreadsheet=output is not None), output)


def _pair(finding: str) -> tuple[str, str]:
    name, equals, value = finding.partition("=")
    if not equals:
        raise RulegenError(
            "'{finding}' is not NAME=VALUE. "
            'Put quotation marks around a finding with spaces, as in "Jenis Kelamin=L".',
            finding=finding,
        )
    return name, value


def _is_json(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() == ".json"


def _check_output(output: Path | None, *inputs: str | Path | None) -> None:
    if output and output.suffix.lower() in (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".parquet"):
        raise RulegenError("rulegen cannot write {kind} files. Give -o a .csv, .txt or .json name.", kind=output.suffix)
    if output and output.exists() and any(path and os.path.exists(path) and output.samefile(path) for path in inputs):
        raise RulegenError("{path} is being read, and would be lost. Give -o another name.", path=output)


def _deliver(console: Console, content: bytes, output: Path | None) -> None:
    if output is None:
        console.show(content)
        return
    from rulegen.export.files import write_file

    write_file(output, content)
    console.tell(Message("Wrote {path}.", path=output))
