"""Columns that give the answer away. A rule on one of them is right in training and useless for a new patient."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.records.columns import Column
from rulegen.records.judging.headers import HISTORY, is_diagnosis, restates_diagnosis
from rulegen.records.judging.lists import is_list
from rulegen.records.judging.values import is_yes_no
from rulegen.records.names import has_word, name_words, words
from rulegen.schema import MISSING, Attribute

_THERAPY = words(
    "terapi therapi theraphy teraphy tx therapy resep prescription prescribed pengobatan treatment tindakan "
    "tatalaksana penatalaksanaan penanganan solusi saran anjuran edukasi rtl"
)
_AFTERWARDS = re.compile(
    r"\b(tata laksana|tindak lanjut|lama (rawat|dirawat|inap)|length of stay|(status|stts|cara|keadaan|kondisi) "
    r"(pulang|keluar)|discharge (status|disposition)|biaya|tarif|obat (yang )?diberikan|pemberian obat)\b"
)
_BEFORE = words("alergi allergy kepatuhan patuh adherence compliance")
_MEDICINE = words("obat medicine medicines medication medications drug drugs dosis dose rujukan")
_ICD = re.compile(r"[A-Z]\d\d(\.?\d{1,2})?\b", re.IGNORECASE)
_MANY_CASES = 40


class Leaks:
    def __init__(self, target: str, labels: NDArray[Any], classes: int, columns: list[str]) -> None:
        self._labels, self._classes, self._is_diagnosis = labels, classes, is_diagnosis(target)
        place = columns.index(target)
        self._later = set(columns[place:]) if place > len(columns) / 2 else set()

    def by_name(self, column: Column) -> str | None:
        """A therapy may honestly predict an outcome, but not the diagnosis that it was given for."""
        name, said = column.name, name_words(column.name)
        if not self._is_diagnosis or has_word(name, HISTORY) or has_word(name, _BEFORE):
            return None
        # A yes/no column such as `I131_treatment` is a finding.
        is_therapy = has_word(name, _THERAPY) and (
            said[0] in _THERAPY or (len(column.sample) > 2 and not is_yes_no(column))
        )
        is_prescription = has_word(name, _MEDICINE) and is_list(column)
        is_later = name.casefold().startswith("th/") or _AFTERWARDS.search(" ".join(said))
        return "after" if is_therapy or is_prescription or is_later else None

    def by_values(self, attribute: Attribute, column: NDArray[Any]) -> str | None:
        name, values = attribute.name, attribute.values
        if not self._classes:
            return None
        is_icd = bool(values and all(map(_ICD.match, values)) and not has_word(name, HISTORY))
        is_code = restates_diagnosis(name) or is_icd
        is_medicine = has_word(name, _MEDICINE | _THERAPY) and not has_word(name, HISTORY | _BEFORE)
        distinct = len(values or ()) or len(pd.unique(column[:1000][~np.isnan(column[:1000])]))
        if not (is_code or (is_medicine and values) or 3 <= distinct <= self._classes):
            return None
        codes = column if values else pd.factorize(column)[0]
        codes, labels = codes[codes != MISSING].astype(np.int64), self._labels[codes != MISSING]
        if not values and 2 * codes.max() >= len(codes):
            return None  # A measurement that differs in most rows determines anything.
        tells, is_told = _determines(codes, labels), _determines(labels.astype(np.int64), codes)
        is_repeated = len(codes) >= 2 * distinct
        goes_with_diagnosis = tells >= 0.85 or (is_told >= 0.95 and distinct > 2)
        if is_code and (is_repeated or restates_diagnosis(name)) and goes_with_diagnosis:
            return "leak"
        if min(tells, is_told) >= 0.99 and distinct >= 3 and len(codes) >= max(_MANY_CASES, 3 * distinct):
            return "leak"
        follows = tells >= 0.3 if name in self._later else tells >= 0.8 and self._classes >= 3 and distinct >= 3
        return "after" if is_medicine and is_repeated and follows else None


def _determines(these: NDArray[Any], those: NDArray[Any]) -> float:
    """The share of the wrong guesses at `those` that knowing `these` saves: Goodman and Kruskal's lambda."""
    width = int(those.max()) + 1
    pairs = pd.Series(these * width + those).value_counts(sort=False)
    right, blindly = pairs.groupby(pairs.index // width).max().sum(), np.bincount(those).max()
    return float((right - blindly) / max(len(those) - blindly, 1))
