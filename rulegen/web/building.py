"""Learning the rules."""

from typing import Any

from flask import Blueprint, request, url_for

from rulegen.database.desk import Desk
from rulegen.language import Message
from rulegen.settings import Settings
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.forms import OF_LEARNING, OF_RECORDS, fields_for, settings_in
from rulegen.web.pages import Outcome, go, launched, now, page, state, tell, visit
from rulegen.web.writing import or_back

routes = Blueprint("building", __name__)

_USUAL = ["algorithm", "simplify", "max_depth", "max_rules", "min_cases", "balance"]


@routes.get("/build")
@open_to(ADMINISTRATOR)
def show() -> Any:
    if (running := state().errands.get("build")) and not running.job.ended:
        visit().keep(f"errand {running.job.id}", running)
        return go(url_for("general.outcome", id=running.job.id))
    settings = now().settings | visit().kept.pop("build form", {})
    usual, rare = fields_for(_USUAL, settings), fields_for([n for n in OF_LEARNING if n not in _USUAL], settings)
    return page("build", usual=usual, rare=rare)


@routes.post("/build")
@open_to(ADMINISTRATOR)
def build() -> Any:
    site, snapshot, me, force = state().site, now(), visit(), "force" in request.form
    back, onward = url_for(".show"), url_for("rules.listing")
    me.keep("build form", {name: request.form.get(name, "") for name in OF_LEARNING})
    with or_back(back):
        of_records = {name: value for name, value in snapshot.settings.items() if name in OF_RECORDS}
        settings = of_records | settings_in(request.form, OF_LEARNING)
        Settings.of(settings | {"config": site.config})
        if site.desk.shelf(snapshot.table).table is None:
            tell(Message("There are no records yet. Add some first."), "error")
            return go(url_for("records.show"))

    def work() -> Outcome:
        rules = site.desk.build(snapshot.table, force=force, config=site.config, **settings)
        with site.desk.office() as office:
            office.choices["settings"] = settings
        if snapshot.has_sample:
            mark_as_sample(site.desk, rules.version)
        me.kept.pop("build form", None)
        return Outcome(onward, Message("Version {version} is built.", version=rules.version))

    return launched(Message("Building the rules"), work, back, only="build")


def mark_as_sample(desk: Desk, version: int | None) -> None:
    with desk.office() as office:
        office.choices.setdefault("sample_versions", []).append(version)
