"""The database as requests see it. They read a snapshot, so that none waits for a build or mixes two versions."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from rulegen.database.desk import Desk
from rulegen.db.locations import Location, file_of
from rulegen.db.office import Office
from rulegen.db.sample import is_sample
from rulegen.errors import RulegenError
from rulegen.rulebase import RuleBase

_SECONDS_FRESH = 1.0
_SECONDS_BETWEEN_LOOKS = 0.004  # Each look at the file hands the interpreter to another thread.


@dataclass(frozen=True)
class Snapshot:
    rules: RuleBase | None
    newest: int
    office: Office
    sample_versions: frozenset[int] = frozenset()
    records: int = 0  # What was worked out from the records is stale once this differs.

    @property
    def cases(self) -> tuple[int, int]:
        """As `records`, with the confirmed consultations."""
        return self.records, self.office.choices.get("confirmations", 0)

    @property
    def table(self) -> str | None:
        """The one that was chosen to learn from."""
        table: str | None = self.office.choices.get("table")
        return table

    @property
    def settings(self) -> dict[str, Any]:
        """For the next build: those that were chosen here, or else the active version's."""
        chosen: dict[str, Any] | None = self.office.choices.get("settings")
        return chosen if chosen is not None else self.rules.settings.given if self.rules else {}

    @property
    def has_sample(self) -> bool:
        """The records to learn from are the synthetic ones."""
        return is_sample(self.table)

    def is_of_the_sample(self, version: int | None) -> bool:
        return version in self.sample_versions


class Site:
    def __init__(self, location: Location, config: str | None) -> None:
        self.desk, self.config = Desk(location), config
        self._file: Path | None = file_of(self.desk.engine.url)
        if self._file:
            sa.event.listen(self.desk.engine, "connect", _keep_readers_in)
        self.desk.open()
        self._reading, self._asking = threading.Lock(), threading.Lock()
        self._snapshot, self._stamp, self._due = Snapshot(None, 0, Office()), self._file_stamp(), 0.0
        self._next_look = 0.0
        self.refresh()

    @property
    def now(self) -> Snapshot:
        """Another program's change shows at once in a SQLite file, and within a second on a server."""
        if self._is_stale() and self._asking.acquire(blocking=False):
            (thread := threading.Thread(target=self._try_to_refresh, daemon=True)).start()
            thread.join(_SECONDS_FRESH)
        return self._snapshot

    def refresh(self) -> None:
        with self._reading:
            self._stamp, self._due = self._file_stamp(), time.monotonic() + _SECONDS_FRESH
            standing, rules = self.desk.standing(), self._snapshot.rules
            if standing.active != (rules.version if rules else None):
                rules = self.desk.rules(standing.active) if standing.active else None
            self._snapshot = Snapshot(
                rules, standing.newest, standing.office, standing.sample_versions, standing.records
            )

    def _is_stale(self) -> bool:
        if (now := time.monotonic()) < self._next_look:
            return False
        self._next_look = now + _SECONDS_BETWEEN_LOOKS
        return now > self._due or self._file_stamp() != self._stamp

    def _try_to_refresh(self) -> None:
        """Diagnoses go on while the database is away."""
        try:
            with suppress(RulegenError):
                self.refresh()
        finally:
            self._asking.release()

    def _file_stamp(self) -> int:
        try:
            return os.stat(self._file).st_mtime_ns if self._file else 0
        except OSError:
            return 0


def _keep_readers_in(connection: Any, _: object) -> None:
    """A writer that spills its pages locks every reader out until it commits."""
    connection.execute("PRAGMA cache_spill = OFF")
