"""The rule base that users hold: rules, with the recipe that reads a patient and the ways to show them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rulegen.errors import RulegenError
from rulegen.language import LANGUAGES
from rulegen.records.costs import cost_matrix
from rulegen.records.patient import PatientReader
from rulegen.records.recipe import Recipe
from rulegen.rules import size
from rulegen.rules.diagnosis import Diagnosis, diagnose
from rulegen.rules.rule import Rule
from rulegen.rules.ruleset import RuleSet
from rulegen.schema import Origin, Patients, Schema
from rulegen.settings import RUBRICS, Settings
from rulegen.tree import LEAF, Tree

if TYPE_CHECKING:
    import pandas as pd


class RuleBase:
    """Iterate over it for its rules. `origin` is None unless it is stored in a database."""

    def __init__(
        self, schema: Schema, tree: Tree, recipe: Recipe, settings: Settings, origin: Origin | None = None
    ) -> None:
        self.schema, self.tree, self.recipe, self.settings, self.origin = schema, tree, recipe, settings, origin
        self._rules = RuleSet(schema, tree, settings.smoothing, cost_matrix(schema.classes, settings))

    @property
    def version(self) -> int | None:
        return self.origin.version if self.origin else None

    def __len__(self) -> int:
        return len(self._rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __repr__(self) -> str:
        return f"RuleBase(target={self.schema.target!r}, rules={len(self)}, version={self.version})"

    def rule(self, number: int) -> Rule:
        return self._rules.rule(number)

    def diagnose(
        self, patient: "Mapping[Any, object] | pd.Series[Any] | list[tuple[str, str]]", lang: str = "en"
    ) -> Diagnosis:
        """Diagnose one patient. What is absent or None is unknown, and so is a blank outside ticks and lists."""
        values, remarks = self._reader.read(patient.items() if hasattr(patient, "items") else patient)
        return diagnose(self._rules, values, remarks, _language(lang))

    def diagnose_all(self, patients: "pd.DataFrame", lang: str = "en") -> "pd.DataFrame":
        """A row for each patient: conclusion, confidence, status, rules and note."""
        from rulegen.rules import batch

        return batch.diagnose_all(self._rules, self._read_all(patients), _language(lang)).set_axis(patients.index)

    def probabilities(self, patients: "pd.DataFrame") -> "pd.DataFrame":
        """A row for each patient and a column for each class."""
        from rulegen.rules import batch

        if not self.schema.classes:
            raise RulegenError("These rules predict a number, so they give no probabilities. Use diagnose_all.")
        return batch.probabilities(self._rules, self._read_all(patients)).set_axis(patients.index)

    def survival(self, patients: "pd.DataFrame", times: Sequence[float]) -> "pd.DataFrame":
        """A row for each patient and a column for each time: the share of similar patients still without the event."""
        from rulegen.rules import batch

        if not self.schema.event:
            raise RulegenError("These rules do not predict survival.")
        return batch.survival(self._rules, self._read_all(patients), np.array(times, float, ndmin=1)).set_axis(
            patients.index
        )

    @property
    def importance(self) -> dict[str, float]:
        """How much the tests on each attribute improve the tree, as rpart counts it. The largest comes first."""
        figures = size.importances(self.tree, len(self.schema.attributes)).tolist()
        ranked = sorted(zip(self.schema.attributes, figures, strict=True), key=lambda pair: -pair[1])
        return {attribute.name: figure for attribute, figure in ranked if figure > 0}

    @property
    def cp_table(self) -> list[size.CpRow]:
        """The sizes that `prune` can give, the smallest first."""
        return size.cp_table(self.tree, self._rules.costs)

    def prune(self, cp: float) -> "RuleBase":
        """A smaller rule base, without the splits that earn `cp` or less. The cases are not needed."""
        tree = size.pruned(self.tree, RUBRICS["cp"].checked("cp", cp), self._rules.costs)
        return RuleBase(self.schema, tree, self.recipe, replace(self.settings, cp=tree.cp))

    def export(self, format: str = "text", lang: str = "en") -> str:
        """The rules as "text" or "json"."""
        from rulegen.export import export

        return export(self._rules, self.origin, format, _language(lang))

    @cached_property
    def _reader(self) -> PatientReader:
        return PatientReader(self.schema, self.recipe)

    def _read_all(self, patients: "pd.DataFrame") -> Patients:
        from rulegen.records.patients import read_patients

        tested = sorted(set(self.tree.attribute.tolist()) - {LEAF})
        return read_patients(patients, self._reader, [self.schema.attributes[i].name for i in tested])


def _language(lang: str) -> str:
    if lang not in LANGUAGES:
        raise RulegenError("{name} must be one of: {choices}.", name="lang", choices=LANGUAGES)
    return lang
