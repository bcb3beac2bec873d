"""What the pages share: the application's state, telling the user, and waiting for slow work."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

from flask import Response, abort, current_app, g, make_response, redirect, render_template, request, send_file, url_for
from werkzeug.wrappers import Response as Reply

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.web.access import ADMINISTRATOR, Throttle, Visit, Visits
from rulegen.web.jobs import Job, Jobs
from rulegen.web.rewording import plain
from rulegen.web.site import Site, Snapshot

T = TypeVar("T")

_FEW_CASES, _SECONDS_FOR_FEW = 20_000, 1.0


@dataclass(frozen=True)
class State:
    site: Site
    lang: str
    url: str
    jobs: Jobs = field(default_factory=Jobs)
    visits: Visits = field(default_factory=Visits)
    throttle: Throttle = field(default_factory=Throttle)
    errands: dict[str, "Errand"] = field(default_factory=dict)  # the latest of each that may not run twice at once


class Outcome(NamedTuple):
    """Of an action: where the user goes next, and what that page says."""

    url: str
    said: Message | None = None
    kind: str = "done"


class Errand(NamedTuple):
    job: Job
    back: str  # the page to which a failure returns


def state() -> State:
    found: State = current_app.extensions["rulegen"]
    return found


def now() -> Snapshot:
    snapshot: Snapshot = g.now
    return snapshot


def visit() -> Visit:
    found: Visit = g.visit
    return found


def page(template: str, /, status: int = 200, **fields: Any) -> Response:
    return make_response(render_template(f"web/{template}.html.jinja", status=status, **fields), status)


def go(url: str) -> Reply:
    return redirect(url, 303)


def tell(text: Message, kind: str = "done") -> None:
    visit().told.append((kind, plain(text)))


def active_rules() -> RuleBase:
    """Or else the page that says how to get some."""
    if (rules := now().rules) is None:
        abort(page("no_rules", may_build=visit().may(ADMINISTRATOR)))
    return rules


def awaited(
    key: tuple[Hashable, ...], title: Message, work: Callable[[], T], basis: Hashable = None, is_private: bool = False
) -> T:
    """The result of slow work, or else a page of progress that asks for the same address again."""
    job = finished((visit() if is_private else state()).jobs.of(key, title, work, basis))
    job.was_shown = True
    if job.error:
        raise RulegenError("{remark}", remark=job.error)
    value: T = job.value
    return value


def finished(job: Job) -> Job:
    """On few cases the answer is about to come, and a page of progress would only flicker."""
    rules = now().rules
    job.join(0 if rules and rules.cases > _FEW_CASES else _SECONDS_FOR_FEW)
    if not job.ended:
        visit().keep(job.id, Errand(job, request.path))
        abort(page("progress", 202, job=job, is_waiting=True))
    visit().kept.pop(job.id, None)
    return job


def launched(title: Message, work: Callable[[], Outcome], back: str, only: str | None = None) -> Reply:
    """Start an action that writes. While one named `only` runs, the user is shown that one instead."""
    site, errands = state().site, state().errands

    def work_and_refresh() -> Outcome:
        try:
            return work()
        finally:
            site.refresh()

    if only in errands and not errands[only].job.ended:
        tell(Message("This was started before and is still running, so it was not started again."), "note")
        errand = errands[only]
    else:
        errand = Errand(Job(title, work_and_refresh), back)
        errands |= {only: errand} if only else {}
        errand.job.start()
    visit().keep(f"errand {errand.job.id}", errand)
    return go(url_for("general.outcome", id=errand.job.id))


def download(content: str | bytes, name: str, is_synthetic: bool = False) -> Response:
    file = BytesIO(content.encode() if isinstance(content, str) else content)
    return send_file(file, None, True, "synthetic-" * is_synthetic + name)
