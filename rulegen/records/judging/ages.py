"""Finding the birth date and the visit date."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.dates import date_readings
from rulegen.records.decisions import Ledger
from rulegen.records.derivations import Age, Dates, Derived
from rulegen.records.judging.headers import TIMES, is_age, is_any_birth, is_birth
from rulegen.records.judging.identifiers import is_dates
from rulegen.records.names import Names, has_word, name_words, words
from rulegen.records.units import unit_named
from rulegen.schema import Floats
from rulegen.settings import Settings

_VISIT = words(
    "kunjungan periksa pemeriksaan visit encounter obs berobat masuk admission admit ukur pengukuran timbang "
    "penimbangan datang pelayanan layanan konsultasi perawatan rawat service"
)
_NOT_THE_VISIT = words("keluar pulang discharge meninggal kematian death kontrol kembali updated edit hpht hpl cetak")
_OLDEST_IN_MONTHS = 72


def visit_column(columns: Mapping[str, Column], choices: Choices) -> Column | None:
    return next(iter(_visit_columns(columns, choices)), None)


def find_age(columns: Mapping[str, Column], choices: Choices, ledger: Ledger) -> tuple[Age, Derived] | None:
    """Where the records state an age too, the dates only fill its gaps, and only if they bear it out."""
    births = (c for name, c in columns.items() if is_birth(name) and name not in choices.excluded | {*choices.types})
    asked_for = _of_type(columns, choices, "birth-date")
    birth = asked_for or next(filter(is_dates, births), None)
    stated = None if asked_for else next((c for name, c in columns.items() if is_age(name) and c.sample), None)
    if birth is None:
        return None
    visits, settings = [] if choices.settings.visit_date else _visit_columns(columns, choices), choices.settings
    if not visits and not settings.visit_date:
        reason = Message("no age without a visit date; give one with --visit-date")
        ledger.note(birth.name, "age", reason, 0 if stated else birth.filled(), tell=True)
        return None
    if len(visits) > 1 and not stated and not has_word(visits[0].name, _VISIT):
        raise RulegenError(
            "It is not clear which is the date of the visit: {names}. Name it with --types NAME=visit-date.",
            names=[visit.name for visit in visits],
        )
    dates = _ordered_dates([birth, *visits[:1]], settings.date_order)
    when = dates[1] if visits else _fixed_date(str(settings.visit_date), settings.date_order)
    in_years = Age([each.name for each in dates], ["Umur"], [each.order for each in dates], 12)
    step = _fitted(in_years, replace(in_years, months_a_unit=1).between(dates[0], when)[0], stated, settings)
    if step is None:
        return None
    ages, impossible, ambiguous = step.between(dates[0], when)
    if ambiguous.any() and not stated:
        raise RulegenError(
            "In {names}, the day cannot be told from the month. Give --date-order dmy or --date-order mdy.",
            names=[each.name for each in dates if each.is_ambiguous and not each.order],
        )
    for each in (each for each in dates if each.is_ambiguous and each.order):
        reason = Message("the day comes first") if each.order == "dmy" else Message("the month comes first")
        ledger.note(each.name, "date_order", reason, columns[each.name].filled())
    unreadable = np.any([impossible, *(which > 0 for each in dates for which, _ in each.remarks)], axis=0)
    return step, Derived([ages], [(unreadable, [])])


def _visit_columns(columns: Mapping[str, Column], choices: Choices) -> list[Column]:
    """The dates whose headers suit a visit best."""
    if named := _of_type(columns, choices, "visit-date"):
        return [named]
    dated = [
        column
        for name, column in columns.items()
        if name not in choices.types
        and not (is_any_birth(name) or has_word(name, _NOT_THE_VISIT))
        and (has_word(name, TIMES) or not column.stores_numbers)
        and is_dates(column)
    ]
    return [column for column in dated if _suitability(column) == max(map(_suitability, dated))]


def _suitability(column: Column) -> tuple[bool, ...]:
    """`tgl_daftar` is often the day on which the patient first came."""
    said = set(name_words(column.name))
    is_clerical = not said.isdisjoint(words("created input entri daftar"))
    return not said.isdisjoint(_VISIT), "registrasi" in said, not is_clerical, said <= TIMES, "daftar" in said


def _ordered_dates(columns: list[Column], asked: str | None) -> list[Dates]:
    dates = [Dates(column.name, column.days(), None) for column in columns]
    shown = set().union(*(each.proved for each in dates))
    for each in dates:
        evidence = (each.proved, {asked} if asked else set(), shown)
        each.order = next((min(orders) for orders in evidence if len(orders) == 1), None)
    return dates


def _fitted(in_years: Age, months: Floats, stated: Column | None, settings: Settings) -> Age | None:
    """The step with the right name and unit."""
    if stated:
        numbers = stated.spread(stated.quantities.numbers("."), np.nan)
        both = ~np.isnan(numbers + months)
        agreeing = {size: np.sum(np.abs(numbers - months / size)[both] <= 1) for size in (12, 1)}
        size = max(agreeing, key=agreeing.__getitem__)
        is_borne_out = agreeing[size] >= 0.8 * both.sum() > 0
        return replace(in_years, products=[stated.name], months_a_unit=size) if is_borne_out else None
    if named := Names(settings.units).find("Umur"):
        if (unit := unit_named(settings.units[named][-1])) not in ("tahun", "bulan"):
            raise RulegenError("{name} must be one of: {choices}.", name="--units Umur", choices=["tahun", "bulan"])
        return replace(in_years, months_a_unit=12 if unit == "tahun" else 1)
    if np.fmax.reduce(months) < _OLDEST_IN_MONTHS:  # Whole years would tell little about small children.
        return replace(in_years, products=["Umur (bulan)"], months_a_unit=1)
    return in_years


def _of_type(columns: Mapping[str, Column], choices: Choices, kind: str) -> Column | None:
    return next((column for name, column in columns.items() if choices.types.get(name) == kind), None)


def _fixed_date(text: str, order: str | None) -> int:
    dates = date_readings(text)
    if order not in dates and len(set(dates.values())) != 1:
        raise RulegenError("Write --visit-date with the year first, as in 2024-08-05.")
    return dates.get(order or "", max(dates.values()))
