"""A file of patients."""

import secrets
from typing import Any, NamedTuple

from flask import Blueprint, abort, g, url_for

from rulegen.language import Message
from rulegen.web.access import CLINICIAN, open_to
from rulegen.web.pages import Outcome, Upload, active_rules, awaited, download, launched, page, visit
from rulegen.web.writing import or_back

routes = Blueprint("batch", __name__, url_prefix="/patients")

_MOST_CONCLUSIONS = 15


class Batch(NamedTuple):
    id: str
    name: str
    version: int | None
    frame: Any  # the file's columns, then the diagnoses
    conclusions: list[tuple[object, int]]  # the commonest, with their counts
    doubtful: int


@routes.get("")
@open_to(CLINICIAN)
def show() -> Any:
    return page("batch", tested=active_rules().tested, batch=visit().kept.get("batch"))


@routes.post("")
@open_to(CLINICIAN)
def diagnose() -> Any:
    rules, me, lang, back = active_rules(), visit(), g.lang, url_for(".show")
    me.kept.pop("batch", None)
    with or_back(back):
        sent = Upload()

    def work() -> Outcome:
        from rulegen.export.batch import beside
        from rulegen.files import read_file

        patients = sent.read(lambda path: read_file(path, **sent.options))
        found = rules.diagnose_all(patients, lang)
        counts = list(found["conclusion"].value_counts().items())[: _MOST_CONCLUSIONS * bool(rules.schema.classes)]
        doubtful = int((found["status"] != "ok").sum())
        me.keep(
            "batch", Batch(secrets.token_hex(), sent.name, rules.version, beside(patients, found), counts, doubtful)
        )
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

    return download(awaited(("batch", batch.id, format), Message("Exporting"), work, False), f"diagnoses.{format}")
