"""The rule base that users hold: rules, with the recipe that reads a patient and the ways to show them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from rulegen.consultation import Consultation
from rulegen.errors import RulegenError
from rulegen.export.wording import title
from rulegen.language import LANGUAGES, Message, default_language
from rulegen.records.costs import cost_matrix
from rulegen.records.patient import PatientReader
from rulegen.records.recipe import Recipe
from rulegen.rubric import Rubric
from rulegen.rules import size
from rulegen.rules.diagnosis import Diagnosis, Rules, diagnose, resting_places
from rulegen.rules.listing import Listed, Listing
from rulegen.rules.outline import place_named
from rulegen.rules.rule import Rule
from rulegen.rules.rulelist import RuleList
from rulegen.rules.ruleset import RuleSet
from rulegen.schema import Cases, Floats, Origin, Patients, Schema
from rulegen.settings import RUBRICS, Settings
from rulegen.tree import Tree

if TYPE_CHECKING:
    import pandas as pd

    from rulegen.drawing import Drawing
    from rulegen.export.programs.program import Program
    from rulegen.export.templating import Folder
    from rulegen.rules.reasons import Reasons
    from rulegen.rules.review import Review


Patient: TypeAlias = "Mapping[Any, object] | pd.Series[Any] | list[tuple[str, str]]"
_RULES_IN_A_NOTEBOOK = 50


class RuleBase:
    """Iterate over it for its rules. `origin` is None unless it is stored, and `tree` for an ordered list."""

    def __init__(
        self,
        schema: Schema,
        knowledge: Tree | Listing,
        recipe: Recipe,
        settings: Settings,
        origin: Origin | None = None,
    ) -> None:
        self.schema, self.knowledge, self.recipe = schema, knowledge, recipe
        self.settings, self.origin = settings, origin
        costs = cost_matrix(schema.classes, settings)
        self._rules: Rules = (
            RuleSet(schema, knowledge, settings.smoothing, costs)
            if isinstance(knowledge, Tree)
            else RuleList(schema, knowledge, costs)
        )

    @cached_property
    def tree(self) -> Tree | None:
        if not isinstance(self.knowledge, Tree):
            return None
        shown = _ShownTree(*(getattr(self.knowledge, each.name) for each in fields(Tree)))
        vars(shown)["rules"] = self
        return shown

    @property
    def title(self) -> Message:
        return title(self.schema, len(self), self.cases, self.origin)

    @property
    def cases(self) -> float:
        """How many patients it was learned from or counted against."""
        return self._rules.cases

    @property
    def tested(self) -> list[str]:
        """The attributes that some rule asks for."""
        return self._rules.tested

    @property
    def is_edited(self) -> bool:
        return isinstance(self.knowledge, Listing) and self.knowledge.is_edited

    @property
    def version(self) -> int | None:
        return self.origin.version if self.origin else None

    def __len__(self) -> int:
        return len(self._rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __repr__(self) -> str:
        return f"RuleBase(target={self.schema.target!r}, rules={len(self)}, version={self.version})"

    def _repr_html_(self) -> str:
        from rulegen.export.templating import render

        shown, lang = list(islice(self, _RULES_IN_A_NOTEBOOK)), default_language()
        return render("notebook.html.jinja", lang, rules=self, shown=shown)

    def rule(self, number: int) -> Rule:
        return self._rules.rule(number)

    def diagnose(self, patient: Patient, lang: str = "en") -> Diagnosis:
        """Diagnose one patient. What is absent or None is unknown, and so is a blank outside ticks and lists."""
        return diagnose(self._rules, *self.reader.read(patient), checked_language(lang))

    def explain(self, patient: Patient) -> "Reasons":
        """The conditions with the patient's values, what to find out next, and what would change the diagnosis."""
        from rulegen.rules.reasons import reasons_for

        values, scales = self.reader.read(patient)[0], self.recipe.scales
        spans = [scales[a.name].high - scales[a.name].low if a.name in scales else 0 for a in self.schema.attributes]
        return reasons_for(self._rules, values, diagnose(self._rules, values, (), "en"), spans)

    def consult(self, known: "Patient | None" = None, lang: str = "en") -> Consultation:
        """Start a consultation, which asks only what the diagnosis needs beyond what is `known`."""
        return Consultation(self._rules, self.reader, {} if known is None else dict(known), checked_language(lang))

    def review(self) -> "Review":
        """The conflicts, unreachable rules and gaps of an ordered list. A tree has none."""
        from rulegen.rules.review import Review, review

        return review(self._rules) if isinstance(self._rules, RuleList) else Review()

    def diagnose_all(self, patients: "pd.DataFrame", lang: str = "en") -> "pd.DataFrame":
        """A row for each patient: conclusion, confidence, status, rules and note."""
        from rulegen.rules import batch

        diagnoses = batch.diagnose_all(self._rules, self._read_all(patients), checked_language(lang))
        return diagnoses.set_axis(patients.index)

    def probabilities(self, patients: "pd.DataFrame") -> "pd.DataFrame":
        """A row for each patient and a column for each class."""
        from rulegen.rules import batch

        if not self.schema.classes:
            raise RulegenError("These rules predict a number, so they give no probabilities. Use diagnose_all.")
        return batch.probabilities(self._rules, self._read_all(patients)).set_axis(patients.index)

    def predict(self, cases: Cases) -> tuple[Any, Floats]:
        """The conclusions and probabilities for cases that are coded already, as evaluation needs them."""
        from rulegen.rules import batch

        return batch.predictions(self._rules, Patients(len(cases), cases.columns, ()))

    def survival(self, patients: "pd.DataFrame", times: Sequence[float]) -> "pd.DataFrame":
        """A row for each patient and a column for each time: the share of similar patients still without the event."""
        from rulegen.rules import batch

        if not (self.schema.event and isinstance(self._rules, RuleSet)):
            raise RulegenError("These rules do not predict survival.")
        shares = batch.survival(self._rules, self._read_all(patients), np.array(times, float, ndmin=1))
        return shares.set_axis(patients.index)

    @property
    def importance(self) -> dict[str, float]:
        """How much the tests on each attribute improve the tree, as rpart counts it. The largest comes first."""
        figures = size.importances(self.grown, len(self.schema.attributes)).tolist()
        ranked = sorted(zip(self.schema.attributes, figures, strict=True), key=lambda pair: -pair[1])
        return {attribute.name: figure for attribute, figure in ranked if figure > 0}

    @property
    def cp_table(self) -> list[size.CpRow]:
        """The sizes that `prune` can give, the smallest first."""
        return size.cp_table(self.grown, self._rules.costs)

    def prune(self, cp: float) -> "RuleBase":
        """A smaller rule base, without the splits that earn `cp` or less. The cases are not needed."""
        tree = size.pruned(self.grown, RUBRICS["cp"].checked("cp", cp), self._rules.costs)
        return RuleBase(self.schema, tree, self.recipe, replace(self.settings, cp=tree.cp))

    def as_listing(self) -> Listing:
        """Rules of classes as an ordered list, with their figures."""
        if isinstance(self.knowledge, Listing):
            return self.knowledge
        tree, probabilities = self.knowledge, self._rules.key.probabilities
        figures = (
            (tuple(tree.class_cases[leaf].tolist()), tuple(probabilities[leaf].tolist())) for leaf in tree.leaves
        )
        rules = (
            Listed(r.conditions, str(r.conclusion), None, None, *each) for r, each in zip(self, figures, strict=True)
        )
        return Listing(
            tuple(rules), tuple(tree.class_cases[0].tolist()), False, tree.fills, tree, tuple(range(len(self)))
        )

    def export(
        self, format: str = "text", lang: str = "en", *, templates: "Folder" = None, table: str = "Kasus"
    ) -> Any:
        """The rules as text, or as bytes for "xlsx". `table` is the one that SQL reads its cases from."""
        from rulegen.export import export

        return export(self._rules, self.recipe, self.origin, format, checked_language(lang), templates, table)

    def program(self) -> "Program":
        """The form from which SQL is written."""
        from rulegen.export.programs.program import Program

        return Program(self._rules, self.recipe)

    def draw(
        self,
        patient: "Patient | None" = None,
        *,
        depth: int | None = None,
        node: str | None = None,
        lang: str = "en",
        templates: "Folder" = None,
    ) -> "Drawing":
        """The tree from a `node` such as "1.2", to `depth` levels below it, with a patient's path marked."""
        from rulegen.drawing import Drawing

        start = place_named(self.grown, node)
        assert isinstance(self._rules, RuleSet)
        depth = None if depth is None else RUBRICS["max_depth"].checked("depth", depth)
        path = None if patient is None else resting_places(self._rules, self.reader.read(patient)[0])
        return Drawing(self._rules, self.title, start, depth, path, checked_language(lang), templates)

    @cached_property
    def reader(self) -> PatientReader:
        return PatientReader(self.schema, self.recipe)

    @property
    def grown(self) -> Tree:
        """The tree, for what cannot do without one."""
        if not isinstance(self.knowledge, Tree):
            raise RulegenError("These rules are an ordered list, not a tree.")
        return self.knowledge

    def _read_all(self, patients: "pd.DataFrame") -> Patients:
        from rulegen.records.patients import read_patients

        return read_patients(patients, self.reader, self.tested)


class _ShownTree(Tree):
    """A tree that knows its rule base, so that a notebook can draw it. One that is made from it does not."""

    def _repr_svg_(self) -> str | None:
        return vars(self)["rules"].draw(lang=default_language()).export("svg") if "rules" in vars(self) else None


def checked_language(lang: str) -> str:
    return lang if lang in LANGUAGES else str(Rubric(str, choices=LANGUAGES).checked("lang", lang))
