"""A column of text as numbers in one unit."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import RulegenError, abridged
from rulegen.language import Message
from rulegen.records.cells import cell_text, is_dash
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.headers import is_age
from rulegen.records.judging.identifiers import may_be_personal
from rulegen.records.judging.values import MISSING_MARKS
from rulegen.records.names import has_word, words
from rulegen.records.quantities import FRACTION, WHOLE
from rulegen.records.units import converted, family, is_known, is_plain_unit, quantity, unit_in_header
from rulegen.schema import Floats

_MOST_JUNK = 0.1
_FEWEST_MEASURES = 10
_WHOLE_UNITS = ("g", "/µL")  # No clinic measures thousandths of these.


class Measure(NamedTuple):
    numbers: Floats
    decimal: str | None
    unit: str | None


def is_measure(column: Column) -> bool:
    if column.stores_numbers or column.is_categorical or column.share(quantity) < 0.4:
        return False
    cells, counts = column.quantities, column.counts
    usable = _usable(column)
    junk = ~usable & ~cells.is_void
    numbers = [text for text in column.sample if quantity(text)]
    lengths = set(map(len, numbers))
    is_code = any(re.fullmatch(r"0\d+", text) for text in numbers) and (len(lengths) == 1 or min(lengths) > 8)
    is_grade = all(re.fullmatch(r"\+\d", text) for text in numbers) and any(map(is_dash, column.texts))
    if is_code or is_grade or counts[junk].sum() > counts[usable].sum():
        return False
    classes = Counter({text: count for text, count in _texts(column, junk).items() if re.search(r"\d", text)})
    is_fine = usable.sum() >= _FEWEST_MEASURES
    if not is_fine and max(classes.values(), default=0) >= 3:
        return False  # 1, 2, 3 and >3
    # Words such as "not measured" may fill up to half of a measurement's cells.
    doubtful = classes.total() if is_fine else counts[junk].sum()
    return bool(doubtful <= _MOST_JUNK * counts[usable | junk].sum())


def has_mixed_units(column: Column) -> bool:
    return column.share(lambda text: (written := quantity(text)) and is_plain_unit(written.unit)) > 0.9


def agreed_mark(marks: Iterable[set[str]]) -> str | None:
    found = set[str]().union(*marks)
    return found.pop() if len(found) == 1 else None


def read_measure(
    column: Column, ledger: Ledger, rows: NDArray[Any], unit: str | None, decimal: str | None, others: str | None
) -> Measure:
    """`unit` and `decimal` are the user's, and `others` is the decimal mark of the other columns."""
    name, cells, usable = column.name, column.quantities, _usable(column, unit)
    settled_by = agreed_mark([cells.proved_marks()]) or decimal
    if (ambiguous := cells.is_ambiguous & usable).any() and not settled_by:
        settled_by = _settle(column, ambiguous, usable & ~ambiguous, others, ledger)
    numbers = np.where(usable, cells.numbers(settled_by), np.nan)
    written = _written_units(column, usable)
    stated = unit or unit_in_header(name)
    if written and not (stated and all(family(stated) == family(each) for each in written)):
        stated = _common_unit(column, numbers, written)
        if any(each != stated for each in written):
            reason = Message("a number without a unit is read in {unit}; --units chooses another", unit=stated)
            ledger.note(name, "unit", reason, column.counts[usable & (cells.unit == 0)].sum(), tell=True)
    for each, count in written.items():
        chosen = cells.unit == cells.units[each]
        numbers[chosen] = converted(numbers[chosen], each, stated or each)
        if each != stated:
            ledger.note(name, "converted", Message("converted from {old} to {new}", old=each, new=stated), count)
    ledger.note(name, "missing", MISSING_MARKS, _texts(column, cells.is_void))
    if (junk := ~usable & ~cells.is_void).any():
        note_junk(ledger, name, rows[column.spread(junk, False)], _texts(column, junk))
    mark = settled_by if settled_by in (".", ",") else None
    return Measure(column.spread(numbers, np.nan), mark or others, stated)


def note_junk(ledger: Ledger, name: str, rows: NDArray[Any], texts: Counter[str] | None = None) -> None:
    reason = Message(
        "{count:cell/cells} that cannot be read, counted as missing (row {rows})",
        count=len(rows),
        rows=abridged(rows[:20] + 1),
    )
    shown = Counter[str]()
    for text, count in (texts or {}).items():
        shown["..." if may_be_personal(text) else text] += count
    ledger.note(name, "junk", reason, shown if shown.total() == len(rows) else len(rows), tell=True)


def usual_unit(name: str, low: float, high: float) -> str | None:
    """The unit that goes without saying for a measurement of this name and range."""
    if is_age(name):
        return "tahun" if high <= 125 else None
    if has_word(name, words("suhu temp temperature temperatur")):
        return "°C" if low >= 25 and high <= 50 else None
    if has_word(name, words("bb berat weight")) and not has_word(name, words("u tb jenis z zs")):
        return "kg" if high <= 400 else "g" if low > 400 else None
    if has_word(name, words("tb pb tinggi height")) and not has_word(name, words("u bb z zs")):
        return "cm" if low > 3 else "m" if high <= 3 else None
    return None


