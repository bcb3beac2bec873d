"""What was written for the terminal, in the words of the pages."""

import re

from flask import g

from rulegen.language import Message
from rulegen.settings import RUBRICS

_FLAG = re.compile(r"(?<!\S)--([a-z-]+)")
_NAMED = {*RUBRICS, "sheet", "header_row", "folds", "holdout", "force", "table"}

# Each is given the fields of the message that it stands for.
REWORDED = {
    "The cases of version {version} are not in this database. Name them with --table, --query or --source.": Message(
        "Version {version} has no cases in this database to work from. Add records, then build or save the rules again."
    ),
    "Version {active} was edited by hand, so it stays active. To switch: rulegen activate {new}": Message(
        "Version {active} was edited by hand, so it stays active. Version {new} can be activated under Versions."
    ),
    "Aturan was changed by hand, and that would be overwritten. Copy what you need, then add --force.": Message(
        "The table Aturan was changed directly, and that would be overwritten. "
        "Copy what you need, then tick “force” under Settings."
    ),
    "The same rows were imported into {table} before, and have now been added again. "
    "To start afresh, import with --replace.": Message("These rows are now in {table} more than once."),
    "{table} already has rows. Add to them with --append, or discard them with --replace.": Message(
        "{table} has rows by now. Choose whether to add to them or to replace them."
    ),
    "rulegen did not make the table {table} and will not change it. Import into another with --table.": Message(
        "rulegen did not make the table {table} and will not change it."
    ),
    "The table {table} is empty. Fill it, or name another with --table.": Message(
        "The table {table} is empty. Fill it, or choose another on the Records page."
    ),
    "There is no table '{name}'. Make it with: rulegen import FILE --table {name}": Message(
        "The table {name} is no longer in the database. Choose another, or upload a file."
    ),
    "Kasus was derived from {origin}, not from the records here. To derive it from them: rulegen cases": Message(
        "Kasus was derived from {origin}. To learn from the records here, choose Rekam_Medis on the Records page."
    ),
    "It is not clear which column holds the diagnosis. Name it with --target. The columns are: {names}": Message(
        "It is not clear which column holds the diagnosis. Choose it below."
    ),
    "It is not clear which sheet holds the records. Name it with --sheet. The sheets are: {names}": Message(
        "It is not clear which sheet holds the records. Choose it below."
    ),
    "Read the sheet '{name}', and skipped notes or hidden sheets: {others}. --sheet chooses another.": Message(
        "Read the sheet '{name}', and skipped notes or hidden sheets: {others}."
    ),
    "It is larger than {most} GB. Split it, and use --append.": Message(
        "It is larger than {most} GB. Split it, and upload the parts one by one."
    ),
    "It has more than {most} cells. Split it, and use --append.": Message(
        "It has more than {most} cells. Split it, and upload the parts one by one."
    ),
    "The rows of version {version} are damaged. Run: rulegen build": Message(
        "The rows of version {version} are damaged. Build the rules again."
    ),
    "There is no consultation {number}. See: rulegen consultations": Message("There is no consultation {number}."),
    "The rules know no diagnosis '{name}'. {hint} If it is a new one, add --new.": Message(
        "The rules know no diagnosis '{name}'. {hint}"
    ),
    "A picture holds at most {most} nodes. Give a smaller --depth, or start from a --node.": Message(
        "A picture holds at most {most} nodes. Start from a lower node."
    ),
    "The worksheet would have over {most} cells. Give a smaller --depth.": Message(
        "The worksheet would have over {most} cells. Start from a lower node."
    ),
    "The tree could not be drawn: {reason}. Try --format text.": Message("The tree could not be drawn: {reason}."),
    "{folds} folds need as many patients, and there are {count}. Give a smaller --folds.": Message(
        "{folds} folds need as many patients, and there are {count}."
    ),
    "Chosen: --{flag} {value:g}. Its score is a little too good, being picked from many. "
    "For a fair one: rulegen evaluate --tune {flag}": Message(
        "Chosen: --{flag} {value:g}. Its score is a little too good, being picked from many."
    ),
}


def plain(text: Message | str) -> str:
    """With an option of the command line named as the forms name it."""
    words = text if isinstance(text, str) else _reworded(text).render(g.lang)
    return _FLAG.sub(lambda m: f"“{m[1].replace('-', ' ')}”" if m[1].replace("-", "_") in _NAMED else m[0], words)


def settings_named(message: Message) -> set[str]:
    return {flag.replace("-", "_") for flag in _FLAG.findall(str(message))}


def _reworded(message: Message) -> Message:
    fields = {name: _reworded(each) if isinstance(each, Message) else each for name, each in message.fields.items()}
    return Message(REWORDED.get(message.template, message).template, **fields)
