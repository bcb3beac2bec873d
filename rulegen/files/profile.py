"""What a table's records look like, learnt from its first rows, so that other rows can be told from them."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from itertools import pairwise
from statistics import median_high

from rulegen.files.grid import Row
from rulegen.records.cells import cell_text, is_dash, is_mark
from rulegen.records.judging.vocabulary import TICKS, sides_of, word_of

SAMPLE_ROWS = 200
NUMBER = r"^\s*[-+<>]?[.,]?[0-9][-+0-9.,/:eET %]*$"
"""Also a date, a time or a blood pressure."""
SURE_SUMMARY = r"(?i)^\W*(?:(?:sub|grand)[- ]?total|(?:sub ?)?jumlah|jml|rata[- ]?rata|rata2|rerata)(?:$|[^-\w])"
SUMMARY = (
    rf"{SURE_SUMMARY}|^\W*(?:total|mean|average|avg|median|modus|sum|count|persentase|std|stdev|standar deviasi"
    r"|simpangan baku|(?:nilai )?(?:min|max|maks|minimum|maximum|maksimum|tertinggi|terendah))(?:$|[^-\w])"
)
_NOTE = (
    r"(?i)\*+\)?\s*[^\W\d]|#+ +\w|```|[-=_]{4}|\(?\d+ (rows?|baris)\b"
    r"|(catatan|keterangan|ket|nb|sumber|notes?|source|legenda?)\s*(:|$)"
    r"|(mengetahui|kepala (puskesmas|klinik)|dicetak|printed|exported|generated|halaman|rekap\w*)\b"
    r"|[^\W\d][\w .]*, +\d\d? \w+ \d{4}$"  # The place and date over a signature.
)

is_note = re.compile(_NOTE).match
is_number = re.compile(NUMBER).match


class Look(Enum):
    """How a cell compares with the rest of its column."""

    NUMBER = auto()
    FAMILIAR = auto()
    WORD_AMONG_NUMBERS = auto()
    UNFAMILIAR = auto()
    UNCLEAR = auto()


def width(row: Row) -> int:
    return len(row) - row.count("")


def is_missing(cell: str) -> bool:
    return is_mark(cell_text(cell)) or is_dash(cell)


class Profile:
    def __init__(self, rows: Sequence[Row], *, with_header: bool) -> None:
        places, rows = range(len(rows[0])), _without_remarks(rows)
        self._usual_width = median_high(map(width, rows))
        self._rows = Counter([row for row in rows if width(row) >= self._usual_width / 2][with_header:])
        # A few copies of a row may be a repeated header, and do not make its cells familiar.
        many = self._rows.total() / 4
        rows = [row for row, copies in self._rows.items() for _ in range(copies if copies > many else 1)]
        columns = [[row[place] for row in rows if row[place]] for place in places]
        self._counts = [Counter(cells) for cells in columns]
        self._shapes = [Counter(map(_shape, cells)) for cells in columns]
        self.used = [bool(cells) for cells in columns]
        self.usual = [len(cells) > 0.8 * len(rows) for cells in columns]
        self.numeric = [_mostly_numbers(counts) for counts in self._counts]
        self.repeating = [_is_repeating(cells) for cells in columns]
        self.counting = [_is_counting(cells) for cells in columns]

    def looks(self, row: Row) -> Counter[Look]:
        numbered = _numbered(row)
        return Counter(self._look(row, place) for place, cell in enumerate(row) if cell and place not in numbered)

    def _look(self, row: Row, place: int) -> Look:
        cell = row[place]
        if self.numeric[place] and is_number(cell):
            return Look.NUMBER
        if self._is_familiar(cell, place, is_counted=row in self._rows):
            return Look.FAMILIAR
        if is_missing(cell):
            return Look.UNCLEAR
        if self.numeric[place]:
            return Look.UNCLEAR if cell[0].isdigit() else Look.WORD_AMONG_NUMBERS
        return Look.UNFAMILIAR if self.repeating[place] else Look.UNCLEAR

    def _is_familiar(self, cell: str, place: int, is_counted: bool) -> bool:
        """A short column may lack a value, but have its like: `RM002` for `RM001`, or `Tidak` for `Ya`."""
        counts = self._counts[place]
        return (
            counts[cell] > is_counted
            or self._shapes[place][_shape(cell)] - is_counted > (counts.total() - is_counted) / 2
            or (len(counts) == 1 + is_counted and any(_are_opposites(cell, other) for other in counts))
        )

    def is_record(self, row: Row) -> bool:
        looks = self.looks(row)
        values = looks[Look.NUMBER] + looks[Look.FAMILIAR] / 2
        return values > 0 and values >= 2 * looks[Look.WORD_AMONG_NUMBERS] + looks[Look.UNFAMILIAR]

    def has_values(self, row: Row) -> bool:
        looks = self.looks(row)
        return bool(looks[Look.NUMBER] or looks[Look.FAMILIAR])

    def strangers(self, row: Row) -> int:
        looks = self.looks(row)
        return looks[Look.WORD_AMONG_NUMBERS] + looks[Look.UNFAMILIAR]

    def is_shifted(self, row: Row) -> bool:
        """True if a cell is a number among words, or a value of the column on its left and not of its own."""
        return any(
            cell not in self._counts[place]
            and (self.used[place] and not self.numeric[place] if is_number(cell) else cell in self._counts[place - 1])
            for place, cell in enumerate(row)
            if place and not is_missing(cell)
        )

    def misfits(self, row: Row) -> int:
        """The cells that are no answer in a column of two answers, or have no digit where every other cell has."""
        count = 0
        for place, cell in enumerate(row):
            counts = self._counts[place]
            if counts and not is_missing(cell) and self._look(row, place) not in (Look.FAMILIAR, Look.NUMBER):
                answers = _answers(counts.elements())
                has_digits = all("0" in shape or is_missing(shape) for shape in self._shapes[place])
                count += word_of(cell) not in answers if answers else has_digits and "0" not in _shape(cell)
        return count

    def is_names(self, row: Row) -> bool:
        """True if a row is plainly no record, and could name the columns."""
        looks, strangers = self.looks(row), self.strangers(row)
        enough = looks[Look.WORD_AMONG_NUMBERS] or (strangers >= 2 and self._chance_of_novelty(row) < 0.01)
        return bool(enough) and strangers > 4 * (looks[Look.NUMBER] + looks[Look.FAMILIAR])

    def _chance_of_novelty(self, row: Row) -> float:
        """How often a record has a value of its own in each column where this row has one."""
        columns = (self._counts[at] for at, cell in enumerate(row) if cell and self._look(row, at) is Look.UNFAMILIAR)
        return math.prod(max(list(counts.values()).count(1), 1) / counts.total() for counts in columns)

    def is_full(self, row: Row) -> bool:
        return width(row) >= 0.75 * self._usual_width

    def share_filled(self, row: Row) -> float:
        """Of the columns that records nearly always fill."""
        cells = [bool(cell) for cell, usual in zip(row, self.usual, strict=True) if usual]
        return sum(cells) / len(cells) if cells else 1


def _shape(cell: str) -> str:
    """The digits of a code keep their count, because `A1` can head a column of `A11` and `A12`."""
    return re.sub("[0-9]", "0", cell) if cell[0].isalpha() else re.sub("[0-9][0-9.,]*", "0", cell)


def _are_opposites(cell: str, other: str) -> bool:
    """`Y` can head a column of `No`, and `Tidak` one of ticks."""
    is_alike = (len(cell) == 1) == (len(other) == 1) and TICKS.isdisjoint(map(word_of, (cell, other)))
    return is_alike and not is_number(other) and bool(_answers((cell, other)))


def _answers(cells: Iterable[str]) -> Collection[str]:
    """Every word that could stand among cells that give two answers, such as `Ya` and `Tidak`; otherwise none."""
    return sides_of("", Counter(word_of(cell) for cell in cells if not is_mark(cell))) or ()


def _mostly_numbers(counts: Counter[str]) -> bool:
    numbers = sum(count for cell, count in counts.items() if is_number(cell))
    return numbers > 0 and 2 * numbers >= sum(count for cell, count in counts.items() if not is_missing(cell))


def _without_remarks(rows: Sequence[Row]) -> list[Row]:
    """Totals and signatures would outvote the records of a short table."""
    firsts = [next(filter(None, row)) for row in rows]
    widest = max(map(width, rows))
    last_wide = max(index for index, row in enumerate(rows) if 2 * width(row) > widest)
    end = next((index for index in range(last_wide + 1, len(rows)) if is_note(firsts[index])), len(rows))
    return [rows[at] for at in range(end) if at == 0 or not (re.match(SUMMARY, firsts[at]) or is_note(firsts[at]))]


def _is_repeating(cells: Sequence[str]) -> bool:
    """Answers such as `Ya` and `Tidak` show it in fewer rows than other values do."""
    are_few = len(cells) >= 4 and len(set(cells)) <= len(cells) / 2 + 1
    return are_few or (len(cells) < 8 and bool(_answers(cells)))


def _is_counting(cells: Sequence[str]) -> bool:
    return len(cells) >= (2 if "1" in cells[:1] else 5) and _steps(cells) >= 0.7 * (len(cells) - 1)


def _steps(cells: Sequence[str]) -> int:
    """How often a cell is the whole number after the one before it."""
    numbers = (int(cell) if re.fullmatch("[0-9]{1,9}", cell) else -2 for cell in cells)
    return sum(second == first + 1 for first, second in pairwise(numbers))


def _numbered(row: Row) -> set[int]:
    """The places of runs such as 1, 2, 3, which may be the names of questions or years as well as values."""
    starts = (place for place in range(len(row) - 2) if row[place].isdigit() and _steps(row[place : place + 3]) == 2)
    return {start + offset for start in starts for offset in range(3)}
