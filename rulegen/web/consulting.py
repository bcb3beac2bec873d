"""One patient: a question at a time, or one form. The answers stay on the server, and an address has only a number."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from flask import Blueprint, abort, g, request, url_for

from rulegen.consultation import Consultation, Question
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.listing import OTHER
from rulegen.web.access import CLINICIAN, open_to
from rulegen.web.history import result_page
from rulegen.web.pages import Outcome, active_rules, awaited, go, launched, page, state, tell, visit

routes = Blueprint("consulting", __name__, url_prefix="/consult")


@dataclass
class Sitting:
    """It keeps the version with which it began."""

    rules: RuleBase
    answers: dict[str, object] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    ending: str | None = None  # the address of its result

    @property
    def consultation(self) -> Consultation:
        return self.rules.consult(self.answers, g.lang)


@routes.get("")
@open_to(CLINICIAN)
def start() -> Any:
    active_rules()
    return page("consult")


@routes.post("")
@open_to(CLINICIAN)
def begin() -> Any:
    return _onward(_kept(Sitting(active_rules())))


@routes.get("/<id>")
@open_to(CLINICIAN)
def ask(id: str) -> Any:
    sitting = _sitting(id)
    consultation = sitting.consultation
    if sitting.ending or (question := consultation.question) is None:
        return go(sitting.ending or url_for(".start"))
    key = "why", id, repr(sitting.answers)
    why = awaited(key, Message("Looking up the rules"), consultation.why) if "why" in request.args else None
    return page("question", sitting=sitting, question=question, why=why, typed=visit().kept.pop("answer", ""))


@routes.post("/<id>")
@open_to(CLINICIAN)
def answer(id: str) -> Any:
    sitting, form = _sitting(id), request.form
    if sitting.ending:
        return go(sitting.ending)
    consultation = sitting.consultation
    # A form from the browser's history answers its own question, not the latest.
    while len(consultation.answers) > max(form.get("step", 0, int), 0):
        consultation.back()
    if "back" in form:
        consultation.back()
    elif "finish" not in form and (question := consultation.question):
        try:
            consultation.answer(None if "unknown" in form else _typed(form.get("answer", ""), question))
        except RulegenError as error:
            tell(error.message, "error")
            visit().keep("answer", form.get("answer", ""))
    sitting.answers = consultation.answers
    return _finished(sitting) if "finish" in form else _onward(sitting)


@routes.get("/form")
@open_to(CLINICIAN)
def form() -> Any:
    rules = active_rules()
    return page("form", questions=rules.consult().questions, typed={}, problems={})


@routes.post("/form")
@open_to(CLINICIAN)
def fill() -> Any:
    rules, problems = active_rules(), {}
    if request.form.get("version", type=int) != rules.version:
        tell(Message("The rules changed while the form was open. Please fill it in again."), "error")
        return go(url_for(".form"))
    consultation = rules.consult(lang=g.lang)
    for place, question in enumerate(questions := consultation.questions):
        try:
            if text := request.form.get(f"answer-{place}", "").strip():
                consultation.answer(_typed(text, question), question.attribute)
        except RulegenError as error:
            problems[place] = error.message
    if problems or not consultation.answers:
        tell(Message("Mend the marked answers.") if problems else Message("Give at least one finding."), "error")
        return page("form", questions=questions, typed=request.form, problems=problems)
    return _finished(_kept(Sitting(rules, consultation.answers)))


@routes.get("/<id>/result")
@open_to(CLINICIAN)
def result(id: str) -> Any:
    """Of a number or a time, which the history does not keep."""
    sitting = _sitting(id)
    return result_page(("sitting", id, repr(sitting.answers)), lambda: sitting.rules, sitting.answers, None)


def _typed(text: str, question: Question) -> str | None:
    """A choice is sent as its place, since a browser would tidy its spaces."""
    if not (choices := question.choices + (OTHER,) * question.has_others):
        return text.strip() or None
    return choices[int(text)] if text.isdecimal() and len(text) < 9 and int(text) < len(choices) else None


def _kept(sitting: Sitting) -> Sitting:
    visit().keep(f"sitting {sitting.id}", sitting)
    return sitting


def _sitting(id: str) -> Sitting:
    if (sitting := visit().kept.get(f"sitting {id}")) is None:
        tell(Message("That consultation has ended. If it was finished, it is in the history."), "note")
        abort(go(url_for(".start")))
    return _kept(sitting)


def _onward(sitting: Sitting) -> Any:
    return go(url_for(".ask", id=sitting.id)) if sitting.consultation.question else _finished(sitting)


def _finished(sitting: Sitting) -> Any:
    unsaved, desk, history = url_for(".result", id=sitting.id), state().site.desk, url_for("history.listing")
    sitting.ending = unsaved  # A second click must not save it twice.
    if not sitting.rules.schema.classes:
        return go(unsaved)

    def work() -> Outcome:
        sitting.ending = f"{history}/{desk.save_consultation(sitting.answers, sitting.rules)}"
        return Outcome(sitting.ending)

    return launched(Message("Saving the consultation"), work, unsaved)
