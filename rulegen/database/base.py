"""What every use case needs: transactions, rows, and the stored rule bases."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import sqlalchemy as sa

from rulegen.db import aturan, migrate, versions
from rulegen.db.connection import Store
from rulegen.db.locations import Location
from rulegen.db.ownership import CASES, RECORDS, find_table, require_table
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.rulebase import RuleBase
from rulegen.schema import Origin

if TYPE_CHECKING:
    import pandas as pd

    from rulegen.db.sources import Rows

T = TypeVar("T")

Provenance = tuple[str, str | None, int | None]
"""The fields of an `Origin` after its version."""


class Base:
    def __init__(self, location: Location = "rulegen.db") -> None:
        self._store = Store(location)
        self.engine = self._store.engine

    def __repr__(self) -> str:
        return f"Database({self._store.name!r})"

    def rules(self, version: int | None = None) -> RuleBase:
        """The active rule base, or an earlier version."""

        def read(connection: sa.Connection) -> versions.Version | None:
            if (active := aturan.active_version(connection)) is None:
                return None
            if version is None and aturan.was_edited(connection):
                notices.warning(
                    Message(
                        "Aturan was changed by hand. That has no effect: version {version} is used as built.",
                        version=active,
                    )
                )
            return versions.load(connection, active if version is None else version)

        if stored := self._if_built(read):
            return RuleBase(*stored)
        raise RulegenError(
            "There is no rule base in {database} yet. Import records and run: rulegen build", database=self._store.name
        )

    def _if_built(self, read: Callable[[sa.Connection], T]) -> T | None:
        """None if rulegen has not yet made its tables here."""
        if not self._store.exists():
            return None
        with self._transaction(writes=False) as connection:
            return read(connection) if migrate.revision(connection) else None

    def _stored(self, rules: RuleBase, provenance: Provenance, force: bool, is_edit: bool = False) -> RuleBase:
        """Store a new version and make it the active one, unless it is learned and would displace an expert's edit."""
        with self._transaction(writes=True) as connection:
            guard_aturan(connection, force)
            migrate.upgrade(connection)
            aturan.restore(connection)
            rules.origin = origin = Origin(versions.next_version(connection), *provenance)
            versions.save(
                connection, versions.Version(rules.schema, rules.knowledge, rules.recipe, rules.settings, origin)
            )
            active = aturan.active_version(connection)
            if force or is_edit or not versions.is_edited(connection, active):
                aturan.activate(connection, origin.version, rules)
            else:
                notices.warning(
                    Message(
                        "Version {active} was edited by hand, so it stays active. To switch: rulegen activate {new}",
                        active=active,
                        new=origin.version,
                    )
                )
        return rules

    def _past_cases(self, rules: RuleBase | None) -> "tuple[str, pd.DataFrame] | None":
        """The table that the rules came from if it is here, else Kasus, else the records.

        Records come before the Kasus derived from them, which suits only the recipe of the last build.
        """
        from rulegen.db.reading import read_frame

        if not self._store.exists():
            return None
        origin = rules.origin if rules else None
        own = [None if rules.recipe.long else origin.derived_from, origin.source] if rules and origin else []
        with self._transaction(writes=False) as connection:
            name = next((name for name in (*own, CASES, RECORDS) if name and find_table(connection, name)), None)
            frame = None if name is None else read_frame(connection, require_table(connection, name))
        return None if name is None or frame is None or frame.empty else (name, frame)

    def _rows(self, table: str | None, query: str | None, source: Location | None) -> "Rows":
        from rulegen.db.sources import default_rows, query_rows, table_rows

        if table is not None and query is not None:
            raise RulegenError("Choose --table or --query, not both.")
        with self._transaction(False) if source is None else Store(source, True).transaction(False) as connection:
            if query is not None:
                return query_rows(connection, query)
            return default_rows(connection, source is not None) if table is None else table_rows(connection, table)

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[sa.Connection]:
        with self._store.transaction(writes) as connection:
            if writes:
                migrate.revision(connection)  # A newer release's database is refused.
            yield connection


def guard_aturan(connection: sa.Connection, force: bool) -> None:
    if migrate.revision(connection) and not force and aturan.was_edited(connection):
        raise RulegenError(
            "Aturan was changed by hand, and that would be overwritten. Copy what you need, then add --force."
        )
