"""Tables and queries as DataFrames."""

import hashlib
import json
from collections.abc import Collection

import numpy as np
import pandas as pd
import sqlalchemy as sa

from rulegen.db.connection import backend_of, explained
from rulegen.db.notes import Note, note_of
from rulegen.db.ownership import Table, declarations
from rulegen.db.rows import column_names
from rulegen.errors import RulegenError
from rulegen.records.coded import spread
from rulegen.records.frames import as_nominal, factorized, is_compact
from rulegen.records.names import distinct_names


def headers_of(connection: sa.Connection, table: Table, note: Note) -> dict[str, str]:
    """Each column's name in the database, with the header that it stands for."""
    columns = column_names(connection, *table)
    return dict(zip(columns, distinct_names(note.headers.get(name, name) for name in columns), strict=True))


def read_frame(connection: sa.Connection, table: Table, only: Collection[str] = ()) -> pd.DataFrame:
    """The cells as they are stored: a declared type is no promise of what a SQLite column holds."""
    backend, note = backend_of(connection), note_of(connection, table)
    headers = {name: typed for name, typed in headers_of(connection, table, note).items() if not only or typed in only}
    frame = backend.read_table(table.schema, table.name, list(headers))
    frame.columns = pd.Index(list(headers.values()))
    for header in frame.columns.intersection(note.nominal):
        frame[header] = as_nominal(frame[header])
    return frame


def read_query(connection: sa.Connection, query: str) -> pd.DataFrame:
    """The connection's transaction is one that cannot write."""

    def refusal(reason: str, _: object) -> RulegenError:
        return RulegenError(
            "The query failed: {reason}. Mend it; --query takes one SELECT that only reads.", reason=reason
        )

    backend = backend_of(connection)
    with explained(connection.dialect, refusal):
        return backend.read(backend.lone_select(query.removeprefix("\N{BYTE ORDER MARK}")))


def key_columns(connection: sa.Connection, table: Table, note: Note) -> list[str]:
    """Foreign keys, and columns that are declared unique alone. A key of several columns can be made of findings."""
    with declarations(connection, table) as inspector:
        if inspector is None:
            return []
        unique = [inspector.get_pk_constraint(*table)["constrained_columns"]]
        unique += [constraint["column_names"] for constraint in inspector.get_unique_constraints(*table)]
        keys = {name for key in inspector.get_foreign_keys(*table) for name in key["constrained_columns"]}
    keys |= {names[0] for names in unique if len(names) == 1}
    return [header for name, header in headers_of(connection, table, note).items() if name in keys]


def digest_of(frame: pd.DataFrame) -> str:
    """Of the names and the cells, in the order of the first column if that is a serial."""
    digest = hashlib.sha256(json.dumps(list(frame.columns)).encode())
    if frame.dtypes.iloc[0].kind == "i" and not frame.iloc[:, 0].is_monotonic_increasing:
        frame = frame.sort_values(frame.columns[0], kind="stable")
    for _, column in frame.items():
        codes, distinct = factorized(column)
        if is_compact(column):  # Numbered as they come.
            order = pd.unique(codes[codes >= 0])
            renumbered = np.argsort(np.append(order, np.setdiff1d(range(len(distinct)), order)))
            codes, distinct = spread(renumbered, codes, -1), distinct[order]
        digest.update(codes.astype("<i4").tobytes())
        if column.dtype.kind in "if":
            digest.update((distinct.to_numpy(np.float64) + 0.0).astype("<f8").tobytes())
        else:
            digest.update(json.dumps(distinct.to_numpy(object).tolist(), default=str).encode())
    return digest.hexdigest()[:32]
