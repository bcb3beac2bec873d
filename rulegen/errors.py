"""The mistakes that a user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches

from rulegen.language import Message

_MOST_NAMES = 12


class RulegenError(ValueError):
    """Bad input or a bad state. The message names the cause and the remedy."""

    def __init__(self, template: str, /, **fields: object) -> None:
        super().__init__(template)
        self.message = Message(template, **fields)

    def __str__(self) -> str:
        return str(self.message)


class ReadWhole(Exception):
    """A later part of a file is unlike the first, so what was done with its parts must be done again with all of it."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a misspelling of."""
    by_lower_case = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def abridged(names: Iterable[object]) -> list[object]:
    listed = list(names)
    return listed if len(listed) <= _MOST_NAMES else [*listed[:_MOST_NAMES], "..."]


def suggestion(name: str, known: Iterable[str]) -> Message:
    choices = list(known)
    if match := nearest(name, choices):
        return Message("Did you mean '{name}'?", name=match)
    return Message("Choose from: {names}.", names=abridged(choices))
