"""What rulegen knows of a table that it made, beyond its cells.

A note is filed under the table's mark, so it can be written before the table is, and follows it when it is renamed.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import sqlalchemy as sa

from rulegen.db.ownership import Table, find_table, mark_of
from rulegen.db.tables import notes

_JSON = ("headers", "nominal", "imports", "recipe")


@dataclass(frozen=True)
class Note:
    headers: dict[str, str] = field(default_factory=dict)  # as typed, for the columns that had to be named otherwise
    nominal: list[str] = field(default_factory=list)  # headers of the columns that hold codes, not numbers
    imports: list[str] = field(default_factory=list)  # a fingerprint of each file's rows
    # The rest is for a derived Kasus.
    recipe: dict[str, Any] | None = None
    target: str | None = None
    derived_from: str | None = None
    follows_records: bool = True  # It came from this database's Rekam_Medis, so a build derives it afresh.


def note_of(connection: sa.Connection, table: Table) -> Note:
    mark = None if table.schema else mark_of(connection, table.name)
    if mark and find_table(connection, notes.name):
        # An account may be allowed to read the table and not its note.
        with suppress(sa.exc.ProgrammingError), connection.begin_nested():
            if row := connection.execute(notes.select().where(notes.c.mark == mark)).mappings().first():
                cells = {part.name: row[part.name] for part in fields(Note)}
                return Note(**cells | {name: json.loads(cells[name]) for name in _JSON})
    return Note()


def file_note(connection: sa.Connection, mark: str, note: Note) -> None:
    cells = asdict(note)
    discard_note(connection, mark)
    connection.execute(notes.insert().values(mark=mark, **cells | {name: json.dumps(cells[name]) for name in _JSON}))


def discard_note(connection: sa.Connection, mark: str | None) -> None:
    connection.execute(notes.delete().where(notes.c.mark == mark))
