"""Changing the rules by hand, and going between versions."""

from typing import Any

from flask import Blueprint, g, request, url_for

from rulegen.export.wording import concluded
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.views.changes import difference_lines, review_lines
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.building import mark_as_sample
from rulegen.web.pages import Outcome, Upload, active_rules, awaited, launched, now, page, state, visit
from rulegen.web.writing import or_back

routes = Blueprint("versions", __name__, url_prefix="/rules")

_MOST_IN_A_FIELD, _MOST_CHANGES = 1000, 15


@routes.get("/edit")
@open_to(ADMINISTRATOR)
def edit() -> Any:
    rules, lang, text = now().rules, g.lang, visit().kept.pop("rules form", None)
    if text is None and rules and len(rules) <= _MOST_IN_A_FIELD:
        text = awaited(
            ("export", rules.version, lang, "text"), Message("Exporting"), lambda: rules.export("text", lang)
        )
    return page("edit", text=text or "", is_too_long=bool(rules and text is None))


@routes.post("/edit")
@open_to(ADMINISTRATOR)
def load() -> Any:
    desk, me, snapshot, force = state().site.desk, visit(), now(), "force" in request.form
    back, onward, text = url_for(".edit"), url_for("rules.listing"), request.form.get("text")
    with or_back(back):
        sent = Upload() if text is None else None
    me.keep("rules form", text)

    def work() -> Outcome:
        rules = sent.read(lambda path: desk.load(path, force=force)) if sent else desk.load_text(str(text), force=force)
        me.kept.pop("rules form", None)
        if snapshot.has_sample or (snapshot.rules and snapshot.is_of_the_sample(snapshot.rules.version)):
            mark_as_sample(desk, rules.version)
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
        return {"difference": found, "summary": list(difference_lines(found)), "schemas": schemas, "changed": changed}

    return page(
        "difference", most=_MOST_CHANGES, **awaited(("difference", old, new), Message("Comparing the versions"), work)
    )


@routes.post("/versions")
@open_to(ADMINISTRATOR)
def activate() -> Any:
    desk, version, back = state().site.desk, request.form.get("version", 0, int), url_for(".show")

    def work() -> Outcome:
        desk.activate(version)
        return Outcome(back, Message("Version {version} is now active.", version=version))

    return launched(Message("Activating version {version}", version=version), work, back)
