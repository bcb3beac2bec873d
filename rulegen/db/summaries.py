"""The list of stored versions, without loading their rules."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from rulegen.db import tables
from rulegen.db.aturan import active_version
from rulegen.db.ownership import find_table
from rulegen.db.versions import undamaged


@dataclass(frozen=True)
class VersionSummary:
    version: int
    is_active: bool
    created_at: datetime
    method: str  # the algorithm, "simplify" or "edited"
    target: str
    rules: int
    cases: int


def summaries(connection: sa.Connection) -> list[VersionSummary]:
    active = active_version(connection)  # first, so that it is among them
    has_lists = find_table(connection, tables.lists.name)  # A database is not upgraded for reading.

    def first(column: sa.Column[Any], version: int, *order: Any) -> Any:
        return connection.scalar(sa.select(column).where(column.table.c.version == version).order_by(*order).limit(1))

    def summary(version: int, created_at: datetime, target: str, settings: str) -> VersionSummary:
        nodes, listed = tables.nodes.c, tables.rules.c
        with undamaged(version):
            if has_lists and (figures := first(tables.lists.c.figures, version)):
                whole = json.loads(figures)
                method, cases = "edited" if whole["is_edited"] else "simplify", sum(whole["class_cases"] or ())
                rules = int(first(listed.number, version, listed.number.desc()))
            else:
                method = json.loads(settings)["algorithm"]
                cases = sum(json.loads(first(nodes.class_cases, version, nodes.node)).values())
                rules = int(first(nodes.rule_number, version, nodes.node.desc()))  # The last node is a leaf.
        when = created_at.replace(tzinfo=UTC, microsecond=0)
        return VersionSummary(version, version == active, when, method, target, rules, round(cases))

    stored = sa.select(*tables.versions.c["version", "created_at", "target", "settings"]).order_by("version")
    return [summary(*row) for row in connection.execute(stored).all()]
