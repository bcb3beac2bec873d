"""The whole study on one page. Each part is worked out when it is first needed."""

from base64 import b64encode
from collections.abc import Callable
from functools import cached_property, partial
from heapq import nlargest
from typing import Any, ClassVar

import pandas as pd

from rulegen.errors import RulegenError
from rulegen.evaluation import evaluated, folds_for, settings_in
from rulegen.evaluation.assessment import Evaluation
from rulegen.evaluation.folds import Cohort, hold_out
from rulegen.evaluation.tuning import Grid, Tuning, tuned
from rulegen.export.document import Document
from rulegen.export.templating import Folder, render
from rulegen.language import Message
from rulegen.learning import learned
from rulegen.records.cases import Preparation, prepare
from rulegen.records.description import Description, describe
from rulegen.reporting import method, plots, tables
from rulegen.reporting.plots import Canvas, Plot
from rulegen.rubric import Rubric
from rulegen.rulebase import RuleBase, checked_language
from rulegen.rules.rule import Rule
from rulegen.settings import PLOTS, Settings

OPTIONS = ("tuning", "lang", "templates")

_MOST_RULES = 300


class Report(Document):
    """`options` are those of `evaluate`. It measures the settings that `rules` were learned with."""

    SUFFIXES: ClassVar = {".html": "html", ".htm": "html"}

    def __init__(
        self,
        rules: RuleBase,
        prepared: Preparation,
        notes: list[Message],
        tuning: bool = True,
        lang: str = "en",
        templates: Folder = None,
        **options: Any,
    ) -> None:
        if strays := list(settings_in(options)):
            raise RulegenError("{name} has no effect with {use}. Leave it out.", name=strays[0], use="report")
        self.rules, self.notes, self.lang, self._templates = rules, notes, checked_language(lang), templates
        self._prepared, self._options, self._is_tuned = prepared, options, tuning

    def __repr__(self) -> str:
        return f"Report({self.rules!r})"

    @cached_property
    def description(self) -> Description:
        return describe(self._prepared)

    @cached_property
    def evaluation(self) -> Evaluation | None:
        """None for edited rules, since an expert cannot be asked again in every fold."""
        given = self.rules.settings.given | {"folds": None}
        return None if self.rules.is_edited else evaluated(self._prepared, given | self._options)

    @cached_property
    def shown(self) -> RuleBase:
        """Where one set of rules is tested, that one. It is not stored."""
        if not self._shows_tested:
            return self.rules
        return learned(self._training.cases, self._prepared.recipe, self.rules.settings)

    @cached_property
    def tuning(self) -> Tuning | None:
        if not self._is_tuned or self.rules.tree is None:
            return None
        settings = self.rules.settings
        # 1se chooses a cp of its own, which would make every value give the same tree.
        given = settings.given | {"folds": None} | ({"pruning": None} if settings.pruning == "1se" else {})
        grid = Grid.of(given, None if settings.prune else "max_depth", None, "best")
        return tuned(self._training, grid, *folds_for(self._training, self._options))

    @property
    def preamble(self) -> list[Message]:
        if self.rules.is_edited:
            return self.notes
        if not self._shows_tested:
            return [*self.notes, method.settings_line(self.rules)]
        notes = [Message("The tree and the rules here are those that were tested.")]
        if self.rules.version:
            notes.append(Message("They were learned with the settings of version {n}.", n=self.rules.version))
        return [*notes, method.settings_line(self.rules)]

    @property
    def totals(self) -> list[Message]:
        return [] if self.rules.is_edited else list(method.totals(self._prepared, self.rules))

    @property
    def design(self) -> Message | None:
        return method.design(self.evaluation, self._shows_tested) if self.evaluation else None

    @property
    def tuning_design(self) -> list[Message]:
        assert self.evaluation
        cases, folds = float(self._training.cases.sizes.sum()), folds_for(self._training, self._options)
        return list(method.tuning_design(self.rules, cases, *folds, self.evaluation))

    @property
    def listed_rules(self) -> list[Rule]:
        """Of many, those with the most cases. A list is cut at its end, since its order counts."""
        kept = nlargest(_MOST_RULES, self.shown, key=lambda rule: rule.cases if self.shown.tree else 0)
        return sorted(kept, key=lambda rule: rule.number)

    @property
    def _shows_tested(self) -> bool:
        found = self.evaluation if any(self._options.get(name) is not None for name in ("holdout", "test")) else None
        return found is not None and not self._options.get("tune")

    @cached_property
    def _training(self) -> Cohort:
        """Without the patients that are held out."""
        cohort, share = Cohort(self._prepared.cases, self._prepared.patients), self._options.get("holdout")
        return hold_out(cohort, share, self.rules.settings.seed).parts()[0] if share and self.evaluation else cohort

    def plot(self, name: str) -> Plot:
        if found := self.plot_if_any(Rubric(str, choices=PLOTS).checked("plot", name)):
            return found
        if name == "tuning" and not self._is_tuned:
            raise RulegenError("The tuning plot needs the tuning. Leave out --no-tuning.")
        if name == "importance" and self.shown.tree:
            raise RulegenError("This tree has no tests, so no attribute has any importance.")
        raise RulegenError("There is no {name} plot for this kind of rules.", name=name)

    def plot_if_any(self, name: str) -> Plot | None:
        found = self._painter(name)
        return found and Plot(*found, self.lang)

    def _painter(self, name: str) -> tuple[Message, Callable[[Canvas], None]] | None:
        rules, cases = self.shown, self._prepared.cases
        if name == "distribution":
            title = Message("Distribution of {target}", target=cases.schema.target)
            if cases.outcomes is not None:
                paint = partial(plots.histogram, numbers=cases.outcomes, sizes=cases.sizes, name=rules.schema.target)
                return title, paint
            bars = {c.value: (c.share, f"{c.count} ({c.share:.1%})") for c in self.description.diagnoses}
            return plots.of_the_largest(title, bars), partial(plots.bars, figures=bars, what=Message("Cases"))
        if name == "importance" and rules.tree and (total := sum(rules.importance.values())):
            bars = {name: (figure, f"{figure / total:.1%}") for name, figure in rules.importance.items()}
            paint = partial(plots.bars, figures=bars, what=Message("Share"))
            return plots.of_the_largest(Message("Importance of the attributes"), bars), paint
        if name == "survival" and rules.schema.event:
            paint = partial(plots.survival, tree=rules.grown, target=rules.schema.target)
            return plots.of_the_largest(Message("Kaplan-Meier curves"), rules), paint
        if name == "tuning" and self.tuning:
            return Message("Size of the tree, by cross-validation"), partial(plots.tuning, tuned=self.tuning)
        if name in ("confusion", "roc", "calibration") and rules.schema.classes and self.evaluation:
            return plots.of_evaluation(name, self.evaluation)
        return None

    def _repr_html_(self) -> str:
        return self._filled("report_body.html.jinja")

    def _rendered(self, format: str) -> str:
        return self._filled("report.html.jinja")

    def _filled(self, template: str) -> str:
        drawings = self.shown.draw(lang=self.lang, templates=self._templates).parts() if self.shown.tree else []
        fields = {"report": self, "drawings": drawings, "tables": tables, "embedded": _embedded}
        return render(template, self.lang, self._templates, **fields)


def report(frame: pd.DataFrame, target: str | None = None, **options: Any) -> Report:
    """Learn, evaluate and tune. The keywords are those of `evaluate`, and `tuning`, `lang` and `templates`."""
    given = {name: value for name, value in settings_in(options).items() if name not in OPTIONS}
    settings = Settings.of({"target": target, **given})
    prepared = prepare(frame, settings)
    rest = {name: value for name, value in options.items() if name not in given}
    return Report(learned(prepared.cases, prepared.recipe, settings), prepared, [], **rest)


def _embedded(picture: Document) -> str:
    return "data:image/svg+xml;base64," + b64encode(picture.export("svg").encode()).decode()
