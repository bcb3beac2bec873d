"""The front door, and the progress of slow work."""

import time
from typing import Any

from flask import Blueprint, g, url_for

from rulegen.web.access import ADMINISTRATOR, CLINICIAN, open_to
from rulegen.web.pages import Errand, Outcome, finished, go, now, tell, visit

routes = Blueprint("general", __name__)


@routes.get("/")
@open_to(CLINICIAN)
def home() -> Any:
    return go(url_for("records.show" if now().rules is None and visit().may(ADMINISTRATOR) else "consulting.start"))


@routes.get("/jobs/<id>")
@open_to(CLINICIAN)
def outcome(id: str) -> Any:
    errand: Errand | None = visit().kept.get(f"errand {id}")
    if errand is None:
        return go(url_for(".home"))
    job = finished(errand.job)
    result: Outcome = job.value or Outcome(errand.back)
    if visit().kept.pop(f"errand {id}", None):
        if job.error or result.said:
            tell(job.error or result.said or job.title, "error" if job.error else result.kind)
        for notice in job.notices:
            tell(notice, "note")
    return go(result.url)


@routes.get("/jobs/<id>/progress")
@open_to(CLINICIAN)
def progress(id: str) -> Any:
    if (errand := visit().kept.get(id)) is None:  # Another tab has had the result.
        return {"is_done": True}
    job = errand.job
    words = job.progress.render(g.lang) if job.progress else ""
    return {"is_done": bool(job.ended), "progress": words, "seconds": int(time.monotonic() - job.began)}
