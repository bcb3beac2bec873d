"""Finding the birth date and the visit date."""

from collections.abc import Mapping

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
from rulegen.records.names import has_word, words

_VISIT = words("kunjungan periksa pemeriksaan visit encounter berobat masuk admission admit ukur pengukuran datang")
_REGISTRATION = words("registrasi daftar registration")
_NOT_THE_VISIT = words("keluar pulang discharge meninggal kematian death kontrol kembali updated edit hpht hpl cetak")
_OLDEST_IN_MONTHS = 72


def visit_column(columns: Mapping[str, Column], choices: Choices) -> Column | None:
    if named := _of_type(columns, choices, "visit-date"):
        return named
    dated = [
        column
        for name, column in columns.items()
        if name not in choices.types
        and not (is_any_birth(name) or has_word(name, _NOT_THE_VISIT))
        and (has_word(name, TIMES) or not column.stores_numbers)
        and is_dates(column)
    ]
    return max(dated, key=lambda c: (has_word(c.name, _VISIT), has_word(c.name, _REGISTRATION)), default=None)


def find_age(columns: Mapping[str, Column], choices: Choices, ledger: Ledger) -> tuple[Age, Derived] | None:
    """An age that the records state goes before one from dates, unless the user names the birth date."""
    birth = _of_type(columns, choices, "birth-date")
    if birth is None and not any(is_age(name) and column.filled() for name, column in columns.items()):
        births = (
            c for name, c in columns.items() if is_birth(name) and name not in choices.excluded | {*choices.types}
        )
        birth = next(filter(is_dates, births), None)
    if birth is None:
        return None
    visit, settings = visit_column(columns, choices), choices.settings
    if settings.visit_date:
        visit = None
    elif visit is None:
        reason = Message("no age without a visit date; give one with --visit-date")
        ledger.note(birth.name, "age", reason, birth.filled(), tell=True)
        return None
    dates = [Dates(column.name, column.days(), None) for column in (birth, visit) if column is not None]
    shown = set().union(*(each.proved for each in dates))
    for each in dates:
        orders = [proved for proved in (each.proved, {settings.date_order} - {None}, shown) if len(proved) == 1]
        each.order = min(orders[0]) if orders else None  # type: ignore[type-var]
    names = [each.name for each in dates]
    visits = dates[1] if visit is not None else _fixed_date(str(settings.visit_date))
    step = Age(names, ["Umur"], [each.order for each in dates], 12)
    ages, impossible, ambiguous = step.between(dates[0], visits)
    if np.fmax.reduce(ages) < _OLDEST_IN_MONTHS / 12:  # Whole years would tell little about small children.
        step = Age(names, ["Umur (bulan)"], step.orders, 1)
        ages, impossible, ambiguous = step.between(dates[0], visits)
    if ambiguous.any():
        raise RulegenError(
            "In {names}, the day cannot be told from the month. Give --date-order dmy or --date-order mdy.",
            names=[each.name for each in dates if each.is_ambiguous and not each.order],
        )
    for each in (each for each in dates if each.is_ambiguous and each.order):
        reason = Message("the day comes first") if each.order == "dmy" else Message("the month comes first")
        ledger.note(each.name, "date_order", reason, columns[each.name].filled())
    unreadable = np.any([impossible, *(which > 0 for each in dates for which, _ in each.remarks)], axis=0)
    return step, Derived([ages], [(unreadable, [])])


def _of_type(columns: Mapping[str, Column], choices: Choices, kind: str) -> Column | None:
    return next((column for name, column in columns.items() if choices.types.get(name) == kind), None)


def _fixed_date(text: str) -> int:
    dates = set(date_readings(text).values())
    if len(dates) != 1:
        raise RulegenError("{name} must be a date, such as 1990-08-05.", name="visit_date")
    return dates.pop()
