"""Learning the rules."""

from typing import Any

from flask import Blueprint, request, url_for

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.settings import Settings
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.forms import OF_LEARNING, OF_RECORDS, fields_for, of_records, settings_in
from rulegen.web.pages import Outcome, go, launched, now, page, state, tell, visit
from rulegen.web.rewording import settings_named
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
    back, onward, records = url_for(".show"), url_for("rules.listing"), url_for("records.show")
    me.keep("build form", {name: request.form.get(name, "") for name in OF_LEARNING})
    with or_back(back):
        learning = settings_in(request.form, OF_LEARNING)
        Settings.of(of_records(snapshot.settings) | learning | {"config": site.config})
        if site.desk.shelf(snapshot.table).table is None:
            if snapshot.table is None:  # Of a chosen one that is gone, that page tells.
                tell(Message("There are no records yet. Add some first."), "error")
            return go(records)

    def work() -> Outcome:
        with site.desk.office() as office:  # First, since the records may be corrected while it runs.
            present = office.choices.get("settings", snapshot.settings)
            office.choices["settings"] = chosen = of_records(present) | learning
        me.kept.pop("build form", None)
        try:
            rules = site.desk.build(snapshot.table, force=force, config=site.config, **chosen)
        except RulegenError as error:
            names_a_setting = not settings_named(error.message).isdisjoint([*OF_RECORDS, "table"])
            if not names_a_setting and "no column" not in error.message.template:
                raise
            advice = Message("Nothing was built. First mend what this page says of the records.")
            return Outcome(records, advice, "error")
        return Outcome(onward, Message("Version {version} is built.", version=rules.version))

    return launched(Message("Building the rules"), work, back, only="build")
