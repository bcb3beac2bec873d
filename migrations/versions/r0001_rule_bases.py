"""Versions of the rule base, and Aturan."""

from functools import partial

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGTEXT

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(LONGTEXT(), "mysql", "mariadb")


def upgrade() -> None:
    # MySQL commits at each CREATE, so an interrupted run leaves some of these behind.
    create_table = partial(op.create_table, if_not_exists=True)
    create_table(
        "rulegen_versions",
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("derived_from", TEXT),
        sa.Column("records_without_case", sa.Integer),
        sa.Column("target", TEXT, nullable=False),
        sa.Column("classes", TEXT, nullable=False),
        sa.Column("settings", TEXT, nullable=False),
        sa.Column("recipe", TEXT, nullable=False),
    )
    create_table(
        "rulegen_attributes",
        sa.Column("version", sa.Integer, sa.ForeignKey("rulegen_versions.version"), primary_key=True),
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("known_values", TEXT),
    )
    create_table(
        "rulegen_nodes",
        sa.Column("version", sa.Integer, sa.ForeignKey("rulegen_versions.version"), primary_key=True),
        sa.Column("node", sa.Integer, primary_key=True),
        sa.Column("attribute", sa.Integer),
        sa.Column("threshold", sa.Double),
        sa.Column("children", TEXT, nullable=False),
        sa.Column("class_cases", TEXT, nullable=False),
        sa.Column("rule_number", sa.Integer),
    )
    active = create_table(
        "rulegen_active",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer, sa.ForeignKey("rulegen_versions.version")),
        sa.Column("aturan_digest", sa.String(64)),
    )
    if not op.get_bind().scalar(sa.select(active.c.id)):
        op.bulk_insert(active, [{"id": 1}])
    create_table(
        sa.quoted_name("Aturan", quote=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("premise", TEXT, nullable=False),
        sa.Column("conclusion", TEXT, nullable=False),
        sa.Column("confidence", sa.Double),
        sa.Column("cases", sa.Double, nullable=False),
        sa.Column("errors", sa.Double, nullable=False),
        sa.Column("inherited", sa.Boolean, nullable=False),
        sa.CheckConstraint("1 = 1", name="rulegen_rules_active"),
    )
