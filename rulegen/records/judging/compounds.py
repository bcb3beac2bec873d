"""Finding the raw columns that stand for other attributes, and putting those in their place."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rulegen.language import Message
from rulegen.records.cells import is_void
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.derivations import Age, Derived, Pressure, WithUnit, pressure
from rulegen.records.judging.ages import find_age
from rulegen.records.judging.headers import UNITS, is_age, is_english
from rulegen.records.judging.lists import find_symptoms, is_list, slot_groups
from rulegen.records.judging.measures import note_junk
from rulegen.records.names import Names, has_word, name_key, name_words, words
from rulegen.records.recipe import Derivation
from rulegen.records.symptoms import Symptoms
from rulegen.records.units import family, is_plain_unit, quantity, unit_named

_PRESSURE = words("tensi td tekanan darah blood pressure bp nibp sistole diastole sistol sistolik systolic sys")
_SIZES = words("bb berat weight tb pb tinggi height suhu lila")


class Compounds:
    """`columns` starts as every raw column but the diagnosis, and ends as those that may be attributes."""

    def __init__(self, columns: dict[str, Column], targets: set[str], rows: NDArray[np.intp], ledger: Ledger) -> None:
        self.columns, self.steps = dict(columns), list[Derivation]()
        self._rows, self._ledger = rows, ledger
        self._raw = {name for name in columns if columns[name].filled()}
        self._taken = set(map(name_key, [*targets, *self._raw]))

    @property
    def made(self) -> list[str]:
        return [name for step in self.steps for name in step.products if name not in self._raw]

    def places(self, raw: list[str]) -> list[str]:
        """The raw columns, each followed by what was made of it."""
        made = {step.sources[-1]: step.products for step in self.steps if step.products[0] not in self._raw}
        return [name for column in raw for name in (column, *made.get(column, ()))]

    def derive(self, choices: Choices, usable: set[str]) -> None:
        """Only the dates may be columns that are left out."""

        def free() -> list[Column]:
            return [c for name, c in self.columns.items() if name in usable and name not in choices.types]

        def of_type(kind: str) -> list[Column]:
            return [c for name, c in self.columns.items() if name in usable and choices.types.get(name) == kind]

        for number, unit in _unit_pairs(free()):
            self._add(WithUnit([number.name, unit.name], [number.name]))
        if age := find_age(self.columns, choices, self._ledger):
            self._add(*age)
        for column in [*of_type("pressure"), *filter(_is_pressure, free())]:
            names = ["Systolic", "Diastolic"] if is_english(column.name) else ["Sistolik", "Diastolik"]
            self._add(Pressure([column.name], names))
        for group in slot_groups(free()):
            self._add_symptoms(group, choices)
        for column in [*of_type("list"), *filter(is_list, free())]:
            self._add_symptoms([column], choices)

    def _add_symptoms(self, sources: list[Column], choices: Choices) -> None:
        merges = {old: new for column in sources for old, new in choices.replacements.get(column.name, {}).items()}
        if step := find_symptoms(sources, merges, is_asked_for=sources[0].name in choices.types):
            self._add(step)

    def _add(self, step: Derivation, derived: Derived | None = None) -> None:
        stated = self.columns.get(step.products[0]) if isinstance(step, Age) else None
        fills_gaps = stated is not None and bool(stated.sample)
        if not (isinstance(step, WithUnit) or fills_gaps):
            step = replace(step, products=[self._free_name(name, step.sources[0]) for name in step.products])
        sources = {name: self.columns[name] for name in step.sources}
        derived = derived or step.apply(sources)
        assert derived
        products = {name: Column(name, cells) for name, cells in zip(step.products, derived.columns, strict=True)}
        if stated and fills_gaps:
            self.columns[stated.name] = stated.filled_from(products[stated.name])
            gaps = stated.spread(np.array(list(map(is_void, stated.texts))), True) & (products[stated.name].codes >= 0)
            reason = Message("where it is blank, worked out from {names}", names=step.sources)
            self._ledger.note(stated.name, step.kind, reason, np.count_nonzero(gaps), tell=True)
            self.steps.append(step)
            return
        self._note(step, sources, derived)
        # The products stand where the first source stood. Dates stay, to be left out or kept like any others.
        before, self.columns, replaced = self.columns, {}, Names(products)
        for name, column in before.items():
            if name == step.sources[0]:
                self.columns |= products
            if (name not in sources or isinstance(step, Age)) and name not in replaced:
                self.columns[name] = column
        self.steps.append(step)

    def _note(self, step: Derivation, sources: dict[str, Column], derived: Derived) -> None:
        first, unread = step.sources[0], np.flatnonzero(np.any([which for which, _ in derived.remarks], axis=0))
        if isinstance(step, WithUnit):
            reason, told = Message("the unit of {name}", name=first), step.sources[1:]
        elif isinstance(step, Symptoms):
            reason = Message("read as {count:symptom/symptoms}, absent where not named", count=len(step.products))
            told = step.sources
        else:
            reason, told = Message("read as {names}", names=step.products), step.sources
        for name in told:
            self._ledger.note(name, step.kind, reason, sources[name].filled(), tell=True)
        if isinstance(step, Symptoms):
            reason = Message("phrases that are too rare or too long to be symptoms")
            self._ledger.note(first, "rare", reason, len(unread))
        elif len(unread):
            note_junk(self._ledger, first, self._rows[unread])

    def _free_name(self, name: str, source: str) -> str:
        while name_key(name) in self._taken:
            name = f"{name} ({source})"
        self._taken.add(name_key(name))
        return name


def _is_pressure(column: Column) -> bool:
    """Not a visual acuity such as 20/40, nor two measurements under a header such as `TB/BB`."""
    if column.stores_numbers or not any("/" in text for text in column.sample):
        return False
    share = column.share(lambda text: (pair := pressure(text)) and pair[0] >= 60 and "/" in text)
    if has_word(column.name, _PRESSURE):
        return share >= 0.3
    return share >= 0.8 and "/" not in column.name and not has_word(column.name, _SIZES | words("nadi rr visus"))


def _unit_pairs(columns: list[Column]) -> Iterator[tuple[Column, Column]]:
    """A column of units belongs to the number whose name it has, or else to the number just before it."""
    for before, unit in zip([None, *columns], columns, strict=False):
        said = name_words(unit.name)
        follows_age = before is not None and is_age(before.name) and not unit.stores_numbers
        if has_word(unit.name, UNITS) or said in (["kolom"], ["unnamed"]):
            fits = unit.share(lambda text: is_plain_unit(unit_named(text)) and not text[0].isdigit())
        else:
            fits = follows_age and unit.share(lambda text: len(text) > 1 and family(unit_named(text)) == "time")
        if fits < 0.9:
            continue
        own = "umur" if said == ["sttsumur"] else "".join(word for word in said if word not in UNITS)
        owners = [c for c in columns if c is not unit and own and "".join(name_words(c.name)).startswith(own)]
        is_time = unit.share(lambda text: family(unit_named(text)) == "time") >= 0.9
        owners += [before] if before and not (is_time and has_word(before.name, _SIZES)) else []
        owners += [column for column in columns if is_time and is_age(column.name)]
        if number := next((column for column in owners if column.share(quantity) > 0.5), None):
            yield number, unit
