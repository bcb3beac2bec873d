"""Keys that repeat, as they do when a join has multiplied the visits."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rulegen.language import Message
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.ages import visit_column
from rulegen.records.judging.headers import is_visit_key
from rulegen.records.names import has_word, name_words, words
from rulegen.schema import MISSING

_RECORD_NUMBER = words("rm rkm rekam mrn norm medrec pasien patient person nik")
_NOT_A_NUMBER = words("nama name nm alamat address")


def note_repeated_keys(columns: Mapping[str, Column], choices: Choices, ledger: Ledger) -> None:
    """A record number repeats when a patient returns, so it counts only on one date."""
    keys = [
        columns[name] for name, reason in ledger.left_out.items() if reason in ("identifier", "key") and name in columns
    ]
    visits = [key for key in keys if is_visit_key(key.name) or name_words(key.name) == ["id"]]
    patients = [key for key in keys if has_word(key.name, _RECORD_NUMBER) and not has_word(key.name, _NOT_A_NUMBER)]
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
