"""What CART, regression and survival trees, and weighted cases, need beside their nodes."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGTEXT

revision = "0003"
down_revision = "0002"

TEXT = sa.Text().with_variant(LONGTEXT(), "mysql", "mariadb")


def upgrade() -> None:
    # MySQL commits each step, so each must bear being repeated.
    _create("rulegen_trees", sa.Column("event", TEXT), sa.Column("figures", TEXT, nullable=False))
    _create(
        "rulegen_figures",
        sa.Column("node", sa.Integer, primary_key=True),
        sa.Column("class_weights", TEXT),
        *(sa.Column(name, sa.Double) for name in ("mean", "squares", "improvement", "complexity")),
    )
    _create(
        "rulegen_surrogates",
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("node", sa.Integer, nullable=False),
        sa.Column("attribute", sa.Integer, nullable=False),
        sa.Column("threshold", sa.Double),
        sa.Column("children", TEXT, nullable=False),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("agreement", "adjusted")),
    )
    _create(
        "rulegen_curves",
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("node", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("time", "censored", "events")),
    )
    if sa.inspect(op.get_bind()).has_table(aturan := _aturan()):
        with op.batch_alter_table(aturan) as table:
            table.alter_column("errors", existing_type=sa.Double, nullable=True)


def _create(name: str, *columns: sa.Column[Any]) -> None:
    version = sa.Column(
        "version", sa.Integer, sa.ForeignKey("rulegen_versions.version"), primary_key=True, autoincrement=False
    )
    options: dict[str, Any] = {
        "mysql_engine": "InnoDB",
        "mariadb_engine": "InnoDB",
        "mysql_charset": "utf8mb4",
        "mariadb_charset": "utf8mb4",
    }
    op.create_table(name, version, *columns, if_not_exists=True, **options)


def _aturan() -> str:
    return "aturan" if op.get_bind().dialect.name == "postgresql" else "Aturan"
