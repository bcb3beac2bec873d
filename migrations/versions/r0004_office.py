"""The web application's accounts, keys, advice and choices."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGTEXT

revision = "0004"
down_revision = "0003"

TEXT = sa.Text().with_variant(LONGTEXT(), "mysql", "mariadb")
OPTIONS: dict[str, Any] = {"if_not_exists": True} | {
    f"{dialect}_{name}": value
    for dialect in ("mysql", "mariadb")
    for name, value in (("engine", "InnoDB"), ("charset", "utf8mb4"))
}
TABLES = {
    "rulegen_accounts": ("name", "role", "password_hash"),
    "rulegen_keys": ("digest", "name", "created_on"),
    "rulegen_advice": ("target", "diagnosis", "advice"),
    "rulegen_choices": ("name", "value"),
}


def upgrade() -> None:
    for table, columns in TABLES.items():
        place = sa.Column("place", sa.Integer, primary_key=True, autoincrement=False)
        op.create_table(table, place, *(sa.Column(name, TEXT, nullable=False) for name in columns), **OPTIONS)
