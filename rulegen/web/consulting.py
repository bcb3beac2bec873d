"""One patient, a question at a time."""

from itertools import islice, takewhile
from typing import Any

from flask import Blueprint, g, request, url_for

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.web.access import CLINICIAN, open_to
from rulegen.web.forms import as_typed
from rulegen.web.history import result_page
from rulegen.web.pages import active_rules, awaited, go, page, tell, visit
from rulegen.web.sittings import Sitting, concluded, kept, sitting_of, typed_answer

routes = Blueprint("consulting", __name__, url_prefix="/consult")


@routes.get("")
@open_to(CLINICIAN)
def start() -> Any:
    active_rules()
    return page("consult")


@routes.post("")
@open_to(CLINICIAN)
def begin() -> Any:
    return _onward(kept(Sitting(active_rules())))


@routes.get("/<id>")
@open_to(CLINICIAN)
def ask(id: str) -> Any:
    """Each step has its own address, so that the browser's Back shows the question before."""
    sitting = sitting_of(id)
    step = min(max(request.args.get("step", len(sitting.answers), int), 0), len(sitting.answers))
    consultation = sitting.rules.consult(answers := dict(islice(sitting.answers.items(), step)), g.lang)
    if sitting.ending or (question := consultation.question) is None:
        return go(sitting.ending or url_for(".start"))
    key, title = ("why", id, repr(answers)), Message("Looking up the rules")
    why = awaited(key, title, consultation.why, is_private=True) if "why" in request.args else None
    typed = visit().kept.pop("answer", "")
    return page("question", sitting=sitting, answers=answers, question=question, why=why, typed=typed)


@routes.post("/<id>")
@open_to(CLINICIAN)
def answer(id: str) -> Any:
    """A form from another tab, or from the browser's history, answers the question that it shows."""
    sitting, form = sitting_of(id), request.form
    if sitting.ending:
        return go(sitting.ending)
    attribute = as_typed(form.get("attribute", ""))
    earlier = dict(takewhile(lambda answered: answered[0] != attribute, sitting.answers.items()))
    consultation = sitting.rules.consult(earlier, g.lang)
    if (question := consultation.question) is None or question.attribute != attribute:
        tell(Message("That question is no longer asked, since an earlier answer has changed."), "note")
        return _onward(sitting)
    if "back" in form:
        consultation.back()
    elif "finish" not in form:
        try:
            consultation.answer(None if "unknown" in form else typed_answer(form.get("answer", ""), question))
        except RulegenError as error:
            tell(error.message, "error")
            visit().keep("answer", form.get("answer", ""))
            return go(url_for(".ask", id=id, step=len(earlier)))
        if consultation.answers.items() <= sitting.answers.items():  # The same again, so the later answers stand.
            return _onward(sitting)
    sitting.answers = consultation.answers
    return concluded(sitting) if "finish" in form else _onward(sitting)


@routes.get("/<id>/result")
@open_to(CLINICIAN)
def result(id: str) -> Any:
    """Of a number or a time, which the history does not keep, or of one that could not be saved."""
    sitting = sitting_of(id)
    if sitting.ending != request.path:
        return go(url_for(".ask", id=id))
    return result_page(lambda: sitting.rules, sitting.answers, sitting)


@routes.post("/<id>/result")
@open_to(CLINICIAN)
def save(id: str) -> Any:
    return concluded(sitting_of(id))


def _onward(sitting: Sitting) -> Any:
    if sitting.rules.consult(sitting.answers).question is None:
        return concluded(sitting)
    return go(url_for(".ask", id=sitting.id, step=len(sitting.answers)))
