"""Every setting of `learn` and `build`, declared once. The command line's flags are made from this."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from rulegen.errors import RulegenError, suggestion
from rulegen.language import Message
from rulegen.rubric import Rubric, setting

CRITERIA: dict[str, dict[str, tuple[str, ...]]] = {
    "classification": {
        "c45": ("gain-ratio", "gain"),
        "c45-textbook": ("gain-ratio", "gain"),
        "id3": ("gain", "gain-ratio"),
        "cart": ("gini", "gain", "phi"),
    },
    "regression": {"cart": ("variance",)},
    "survival": {"cart": ("log-rank", "tarone-ware", "harrington-fleming")},
}
"""By task and algorithm. The first of each is the default."""

_METHODS = [(task, name, each) for task in CRITERIA for name, criteria in CRITERIA[task].items() for each in criteria]
ONLY_FOR = {
    "event": ("task", "survival"),
    "costs": ("task", "classification"),
    "class_weights": ("task", "classification"),
    "positive": ("task", "classification"),
    "simplify": ("task", "classification"),
    "balance": ("task", "classification"),
    "folds": ("algorithm", "cart"),
    "pruning": ("algorithm", "cart"),
    "surrogates": ("algorithm", "cart"),
    "pruning_confidence": ("algorithm", "c45", "c45-textbook", "id3"),
    "groups": ("algorithm", "c45", "c45-textbook", "id3"),
    "exponent": ("criterion", "tarone-ware", "harrington-fleming"),
}
TUNABLE = ("cp", "max_depth", "pruning_confidence", "min_cases")
PLOTS = ("distribution", "confusion", "roc", "calibration", "tuning", "importance", "survival")
TYPES = ("numeric", "nominal", "verbatim", "tick", "list", "pressure", "birth-date", "visit-date")


@dataclass(frozen=True)
class RecordSettings:
    """Those that turn records into cases."""

    target: str | None = setting(None, str, Message("The column that holds the diagnosis. Default: Hasil_Diagnosis."))
    task: str = setting(
        "classification",
        str,
        Message("What the target is: a class, a number, or a time that may be censored."),
        choices=tuple(CRITERIA),
    )
    event: str | None = setting(None, str, Message("For survival: the column that says whether the event occurred."))
    weights: str | None = setting(None, str, Message("A column that says how much each case weighs."))
    frequency: str | None = setting(None, str, Message("A column that says how many patients each row stands for."))
    patient: str | None = setting(
        None, str, Message("The column that tells one patient's visits. Default: a record number or name. Or: no.")
    )
    exclude: tuple[str, ...] = setting((), tuple, Message("Columns to leave out."))
    keep: tuple[str, ...] = setting((), tuple, Message("Columns to use although they would be left out."))
    decimal: str | None = setting(
        None,
        str,
        Message("The decimal mark, for numbers such as 150.000 that nothing else settles."),
        choices=(".", ","),
    )
    date_order: str | None = setting(
        None, str, Message("Day or month first, for dates that nothing else settles."), choices=("dmy", "mdy")
    )
    visit_date: str | None = setting(None, str, Message("The date of every visit, for ages from birth dates."))
    long: tuple[str, ...] = setting(
        (), tuple, Message("For a row a finding: the columns of the case, the attribute and any value. Or: no.")
    )
    types: Mapping[str, tuple[str, ...]] = setting(
        {}, dict, Message("How to read a column, as in Stadium=nominal."), choices=TYPES
    )
    units: Mapping[str, tuple[str, ...]] = setting(
        {}, dict, Message("The unit of a column's plain numbers, as in Umur=bulan.")
    )
    missing_marks: Mapping[str, tuple[str, ...]] = setting(
        {}, dict, Message("A value that means missing, as in Gula=999; * is any column.")
    )
    merge: Mapping[str, tuple[str, ...]] = setting(
        {}, dict, Message('A value to read as another, as in "Diagnosis=DHF -> DBD".')
    )
    bands: Mapping[str, tuple[str, ...]] = setting(
        {}, dict, Message('Names for ranges, as in "Umur=Balita < 5 <= Anak < 18 <= Dewasa".')
    )


@dataclass(frozen=True)
class Settings(RecordSettings):
    """`of` fills in the defaults that depend on the algorithm."""

    algorithm: str = setting(
        "c45",
        str,
        Message("How the tree is learned; cart for numbers and times."),
        choices=tuple(CRITERIA["classification"]),
    )
    criterion: str | None = setting(
        None,
        str,
        Message("How a split is scored. Default: the algorithm's own."),
        choices=tuple(dict.fromkeys(criterion for *_, criterion in _METHODS)),
    )
    exponent: float | None = setting(
        None, float, Message("Tarone-Ware's gamma (0.5), or Harrington-Fleming's rho (1)."), most=10
    )
    simplify: bool = setting(False, bool, Message("Learn a short ordered list of rules in place of a tree."))
    groups: bool = setting(False, bool, Message("Let values share a branch, as in Daerah in {{A, B}}."))
    prune: bool = setting(True, bool, Message("Cut back the branches that fit only noise."))
    pruning_confidence: float = setting(0.25, float, Message("C4.5's CF. Smaller prunes more."), least=1e-6, most=0.5)
    cp: float | None = setting(None, float, Message("What a split must earn to stay. Larger prunes more. CART: 0.01."))
    pruning: str | None = setting(
        None,
        str,
        Message("How the size of a CART or survival tree is chosen."),
        choices=("1se", "split-complexity", "segal"),
    )
    folds: int = setting(0, int, Message("Cross-validate CART's cp table in this many folds."), most=1000)
    max_depth: int | None = setting(None, int, Message("The most tests on the way to a leaf. CART: 30."), most=1e9)
    max_rules: int | None = setting(None, int, Message("The most rules; the best splits stay."), least=1, most=1e9)
    min_cases: float | None = setting(
        None, float, Message("The cases that two branches of a test must have. C4.5: 2. CART: 7."), least=1
    )
    min_split: float | None = setting(
        None, float, Message("The cases that a node needs to be split. CART: 20."), least=1
    )
    min_improvement: float = setting(0.0, float, Message("The least gain, or other score, of a split."))
    surrogates: int = setting(
        5, int, Message("How many stand-ins each test of CART has for a missing value."), most=100
    )
    missing: str | None = setting(
        None,
        str,
        Message("Fill gaps with the mean or mode, or drop incomplete cases. Default: the algorithm's own way."),
        choices=("impute", "drop"),
    )
    class_weights: Mapping[str, tuple[str, ...]] = setting({}, dict, Message("The weight of a class, as in DBD=3."))
    balance: str | None = setting(
        None,
        str,
        Message("Give every class the same weight, in this way."),
        choices=("weights", "oversample", "undersample"),
    )
    costs: Mapping[str, tuple[str, ...]] = setting(
        {},
        dict,
        Message('The cost of missing a class, as in DBD=5, or of one mistake, as in "DBD=Flu -> 5". Others cost 1.'),
    )
    positive: str | None = setting(
        None, str, Message("The class that sensitivity is about. Default: the disease, else the rarer of two.")
    )
    seed: int = setting(0, int, Message("For every random draw."), most=2**32 - 1)
    smoothing: float = setting(
        4, float, Message("How strongly the confidence of small rules is tempered. 0 gives raw frequencies.")
    )

    @property
    def given(self) -> dict[str, Any]:
        """The fewest keywords that give these settings."""
        given = {name: value for name, value in vars(self).items() if value is not None and value != ()}
        for name in [*reversed(given), *given]:  # Some defaults follow from each other.
            without = {other: value for other, value in given.items() if other != name}
            with suppress(RulegenError):
                given = without if Settings.of(without) == self else given
        return given

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Settings":
        """Check a user's settings. None stands for the default, and `config` names a TOML file with more."""
        chosen = _checked({name: value for name, value in given.items() if name != "config"})
        lasting = _checked(_read_config(Path(given["config"]))) if given.get("config") else {}
        for name, opposite in ("keep", "exclude"), ("exclude", "keep"):
            overruled = {column.casefold() for entry in chosen.get(opposite, ()) for column in entry.split(",")}
            standing = (column for column in lasting.get(name, ()) if column.casefold() not in overruled)
            lasting[name] = tuple(standing)
        for name, value in chosen.items():
            if name in ("keep", "exclude"):
                lasting[name] += value
            elif isinstance(value, dict):
                lasting[name] = lasting.get(name, {}) | value
            elif value != ():
                lasting[name] = value
        return cls(**_completed(lasting))


