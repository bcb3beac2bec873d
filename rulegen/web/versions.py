"""Changing the rules by hand, and going between versions."""

import threading
from dataclasses import replace
from typing import Any, NamedTuple

from flask import Blueprint, g, request, url_for

from rulegen.errors import RulegenError
from rulegen.export.wording import concluded
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.views.changes import difference_lines, review_lines
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.forms import text_of
from rulegen.web.pages import Outcome, active_rules, awaited, launched, now, page, state, visit
from rulegen.web.uploads import Upload
from rulegen.web.words import LABELS
from rulegen.web.writing import or_back

routes = Blueprint("versions", __name__, url_prefix="/rules")

_MOST_IN_A_FIELD, _MOST_CHANGES = 1000, 15
_SAVING = threading.Lock()


class Draft(NamedTuple):
    """An edit that was not stored."""

    text: str | None
    base: int  # the version that saving it may displace, or 0
    began_with: int | None = None  # if another was activated meanwhile


@routes.get("/edit")
@open_to(ADMINISTRATOR)
def edit() -> Any:
    rules, lang = now().rules, g.lang
    draft = visit().kept.pop("rules form", None) or Draft(None, (rules.version or 0) if rules else 0)
    text = draft.text
    if text is None and rules and len(rules) <= _MOST_IN_A_FIELD:
        key = "export", rules.version, lang, "text"
        text = awaited(key, Message("Exporting"), lambda: rules.export("text", lang))
    return page("edit", text=text or "", draft=draft, is_too_long=bool(rules and text is None))


@routes.post("/edit")
@open_to(ADMINISTRATOR)
def load() -> Any:
    desk, me, force, base = state().site.desk, visit(), "force" in request.form, request.form.get("base", 0, int)
    back, onward, text = url_for(".edit"), url_for("rules.listing"), request.form.get("text")
    with or_back(back):
        sent = Upload() if text is None else None
    me.keep("rules form", Draft(text, base))

    def work() -> Outcome:
        with _SAVING:
            if (active := desk.active_version() or 0) != base:
                me.keep("rules form", Draft(text, active, base))
                raise RulegenError(
                    "Version {version} became active while you were editing, so nothing was saved. "
                    "Saving again puts your rules in its place.",
                    version=active,
                )
            rules = (
                sent.read(lambda path: desk.load(path, force=force)) if sent else desk.load_text(str(text), force=force)
            )
        me.kept.pop("rules form", None)
        for line in review_lines(rules.review()):
            notices.info(line)
        return Outcome(onward, Message("Version {version} is now active.", version=rules.version))

    return launched(Message("Checking and storing the rules"), work, back)


@routes.get("/versions")
@open_to(ADMINISTRATOR)
def show() -> Any:
    key = "versions", active_rules().version, now().newest
    return page("versions", versions=awaited(key, Message("Listing the versions"), state().site.desk.versions)[::-1])


@routes.get("/versions/difference")
@open_to(ADMINISTRATOR)
def difference() -> Any:
    rules, desk = active_rules(), state().site.desk
    old, new = request.args.get("old", type=int), request.args.get("new", rules.version, int)

    def work() -> dict[str, Any]:
        found = desk.diff(old, new)
        schemas = {"old": desk.rules(found.old).schema, "new": desk.rules(found.new).schema}
        changed = [(rule, concluded(schemas["old"], was)) for was, rule in found.changed[:_MOST_CHANGES]]
        summary = list(difference_lines(replace(found, settings={})))
        summary[1:1] = (_change(name, *values) for name, values in found.settings.items())
        return {"difference": found, "summary": summary, "schemas": schemas, "changed": changed}

    found = awaited(("records", "difference", old, new), Message("Comparing the versions"), work, now().records)
    return page("difference", most=_MOST_CHANGES, **found)


@routes.post("/versions")
@open_to(ADMINISTRATOR)
def activate() -> Any:
    desk, version, back = state().site.desk, request.form.get("version", 0, int), url_for(".show")
    force = "force" in request.form

    def work() -> Outcome:
        desk.activate(version, force=force)
        return Outcome(back, Message("Version {version} is now active.", version=version))

    return launched(Message("Activating version {version}", version=version), work, back)


def _change(name: str, *values: object) -> Message:
    def shown(value: object) -> Message | str:
        if isinstance(value, bool):
            return Message("Yes") if value else Message("No")
        return text_of(value, ", ") or Message("not set")

    old, new = map(shown, values)
    return Message("{name}: {old} → {new}", name=LABELS.get(name, name), old=old, new=new)
