"""A consultation in progress, and saving it. The answers stay on the server, and an address has only a number."""

import secrets
import threading
from dataclasses import dataclass, field
from typing import Any

from flask import abort, url_for

from rulegen.consultation import Question
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.listing import OTHER
from rulegen.web.pages import Outcome, go, launched, state, tell, visit


@dataclass
class Sitting:
    """It keeps the version with which it began."""

    rules: RuleBase
    answers: dict[str, object] = field(default_factory=dict)
    replaces: int | None = None  # the saved consultation that it corrects
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    ending: str | None = None  # the address of its result
    has_failed: bool = False  # to be saved
    lock: threading.Lock = field(default_factory=threading.Lock)


def kept(sitting: Sitting) -> Sitting:
    visit().keep(f"sitting {sitting.id}", sitting)
    return sitting


def sitting_of(id: str) -> Sitting:
    if (sitting := visit().kept.get(f"sitting {id}")) is None:
        tell(Message("That consultation has ended. If it was finished, it is in the history."), "note")
        abort(go(url_for("consulting.start")))
    return kept(sitting)


def concluded(sitting: Sitting) -> Any:
    """Save it, once however often this is asked, and go to its result."""
    unsaved, history = url_for("consulting.result", id=sitting.id), url_for("history.listing")
    desk = state().site.desk

    def work() -> Outcome:
        ending, has_failed = unsaved, True
        try:
            ending = f"{history}/{desk.save_consultation(sitting.answers, sitting.rules, replacing=sitting.replaces)}"
            has_failed = False
        finally:
            with sitting.lock:
                sitting.ending, sitting.has_failed = ending, has_failed
        return Outcome(ending)

    with sitting.lock:
        if not sitting.rules.schema.classes:
            sitting.ending = unsaved
        elif sitting.ending is None or sitting.has_failed:
            sitting.has_failed = False
            sitting.ending = launched(Message("Saving the consultation"), work, unsaved).location
        return go(sitting.ending)


def values_of(question: Question) -> tuple[str, ...]:
    return question.choices + (OTHER,) * question.has_others


def typed_answer(text: str, question: Question) -> str | None:
    """A choice is sent as its place, since a browser would tidy its spaces."""
    if not (values := values_of(question)):
        return text.strip() or None
    return values[int(text)] if text.isdecimal() and len(text) < 9 and int(text) < len(values) else None