def _completed(given: dict[str, Any]) -> dict[str, Any]:
    """With the defaults that depend on the method. Any of task, algorithm and criterion may imply the others."""
    names = ("task", "algorithm", "criterion")
    wanted = ({"task": "survival"} if "event" in given else {}) | {name: given[name] for name in names if name in given}
    methods = (dict(zip(names, method, strict=True)) for method in _METHODS)
    method = next((method for method in methods if wanted.items() <= method.items()), None)
    if method is None:
        raise RulegenError(
            "These do not go together: {given}. Choose from: {methods:; }.",
            given=[f"{name}={value}" for name, value in wanted.items()],
            methods=[
                f"{task}, {name}: {'/'.join(CRITERIA[task][name])}" for task in CRITERIA for name in CRITERIA[task]
            ],
        )
    for name, (aspect, *fitting) in ONLY_FOR.items():
        if _is_set(name, given) and method[aspect] not in fitting:
            raise RulegenError("{name} needs {aspect} to be: {choices}.", name=name, aspect=aspect, choices=fitting)
    is_survival = method["task"] == "survival"
    if is_survival and "event" not in given:
        raise RulegenError("Survival needs --event, the column that says whether each time ended in the event.")
    if given.get("pruning") in (("1se",) if is_survival else ("split-complexity", "segal")) or (
        is_survival and given.get("folds")
    ):
        raise RulegenError("Survival trees are pruned by split-complexity or segal, and the others by cp or 1se.")
    defaults: dict[str, Any] = {"prune": method["algorithm"] in ("c45", "cart")}
    if method["algorithm"] == "c45":
        defaults["min_cases"] = 2.0
    elif method["algorithm"] == "cart":
        min_split = given.get("min_split", 3 * given["min_cases"] if "min_cases" in given else 20.0)
        defaults |= {"min_split": min_split, "min_cases": float(max(round(min_split / 3), 1)), "max_depth": 30}
        if not is_survival and given.get("prune", True):
            defaults |= {"cp": 0.01, "folds": 10 * (given.get("pruning") == "1se")}
    completed = defaults | given | method
    _check_pruning(completed)
    return completed


