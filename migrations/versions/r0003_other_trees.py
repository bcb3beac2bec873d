"""The other kinds of trees, ordered lists, and saved consultations."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGTEXT

revision = "0003"
down_revision = "0002"

TEXT = sa.Text().with_variant(LONGTEXT(), "mysql", "mariadb")
OPTIONS: dict[str, Any] = {"if_not_exists": True} | {
    f"{dialect}_{name}": value
    for dialect in ("mysql", "mariadb")
    for name, value in (("engine", "InnoDB"), ("charset", "utf8mb4"))
}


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
    _create("rulegen_lists", sa.Column("figures", TEXT, nullable=False))
    _create(
        "rulegen_rules",
        sa.Column("number", sa.Integer, primary_key=True),
        *(sa.Column(name, TEXT, nullable=False) for name in ("conditions", "conclusion")),
        *(sa.Column(name, TEXT) for name in ("concludes", "shares", "class_cases", "probabilities")),
        sa.Column("is_new", sa.Boolean, nullable=False),
    )
    op.create_table(
        "rulegen_consultations",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer, sa.ForeignKey("rulegen_versions.version"), nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("findings", TEXT, nullable=False),
        sa.Column("conclusion", TEXT),
        sa.Column("confidence", sa.Double),
        sa.Column("confirmed", TEXT),
        **OPTIONS,
    )
    if sa.inspect(op.get_bind()).has_table(aturan := _aturan()):
        with op.batch_alter_table(aturan) as table:
            table.alter_column("errors", existing_type=sa.Double, nullable=True)


def _create(name: str, *columns: sa.Column[Any]) -> None:
    version = sa.Column(
        "version", sa.Integer, sa.ForeignKey("rulegen_versions.version"), primary_key=True, autoincrement=False
    )
    op.create_table(name, version, *columns, **OPTIONS)


def _aturan() -> str:
    return "aturan" if op.get_bind().dialect.name == "postgresql" else "Aturan"
