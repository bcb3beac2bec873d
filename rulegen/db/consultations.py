"""Saved consultations. They hold the values of attributes only, so nothing that identifies a patient."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from rulegen.db import office, tables
from rulegen.db.ownership import find_table
from rulegen.db.sample import FROM_THE_SAMPLE, SAMPLE_TARGET
from rulegen.db.trees import as_json

_TABLE = tables.consultations


@dataclass(frozen=True)
class Saved:
    number: int
    version: int
    created_at: datetime
    findings: dict[str, str | float]
    conclusion: str | None
    confidence: float | None
    confirmed: str | None  # the true diagnosis, once a clinician has given it


def add(
    connection: sa.Connection,
    version: int,
    findings: dict[str, str | float],
    conclusion: str | None,
    confidence: float | None,
    replacing: int | None = None,
) -> int:
    """One that is confirmed is a case by now, and is not replaced."""
    if (old := numbered(connection, replacing or 0)) and not old.confirmed:
        cells = {"version": version, "findings": as_json(findings), "conclusion": conclusion, "confidence": confidence}
        connection.execute(_TABLE.update().where(_TABLE.c.number == old.number).values(cells))
        return old.number
    highest = connection.scalar(sa.select(sa.func.max(_TABLE.c.number))) or 0
    number: int = 1 + max(highest, office.load(connection).choices.get("highest_removed", 0))
    now = datetime.now(UTC).replace(tzinfo=None)
    connection.execute(_TABLE.insert().values((number, version, now, as_json(findings), conclusion, confidence, None)))
    return number


def confirm(connection: sa.Connection, number: int, diagnosis: str | None) -> None:
    connection.execute(_TABLE.update().where(_TABLE.c.number == number).values(confirmed=diagnosis))
    with office.changed(connection) as kept:  # So a server sees that the cases have changed, without reading them.
        kept.choices["confirmations"] = kept.choices.get("confirmations", 0) + 1


def remove(connection: sa.Connection, number: int) -> None:
    """Its number is not given again, since a patient's record may cite it."""
    connection.execute(_TABLE.delete().where(_TABLE.c.number == number))
    with office.changed(connection) as kept:
        kept.choices["highest_removed"] = max(kept.choices.get("highest_removed", 0), number)


def saved(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Saved]:
    query = _TABLE.select().where(*conditions).order_by(_TABLE.c.number)
    return _read(connection, query) if find_table(connection, _TABLE.name) else []


def latest(connection: sa.Connection, count: int, before: int, only_open: bool) -> list[Saved]:
    query = _TABLE.select().where(_TABLE.c.number < before, *[_TABLE.c.confirmed.is_(None)] * only_open)
    return _read(connection, query.order_by(_TABLE.c.number.desc()).limit(count))


def _read(connection: sa.Connection, query: Any) -> list[Saved]:
    return [
        Saved(number, version, when.replace(tzinfo=UTC, microsecond=0), json.loads(findings), *rest)
        for number, version, when, findings, *rest in connection.execute(query)
    ]


def numbered(connection: sa.Connection, number: int) -> Saved | None:
    return next(iter(saved(connection, _TABLE.c.number == number)), None) if 0 < number < 2**31 else None


def confirmed(connection: sa.Connection, target: str) -> list[Saved]:
    """Those that were held with rules for this target. A trial on the sample never joins real cases."""
    versions = sa.select(tables.versions.c.version).where(tables.versions.c.target == target)
    versions = versions if target == SAMPLE_TARGET else versions.where(~FROM_THE_SAMPLE)
    return saved(connection, _TABLE.c.confirmed.is_not(None), _TABLE.c.version.in_(versions))
