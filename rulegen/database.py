"""The use cases that involve a database. They own the transactions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from rulegen.db import aturan, migrate, versions
from rulegen.db.connection import Location, engine_for, exists, shown, transaction
from rulegen.db.ownership import RECORDS, is_reserved, require_table
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.rulebase import RuleBase
from rulegen.schema import Origin
from rulegen.settings import Settings

if TYPE_CHECKING:
    import pandas as pd


class Database:
    """Records, cases and rules in a SQLite file, at a SQLAlchemy URL, or behind an Engine.

    pandas and numba are imported only by the methods that need them.
    """

    def __init__(self, location: Location = "rulegen.db") -> None:
        self.engine = engine_for(location)

    def __repr__(self) -> str:
        return f"Database({shown(self.engine.url)!r})"

    def import_file(
        self, path: str | os.PathLike[str], table: str = RECORDS, *, append: bool = False, replace: bool = False
    ) -> int:
        """Put a CSV file into a table, all or nothing. Return the number of rows."""
        from rulegen.db.importing import import_frame
        from rulegen.files import read_file

        if append and replace:
            raise RulegenError("Choose --append or --replace, not both.")
        if is_reserved(table) or not table.strip():
            raise RulegenError("Records cannot go into '{table}'. Import into another with --table.", table=table)
        frame = read_file(Path(path))
        with self._writing() as connection:
            import_frame(connection, frame, table, append, replace)
        return len(frame)

    def read_table(self, table: str) -> "pd.DataFrame":
        """The rows of a table or view, for instance to pass to `diagnose_all`."""
        from rulegen.db.sources import read_rows

        with self._reading() as connection:
            return read_rows(connection, require_table(connection, table))

    def build(self, table: str | None = None, *, force: bool = False, **settings: Any) -> RuleBase:
        """Learn rules, store them as a new version, and make it the active one.

        `force` discards changes that were made directly in Aturan. The other keywords are those of `learn`.
        """
        from rulegen.db.sources import may_derive, read_source
        from rulegen.induction import induce

        chosen = Settings.of(settings)
        with self._reading() as connection:
            _guard_aturan(connection, force)
            derives = may_derive(connection, table)
        with self._writing() if derives else self._reading() as connection:
            cases, recipe, source, derived_from, without_case = read_source(connection, table, chosen)
        tree = induce(cases, chosen)
        with self._writing() as connection:
            origin = Origin(versions.next_version(connection), source, derived_from, without_case)
            _guard_aturan(connection, force)
            version = versions.Version(cases.schema, tree, recipe, chosen, origin)
            rules = RuleBase(*version)
            versions.save(connection, version)
            aturan.activate(connection, origin.version, rules)
        return rules

    def rules(self, version: int | None = None) -> RuleBase:
        """The active rule base, or an earlier version."""
        if exists(self.engine):
            with self._reading() as connection:
                active = aturan.active_version(connection) if migrate.revision(connection) else None
                if active is not None:
                    if version is None and aturan.was_edited(connection):
                        notices.warning(
                            Message(
                                "Aturan was changed by hand. That has no effect: version {version} is used as built.",
                                version=active,
                            )
                        )
                    return RuleBase(*versions.load(connection, active if version is None else version))
        raise RulegenError(
            "There is no rule base in {database} yet. Import records and run: rulegen build",
            database=shown(self.engine.url),
        )

    @contextmanager
    def _reading(self) -> Iterator[sa.Connection]:
        with transaction(self.engine, writes=False) as connection:
            if migrate.revision(connection) in (None, migrate.REVISIONS[-1]):
                yield connection
                return
        with self._writing() as connection:
            yield connection

    @contextmanager
    def _writing(self) -> Iterator[sa.Connection]:
        with transaction(self.engine, writes=True) as connection:
            migrate.upgrade(connection)
            yield connection


def _guard_aturan(connection: sa.Connection, force: bool) -> None:
    if not force and aturan.was_edited(connection):
        raise RulegenError(
            "Aturan was changed by hand, and a build would overwrite that. Copy what you need, then build with --force."
        )
