"""The command line. It reads arguments, calls one use case, and shows the result."""

import gc
import io
import logging
import sys
from collections.abc import Sequence

import click

# They add their commands to the program.
from rulegen.cli import clinic, commands, exporting, history, serving, showing, study  # noqa: F401
from rulegen.cli.console import Console, language_of
from rulegen.cli.program import program
from rulegen.cli.usage import usage_message
from rulegen.errors import RulegenError
from rulegen.language import Message

MISTAKE, INTERRUPTED = 2, 130
_SILENCE = logging.NullHandler()


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Libraries and rules make many objects as they load, and looking for garbage among them slows every command.
    gc.set_threshold(200_000 if "serve" in sys.argv else 1_000_000, 20, 20)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run a command and return its exit status."""
    for library in "psycopg", "sqlalchemy":  # They log how the tidying up failed, after a fault that we report.
        logging.getLogger(library).addHandler(_SILENCE)
    with Console(language_of(arguments)) as console:
        try:
            program.main(arguments or ["--help"], "rulegen", standalone_mode=False, obj=console)
        except RulegenError as error:
            console.tell(Message("Error: {reason}", reason=error.message))
            return MISTAKE
        except click.UsageError as error:
            console.tell(Message("Error: {reason}", reason=usage_message(error)))
            return MISTAKE
        except click.Abort:
            console.tell(Message("Stopped."))
            return INTERRUPTED
    return 0
