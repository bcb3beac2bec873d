"""Case-based reasoning: similar cases, saved consultations, and the confirmed ones as cases."""

from dataclasses import replace
from typing import TYPE_CHECKING

from rulegen.database.base import Base
from rulegen.db import consultations, migrate
from rulegen.db.consultations import Saved
from rulegen.errors import RulegenError, suggestion
from rulegen.records.cells import UNKNOWN, cell_text, is_void
from rulegen.records.patient import PatientReader
from rulegen.records.readers import class_named
from rulegen.records.recipe import Recipe
from rulegen.rulebase import Patient, RuleBase
from rulegen.schema import Cases

if TYPE_CHECKING:
    from rulegen.similar import SimilarCase


class Clinic(Base):
    def similar(self, patient: Patient, count: int = 3, version: int | None = None) -> "list[SimilarCase]":
        """The past cases that are most like a patient."""
        from rulegen.similar import most_similar

        rules = _diagnostic(self.rules(version))
        cases = self.precedents(rules) if count > 0 else None
        return most_similar(rules, patient, self._with_confirmed(cases, rules.recipe), count) if cases else []

    def precedents(self, rules: RuleBase) -> Cases | None:
        """The past cases, read as those rules read a patient."""
        from rulegen.records.patients import read_cases

        past = self._past_cases(rules)
        return read_cases(past[1], rules.reader, rules.schema) if past else None

    def save_consultation(
        self, patient: Patient, version: int | RuleBase | None = None, *, replacing: int | None = None
    ) -> int:
        """Keep a patient's findings with the diagnosis and the version that gave it. Return its number.

        It takes the place of the consultation `replacing`, unless that is confirmed.
        """
        rules = _diagnostic(version if isinstance(version, RuleBase) else self.rules(version))
        findings, diagnosis = rules.reader.attributes(patient), rules.diagnose(patient)
        with self._transaction(writes=True) as connection:
            migrate.upgrade(connection)
            conclusion = (
                None if diagnosis.conclusion is None or diagnosis.too_little_known else str(diagnosis.conclusion)
            )
            confidence = diagnosis.confidence if conclusion else None
            return consultations.add(connection, rules.version or 0, findings, conclusion, confidence, replacing)

    def consultations(self) -> list[Saved]:
        with self._transaction(writes=False) as connection:
            return consultations.saved(connection)

    def confirm(self, number: int, diagnosis: str | None, *, new: bool = False) -> Saved:
        """Record the true diagnosis, which makes the consultation a case of the next build. None takes it back.

        A diagnosis that the rules do not know needs `new`, lest a slip become a disease.
        """
        with self._transaction(writes=False) as connection:
            saved = consultations.numbered(connection, number)
        if saved is None:
            raise RulegenError("There is no consultation {number}. See: rulegen consultations", number=number)
        if diagnosis is not None:
            diagnosis = _true_diagnosis(diagnosis, self.rules(saved.version).schema.classes, new)
        with self._transaction(writes=True) as connection:
            migrate.upgrade(connection)
            consultations.confirm(connection, number, diagnosis)
        return replace(saved, confirmed=diagnosis)

    def _with_confirmed(self, cases: Cases, recipe: Recipe, without: int | None = None) -> Cases:
        import pandas as pd

        from rulegen.records.patients import read_cases

        schema = cases.schema
        with self._transaction(writes=False) as connection:
            saved = consultations.confirmed(connection, schema.target) if schema.classes else []
        frame = pd.DataFrame(
            [each.findings | {schema.target: each.confirmed} for each in saved if each.number != without], dtype=object
        )
        more = read_cases(frame.fillna(UNKNOWN), PatientReader(schema, recipe), schema)
        return cases.joined(more) if more else cases


def _diagnostic(rules: RuleBase) -> RuleBase:
    if not rules.schema.classes:
        raise RulegenError("This needs rules that conclude a diagnosis, and these predict a number.")
    return rules


def _true_diagnosis(typed: str, classes: tuple[str, ...], may_be_new: bool) -> str:
    if (known := class_named(typed, classes)) is not None:
        return known
    if may_be_new and not is_void(cell_text(typed)):
        return cell_text(typed)
    raise RulegenError(
        "The rules know no diagnosis '{name}'. {hint} If it is a new one, add --new.",
        name=typed,
        hint=suggestion(typed, classes),
    )