def _texts(column: Column, chosen: NDArray[np.bool_]) -> Counter[str]:
    texts = Counter[str]()
    for cell, count in zip(column.distinct[chosen].tolist(), column.counts[chosen].tolist(), strict=True):
        texts[cell_text(cell)] += count
    del texts[""]
    return texts


def _written_units(column: Column, chosen: NDArray[np.bool_]) -> Counter[str]:
    cells = column.quantities
    if len(cells.units) == 1:
        return Counter()
    rows = np.bincount(cells.unit, column.counts * chosen, len(cells.units))
    written = {unit: int(rows[cells.units[unit]]) for unit in sorted(cells.units) if unit}
    return Counter({unit: count for unit, count in written.items() if count})


def _usable(column: Column, wanted: str | None = None) -> NDArray[np.bool_]:
    """The numbers that have no unit, or one of the column's main family."""
    cells, families = column.quantities, Counter[str]()
    for unit, rows in _written_units(column, cells.is_number).items():
        # A word is a unit if it follows several numbers. The letter of `3A` and the word of `5 lebih` are not.
        if is_plain_unit(unit) or (len(unit) > 1 and np.count_nonzero(cells.unit == cells.units[unit]) >= 3):
            families[family(unit)] += rows
    main = family(wanted) if wanted else max(families, key=families.__getitem__, default="")
    return cells.is_number & cells.where_unit(lambda unit: family(unit) in ("", main))


def _settle(
    column: Column, ambiguous: NDArray[np.bool_], plain: NDArray[np.bool_], others: str | None, ledger: Ledger
) -> str:
    """How to read `150.000` in a column where no cell proves a decimal mark."""
    cells, name = column.quantities, column.name
    fractions = np.abs(cells.numbers(FRACTION))
    alike = plain & (fractions > 0) & np.isin(cells.unit, cells.unit[ambiguous])
    count = column.counts[ambiguous].sum()
    if alike.any():
        ratio = np.median(fractions[alike]) / np.median(fractions[ambiguous])
        # Nobody writes 150.000 for 150 beside a bare 900.
        is_round = ratio > 3 and (fractions[ambiguous] % 1 == 0).any()
        if ratio > 50 or is_round:
            reason = Message("a mark before three digits groups thousands, as the other cells show")
            ledger.note(name, "decimal", reason, count, tell=True)
            return WHOLE
        if ratio < 20 and not others:
            reason = Message("a mark before three digits is the decimal mark, as the other cells show")
            ledger.note(name, "decimal", reason, count, tell=True)
            return FRACTION
    if unit_in_header(name) in _WHOLE_UNITS or cells.where_unit(_WHOLE_UNITS.__contains__)[ambiguous].all():
        ledger.note(name, "decimal", Message("a mark before three digits groups thousands, as the unit shows"), count)
        return WHOLE
    if others is None:
        raise RulegenError(
            "In {name}, '{value}' can be a whole number or a fraction. "
            "Give the decimal mark with --decimal . or --decimal , (the other mark then groups thousands).",
            name=name,
            value=column.distinct[ambiguous][0],
        )
    reason = Message(
        "'{mark}' is read as the decimal mark, as in the other columns; if not, use --decimal", mark=others
    )
    ledger.note(name, "decimal", reason, count, tell=True)
    return others


def _common_unit(column: Column, numbers: Floats, written: Counter[str]) -> str:
    """The unit of the numbers that have none, to which the others are converted."""
    name, cells, ((commonest, _),) = column.name, column.quantities, written.most_common(1)
    is_bare = (cells.unit == 0) & ~np.isnan(numbers)
    if is_age(name) and family(commonest) == "time":
        if "tahun" in written and column.counts[is_bare].sum() >= 2 * _FEWEST_MEASURES:
            bare, oldest = numbers[is_bare], numbers[cells.unit == cells.units["tahun"]].max()
            if oldest < 6 and bare.min() <= 12 < np.median(bare) and bare.max() <= 60:  # Toddlers, in months?
                _ask_for_unit(name, "tahun")
        return "tahun" if "tahun" in written or column.counts[is_bare].sum() >= written.total() else commonest
    if not is_bare.any() or not is_known(commonest):
        return commonest
    bare, theirs = np.abs(numbers[is_bare]), np.abs(numbers[cells.unit == cells.units[commonest]])
    usual = usual_unit(name, bare.min(), bare.max())
    if usual and family(usual) == family(commonest):
        return usual
    are_exceptions = column.counts[is_bare].sum() > written.total()
    if commonest in ("minggu", "bulan") and are_exceptions and not theirs.min() <= np.median(bare) <= theirs.max():
        _ask_for_unit(name, commonest)
    candidates = [*written, "/µL"] if family(commonest) == "count" else list(written)
    middle = float(np.median(theirs))
    return min(
        candidates, key=lambda unit: abs(np.log1p(abs(converted(middle, commonest, unit))) - np.log1p(np.median(bare)))
    )


def _ask_for_unit(name: str, written: str) -> None:
    raise RulegenError(
        "Some numbers in {name} are in {unit}, and most have no unit. Name theirs with --units {name}=UNIT.",
        name=name,
        unit=written,
    )
