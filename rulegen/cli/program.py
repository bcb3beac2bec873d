"""The program, and what its commands share. Each imports what it needs when it runs, so that `--help` is instant."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from rulegen.cli.console import Console
from rulegen.cli.usage import Program, language_option, option
from rulegen.errors import RulegenError
from rulegen.language import Message

_NEVER_TEXT = (".xlsx", ".xls", ".ods", ".doc", ".docx", ".pdf", ".parquet", ".png", ".jpg", ".jpeg", ".svg", ".html")
PATH = click.Path(path_type=Path, readable=False)
output_option = option("-o", "--output", type=PATH, metavar="FILE", says=Message("Write to this file."))
force_option = option(
    "--force", is_flag=True, says=Message("Displace rules that were edited by hand, or changed directly in Aturan.")
)
table_option = option(
    "--table", metavar="NAME", says=Message("The table or view to read. Default: your own Kasus, else Rekam_Medis.")
)
templates_option = option(
    "--templates",
    type=PATH,
    metavar="FOLDER",
    says=Message("Your own templates, which take the place of those of the same name."),
)
version_option = option("--version", type=int, metavar="N", says=Message("Use this version instead of the active one."))

findings_argument = click.argument(
    "findings", metavar="[NAME=VALUE]...", nargs=-1, callback=lambda _, __, typed: list(map(_pair, typed))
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


def format_of(output: Path | None, suffixes: Mapping[str, str], default: str) -> str:
    """The format that a file's name asks for. Text must not go out under the name of a workbook or a picture."""
    suffix = output.suffix.lower() if output else ""
    if suffix in _NEVER_TEXT and suffix not in suffixes:
        raise RulegenError(
            "This command cannot write {kind} files. End the name with one of: {suffixes}.",
            kind=suffix,
            suffixes=list(suffixes),
        )
    return suffixes.get(suffix, default)


def check_output(output: Path | None, *inputs: str | Path | None) -> None:
    if output and output.exists() and any(path and os.path.exists(path) and output.samefile(path) for path in inputs):
        raise RulegenError("{path} is being read, and would be lost. Give -o another name.", path=output)


def deliver(console: Console, content: str | bytes | Iterable[bytes], output: Path | None) -> None:
    if output is None:
        if isinstance(content, bytes) and content.startswith((b"PK", b"%PDF", b"\x89PNG")) and sys.stdout.isatty():
            raise RulegenError("This format is not text. Name a file for it with -o.")
        for part in [content] if isinstance(content, str | bytes) else content:
            console.show(part)
        return
    from rulegen.export.files import write_file

    write_file(output, content.encode(errors="backslashreplace") if isinstance(content, str) else content)
    console.tell(Message("Wrote {path}.", path=output))


def _pair(finding: str) -> tuple[str, str]:
    name, equals, value = finding.partition("=")
    if not equals:
        raise RulegenError(
            "'{finding}' is not NAME=VALUE. "
            'Put quotation marks around a finding with spaces, as in "Jenis Kelamin=L".',
            finding=finding,
        )
    return name, value
