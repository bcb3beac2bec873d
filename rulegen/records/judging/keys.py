"""The column that tells which records are of one patient."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.records.cells import is_void
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.identifiers import text_reason
from rulegen.records.names import has_word, words
from rulegen.schema import MISSING

_RECORD_NUMBER = words("nrm rm rkm rekam mrn norm medrec pasien patient person nik")
_NOT_A_NUMBER = words("nama name nm alamat address")
_NAME_OR_ID = words("nama name nm id pid no nomor kode subject subjek responden peserta penderita register cm mr")
_NOT_THE_PATIENT = words(
    "dokter doctor physician dpjp perawat nurse bidan petugas pemeriksa kader perujuk alamat address poli ruang kamar "
    "desa puskesmas klinik hospital rt rw pos"
)
_ORNAMENTS = r"\.0+$|\b(tn|ny|nn|an|by|sdri?|bpk|hj|mrs?|ms)\b[. ]|, ?(tn|ny|nn|an|by|sdri?)\.?$|[\s.,/'_-]"


def identities(columns: Mapping[str, Column], ledger: Ledger) -> list[Column]:
    named = [
        columns[name]
        for name, why in ledger.left_out.items()
        if name in columns and why in ("identifier", "key", "excluded") and not has_word(name, _NOT_THE_PATIENT)
    ]
    return [
        key
        for key in named
        if (ledger.left_out[key.name] != "excluded" or text_reason(key) == "identifier")
        and (has_word(key.name, _RECORD_NUMBER | _NAME_OR_ID) or ledger.left_out[key.name] == "key")
    ]


def patient_key(keys: list[Column]) -> Column | None:
    """A well-filled record number, or else the name or ID that repeats most. Namesakes in one fold do no harm."""
    fullest = max(map(Column.filled, keys), default=0)
    numbers = [key for key in keys if is_record_number(key) and key.filled() >= 0.9 * fullest]
    return max(numbers or keys, key=lambda key: key.filled() - len(key.distinct), default=None)


def plain_keys(key: Column) -> "pd.Index[str]":
    """Of the distinct cells, without what differs when one number or name is typed again."""
    texts = key.distinct.astype(str).str.lower().str.replace(_ORNAMENTS, "", regex=True)
    return texts.str.lstrip("0")


def patient_serials(key: Column) -> NDArray[np.int64] | None:
    """From 0, in the order of first visits. A row without a key is a patient of its own. None if nobody returns."""
    merged, texts = pd.factorize(plain_keys(key))
    repeated = np.flatnonzero(np.bincount(merged, key.counts, len(texts)) > 1)
    is_keyless = np.isin(merged, [i for i, text in zip(repeated, texts[repeated], strict=True) if is_void(text)])
    codes = key.spread(np.where(is_keyless, MISSING, merged), MISSING)
    serials, patients = pd.factorize(np.where(codes == MISSING, -1 - np.arange(len(key)), codes))
    return serials.astype(np.int64) if len(patients) < len(key) else None


def is_record_number(key: Column) -> bool:
    return has_word(key.name, _RECORD_NUMBER) and not has_word(key.name, _NOT_A_NUMBER)
