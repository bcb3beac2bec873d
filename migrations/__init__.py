"""Alembic migrations of the tables that rulegen keeps. `rulegen.db.migrate` runs them."""
