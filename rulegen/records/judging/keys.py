"""Keys that repeat, as they do when patients return, or when a join has multiplied the visits."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.language import Message
from rulegen.records.cells import is_void
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.ages import visit_column
from rulegen.records.judging.headers import is_visit_key
from rulegen.records.names import has_word, name_words, words
from rulegen.schema import MISSING

_RECORD_NUMBER = words("rm rkm rekam mrn norm medrec pasien patient person nik")
_NOT_A_NUMBER = words("nama name nm alamat address")
_OWN_NAME = words("nama name nm pasien patient penderita responden lengkap full")
_SUBJECT = words("id pid no nomor kode subject subjek responden peserta participant kartu bpjs cm mr")


def note_repeated_keys(columns: Mapping[str, Column], choices: Choices, ledger: Ledger) -> None:
    """A record number repeats when a patient returns, so it counts only on one date."""
    keys = _keys(columns, ledger)
    visits = [key for key in keys if is_visit_key(key.name) or name_words(key.name) == ["id"]]
    patients = list(filter(_is_record_number, keys))
    if visits:
        key = max(visits, key=lambda key: len(key.distinct))
        repeats = int(key.counts.sum()) - len(key.distinct)
    elif patients and (day := visit_column(columns, choices)) is not None:
        key, days = patients[0], day.days()
        pairs = (key.codes.astype(np.int64) * len(days.cells) + days.codes)[
            (key.codes != MISSING) & (days.codes != MISSING)
        ]
        repeats = len(pairs) - len(pd.unique(pairs))
    else:
        for key in patients[:1]:
            reason = Message("repeated, as when patients return; each row is a case")
            ledger.note(key.name, "repeated_key", reason, int(key.counts.sum()) - len(key.distinct), tell=True)
        return
    reason = Message(
        "{count:row/rows} with a repeated key; each is a case, so if a join has multiplied the visits, mend the query",
        count=repeats,
    )
    ledger.note(key.name, "repeated_key", reason, repeats, tell=True)


def patient_key(columns: Mapping[str, Column], ledger: Ledger) -> Column | None:
    """The best-filled record number, else a name, else a bare ID. Namesakes do no harm, being only kept together."""
    keys = [key for key in _keys(columns, ledger) if not is_visit_key(key.name)]
    kinds = (
        filter(_is_record_number, keys),
        (key for key in keys if _OWN_NAME.issuperset(name_words(key.name) or [""])),
        (key for key in keys if _SUBJECT.issuperset(name_words(key.name) or [""])),
    )
    return next((max(found, key=Column.filled) for found in map(list, kinds) if found), None)


def patient_serials(key: Column) -> NDArray[np.int64] | None:
    """From 0, in the order of first visits. A row without a key is a patient of its own. None if nobody returns."""
    merged, texts = pd.factorize(key.distinct.astype(str).str.replace(r"^[\s0]+|\s", "", regex=True).str.lower())
    repeated = np.flatnonzero(np.bincount(merged, key.counts, len(texts)) > 1)
    is_keyless = np.isin(merged, [i for i, text in zip(repeated, texts[repeated], strict=True) if is_void(text)])
    codes = key.spread(np.where(is_keyless, MISSING, merged), MISSING)
    serials, patients = pd.factorize(np.where(codes == MISSING, -1 - np.arange(len(key)), codes))
    return serials.astype(np.int64) if len(patients) < len(key) else None


def _keys(columns: Mapping[str, Column], ledger: Ledger) -> list[Column]:
    return [columns[name] for name, why in ledger.left_out.items() if why in ("identifier", "key") and name in columns]


def _is_record_number(key: Column) -> bool:
    return has_word(key.name, _RECORD_NUMBER) and not has_word(key.name, _NOT_A_NUMBER)
