"""A consultation at the terminal."""

import sys

import click

from rulegen.consultation import Consultation, Question
from rulegen.errors import RulegenError
from rulegen.export import as_text
from rulegen.language import Message, printable
from rulegen.records.cells import value_key
from rulegen.records.readers import DONT_KNOW
from rulegen.schema import Schema

_DONT_KNOW = DONT_KNOW | {"", "?"}
_WHY = ("why", "mengapa", "kenapa")
_BACK = ("back", "kembali", "<")
_MOST_CHOICES = 40


def hold(consultation: Consultation, schema: Schema, to_stderr: bool) -> None:
    """Ask until nothing is left to ask, or the input ends."""

    def say(text: Message | str, end: str = "\n") -> None:
        click.echo((text if isinstance(text, str) else text.render(consultation.lang)) + end, nl=False, err=to_stderr)

    say(Message("Answer each question. Or press Enter if you do not know, or type why or back."))
    while question := consultation.question:
        say(_prompt(question), end=" ")
        line = sys.stdin.readline()
        if not line or not sys.stdin.isatty():
            say("")
        if not line:
            break
        typed, is_a_choice = line.strip(), value_key(line) in map(value_key, question.choices)
        command = None if is_a_choice else value_key(typed).rstrip("?") or typed
        if command in _WHY:
            say(Message("{name} is asked to test:", name=question.attribute))
            say(as_text(consultation.why(), schema, consultation.lang))
        elif command in _BACK:
            consultation.back()
        else:
            try:
                consultation.answer(None if command in _DONT_KNOW else typed)
            except RulegenError as error:
                say(error.message)
    say("")


def _prompt(question: Question) -> str:
    choices = [*question.choices[:_MOST_CHOICES], *["..."] * (len(question.choices) > _MOST_CHOICES)]
    hint = " / ".join(choices) or question.unit
    return printable(f"{question.attribute} ({hint})?" if hint else f"{question.attribute}?")
