"""Rows between the header and the records: the columns' numbers, or their units."""

import re

from rulegen.files.grid import Row
from rulegen.files.profile import Look, Profile, is_missing, is_number

_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|[-=:]{3,}|%|[°º]\s?[cf]|(?!n/a).{0,8}/\s?[^\W\d].{0,8}|[mk]?g|gr|gram|[cm]?m|[md]?l|mm\s?hg|bpm|c"
    r"|cel[cs]ius|derajat.*|tahun|thn?|bulan|bln|minggu|hari|jam|menit|kali|detik|persen|ribu|juta|rp"
    r"|years?|yrs?|months?|weeks?|days?"
)
_CHOICES = re.compile(r"(?i)^\W*\d+\W*$|=|\d\s*[-/,]\s*\d|\b(ya?|yes)\s*/|\bdd\b")
"""What may be filled in, as in `0/1`, `1 = ya` or `dd/mm/yyyy`; or a column's number."""


def is_subhead(row: Row, following: Row, profile: Profile) -> bool:
    return _is_column_numbers(row, following, profile) or _is_units(row, profile)


def units_of(subhead: Row, profile: Profile) -> dict[int, str]:
    """The unit that a subhead gives to each column of numbers."""
    return {
        place: re.sub(r"^[(\[]\s*(.*?)\s*[)\]]$", r"\1", cell)
        for place, cell in enumerate(subhead)
        if profile.numeric[place]
        and re.search(r"[^\W_]|%|°", cell)
        and not is_missing(cell)
        and not _CHOICES.search(cell)
    }


def _is_column_numbers(row: Row, following: Row, profile: Profile) -> bool:
    places = [place for place, cell in enumerate(row) if cell]
    if len(places) < 3 or [row[place].strip("()[]-.") for place in places] != [str(n + 1) for n in range(len(places))]:
        return False
    # A few answers of a questionnaire can be 1, 2, 3 as well.
    first = places[0]
    over_words = any(
        (profile.used[place] and not profile.numeric[place]) or re.search(r"\D", following[place]) for place in places
    )
    counts_anew = following[first] == "1" and profile.counting[first]
    return over_words or counts_anew or len(places) > 5 or row[first] != "1"


def _is_units(row: Row, profile: Profile) -> bool:
    cells = [(cell, numeric) for cell, numeric in zip(row, profile.numeric, strict=True) if cell]
    if any(is_number(cell) for cell, _ in cells):
        return False
    if all(numeric and is_missing(cell) for cell, numeric in cells):
        return profile.share_filled(row) < 1 and sum(profile.usual) > sum(profile.numeric)
    words = [(bool(_UNIT.fullmatch(cell)), numeric) for cell, numeric in cells if not is_missing(cell)]
    units = sum(is_unit and numeric for is_unit, numeric in words)
    if all(is_unit or numeric for is_unit, numeric in words):
        # Units that are not in the list show by the cells that their row leaves empty.
        is_bare = profile.share_filled(row) < 1
        are_choices = all(is_unit for is_unit, _ in words)
        return units > 0 or ((is_bare or are_choices) and len(words) > 1 and not profile.looks(row)[Look.FAMILIAR])
    return 2 * units > sum(profile.numeric) and not profile.has_values(row)
