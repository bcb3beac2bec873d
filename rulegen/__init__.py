"""Diagnostic IF-THEN rules, learned from medical records."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulegen.arithmetic import worksheet
    from rulegen.database import Database
    from rulegen.editing import read_rules
    from rulegen.errors import RulegenError
    from rulegen.evaluation import evaluate, tune
    from rulegen.learning import learn
    from rulegen.reporting import report
    from rulegen.rulebase import RuleBase
    from rulegen.rules.diagnosis import Diagnosis
    from rulegen.rules.rule import Condition, Rule

__all__ = [
    "Condition",
    "Database",
    "Diagnosis",
    "Rule",
    "RuleBase",
    "RulegenError",
    "evaluate",
    "learn",
    "read_rules",
    "report",
    "tune",
    "worksheet",
]

# Imported on first use: pandas and numba take longer to load than a diagnosis takes to make.
_HOMES = {
    "Condition": "rules.rule",
    "Database": "database",
    "Diagnosis": "rules.diagnosis",
    "Rule": "rules.rule",
    "RuleBase": "rulebase",
    "RulegenError": "errors",
    "evaluate": "evaluation",
    "learn": "learning",
    "read_rules": "editing",
    "report": "reporting",
    "tune": "evaluation",
    "worksheet": "arithmetic",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rulegen' has no attribute {name!r}")
    return getattr(import_module(f"rulegen.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
