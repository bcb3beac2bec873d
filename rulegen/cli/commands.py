"""The commands that lead from records to rules."""

from pathlib import Path
from typing import Any

import click

import rulegen
from rulegen.cli.console import Console
from rulegen.cli.program import PATH, force_option, program, table_option
from rulegen.cli.usage import (
    common_options,
    file_options,
    json_option,
    language_option,
    option,
    setting_options,
    source_options,
)
from rulegen.language import Message
from rulegen.settings import RecordSettings, Settings


@program.command(
    says=Message("Run the whole flow on synthetic records."), examples=("demo", "demo --db demo.db --lang id")
)
@option("--db", metavar="FILE", says=Message("Keep the demo's database in this new file."))
@language_option
@json_option
@click.pass_obj
def demo(console: Console, db: str | None, as_json: bool) -> None:
    from rulegen.cli import patient_views, views
    from rulegen.demo import PATIENT, build_demo

    rules = build_demo(db)
    untested = {name: value for name, value in PATIENT.items() if name != "Trombosit"}
    diagnoses = [rules.diagnose(patient, console.lang) for patient in (PATIENT, untested)]
    if as_json:
        console.show(views.as_json({"synthetic": True, **views.build_summary(rules), "diagnoses": diagnoses}))
    else:
        console.show(patient_views.demo_text(rules, (PATIENT, untested), console.lang))


@program.command(
    "import",
    says=Message("Put a CSV, Excel, ODS, Parquet or ARFF file into Rekam_Medis, or into another table."),
    examples=("import rekam_medis.xlsx", "import maret.csv --append", "import kasus.csv --table Kasus"),
)
@click.argument("file", type=PATH)
@option("--table", default="Rekam_Medis", metavar="NAME", says=Message("The table to fill. Default: Rekam_Medis."))
@option("--append", is_flag=True, says=Message("Add to the rows that the table has."))
@option("--replace", is_flag=True, says=Message("Discard the rows that the table has."))
@file_options
@common_options
def import_file(console: Console, file: Path, table: str, db: str, as_json: bool, **options: Any) -> None:
    from rulegen.cli import views

    rows = rulegen.Database(db).import_file(file, table, **options)
    done = Message("Imported {rows:row/rows} into {table}.", rows=rows, table=table)
    console.show(views.as_json(done.fields) if as_json else done.render(console.lang) + "\n")


@program.command(
    says=Message("Show what the data holds: each column, the diagnoses, duplicates and contradictions."),
    examples=("describe", "describe --table Kunjungan --target Penyakit"),
)
@table_option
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
@table_option
@source_options
@setting_options(Settings)
@force_option
@common_options
def build(console: Console, db: str, as_json: bool, **settings: Any) -> None:
    from rulegen.cli import views

    database = rulegen.Database(db)
    rules = database.build(**settings)
    is_active = database.active_version() == rules.version
    summary = views.build_summary(rules) | {"is_active": is_active}
    console.show(views.as_json(summary) if as_json else views.build_text(rules, console.lang, is_active))
