"""Bringing rulegen's tables up to date."""

from importlib.resources import as_file, files

import sqlalchemy as sa

from rulegen.db.backend import DISCARDED, DRAFT
from rulegen.db.ownership import ATURAN, RULES, drop_table, find_table, mark_of
from rulegen.errors import RulegenError

REVISIONS = ("0001", "0002", "0003", "0004")
"""Oldest first. Listed here so that a database which is up to date never waits for Alembic to load."""

VERSION_TABLE = "rulegen_alembic_version"


def revision(connection: sa.Connection) -> str | None:
    """None if rulegen has never written here. A revision from the future is refused."""
    if not find_table(connection, VERSION_TABLE):
        return None
    found: str | None = connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(VERSION_TABLE)))
    if found not in (None, *REVISIONS):
        raise RulegenError(
            "This database was written by a newer release of rulegen (format {found}). Upgrade rulegen to open it.",
            found=found,
        )
    return found


def upgrade(connection: sa.Connection) -> None:
    """Call it just before the first write: MySQL cannot take the new tables back if the command is then refused."""
    current = revision(connection)
    aturan = find_table(connection, ATURAN)
    if aturan and not mark_of(connection, aturan, RULES):
        raise RulegenError(
            "The database has a table {name} that rulegen did not make, and rulegen will not change it. "
            "Rename that table, or use another database with --db.",
            name=aturan,
        )
    if connection.dialect.driver == "pymysql":
        for leftover in DRAFT, DISCARDED:  # of a process that was killed; they hold patients' rows
            drop_table(connection, leftover)
    if current == REVISIONS[-1]:
        return
    from alembic import command, config

    with as_file(files("rulegen.migrations").joinpath("env.py")) as script:
        settings = config.Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
        settings.set_main_option("script_location", str(script.parent).replace("%", "%%"))
        command.upgrade(settings, "head")
