"""A file of patients."""

from typing import TYPE_CHECKING, Any, NamedTuple

from flask import Blueprint, abort, g, request, url_for

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.rules.rule import NOT_REACHED
from rulegen.web.access import CLINICIAN, open_to
from rulegen.web.pages import Outcome, active_rules, awaited, download, launched, now, page, visit
from rulegen.web.uploads import Upload, reading_options
from rulegen.web.writing import or_back

if TYPE_CHECKING:
    import pandas as pd

routes = Blueprint("batch", __name__, url_prefix="/patients")

_MOST_CONCLUSIONS = 15
_TOO_LITTLE = Message("Too little is known for a firm diagnosis.")
_HEADERS = {
    "conclusion": Message("Conclusion"),
    "confidence": Message("Confidence"),
    "status": Message("Status"),
    "rules": Message("Rules"),
    "note": Message("Note"),
}
_STATUSES = {
    "ok": Message("ok"),
    "weak": Message("weak"),
    "undecided": Message("undecided"),
    "no_rule": Message("no rule"),
    "too_little_known": Message("too little known"),
}


class Batch(NamedTuple):
    id: str
    name: str
    version: int | None
    frame: Any  # the file's columns, then the diagnoses
    conclusions: list[tuple[object, int]]  # the commonest, with their counts
    doubtful: int
    withheld: int  # for too little being known


@routes.get("")
@open_to(CLINICIAN)
def show() -> Any:
    sent: Upload | None = visit().kept.get("patients file")
    held = sent if sent and sent.is_held else None
    return page("batch", tested=active_rules().tested, batch=visit().kept.get("batch"), held=held)


@routes.post("")
@open_to(CLINICIAN)
def diagnose() -> Any:
    rules, me, lang, back, options = active_rules(), visit(), g.lang, url_for(".show"), reading_options()
    me.kept.pop("batch", None)
    me.jobs.forget("batch")
    held = me.kept.pop("patients file", None)
    with or_back(back):
        sent: Upload = held if held and held.id == request.form.get("held") else Upload()

    def work() -> Outcome:
        from rulegen.export.batch import beside
        from rulegen.files import read_file

        try:
            patients = sent.read(lambda path: read_file(path, **options))
            found = rules.diagnose_all(patients, lang)
        except RulegenError as error:
            if sent.may_be_read_otherwise(error.message):
                me.keep("patients file", sent)
            else:
                sent.discard()
            raise
        sent.discard()
        withheld = _withhold(found, lang) if rules.schema.classes else 0
        counts = list(found["conclusion"].value_counts().items())[: _MOST_CONCLUSIONS * bool(rules.schema.classes)]
        doubtful, frame = int((found["status"] != "ok").sum()), beside(patients, _for_people(found, lang))
        me.keep("batch", Batch(sent.id, sent.name, rules.version, frame, counts, doubtful, withheld))
        return Outcome(back)

    return launched(Message("Diagnosing {file}", file=sent.name), work, back)


@routes.get("/diagnoses.<any(csv, xlsx):format>")
@open_to(CLINICIAN)
def fetch(format: str) -> Any:
    batch: Batch = visit().kept.get("batch") or abort(404)

    def work() -> bytes:
        from rulegen.export.batch import as_csv
        from rulegen.export.workbook import as_xlsx

        return as_xlsx(batch.frame) if format == "xlsx" else as_csv(batch.frame, for_spreadsheet=True)

    content = awaited(("batch", batch.id, format), Message("Exporting"), work, is_private=True)
    return download(content, f"diagnoses.{format}", now().is_of_the_sample(batch.version))


def _withhold(found: "pd.DataFrame", lang: str) -> int:
    """As in a consultation, a patient of whom too little is known gets no diagnosis. Return how many."""
    rows = (found["status"] == "weak") & found["note"].str.contains(_TOO_LITTLE.render(lang), regex=False)
    for name in "conclusion", "confidence", "rules":
        found[name] = found[name].mask(rows)
    found["status"] = found["status"].mask(rows, "too_little_known")
    return int(rows.sum())


def _for_people(found: "pd.DataFrame", lang: str) -> "pd.DataFrame":
    def tidy(number: Any) -> Any:
        return Message("not reached").render(lang) if number == NOT_REACHED else float(f"{number:.10g}")

    if (conclusions := found["conclusion"]).dtype != "str":
        conclusions = conclusions.map({each: tidy(each) for each in conclusions.dropna().unique()})
    statuses = found["status"].map({status: words.render(lang) for status, words in _STATUSES.items()})
    found = found.assign(conclusion=conclusions, confidence=found["confidence"].round(4), status=statuses)
    return found.rename(columns={name: words.render(lang).lower() for name, words in _HEADERS.items()})
