"""The settings that name columns, matched to the columns that there are."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from rulegen.errors import RulegenError
from rulegen.records.bands import Bands
from rulegen.records.cells import UNKNOWN, cell_text, value_key
from rulegen.records.names import Names
from rulegen.records.units import unit_named
from rulegen.settings import Settings

T = TypeVar("T")

_EVERY_COLUMN = "*"


class Choices:
    """A name that fits no column is passed over until `check`, since a column of that name may yet be derived."""

    def __init__(self, settings: Settings, columns: Iterable[str]) -> None:
        self.settings, self._columns = settings, list(columns)
        self._names, self._strays = Names(self._columns), list[str]()
        self.kept, self.excluded = (
            set(self._matched(dict.fromkeys(self._names.split(listed)))) for listed in (settings.keep, settings.exclude)
        )
        self.types = {name: types[-1] for name, types in self._matched(settings.types).items()}
        self.units = {name: unit_named(units[-1]) for name, units in self._matched(settings.units).items()}
        self.bands = {name: Bands.parse(name, texts[-1]) for name, texts in self._matched(settings.bands).items()}
        self.replacements = self._replacements()

    def check(self) -> None:
        for name in self._strays:
            self._names.column(name)

    def _matched(self, by_name: Mapping[str, T]) -> dict[str, T]:
        found = {typed: self._names.find(typed) for typed in by_name}
        self._strays += [typed for typed, name in found.items() if name is None]
        return {name: by_name[typed] for typed, name in found.items() if name}

    def _replacements(self) -> dict[str, dict[str, str]]:
        marks = dict(self.settings.missing_marks)
        everywhere = marks.pop(_EVERY_COLUMN, ())
        marks, merges = self._matched(marks), self._matched(self.settings.merge)
        pairs = {
            name: [
                *((mark, UNKNOWN) for mark in (*everywhere, *marks.get(name, ()))),
                *(_merge(name, text) for text in merges.get(name, ())),
            ]
            for name in self._columns
        }
        return {name: {value_key(cell_text(old)): new for old, new in pairs[name]} for name in pairs if pairs[name]}


def _merge(name: str, text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("->")
    if not old.strip() or not new.strip():
        raise RulegenError("Write a merge for {name} as OLD -> NEW, not '{text}'.", name=name, text=text)
    return old, cell_text(new)
