"""Dates as people write them, and the age between two of them.

A date is the number yyyymmdd. A year of two digits stays so until an age is worked out.
"""

import re
from datetime import date, timedelta
from typing import Any

import numpy as np

ORDERS = ("dmy", "mdy")

_MONTHS = "jan|feb peb|mar mrt|apr|mei may|jun|jul|agu aug agt ags|sep|okt oct|nov nop|des dec"
_MONTH = {start: month for month, starts in enumerate(_MONTHS.split("|"), 1) for start in starts.split()}
_YEAR, _NAME, _DAY = r"(?P<year>\d{4}|\d\d)", r"(?P<name>[a-z]{3,9})\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FORMS = [
    re.compile(rf"(?:\D*[,/ ])?{form}(?:[ t,].*)?")  # A place or a weekday may come before, and a time after.
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"(?P<first>\d\d?) ?[-/. ] ?(?P<second>\d\d?) ?[-/. ] ?{_YEAR}",
        rf"{_DAY}[-/. ]*{_NAME}[-/, ']*{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        r"(?P<year>(?:19|20)\d\d)(?P<month>0\d|1[0-2])(?P<day>\d\d)",
        r"(?P<first>\d\d?)(?P<second>\d\d)(?P<year>(?:19|20)\d\d)",
    )
]
_EXCEL_EPOCH = date(1899, 12, 30)
_OLDEST = 125


def date_readings(text: str) -> dict[str, int]:
    """The date that a text is, with the day first and with the month first. Most texts give one date for both."""
    text = text[:80].casefold()
    if serial := re.fullmatch(r"(\d{4,5})([.,]\d+)?", text):
        days = int(serial[1])
        is_year = days <= 2100
        return {} if is_year else dict.fromkeys(ORDERS, date_number(_EXCEL_EPOCH + timedelta(days)))
    for form in _FORMS:
        if match := form.fullmatch(text):
            parts = match.groupdict()
            if "first" in parts:
                days_and_months = (parts["first"], parts["second"]), (parts["second"], parts["first"])
            else:
                days_and_months = ((parts["day"], parts.get("month") or _MONTH.get(parts["name"][:3], 0)),) * 2
            dates = (_checked(parts["year"], int(month), int(day)) for day, month in days_and_months)
            return {order: found for order, found in zip(ORDERS, dates, strict=True) if found}
    return {}


def date_number(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day


def _checked(year: str, month: int, day: int) -> int | None:
    try:
        date(int(year) + 2000 * (len(year) == 2), month, day)
    except ValueError:
        return None
    is_placeholder = len(year) != 2 and int(year) <= 1900
    return None if is_placeholder else int(year) * 10_000 + month * 100 + day


def months_between(births: Any, visits: Any) -> Any:
    """Completed months, or NaN where no living patient could have both dates."""
    visits = visits + (visits < 1e6) * np.where(visits < 700_000, 2e7, 1.9e7)
    births = births + (births < 1e6) * np.where(births + 2e7 <= visits, 2e7, 1.9e7)
    months = np.floor((_in_months(visits) - _in_months(births)) / 100)
    return np.where((months >= 0) & (months < 12 * _OLDEST), months, np.nan)


def _in_months(dates: Any) -> Any:
    """Hundreds for the months, and units for the days."""
    return dates - np.floor(dates / 10_000) * 8800
