"""The Kasus that rulegen derives from the records.

Its mark holds a digest of its rows. Once someone changes them the digest no longer fits, and the table is theirs.
"""

import hashlib
import json
from typing import Any

import numpy as np
import pandas as pd
import sqlalchemy as sa

from rulegen.db.frames import read_frame, write_table
from rulegen.db.ownership import CASES, DERIVED, find_table, mark, mark_of
from rulegen.records.names import distinct_names
from rulegen.schema import Cases

SERIAL = "No_Kasus"


def is_derived(connection: sa.Connection, table: str) -> bool:
    token = mark_of(connection, table, DERIVED)
    return token is not None and token == _digest(read_frame(connection, table))


def store_derived(connection: sa.Connection, cases: Cases) -> None:
    """Write Kasus, unless it holds these cases already. The caller has made sure that it is not a user's."""
    frame, existing = _frame(cases), find_table(connection, CASES)
    digest = _digest(frame)
    if not existing or mark_of(connection, existing, DERIVED) != digest:
        write_table(connection, existing or CASES, frame, mark(DERIVED, digest))


def _frame(cases: Cases) -> pd.DataFrame:
    schema = cases.schema
    columns: dict[str, Any] = {
        attribute.name: pd.Categorical.from_codes(column, pd.Index(attribute.values)) if attribute.values else column
        for attribute, column in zip(schema.attributes, cases.columns, strict=True)
    }
    columns[schema.target] = pd.Categorical.from_codes(cases.labels, pd.Index(schema.classes))
    serial = distinct_names([*columns, SERIAL])[-1]
    return pd.DataFrame({serial: np.arange(1, len(cases) + 1), **columns}, copy=False)


def _digest(frame: pd.DataFrame) -> str:
    """Of the names and the cells, in the order of the first column."""
    digest = hashlib.sha256(json.dumps(list(frame.columns)).encode())
    if frame.dtypes.iloc[0].kind == "i" and not frame.iloc[:, 0].is_monotonic_increasing:
        frame = frame.sort_values(frame.columns[0])
    for _, column in frame.items():
        codes, distinct = pd.factorize(column)
        digest.update(codes.astype("<i4").tobytes())
        if column.dtype.kind in "if":
            digest.update((distinct.to_numpy(np.float64) + 0.0).astype("<f8").tobytes())
        else:
            digest.update(json.dumps(distinct.tolist(), default=str).encode())
    return digest.hexdigest()[:32]
