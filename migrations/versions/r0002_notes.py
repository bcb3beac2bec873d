"""Notes on imported and derived tables, and any text on MySQL whatever the database's own character set."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGTEXT

revision = "0002"
down_revision = "0001"

TEXT = sa.Text().with_variant(LONGTEXT(), "mysql", "mariadb")
OURS = ("rulegen_versions", "rulegen_attributes", "rulegen_nodes", "rulegen_active", "rulegen_notes")
ANY_TEXT = "ENGINE=InnoDB, CONVERT TO CHARACTER SET utf8mb4"


def upgrade() -> None:
    op.create_table(
        "rulegen_notes",
        sa.Column("mark", sa.String(64), primary_key=True),
        sa.Column("headers", TEXT, nullable=False),
        sa.Column("nominal", TEXT, nullable=False),
        sa.Column("imports", TEXT, nullable=False),
        sa.Column("recipe", TEXT, nullable=False),
        sa.Column("target", TEXT),
        sa.Column("derived_from", TEXT),
        sa.Column("follows_records", sa.Boolean, nullable=False),
        if_not_exists=True,
    )
    connection = op.get_bind()
    if connection.dialect.name in ("mysql", "mariadb"):
        for table in OURS:
            op.execute(f"ALTER TABLE {table} {ANY_TEXT}")
        if sa.inspect(connection).has_table("Aturan"):
            op.execute(f"ALTER TABLE Aturan COMMENT 'rulegen_rules_active', {ANY_TEXT}")
