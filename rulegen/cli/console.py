"""The terminal: results on standard output; notices and progress on standard error."""

import logging
import sys
import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import click

from rulegen.errors import RulegenError
from rulegen.language import Message, default_language
from rulegen.notices import notices, progress

_QUIET_SECONDS = 2.0
_SECONDS_A_REDRAW, _SECONDS_A_LINE = 0.1, 3.0


def language_of(arguments: Sequence[str]) -> str:
    """Known before the arguments are parsed, so that help and their mistakes are in that language too."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    return default_language(*[value for flag, value in pairwise(words) if flag == "--lang"][-1:])


class Console(logging.Handler):
    def __init__(self, lang: str) -> None:
        super().__init__()
        self.lang = lang
        self._next_progress = time.monotonic() + _QUIET_SECONDS
        self._drawn, self._told = 0, set[str]()

    def __enter__(self) -> Self:
        notices.addHandler(self)
        notices.setLevel(logging.INFO)
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")
        notices.removeHandler(self)
        notices.setLevel(logging.NOTSET)

    def show(self, result: str | bytes) -> None:
        self._draw("")
        try:
            click.echo(result, nl=False)
        except BrokenPipeError:
            raise
        except OSError as error:
            sys.stdout = None  # Python would try to flush it again on the way out.
            raise RulegenError("Cannot print the result: {reason}.", reason=error.strerror) from None

    def tell(self, message: Message) -> None:
        self._draw("")
        click.echo(message.render(self.lang), err=True)

    def emit(self, record: logging.LogRecord) -> None:
        assert isinstance(record.msg, Message)
        if record.name != progress.name:
            if (text := str(record.msg)) not in self._told:  # Each fold may have the same to say.
                self._told.add(text)
                self.tell(record.msg)
        elif time.monotonic() >= self._next_progress:
            live = sys.stderr.isatty()
            self._next_progress = time.monotonic() + (_SECONDS_A_REDRAW if live else _SECONDS_A_LINE)
            if live:
                self._draw(record.msg.render(self.lang))
            else:
                self.tell(record.msg)

    def _draw(self, line: str) -> None:
        """Replace the line of progress."""
        if line or self._drawn:
            click.echo(f"\r{line.ljust(self._drawn)}\r", nl=False, err=True)
        self._drawn = len(line)
