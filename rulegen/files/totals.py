"""Rows of sums and means. Their labels, such as `Total` and `Max`, are also values and names in real records."""

import math
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.files.grid import Indices, Mask, as_mask, matches, picked
from rulegen.files.profile import NUMBER, SUMMARY, SURE_SUMMARY, Profile

_MANY = 5000


def find_totals(table: Any, rows: Indices, profile: Profile) -> Indices:
    """A label is a row's first cell, apart from its row number."""
    totals, unread = [rows[:0]], rows
    for place, column in enumerate(table.columns):
        cells = picked(column, unread)
        is_labelled = matches(cells, SUMMARY)
        labelled = unread[is_labelled]
        unread = unread[~is_labelled if profile.counting[place] else as_mask(cells.is_null())]
        if len(labelled) and not profile.numeric[place]:
            labelled = labelled[_are_summaries(table, rows, labelled, place, profile)]
        totals.append(labelled)
    return np.sort(np.concatenate(totals))


def is_bare_sum(table: Any, rows: Indices, profile: Profile) -> bool:
    """True if the last row has no label and nothing but the sums of its columns."""
    cells = [column[rows[-1]].as_py() for column in table.columns]
    if len(rows) < 4 or all(cell or not usual for cell, usual in zip(cells, profile.usual, strict=True)):
        return False
    filled = [place for place, cell in enumerate(cells) if cell]
    return all(profile.numeric[place] and _sums_up(table[place], rows[:-1], rows[-1]) for place in filled)


def _are_summaries(table: Any, rows: Indices, labelled: Indices, place: int, profile: Profile) -> Mask:
    candidates = picked(table, labelled)
    labels = candidates[place].combine_chunks()
    has_words, gaps = np.zeros(len(labelled), bool), np.zeros(len(labelled), int)
    for other, column in enumerate(candidates.columns):
        if other != place:
            has_words |= as_mask(column.is_valid()) & ~matches(column, rf"[0-9]|^\W*$|{SUMMARY}")
            lacking = r"^\W*$" if profile.numeric[other] else rf"^\W*$|{NUMBER}"
            gaps += profile.usual[other] & matches(column.fill_null(""), lacking)
    is_value = as_mask(pc.is_in(labels, labels.filter(has_words)))
    codes = np.asarray(labels.dictionary_encode().indices)
    is_last = np.searchsorted(rows, labelled) == np.arange(len(rows) - len(labelled), len(rows))
    is_closing = is_last & (np.bincount(codes)[codes] == 1) & ~is_value

    sure = matches(labels, SURE_SUMMARY) & (is_last | (gaps > 0))
    sure |= matches(labels, r"(?i)^\W*total") & (gaps > 1)
    sure |= is_closing & (gaps > 0) & ~matches(labels, r"(?i)^\W*(min|max)\b")
    if is_closing.any() and not (sure & is_closing).any():
        above, numeric = rows[: -is_last.sum()], np.flatnonzero(profile.numeric).tolist()
        sure[is_closing] = any(_sums_up(table[at], above, labelled[is_closing][0], or_mean=True) for at in numeric)
    return np.asarray(~is_value & (sure | (is_closing & (sure & is_closing).any())))


def _sums_up(column: Any, rows: Indices, row: int, or_mean: bool = False) -> bool:
    numbers, claimed = _numbers(picked(column, rows)), _numbers(column[row : row + 1])
    if len(numbers) < 2 or not len(claimed):
        return False
    is_sum = claimed[0] > numbers.max() and math.isclose(claimed[0], numbers.sum(), rel_tol=1e-4, abs_tol=0.06)
    is_sum |= len(numbers) > _MANY and claimed[0] > np.abs(numbers).sum() > 2 * numbers.max()  # of earlier parts too
    return bool(is_sum or (or_mean and claimed[0] % 1 and abs(claimed[0] - numbers.mean()) < 0.06))


def _numbers(texts: Any) -> Any:
    plain = texts.filter(matches(texts, r"^-?[0-9]+([.,][0-9]+)?$"))
    return np.asarray(pc.replace_substring(plain, ",", ".").cast(pa.float64()))
