"""Matching the names of columns as people vary them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rulegen.errors import RulegenError, abridged, suggestion
from rulegen.records.units import family, unit_in_header

_TARGET_KEYS = [("hasildiagnosis", "hasildiagnosa"), ("diagnosis", "diagnosa", "diagnose")]


def name_key(name: str) -> str:
    """`Jenis Kelamin`, `jenis_kelamin` and `JenisKelamin` agree; `BB/U` and `BB U` do not."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFC", name).casefold())


@lru_cache(maxsize=4096)
def name_words(name: str) -> list[str]:
    """Digits are no part of a word, except in a formula such as NO2."""
    return re.findall(r"\bno\d|[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def without_unit(name: str) -> str:
    """`Suhu` is `Suhu (°C)`. But a plain `Umur` may well be in years, so it is not `Umur (bulan)`."""
    unit = unit_in_header(name) if name.endswith(")") else None
    return name if unit is None or (family(unit) == "time" and unit != "tahun") else name.rpartition("(")[0]


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def has_word(name: str, wanted: frozenset[str]) -> bool:
    return not wanted.isdisjoint(name_words(name))


class Names:
    """Finds a name as typed, or else in another spelling that fits no other."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)
        self._by_key: dict[str, list[str]] = {}
        self._by_stem: dict[str, list[str]] = {}
        for name in self._exact:
            self._by_key.setdefault(name_key(name), []).append(name)
            if (stem := without_unit(name)) != name:
                self._by_stem.setdefault(name_key(stem), []).append(name)

    def find(self, name: str) -> str | None:
        if name in self._exact:
            return name
        spellings = self._by_key.get(name_key(name)) or self._by_stem.get(name_key(name), [])
        return spellings[0] if len(spellings) == 1 else None

    def pair(self, others: Iterable[str]) -> dict[str, str]:
        """Map each name here to its spelling among `others`. An exact spelling goes before a loose one."""
        pairs: dict[str, str] = {}
        for other in others:
            name = self.find(other)
            if name is not None and (name not in pairs or other == name):
                pairs[name] = other
        return pairs

    def __contains__(self, name: str) -> bool:
        return name in self._exact or name_key(name) in self._by_key

    def column(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            raise RulegenError("There is no column '{name}'. {hint}", name=name, hint=suggestion(name, self._exact))
        return found

    def split(self, listed: Iterable[str]) -> list[str]:
        """An entry that is no column's name may be several names with commas between them."""
        return [name.strip() for entry in listed for name in ([entry] if self.find(entry) else entry.split(","))]

    def evident_target(self) -> str | None:
        for keys in _TARGET_KEYS:
            found = [name for key in keys for name in self._by_key.get(key, [])]
            if len(found) == 1:
                return found[0]
        return None

    def target(self, named: str | None) -> str:
        if found := self.evident_target() if named is None else self.column(named):
            return found
        raise RulegenError(
            "It is not clear which column holds the diagnosis. Name it with --target. The columns are: {names}",
            names=abridged(reversed(self._exact)),
        )


def distinct_names(headers: Iterable[object]) -> list[str]:
    """Headers as typed, with a blank one named by its place and a repeated one numbered."""
    taken: dict[str, str] = {}
    for place, header in enumerate(headers, 1):
        name = typed = " ".join(str(header).split()) or f"Kolom {place}"
        copy = 1
        while name.casefold() in taken:  # Databases ignore case in column names.
            copy += 1
            name = f"{typed} ({copy})"
        taken[name.casefold()] = name
    return list(taken.values())
