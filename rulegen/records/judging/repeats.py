"""Keys that repeat, as they do when patients return, or when a join has multiplied the visits."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rulegen.language import Message
from rulegen.records.choices import Choices
from rulegen.records.columns import Column
from rulegen.records.decisions import Ledger
from rulegen.records.judging.ages import visit_column
from rulegen.records.judging.headers import is_visit_key
from rulegen.records.judging.keys import is_record_number
from rulegen.records.names import name_words
from rulegen.schema import MISSING


def note_repeated_keys(columns: Mapping[str, Column], choices: Choices, ledger: Ledger) -> None:
    """A record number repeats when a patient returns, so it counts only on one date."""
    keys = _keys(columns, ledger)
    visits = [key for key in keys if is_visit_key(key.name) or name_words(key.name) == ["id"]]
    patients = list(filter(is_record_number, keys))
    if visits:
        key = max(visits, key=lambda key: len(key.distinct))
        repeats = int(key.counts.sum()) - len(key.distinct)
    elif patients and (day := visit_column(columns, choices)) is not None:
        key, days = patients[0], day.days()
        has_both = (key.codes != MISSING) & (days.codes != MISSING)
        pairs = (key.codes.astype(np.int64) * len(days.cells) + days.codes)[has_both]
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


def _keys(columns: Mapping[str, Column], ledger: Ledger) -> list[Column]:
    return [columns[name] for name, why in ledger.left_out.items() if why in ("identifier", "key") and name in columns]
