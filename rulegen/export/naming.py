"""Keeping our results apart from the user's names and text."""

import re
from collections.abc import Iterable

# A spreadsheet runs a cell that starts with one of these signs, unless it is a number or only signs.
FORMULA_SIGNS = ("=", "+", "-", "@")
HARMLESS = r"^\s*([-+]+|[-+][0-9.,]+([eE][-+]?[0-9]+)?)\s*$"


def free_name(name: str, columns: Iterable[object]) -> str:
    """A result whose name the input already uses gets the prefix `rulegen_`."""
    taken = {str(column).casefold() for column in columns}
    while name in taken:
        name = f"rulegen_{name}"
    return name


def inert(text: str) -> str:
    """Put an apostrophe before text that would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) and not re.match(HARMLESS, text) else text
