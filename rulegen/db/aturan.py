"""Aturan, which shows the active version's rules to people and to other programs."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from rulegen.db.ownership import ATURAN, RULES, drop_table, find_table, mark_of, new_mark
from rulegen.db.rows import column_names, insert_rows
from rulegen.db.tables import active, aturan
from rulegen.rules.rule import Rule, written


def active_version(connection: sa.Connection) -> int | None:
    version: int | None = connection.scalar(sa.select(active.c.version))
    return version


def restore(connection: sa.Connection) -> str:
    """Make Aturan again if it was dropped or reshaped, and return its name. On MySQL that commits."""
    name = find_table(connection, ATURAN)
    if name is not None and not _is_reshaped(connection, name):
        return name
    drop_table(connection, ATURAN)
    table, mark = aturan.to_metadata(sa.MetaData()), new_mark(RULES)
    table.append_constraint(sa.CheckConstraint("1 = 1", name=mark))
    table.comment = mark if connection.dialect.driver == "pymysql" else None
    table.create(connection)
    return str(find_table(connection, ATURAN))


def activate(connection: sa.Connection, version: int, rules: Iterable[Rule]) -> None:
    rows = [(version, r.number, r.premise, _text(r), r.confidence, r.cases, r.errors, r.inherited) for r in rules]
    name = restore(connection)
    connection.execute(aturan.delete())
    insert_rows(connection, name, aturan.columns.keys(), rows)
    connection.execute(active.update().values(version=version, aturan_digest=_digest(rows)))


def was_edited(connection: sa.Connection) -> bool:
    name = find_table(connection, ATURAN)
    if name is None or not mark_of(connection, name, RULES):
        return False
    if _is_reshaped(connection, name):
        return True
    # In one statement, so that a build cannot come between the two.
    both = sa.select(active.c.aturan_digest, aturan).outerjoin_from(active, aturan, sa.true())
    number_of = itemgetter(both.selected_columns.keys().index("number"))  # By name it is slow.
    rows = sorted(connection.execute(both).all(), key=number_of)
    # Without rules, the one row has no number.
    found = _digest([row[1:] for row in rows if number_of(row) is not None])
    return not rows or found != (rows[0].aturan_digest or _digest([]))


def _text(rule: Rule) -> str:
    if rule.concludes:
        return f"{written(rule.concludes)} = {written(rule.conclusion)}"
    return rule.conclusion if isinstance(rule.conclusion, str) else written(rule.conclusion)


def _is_reshaped(connection: sa.Connection, name: str) -> bool:
    return column_names(connection, name) != aturan.columns.keys()


def _digest(rows: Sequence[Sequence[Any]]) -> str:
    return hashlib.sha256(json.dumps(rows, default=str, check_circular=False).encode()).hexdigest()
