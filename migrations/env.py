"""Runs inside the caller's transaction, on the caller's connection."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
