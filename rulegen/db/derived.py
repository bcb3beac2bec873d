"""The Kasus that rulegen derives from the records.

Its mark holds a digest of its rows. Once someone changes them the digest no longer fits, and the table is theirs.
"""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
import sqlalchemy as sa

from rulegen.db import migrate
from rulegen.db.notes import Note, file_note, note_of
from rulegen.db.ownership import CASES, DERIVED, Table, find_table, mark_of, new_mark
from rulegen.db.reading import digest_of, read_frame
from rulegen.db.writing import nominal_headers, write_table
from rulegen.records.cases import Preparation
from rulegen.records.columns import Column
from rulegen.records.names import distinct_names
from rulegen.records.recipe import Recipe

SERIAL, PATIENT = "No_Kasus", "No_Pasien"


def is_derived(connection: sa.Connection, table: str, frame: pd.DataFrame | None = None) -> bool:
    """`frame` is the table's content, if that has been read already."""
    mark = mark_of(connection, table, DERIVED)
    return mark is not None and digest_of(read_frame(connection, Table(table)) if frame is None else frame) in mark


def has_users_cases(connection: sa.Connection) -> bool:
    cases = find_table(connection, CASES)
    return cases is not None and not is_derived(connection, cases)


def store_derived(connection: sa.Connection, prepared: Preparation, derived_from: str, follows_records: bool) -> None:
    """Write Kasus, unless it holds these cases already. The caller has made sure that it is not a user's."""
    frame, existing = _frame(prepared), find_table(connection, CASES)
    digest, mark = digest_of(frame), existing and mark_of(connection, existing, DERIVED)
    note = Note(
        recipe=asdict(prepared.recipe),
        target=prepared.cases.schema.target,
        derived_from=derived_from,
        follows_records=follows_records,
    )
    if existing and mark and digest in mark:
        migrate.upgrade(connection)
        headers = note_of(connection, Table(existing)).headers
        file_note(connection, mark, replace(note, headers=headers, nominal=nominal_headers(frame, note)))
    else:
        write_table(connection, CASES, frame, new_mark(DERIVED, digest), note)


def follow_records(connection: sa.Connection) -> None:
    """Have the next build derive Kasus from Rekam_Medis, wherever it came from."""
    cases = find_table(connection, CASES)
    if cases and (mark := mark_of(connection, cases, DERIVED)):
        file_note(connection, mark, replace(note_of(connection, Table(cases)), follows_records=True))


def without_serials(cases: pd.DataFrame, note: Note) -> tuple[pd.DataFrame, Column | None]:
    """The rest of a derived Kasus, and its patients if it numbers them."""
    second, recipe = str(cases.columns[1]), Recipe.of(note.recipe or {})
    if second.startswith(PATIENT) and second not in (note.target, *recipe.scales, *recipe.synonyms, *recipe.verbatim):
        return cases.iloc[:, 2:], Column(second, cases[second])
    return cases.iloc[:, 1:], None


def _frame(prepared: Preparation) -> pd.DataFrame:
    cases, schema = prepared.cases, prepared.cases.schema
    columns: dict[str, Any] = {
        attribute.name: pd.Categorical.from_codes(column, pd.Index(attribute.values)) if attribute.values else column
        for attribute, column in zip(schema.attributes, cases.columns, strict=True)
    }
    masses = {"weights": cases.weights, "frequency": cases.counts}
    columns |= {name: masses[reason] for name, reason in prepared.recipe.left_out.items() if reason in masses}
    columns |= {schema.event: cases.labels.astype(np.int64)} if schema.event else {}
    columns[schema.target] = (
        pd.Categorical.from_codes(cases.labels, pd.Index(schema.classes)) if schema.classes else cases.outcomes
    )
    serial, patient = distinct_names([*columns, SERIAL, PATIENT])[-2:]
    patients = {} if prepared.patients is None else {patient: prepared.patients + 1}
    return pd.DataFrame({serial: np.arange(1, len(cases) + 1), **patients, **columns}, copy=False)
