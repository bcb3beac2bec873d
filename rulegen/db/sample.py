"""The synthetic sample has a table and a diagnosis column of its own, so whatever comes of it bears their names."""

import sqlalchemy as sa

from rulegen.db.tables import versions

SAMPLE, SAMPLE_TARGET = "Contoh_Sintetis", "Diagnosis_Sintetis"

FROM_THE_SAMPLE = (sa.func.lower(versions.c.source) == SAMPLE.lower()) | (versions.c.target == SAMPLE_TARGET)


def is_sample(table: str | None) -> bool:
    return (table or "").lower() == SAMPLE.lower()


def sample_versions(connection: sa.Connection) -> frozenset[int]:
    return frozenset(connection.scalars(sa.select(versions.c.version).where(FROM_THE_SAMPLE)))
