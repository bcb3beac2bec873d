"""The names that forms give to settings, and the small tools of the templates."""

from datetime import datetime
from typing import Any

from rulegen.consultation import Question
from rulegen.language import Message
from rulegen.rules.listing import OTHER
from rulegen.rules.rule import written

LABELS: dict[str, Message | str] = {
    "target": Message("The column that holds the diagnosis"),
    "exclude": Message("Leave out"),
    "keep": Message("Use"),
    "types": Message("How each column is read"),
    "task": Message("What is predicted"),
    "event": Message("Event column"),
    "weights": Message("Weight column"),
    "frequency": Message("Frequency column"),
    "patient": Message("Patient column"),
    "decimal": Message("Decimal mark"),
    "date_order": Message("Order of dates"),
    "visit_date": Message("Date of the visits"),
    "long": Message("A row for each finding"),
    "units": Message("Units"),
    "missing_marks": Message("Marks for a missing value"),
    "merge": Message("Merge values"),
    "bands": Message("Ranges"),
    "algorithm": Message("Algorithm"),
    "simplify": Message("A short list of rules"),
    "max_depth": Message("Greatest depth"),
    "max_rules": Message("Most rules"),
    "min_cases": Message("Fewest cases in a branch"),
    "balance": Message("Balance the diagnoses"),
    "criterion": Message("Criterion"),
    "groups": Message("Groups of values"),
    "prune": Message("Pruning"),
    "missing": Message("Missing values"),
    "class_weights": Message("Weights of the diagnoses"),
    "costs": Message("Costs of mistakes"),
    "positive": Message("Positive class"),
}
"""The rest go by their own names, which are the textbooks'."""

WAYS = {
    "": Message("Automatic"),
    "exclude": Message("Leave out"),
    "keep": Message("Use"),
    "numeric": Message("Use as numbers"),
    "nominal": Message("Use as categories"),
    "verbatim": Message("Use exactly as spelt"),
    "tick": Message("Use as ticks"),
    "list": Message("Use as a list of symptoms"),
    "pressure": Message("Use as blood pressure"),
    "birth-date": Message("Use as the date of birth"),
    "visit-date": Message("Use as the date of the visit"),
}
TASKS = {
    "": Message("A diagnosis or a category"),
    "regression": Message("A number"),
    "survival": Message("The time to an event"),
}
UNKNOWN = Message("Don't know")


def shown_value(value: object) -> Message | str:
    if value is None or value == OTHER:
        return Message("unknown") if value is None else Message("another value")
    return written(float(f"{value:.10g}")) if isinstance(value, float) else str(value)


def choices_of(question: Question) -> list[Message | str]:
    return [*question.choices, *[shown_value(OTHER)] * question.has_others]


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


GLOBALS: dict[str, Any] = {
    "choices_of": choices_of,
    "shown_value": shown_value,
    "unknown": UNKNOWN,
    "ways": WAYS,
    "tasks": TASKS,
}
FILTERS: dict[str, Any] = {"local": _local, "spaced": lambda name: name.replace("_", " ")}
