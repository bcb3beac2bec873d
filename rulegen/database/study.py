"""Measuring, and showing the work. Nothing here writes."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rulegen.database.clinic import Clinic
from rulegen.db.locations import Location
from rulegen.db.ownership import find_table
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.rulebase import RuleBase
from rulegen.schema import Cases
from rulegen.settings import Settings

if TYPE_CHECKING:
    from rulegen.arithmetic import Worksheet
    from rulegen.evaluation.assessment import Evaluation
    from rulegen.evaluation.tuning import Tuning
    from rulegen.records.cases import Preparation
    from rulegen.records.description import Description
    from rulegen.reporting import Report


class Study(Clinic):
    def describe(
        self, table: str | None = None, *, query: str | None = None, source: Location | None = None, **settings: Any
    ) -> "Description":
        """What a build would learn from. It writes nothing."""
        from rulegen.records.description import describe

        return describe(self.prepared(table, query, source, Settings.of(settings)))

    def evaluate(
        self, table: str | None = None, *, query: str | None = None, source: Location | None = None, **options: Any
    ) -> "Evaluation":
        """As `rulegen.evaluate`, on the records or cases that a build would read. It writes nothing."""
        from rulegen.evaluation import evaluated, settings_in

        return evaluated(self.prepared(table, query, source, Settings.of(settings_in(options))), options)

    def tune(
        self,
        setting: str | None = None,
        table: str | None = None,
        *,
        query: str | None = None,
        source: Location | None = None,
        **options: Any,
    ) -> "Tuning":
        """As `rulegen.tune`. It writes nothing: pass the chosen value to `build`."""
        from rulegen.evaluation import settings_in, tuning_of

        return tuning_of(self.prepared(table, query, source, Settings.of(settings_in(options))), setting, options)

    def worksheet(
        self,
        version: int | None = None,
        *,
        table: str | None = None,
        query: str | None = None,
        source: Location | None = None,
        **options: Any,
    ) -> "Worksheet":
        """The calculation behind a stored tree. The options are those of `rulegen.worksheet` that are no settings."""
        from rulegen.arithmetic import worksheet_of

        stored = self.rules(version)
        stored.grown  # noqa: B018  A list is refused before the cases are read.
        _, cases, again = self._revisited(stored, table, query, source)
        sheet = worksheet_of(again, cases, **options)
        if again is stored:
            return sheet
        changed = Message(
            "The cases have changed since version {version}. This is the tree that they give now.",
            version=stored.version,
        )
        notices.warning(changed)
        return replace(sheet, notes=[changed, *sheet.notes])

    def report(
        self,
        version: int | None = None,
        *,
        table: str | None = None,
        query: str | None = None,
        source: Location | None = None,
        **options: Any,
    ) -> "Report":
        """The study of a stored version. The options are those of `rulegen.report` that are no settings."""
        from rulegen.reporting import Report

        stored = self.rules(version)
        prepared, cases, again = self._revisited(stored, table, query, source)
        changed = Message("The cases have changed since these rules were learned. Data and evaluation are today's.")
        notes = [changed] * (again is not stored)
        if confirmed := len(cases) - len(prepared.cases):
            notes.append(
                Message(
                    "A build also learns from {count:confirmed consultation/confirmed consultations}. "
                    "The data and the evaluation here are of the records alone.",
                    count=confirmed,
                )
            )
        return Report(stored, prepared, notes, **options)

    def _revisited(
        self, stored: RuleBase, table: str | None, query: str | None, source: Location | None
    ) -> "tuple[Preparation, Cases, RuleBase]":
        """A version's cases as they are now, and their rules: `stored` itself if those are the same."""
        from rulegen.learning import learned

        if stored.origin and table is None and query is None and source is None:
            with self._transaction(writes=False) as connection:
                table = stored.origin.source and find_table(connection, stored.origin.source)
            if not table:
                raise RulegenError(
                    "The cases of version {version} are not in this database. "
                    "Name them with --table, --query or --source.",
                    version=stored.version,
                )
        prepared = self.prepared(
            table,
            query,
            source,
            Settings.of(stored.settings.given | {"target": stored.settings.target or stored.schema.target}),
        )
        cases = self._with_confirmed(prepared.cases, prepared.recipe)
        again = stored if stored.is_edited else learned(cases, prepared.recipe, stored.settings)
        return prepared, cases, stored if _are_alike(stored, again) else again

    def prepared(
        self,
        table: str | None,
        query: str | None = None,
        source: Location | None = None,
        settings: Settings | None = None,
    ) -> "Preparation":
        """The cases that a build would learn from."""
        from rulegen.db.sources import is_default

        if query is None and source is None:
            with self._transaction(writes=False) as connection:
                table = None if is_default(connection, table) else table
        return self._rows(table, query, source).prepared(settings or Settings())


def _are_alike(one: RuleBase, other: RuleBase) -> bool:
    before, after = (tuple(tuple(vars(rule).values()) for rule in rules) for rules in (one, other))
    return one.schema == other.schema and _are_close(before, after)


def _are_close(one: object, other: object) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_are_close, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
    return one == other
