"""The use cases that involve a database. They own the transactions."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulegen.database.base import Provenance, guard_aturan
from rulegen.database.history import History
from rulegen.database.screening import Screening
from rulegen.database.study import Study
from rulegen.db.locations import Location
from rulegen.db.ownership import CASES, RECORDS, find_table, is_reserved
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.rulebase import RuleBase
from rulegen.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from rulegen.db.sources import Rows
    from rulegen.records.cases import Preparation


class Database(History, Screening, Study):
    """Records, cases and rules in a SQLite file, at a SQLAlchemy URL, or behind an Engine.

    Where a method takes them, the rows come from `table` or `query`, in this database or in `source`: a second one that
    is only read. pandas and numba are imported only by the methods that need them.
    """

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
        from rulegen.db.importing import import_frames
        from rulegen.files import in_parts

        if append and replace:
            raise RulegenError("Choose --append or --replace, not both.")
        if is_reserved(table) or not table.strip():
            raise RulegenError("Records cannot go into '{table}'. Import into another with --table.", table=table)

        def store(frames: "Iterator[pd.DataFrame]") -> int:
            first = next(frames)  # A file that cannot be read makes no database.
            with self._transaction(writes=True) as connection:
                return import_frames(connection, first, frames, table, append, replace)

        return in_parts(store, Path(path), sheet=sheet, header_row=header_row)

    def read_table(
        self, table: str | None = None, *, query: str | None = None, source: Location | None = None
    ) -> "pd.DataFrame":
        """The rows of a table, view or query, for instance to pass to `diagnose_all`."""
        from rulegen.records.frames import written_out

        return written_out(self._rows(table, query, source).frame)

    def read_parts(
        self, table: str | None = None, *, query: str | None = None, source: Location | None = None
    ) -> "Iterator[pd.DataFrame]":
        """As `read_table`, a part at a time. The other rows wait in a compact form."""
        from rulegen.db.packed import rows_a_block
        from rulegen.records.frames import written_out

        frame = self._rows(table, query, source).frame
        step = rows_a_block(len(frame.columns))
        return (written_out(frame.iloc[start : start + step]) for start in range(0, max(len(frame), 1), step))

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

        `force` displaces rules that were edited by hand. The other keywords are those of `learn`.
        """
        from rulegen.learning import learned
        from rulegen.memory import give_back

        chosen = Settings.of(settings)
        if query is None and source is None:
            prepared, provenance = self._local_cases(table, chosen, force)
        else:
            prepared, provenance = self._fetched_cases(self._rows(table, query, source), chosen, force)
        cases = self._with_confirmed(prepared.cases, prepared.recipe)
        if added := len(cases) - len(prepared.cases):
            notices.info(Message("Confirmed consultations that join the cases: {count}.", count=added))
        give_back()
        return self._stored(learned(cases, prepared.recipe, chosen), provenance, force)

    def _local_cases(self, table: str | None, settings: Settings, force: bool) -> "tuple[Preparation, Provenance]":
        from rulegen.db.derived import store_derived
        from rulegen.db.sources import default_rows, is_default, lag, may_derive, table_rows

        with self._transaction(writes=False) as connection:
            guard_aturan(connection, force)
            derives, by_default = may_derive(connection, table), is_default(connection, table)
        with self._transaction(writes=derives) as connection:
            rows = default_rows(connection) if by_default else table_rows(connection, str(table))
            prepared = rows.prepared(settings)
            if derives and rows.name == RECORDS:
                store_derived(connection, prepared, RECORDS, follows_records=True)
                return prepared, (CASES, RECORDS, prepared.rows_without_case)
            derived_from = rows.note.derived_from if rows.is_derived else None
            return prepared, (rows.name, derived_from, lag(connection, rows, prepared.recipe))

    def _fetched_cases(self, rows: "Rows", settings: Settings, force: bool) -> "tuple[Preparation, Provenance]":
        from rulegen.db.derived import has_users_cases, store_derived

        prepared = rows.prepared(settings)
        with self._transaction(writes=True) as connection:
            guard_aturan(connection, force)
            if find_table(connection, RECORDS) or has_users_cases(connection):
                return prepared, (rows.name, None, None)
            store_derived(connection, prepared, rows.name, follows_records=False)
        return prepared, (CASES, rows.name, prepared.rows_without_case if rows.name == RECORDS else None)
