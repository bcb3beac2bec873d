"""The use cases that involve a database. They own the transactions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from rulegen.db import aturan, migrate, versions
from rulegen.db.connection import Store
from rulegen.db.locations import Location
from rulegen.db.ownership import CASES, RECORDS, find_table, is_reserved
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.rulebase import RuleBase
from rulegen.schema import Origin
from rulegen.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from rulegen.db.sources import Rows
    from rulegen.records.cases import Preparation
    from rulegen.records.description import Description

_Provenance = tuple[str, str | None, int | None]
"""The fields of an `Origin` after its version."""


class Database:
    """Records, cases and rules in a SQLite file, at a SQLAlchemy URL, or behind an Engine.

    Where a method takes them, the rows come from `table` or `query`, in this database or in `source`: a second one that
    is only read. pandas and numba are imported only by the methods that need them.
    """

    def __init__(self, location: Location = "rulegen.db") -> None:
        self._store = Store(location)
        self.engine = self._store.engine

    def __repr__(self) -> str:
        return f"Database({self._store.name!r})"

    def import_file(
        self,
        path: str | os.PathLike[str],
        table: str = RECORDS,
        *,
        append: bool = False,
        replace: bool = False,
        sheet: str | int | None = None,
        header_row: int | None = None,
    ) -> int:
        """Put a file into a table, all or nothing. Return the number of rows."""
        from rulegen.db.importing import import_frame
        from rulegen.files import read_file

        if append and replace:
            raise RulegenError("Choose --append or --replace, not both.")
        if is_reserved(table) or not table.strip():
            raise RulegenError("Records cannot go into '{table}'. Import into another with --table.", table=table)
        frame = read_file(Path(path), sheet=sheet, header_row=header_row)
        with self._transaction(writes=True) as connection:
            import_frame(connection, frame, table, append, replace)
        return len(frame)

    def read_table(
        self, table: str | None = None, *, query: str | None = None, source: Location | None = None
    ) -> "pd.DataFrame":
        """The rows of a table, view or query, for instance to pass to `diagnose_all`."""
        return self._rows(table, query, source).frame

    def describe(
        self, table: str | None = None, *, query: str | None = None, source: Location | None = None, **settings: Any
    ) -> "Description":
        """What a build would learn from. It writes nothing."""
        from rulegen.db.sources import is_default
        from rulegen.records.description import describe

        chosen = Settings.of(settings)
        if query is None and source is None:
            with self._transaction(writes=False) as connection:
                table = None if is_default(connection, table) else table
        return describe(self._rows(table, query, source).prepared(chosen))

    def cases(
        self, table: str | None = None, *, query: str | None = None, source: Location | None = None, **settings: Any
    ) -> "Preparation":
        """Derive Kasus from the records and store it, unless the user has a Kasus of their own."""
        from rulegen.db.derived import has_users_cases, store_derived

        chosen, is_local = Settings.of(settings), query is None and source is None
        if is_local and table is None:
            with self._transaction(writes=False) as connection:
                table = find_table(connection, RECORDS)
        rows = self._rows(table, query, source)
        prepared = rows.prepared(chosen)
        if is_local and rows.name == CASES:
            notices.warning(Message("These cases were read from Kasus itself, so nothing was stored."))
            return prepared
        with self._transaction(writes=True) as connection:
            if has_users_cases(connection):
                notices.warning(Message("Kasus is your own table, so it was left as it is and nothing was stored."))
            else:
                store_derived(connection, prepared, rows.name, follows_records=is_local and rows.name == RECORDS)
        return prepared

    def build(
        self,
        table: str | None = None,
        *,
        query: str | None = None,
        source: Location | None = None,
        force: bool = False,
        **settings: Any,
    ) -> RuleBase:
        """Learn rules, store them as a new version, and make it the active one.

        `force` discards changes that were made directly in Aturan. The other keywords are those of `learn`.
        """
        from rulegen.induction import induce

        chosen = Settings.of(settings)
        if query is None and source is None:
            prepared, provenance = self._local_cases(table, chosen, force)
        else:
            prepared, provenance = self._fetched_cases(self._rows(table, query, source), chosen, force)
        learned = RuleBase(prepared.cases.schema, induce(prepared.cases, chosen), prepared.recipe, chosen)
        return self._activate(learned, provenance, force)

    def prune(self, cp: float, version: int | None = None, *, force: bool = False) -> RuleBase:
        """Cut a stored tree back at `cp`, and store it as a new, active version. The cases are not needed."""
        whole = self.rules(version)
        assert whole.origin
        return self._activate(whole.prune(cp), astuple(whole.origin)[1:], force)

    def rules(self, version: int | None = None) -> RuleBase:
        """The active rule base, or an earlier version."""
        if self._store.exists():
            with self._transaction(writes=False) as connection:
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
            "There is no rule base in {database} yet. Import records and run: rulegen build", database=self._store.name
        )

    def _activate(self, rules: RuleBase, provenance: _Provenance, force: bool) -> RuleBase:
        with self._transaction(writes=True) as connection:
            _guard_aturan(connection, force)
            migrate.upgrade(connection)
            aturan.restore(connection)
            rules.origin = origin = Origin(versions.next_version(connection), *provenance)
            versions.save(connection, versions.Version(rules.schema, rules.tree, rules.recipe, rules.settings, origin))
            aturan.activate(connection, origin.version, rules)
        return rules

    def _rows(self, table: str | None, query: str | None, source: Location | None) -> "Rows":
        from rulegen.db.sources import default_rows, query_rows, table_rows

        if table is not None and query is not None:
            raise RulegenError("Choose --table or --query, not both.")
        with self._transaction(False) if source is None else Store(source, True).transaction(False) as connection:
            if query is not None:
                return query_rows(connection, query)
            return default_rows(connection, source is not None) if table is None else table_rows(connection, table)

    def _local_cases(self, table: str | None, settings: Settings, force: bool) -> "tuple[Preparation, _Provenance]":
        from rulegen.db.derived import store_derived
        from rulegen.db.sources import default_rows, is_default, lag, may_derive, table_rows

        with self._transaction(writes=False) as connection:
            _guard_aturan(connection, force)
            derives, by_default = may_derive(connection, table), is_default(connection, table)
        with self._transaction(writes=derives) as connection:
            rows = default_rows(connection) if by_default else table_rows(connection, str(table))
            prepared = rows.prepared(settings)
            if derives and rows.name == RECORDS:
                store_derived(connection, prepared, RECORDS, follows_records=True)
                return prepared, (CASES, RECORDS, prepared.rows_without_case)
            derived_from = rows.note.derived_from if rows.is_derived else None
            return prepared, (rows.name, derived_from, lag(connection, rows, prepared.recipe))

    def _fetched_cases(self, rows: "Rows", settings: Settings, force: bool) -> "tuple[Preparation, _Provenance]":
        from rulegen.db.derived import has_users_cases, store_derived

        prepared = rows.prepared(settings)
        with self._transaction(writes=True) as connection:
            _guard_aturan(connection, force)
            if find_table(connection, RECORDS) or has_users_cases(connection):
                return prepared, (rows.name, None, None)
            store_derived(connection, prepared, rows.name, follows_records=False)
        return prepared, (CASES, rows.name, prepared.rows_without_case if rows.name == RECORDS else None)

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[sa.Connection]:
        with self._store.transaction(writes) as connection:
            if writes:
                migrate.revision(connection)  # A newer release's database is refused.
            yield connection


def _guard_aturan(connection: sa.Connection, force: bool) -> None:
    if migrate.revision(connection) and not force and aturan.was_edited(connection):
        raise RulegenError(
            "Aturan was changed by hand, and a build would overwrite that. Copy what you need, then build with --force."
        )
