"""Which settings still apply when the records, or what is predicted, change."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.records.names import Names
from rulegen.settings import Settings
from rulegen.web.forms import OF_LEARNING, of_records, text_of
from rulegen.web.words import LABELS

_ONE_COLUMN = ("target", "event", "weights", "frequency", "patient")
_SOME_COLUMNS = ("exclude", "keep")
_BY_COLUMN = ("types", "units", "missing_marks", "merge", "bands")
_OF_CLASSES = ("positive", "class_weights", "costs")
_NO_COLUMN = ("no", "*")


def carried_over(settings: Mapping[str, Any], old_columns: list[str], new_columns: list[str]) -> dict[str, Any]:
    """Without those about a column that is gone."""
    old, new = Names(old_columns), Names(new_columns)
    if old_columns and all(map(new.find, old_columns)):  # Then the columns that are derived from them remain too.
        return dict(settings)

    def remains(column: str) -> bool:
        return column in _NO_COLUMN or bool(new.find(column))

    kept = {name: value for name, value in settings.items() if name not in _ONE_COLUMN or remains(value)}
    kept |= {name: list(filter(remains, new.split(kept[name]))) for name in _SOME_COLUMNS if name in kept}
    kept |= {name: {c: v for c, v in kept[name].items() if remains(c)} for name in _BY_COLUMN if name in kept}
    gone = set() if all(map(remains, new.split(settings.get("long", ())))) else {"long"}
    if not remains(settings.get("target") or old.evident_target() or "*"):
        gone |= {"task", "event", *_OF_CLASSES}
    elif "event" in settings and "event" not in kept:
        gone.add("task")
    kept = {name: value for name, value in kept.items() if name not in gone and value not in ([], {})}
    return for_its_task(kept) if "task" in gone else kept


def for_its_task(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the ways of learning that do not go with what is predicted."""
    kept = of_records(settings)
    task = {"task": Settings.of(kept).task}
    for name in filter(settings.__contains__, OF_LEARNING):
        with suppress(RulegenError):
            Settings.of(task | kept | {name: settings[name]})
            kept[name] = settings[name]
    return kept


def dropped(before: Mapping[str, Any], kept: Mapping[str, Any]) -> Message | None:
    """Names what was lost, if anything was."""
    lost = []
    for name, value in before.items():
        if name in _SOME_COLUMNS + _BY_COLUMN:
            value = [column for column in value if column not in kept.get(name, ())]
        elif name in kept:
            continue
        if value != []:
            lost.append(Message("{name}: {value}", name=LABELS.get(name, name), value=text_of(value, ", ")))
    return Message("These settings no longer apply, and were dropped: {lost:; }.", lost=lost) if lost else None
