"""Saved consultations. They hold the values of attributes only, so nothing that identifies a patient."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from rulegen.db import tables
from rulegen.db.ownership import find_table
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
) -> int:
    number: int = 1 + (connection.scalar(sa.select(sa.func.max(_TABLE.c.number))) or 0)
    now = datetime.now(UTC).replace(tzinfo=None)
    connection.execute(_TABLE.insert().values((number, version, now, as_json(findings), conclusion, confidence, None)))
    return number


def confirm(connection: sa.Connection, number: int, diagnosis: str | None) -> None:
    connection.execute(_TABLE.update().where(_TABLE.c.number == number).values(confirmed=diagnosis))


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
    """Those that were held with rules for this target."""
    versions = sa.select(tables.versions.c.version).where(tables.versions.c.target == target)
    return saved(connection, _TABLE.c.confirmed.is_not(None), _TABLE.c.version.in_(versions))