def _check_pruning(given: Mapping[str, Any]) -> None:
    for name in "pruning", "folds", "pruning_confidence":
        if _is_set(name, given) and not given["prune"]:
            raise RulegenError("{name} has no effect while pruning is off. Add --prune, or leave it out.", name=name)
    if given.get("folds") == 1 or (given.get("pruning") == "1se" and not given["folds"]):
        raise RulegenError("Cross-validation needs --folds of 2 or more.")


def _is_set(name: str, given: Mapping[str, Any]) -> bool:
    """To other than its default, since a stored version names every setting."""
    return name in given and given[name] != getattr(Settings(), name)


def _checked(given: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := [name for name in given if name not in RUBRICS]:
        raise RulegenError(
            "There is no setting '{name}'. {hint}", name=unknown[0], hint=suggestion(unknown[0], RUBRICS)
        )
    return {name: RUBRICS[name].checked(name, value) for name, value in given.items() if value is not None}


def _read_config(path: Path) -> dict[str, Any]:
    try:
        return {name.replace("-", "_"): value for name, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
    except (OSError, ValueError) as error:
        raise RulegenError(
            "Cannot read the settings in {path}: {reason}. It must be a TOML file in UTF-8.",
            path=path,
            reason=getattr(error, "strerror", error),
        ) from None


RUBRICS: dict[str, Rubric] = {each.name: each.metadata["rubric"] for each in fields(Settings)}
