"""What the web application asks of a database beyond the commands' use cases."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from rulegen.database import Database
from rulegen.db import aturan, consultations, migrate, office, versions
from rulegen.db.consultations import Saved
from rulegen.db.office import Office
from rulegen.db.ownership import CASES, RECORDS, find_table, require_table, users_tables
from rulegen.rulebase import Patient, RuleBase
from rulegen.schema import Cases

if TYPE_CHECKING:
    from rulegen.similar import SimilarCase


class Standing(NamedTuple):
    active: int | None
    newest: int
    office: Office


class Shelf(NamedTuple):
    """Where the records are."""

    tables: list[str]
    table: str | None  # that a build would read
    columns: list[str]  # of that one
    has_records: bool  # in Rekam_Medis


class Desk(Database):
    def open(self) -> None:
        """Make rulegen's tables, or bring them up to date."""
        with self._transaction(writes=True) as connection:
            migrate.upgrade(connection)

    def standing(self) -> Standing:
        with self._transaction(writes=False) as connection:
            newest = versions.next_version(connection) - 1
            return Standing(aturan.active_version(connection), newest, office.load(connection))

    @contextmanager
    def office(self) -> Iterator[Office]:
        """What is changed in it is stored."""
        with self._transaction(writes=True) as connection:
            yield (kept := office.load(connection))
            office.save(connection, kept)

    def shelf(self, table: str | None) -> Shelf:
        from rulegen.db.notes import note_of
        from rulegen.db.reading import headers_of
        from rulegen.db.sources import may_derive

        with self._transaction(writes=False) as connection:
            names, has_records = users_tables(connection), bool(find_table(connection, RECORDS))
            if table is None or not find_table(connection, table):
                table = RECORDS if may_derive(connection, None) else CASES if find_table(connection, CASES) else None
            found = table and require_table(connection, table)
            columns = list(headers_of(connection, found, note_of(connection, found)).values()) if found else []
        return Shelf(names, table, columns, has_records)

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
