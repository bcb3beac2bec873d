"""What the web application asks of a database beyond the commands' use cases."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa

from rulegen.database import Database
from rulegen.db import aturan, consultations, migrate, office, tables, versions
from rulegen.db.connection import backend_of
from rulegen.db.consultations import Saved
from rulegen.db.office import Office
from rulegen.db.ownership import CASES, RECORDS, Table, find_table, users_tables
from rulegen.db.sample import sample_versions
from rulegen.errors import RulegenError
from rulegen.records.names import Names
from rulegen.rulebase import Patient, RuleBase
from rulegen.schema import Cases

if TYPE_CHECKING:
    from rulegen.similar import SimilarCase


class Standing(NamedTuple):
    active: int | None
    newest: int
    office: Office
    sample_versions: frozenset[int]
    records: int  # It changes when a table comes or goes, and when rulegen writes rows into one.


class Shelf(NamedTuple):
    """Where the records are."""

    tables: list[str]
    table: str | None  # that a build would read; None too if the chosen one is gone
    columns: list[str]  # of that one
    has_records: bool  # in Rekam_Medis


class Preview(NamedTuple):
    """A file beside Rekam_Medis."""

    rows: int
    columns: list[str]
    old_rows: int = 0
    old_columns: tuple[str, ...] = ()
    was_imported: bool = False

    @property
    def added(self) -> list[str]:
        old = Names(self.old_columns)
        return [name for name in self.columns if not old.find(name)]

    @property
    def lacking(self) -> list[str]:
        new = Names(self.columns)
        return [name for name in self.old_columns if not new.find(name)]


class Desk(Database):
    def open(self) -> None:
        """Make rulegen's tables, or bring them up to date."""
        with self._transaction(writes=True) as connection:
            migrate.upgrade(connection)

    def standing(self) -> Standing:
        with self._transaction(writes=False) as connection:
            active, newest = aturan.active_version(connection), versions.next_version(connection) - 1
            imports = connection.execute(sa.select(tables.notes.c.mark, tables.notes.c.imports))
            records = hash(frozenset([*map(tuple, imports), *users_tables(connection)]))
            return Standing(active, newest, office.load(connection), sample_versions(connection), records)

    @contextmanager
    def office(self) -> Iterator[Office]:
        """What is changed in it is stored."""
        with self._transaction(writes=True) as connection, office.changed(connection) as kept:
            yield kept

    def shelf(self, table: str | None) -> Shelf:
        from rulegen.db.sources import may_derive

        with self._transaction(writes=False) as connection:
            names, has_records = users_tables(connection), bool(find_table(connection, RECORDS))
            if table is None:
                table = RECORDS if may_derive(connection, None) else CASES if find_table(connection, CASES) else None
            if not (found := table and find_table(connection, table)):
                return Shelf(names, None, [], has_records)
            return Shelf(names, str(Table(found)), _headers(connection, Table(found)), has_records)

    def preview(self, path: Path, sheet: int | None, header_row: int | None) -> Preview:
        """What importing a file would change. It reads the whole file, and counts the table's rows."""
        from rulegen.db.importing import was_imported
        from rulegen.files import read_file

        frame = read_file(path, sheet=sheet, header_row=header_row)
        with self._transaction(writes=False) as connection:
            if not (name := find_table(connection, RECORDS)):
                return Preview(len(frame), list(frame.columns))
            table, count = Table(name), backend_of(connection).row_count(name)
            headers, is_repeat = tuple(_headers(connection, table)), was_imported(connection, frame, table)
        return Preview(len(frame), list(frame.columns), count, headers, is_repeat)

    def similar_among(
        self, cases: Cases, rules: RuleBase, patient: Patient, count: int, without: int | None
    ) -> "list[SimilarCase]":
        """As `similar`, for precedents that are at hand. A saved consultation is not its own precedent."""
        from rulegen.similar import most_similar

        return most_similar(rules, patient, self._with_confirmed(cases, rules.recipe, without), count)

    def consultation(self, number: int) -> Saved | None:
        with self._transaction(writes=False) as connection:
            return consultations.numbered(connection, number)

    def latest_consultations(self, count: int, before: int, only_open: bool) -> list[Saved]:
        with self._transaction(writes=False) as connection:
            return consultations.latest(connection, count, before, only_open)

    def remove_consultation(self, number: int) -> None:
        with self._transaction(writes=True) as connection:
            if (saved := consultations.numbered(connection, number)) and saved.confirmed:
                raise RulegenError("A confirmed consultation is a case. Take the confirmation back first.")
            if saved:
                consultations.remove(connection, number)


def _headers(connection: sa.Connection, table: Table) -> list[str]:
    from rulegen.db.notes import note_of
    from rulegen.db.reading import headers_of

    return list(headers_of(connection, table, note_of(connection, table)).values())
