"""What the cases hold."""

from dataclasses import dataclass

from rulegen.records.cases import Preparation


@dataclass(frozen=True)
class Description:
    rows: int
    cases: int
    target: str


def describe(preparation: Preparation) -> Description:
    return Description(preparation.rows, len(preparation.cases), preparation.cases.schema.target)
