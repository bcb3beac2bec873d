"""rulegen's own tables as the newest migration leaves them."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.mysql import LONGTEXT

from rulegen.db.ownership import ATURAN

metadata = sa.MetaData()
_TEXT = sa.Text().with_variant(LONGTEXT(), "mysql", "mariadb")

versions = sa.Table(
    "rulegen_versions",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("source", _TEXT, nullable=False),
    sa.Column("derived_from", _TEXT),
    sa.Column("records_without_case", sa.Integer),
    sa.Column("target", _TEXT, nullable=False),
    sa.Column("classes", _TEXT, nullable=False),
    sa.Column("settings", _TEXT, nullable=False),
    sa.Column("recipe", _TEXT, nullable=False),
)


def _of_a_version(name: str, *columns: sa.Column[Any]) -> sa.Table:
    return sa.Table(name, metadata, sa.Column("version", sa.ForeignKey(versions.c.version), primary_key=True), *columns)


attributes = _of_a_version(
    "rulegen_attributes",
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("name", _TEXT, nullable=False),
    sa.Column("known_values", _TEXT),
)

nodes = _of_a_version(
    "rulegen_nodes",
    sa.Column("node", sa.Integer, primary_key=True),
    sa.Column("attribute", sa.Integer),
    sa.Column("threshold", sa.Double),
    sa.Column("children", _TEXT, nullable=False),
    sa.Column("class_cases", _TEXT, nullable=False),
    sa.Column("rule_number", sa.Integer),
)

trees = _of_a_version("rulegen_trees", sa.Column("event", _TEXT), sa.Column("figures", _TEXT, nullable=False))

figures = _of_a_version(
    "rulegen_figures",
    sa.Column("node", sa.Integer, primary_key=True),
    sa.Column("class_weights", _TEXT),
    *(sa.Column(name, sa.Double) for name in ("mean", "squares", "improvement", "complexity")),
)

surrogates = _of_a_version(
    "rulegen_surrogates",
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("node", sa.Integer, nullable=False),
    sa.Column("attribute", sa.Integer, nullable=False),
    sa.Column("threshold", sa.Double),
    sa.Column("children", _TEXT, nullable=False),
    *(sa.Column(name, sa.Double, nullable=False) for name in ("agreement", "adjusted")),
)

curves = _of_a_version(
    "rulegen_curves",
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("node", sa.Integer, nullable=False),
    *(sa.Column(name, sa.Double, nullable=False) for name in ("time", "censored", "events")),
)

lists = _of_a_version("rulegen_lists", sa.Column("figures", _TEXT, nullable=False))

rules = _of_a_version(
    "rulegen_rules",
    sa.Column("number", sa.Integer, primary_key=True),
    *(sa.Column(name, _TEXT, nullable=False) for name in ("conditions", "conclusion")),
    *(sa.Column(name, _TEXT) for name in ("concludes", "shares", "class_cases", "probabilities")),
    sa.Column("is_new", sa.Boolean, nullable=False),
)

consultations = sa.Table(
    "rulegen_consultations",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("version", sa.ForeignKey(versions.c.version), nullable=False),
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("findings", _TEXT, nullable=False),
    sa.Column("conclusion", _TEXT),
    sa.Column("confidence", sa.Double),
    sa.Column("confirmed", _TEXT),
)

active = sa.Table(
    "rulegen_active",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("version", sa.ForeignKey(versions.c.version)),
    sa.Column("aturan_digest", sa.String(64)),
)

notes = sa.Table(
    "rulegen_notes",
    metadata,
    sa.Column("mark", sa.String(64), primary_key=True),
    sa.Column("headers", _TEXT, nullable=False),
    sa.Column("nominal", _TEXT, nullable=False),
    sa.Column("imports", _TEXT, nullable=False),
    sa.Column("recipe", _TEXT, nullable=False),
    sa.Column("target", _TEXT),
    sa.Column("derived_from", _TEXT),
    sa.Column("follows_records", sa.Boolean, nullable=False),
)


def _of_the_office(name: str, *columns: str) -> sa.Table:
    place = sa.Column("place", sa.Integer, primary_key=True, autoincrement=False)
    return sa.Table(name, metadata, place, *(sa.Column(column, _TEXT, nullable=False) for column in columns))


accounts = _of_the_office("rulegen_accounts", "name", "role", "password_hash")
keys = _of_the_office("rulegen_keys", "digest", "name", "created_on")
advice = _of_the_office("rulegen_advice", "target", "diagnosis", "advice")
choices = _of_the_office("rulegen_choices", "name", "value")

aturan = sa.Table(
    sa.quoted_name(ATURAN, quote=False),  # so that `SELECT * FROM Aturan` finds it on PostgreSQL too
    metadata,
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("premise", _TEXT, nullable=False),
    sa.Column("conclusion", _TEXT, nullable=False),
    sa.Column("confidence", sa.Double),
    sa.Column("cases", sa.Double, nullable=False),
    sa.Column("errors", sa.Double),
    sa.Column("inherited", sa.Boolean, nullable=False),
    mysql_charset="utf8mb4",
    mariadb_charset="utf8mb4",
)
