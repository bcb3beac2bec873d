"""One patient in one form, which also corrects a finished consultation."""

import math
from typing import Any, NamedTuple

from flask import Blueprint, abort, g, request, url_for

from rulegen.consultation import Question
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.rule import written
from rulegen.web.access import CLINICIAN, open_to
from rulegen.web.pages import active_rules, awaited, go, now, page, state, tell, visit
from rulegen.web.sittings import Sitting, concluded, kept, sitting_of, typed_answer, values_of

routes = Blueprint("filling", __name__, url_prefix="/consult")


class Start(NamedTuple):
    """What a form is opened with."""

    rules: RuleBase
    findings: dict[str, str | float]
    replaces: int | None = None


@routes.get("/form")
@open_to(CLINICIAN)
def form() -> Any:
    start = _start()
    visit().keep(f"rules {start.rules.version}", start.rules)  # A build while it is open must not void the answers.
    questions = start.rules.consult().questions
    return page("form", start=start, questions=questions, typed=_fields(start, questions), problems={})


@routes.post("/form")
@open_to(CLINICIAN)
def fill() -> Any:
    start, problems = _start(request.form.get("version", 0, int)), {}
    consultation = start.rules.consult(start.findings, g.lang)
    offered = _fields(start, questions := consultation.questions)
    for place, question in enumerate(questions):
        text = request.form.get(f"answer-{place}", "").strip()
        if text == offered.get(f"answer-{place}", ""):  # Untouched, it keeps the number behind its range.
            continue
        consultation.answers.pop(question.attribute, None)
        try:
            if text:
                consultation.answer(typed_answer(text, question), question.attribute)
        except RulegenError as error:
            problems[place] = error.message
    if problems or not consultation.answers:
        tell(Message("Mend the marked answers.") if problems else Message("Give at least one finding."), "error")
        return page("form", start=start, questions=questions, typed=request.form, problems=problems)
    return concluded(kept(Sitting(start.rules, consultation.answers, start.replaces)))


def _start(version: int | None = None) -> Start:
    if id := request.args.get("sitting"):
        sitting = sitting_of(id)
        return Start(sitting.rules, sitting.rules.reader.attributes(sitting.answers.items()), sitting.replaces)
    if number := request.args.get("saved", type=int):
        saved = state().site.desk.consultation(number) or abort(404)
        return Start(_rules(saved.version), saved.findings, None if saved.confirmed else number)
    if version is not None and not 0 < version <= now().newest:
        abort(go(url_for(".form")))
    return Start(_rules(version) if version else active_rules(), {})


def _rules(version: int) -> RuleBase:
    desk, active = state().site.desk, active_rules()
    at_hand: RuleBase | None = active if active.version == version else visit().kept.get(f"rules {version}")
    if at_hand is None and request.method == "POST":  # A page of progress would lose the answers.
        return desk.rules(version)
    return at_hand or awaited(("rules", version), Message("Looking up the rules"), lambda: desk.rules(version))


def _fields(start: Start, questions: list[Question]) -> dict[str, str]:
    """The findings as the form would send them."""
    pairs = zip(start.rules.schema.attributes, start.rules.reader.readers, strict=True)
    known = {attribute.name: (attribute, reader) for attribute, reader in pairs if attribute.name in start.findings}
    fields = {}
    for place, question in enumerate(questions):
        if question.attribute in known:
            attribute, reader = known[question.attribute]
            if not math.isnan(value := reader.read(start.findings[attribute.name]).value):
                choice = attribute.values and str(values_of(question).index(attribute.values[int(value)]))
                fields[f"answer-{place}"] = choice or written(float(value))
    return fields
