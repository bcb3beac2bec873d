"""The program, and what its commands share. Each imports what it needs when it runs, so that `--help` is instant."""

import os
from pathlib import Path

import click

from rulegen.cli.console import Console
from rulegen.cli.usage import Program, language_option, option
from rulegen.errors import RulegenError
from rulegen.language import Message

PATH = click.Path(path_type=Path, readable=False)
output_option = option("-o", "--output", type=PATH, metavar="FILE", says=Message("Write to this file."))
force_option = option(
    "--force", is_flag=True, says=Message("Displace rules that were edited by hand, or changed directly in Aturan.")
)
table_option = option(
    "--table", metavar="NAME", says=Message("The table or view to read. Default: your own Kasus, else Rekam_Medis.")
)
version_option = option("--version", type=int, metavar="N", says=Message("Use this version instead of the active one."))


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


def is_json(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() == ".json"


def check_output(output: Path | None, *inputs: str | Path | None) -> None:
    if output and output.suffix.lower() in (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".parquet"):
        raise RulegenError("rulegen cannot write {kind} files. Give -o a .csv, .txt or .json name.", kind=output.suffix)
    if output and output.exists() and any(path and os.path.exists(path) and output.samefile(path) for path in inputs):
        raise RulegenError("{path} is being read, and would be lost. Give -o another name.", path=output)


def deliver(console: Console, content: bytes, output: Path | None) -> None:
    if output is None:
        console.show(content)
        return
    from rulegen.export.files import write_file

    write_file(output, content)
    console.tell(Message("Wrote {path}.", path=output))
