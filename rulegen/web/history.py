"""The result of a consultation, the past ones, and confirming the true diagnosis."""

from collections.abc import Callable, Mapping
from typing import Any

from flask import Blueprint, abort, g, request, url_for

from rulegen.blocks import Cell, Table
from rulegen.db.consultations import Saved
from rulegen.errors import RulegenError
from rulegen.export.wording import conclusion_message
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.diagnosis import Diagnosis
from rulegen.similar import SimilarCase
from rulegen.views import patient
from rulegen.web.access import CLINICIAN, open_to
from rulegen.web.forms import as_typed
from rulegen.web.pages import Outcome, awaited, launched, now, page, state, visit
from rulegen.web.sittings import Sitting
from rulegen.web.words import shown_value

routes = Blueprint("history", __name__, url_prefix="/history")

_A_PAGE, _SIMILAR, _MOST_RULES = 25, 3, 2
_WORKING = Message("Working out the diagnosis")


@routes.get("")
@open_to(CLINICIAN)
def listing() -> Any:
    before, only_open = request.args.get("before", 2**31 - 1, int), "open" in request.args
    found = state().site.desk.latest_consultations(_A_PAGE + 1, min(max(before, 0), 2**31 - 1), only_open)
    return page("history", saved=found[:_A_PAGE], has_more=len(found) > _A_PAGE, only_open=only_open)


@routes.get("/<int:number>")
@open_to(CLINICIAN)
def show(number: int) -> Any:
    desk, active = state().site.desk, now().rules
    saved = desk.consultation(number) or abort(404)

    def rules() -> RuleBase:
        return active if active and active.version == saved.version else desk.rules(saved.version)

    return result_page(rules, saved.findings, saved)


@routes.post("/<int:number>")
@open_to(CLINICIAN)
def confirm(number: int) -> Any:
    desk, back, form = state().site.desk, url_for(".show", number=number), request.form
    new, chosen = form.get("new", "").strip()[:200], as_typed(form.get("diagnosis", ""))
    is_undone = "undo" in form

    def work() -> Outcome:
        if not (is_undone or new or chosen):
            raise RulegenError("Choose the true diagnosis, or type a new one.")
        if confirmed := desk.confirm(number, None if is_undone else new or chosen, new=bool(new)).confirmed:
            return Outcome(back, Message("Confirmed as {name}. The next build learns from it.", name=confirmed))
        return Outcome(back, Message("The confirmation is taken back."))

    return launched(Message("Saving the consultation"), work, back)


@routes.post("/<int:number>/delete")
@open_to(CLINICIAN)
def delete(number: int) -> Any:
    desk, jobs, onward = state().site.desk, visit().jobs, url_for(".listing")

    def work() -> Outcome:
        desk.remove_consultation(number)
        jobs.forget("result")
        return Outcome(onward, Message("Consultation {number} is deleted.", number=number))

    return launched(Message("Deleting the consultation"), work, url_for(".show", number=number))


def result_page(load: Callable[[], RuleBase], findings: Mapping[str, object], of: Saved | Sitting) -> Any:
    saved, sitting = (of, None) if isinstance(of, Saved) else (None, of)
    records = now().records
    desk, jobs, lang, number = state().site.desk, state().jobs, g.lang, saved.number if saved else None

    def work() -> dict[str, Any]:
        rules = load()
        diagnosis, reasons = rules.diagnose(findings, lang), rules.explain(findings)
        weights = {n: w for n, w in zip(diagnosis.rules, diagnosis.weights, strict=True) if n not in diagnosis.chain}
        cases = None
        if rules.schema.classes and not diagnosis.too_little_known:
            # Reading them is the slow part, and all patients share it.
            shared = "records", "precedents", rules.version
            reading = jobs.of(shared, _WORKING, lambda: desk.precedents(rules), records)
            reading.join()
            cases, reading.was_shown = reading.value, True
        similar = desk.similar_among(cases, rules, findings, _SIMILAR, number) if cases else []
        return {
            "schema": rules.schema,
            "version": rules.version,
            "diagnosis": diagnosis,
            "remarks": [*patient.caveats(rules, diagnosis), *filter(None, [diagnosis.note]), *patient.hints(reasons)],
            "fired": [(rules.rule(n), weights.get(n)) for n in (*diagnosis.chain, *list(weights)[:_MOST_RULES])],
            "possible": len(weights),
            "values": {finding.condition.attribute: finding.value for finding in reasons.findings},
            "verdict": _verdict(rules, diagnosis),
            "compared": _compared(rules.reader.attributes(findings.items()), similar),
        }

    key = "result", sitting.id if sitting else number, repr(findings), lang
    return page("result", saved=saved, sitting=sitting, **awaited(key, _WORKING, work, now().cases, is_private=True))


def _verdict(rules: RuleBase, diagnosis: Diagnosis) -> Message | str:
    if diagnosis.conclusion is None:
        return Message("No diagnosis.") if diagnosis.status == "no_rule" else Message("Undecided.")
    if not rules.schema.classes:
        return conclusion_message(rules.schema, diagnosis.conclusion)
    return Message("Too little is known yet") if diagnosis.too_little_known else str(diagnosis.conclusion)


def _compared(findings: Mapping[str, object], similar: list[SimilarCase]) -> Table:
    rows: list[list[Cell]] = [["", Message("Patient"), *(case.diagnosis for case in similar)]]
    if similar:
        rows.append([Message("similarity"), "", *(f"{case.similarity:.0%}" for case in similar)])
    for name, value in findings.items():
        rows.append([name.replace("_", " "), shown_value(value), *(case.findings.get(name) or "?" for case in similar)])
    return Table(rows)
