"""The records: getting them in, and seeing and correcting how they are read."""

import json
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from flask import Blueprint, request, url_for

from rulegen.database.desk import Desk, Shelf
from rulegen.db.office import Office
from rulegen.db.ownership import RECORDS
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.settings import TYPES, Settings
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.forms import OF_LEARNING, OF_RECORDS, fields_for, settings_in
from rulegen.web.pages import Outcome, Upload, awaited, go, launched, now, page, state, tell, visit
from rulegen.web.writing import changed_office, or_back

if TYPE_CHECKING:
    from rulegen.records.decisions import Decision
    from rulegen.records.description import Description

routes = Blueprint("records", __name__, url_prefix="/records")

_BY_COLUMN = ("target", "exclude", "keep", "types")
_OTHERS = [name for name in OF_RECORDS if name not in _BY_COLUMN]
_COLUMNS_A_PAGE = 60


class Reading(NamedTuple):
    shelf: Shelf
    description: "Description | None"
    decisions: "dict[str, list[Decision]]"  # by column
    problem: Message | None
    at: str


def reading_of(desk: Desk, table: str | None, settings: dict[str, Any]) -> Reading:
    from rulegen.records.description import describe

    shelf, at = desk.shelf(table), time.strftime("%H:%M")
    if shelf.table is None:
        return Reading(shelf, None, {}, None, at)
    try:
        prepared = desk.prepared(table, settings=Settings.of(settings))
    except RulegenError as error:
        return Reading(shelf, None, {}, error.message, at)
    decisions: dict[str, list[Decision]] = {}
    for decision in prepared.decisions:
        decisions.setdefault(decision.column, []).append(decision)
    return Reading(shelf, describe(prepared), decisions, None, at)


@routes.get("")
@open_to(ADMINISTRATOR)
def show() -> Any:
    site, table, settings = state().site, now().table, now().settings
    given = {name: settings[name] for name in OF_RECORDS if name in settings} | {"config": site.config}
    key = "records", table, json.dumps(given, sort_keys=True)
    reading = awaited(key, Message("Reading the records"), lambda: reading_of(site.desk, table, given), False)
    described = {column.name: column for column in reading.description.columns} if reading.description else {}
    names = list(dict.fromkeys([*reading.decisions, *reading.shelf.columns]))
    start = max(request.args.get("from", 0, int), 0)
    return page(
        "records",
        reading=reading,
        described=described,
        names=names,
        shown=range(start, min(start + _COLUMNS_A_PAGE, len(names))),
        step=_COLUMNS_A_PAGE,
        uses=_uses(settings),
        target=reading.description.target if reading.description else settings.get("target"),
        fields=fields_for(_OTHERS, settings | visit().kept.pop("records form", {})),
    )


@routes.post("/reading")
@open_to(ADMINISTRATOR)
def correct() -> Any:
    form, back, before = request.form, url_for(".show"), now().settings
    uses = _uses(before) | dict(zip(map(_named, form.getlist("column")), form.getlist("use"), strict=False))
    visit().keep("records form", {name: form.get(name, "") for name in _OTHERS})
    with changed_office(back) as office:
        target = _named(form["target"]) if form.get("target") else None
        uses.pop(target or "", None)
        by_column = {
            "target": target,
            "exclude": [name for name, use in uses.items() if use == "exclude"],
            "keep": [name for name, use in uses.items() if use and use != "exclude"],
            "types": {name: [use] for name, use in uses.items() if use in TYPES},
        }
        chosen = {name: value for name, value in by_column.items() if value} | settings_in(form, _OTHERS)
        Settings.of(chosen)
        # How a class was learned says nothing of how a number or another column is to be.
        is_same = all(chosen.get(name) == before.get(name) for name in ("task", "event"))
        office.choices["settings"] = chosen | {name: before[name] for name in OF_LEARNING if name in before and is_same}
    del visit().kept["records form"]
    tell(Message("Saved. The next build reads the records this way."))
    return go(back)


@routes.post("/table")
@open_to(ADMINISTRATOR)
def choose_table() -> Any:
    """Choosing the same one reads it again."""
    back, desk = url_for(".show"), state().site.desk
    with or_back(back):
        usual, present = desk.shelf(None), desk.shelf(now().table)
        if (table := _named(request.form.get("table", ""))) not in usual.tables:
            raise RulegenError("Choose a table first.")
    with changed_office(back) as office:
        if table != present.table:
            office.choices |= {"table": None if table == usual.table else table, "settings": {}}
    state().jobs.forget("records")
    return go(back)


@routes.post("/upload")
@open_to(ADMINISTRATOR)
def upload() -> Any:
    back, desk, jobs, snapshot = url_for(".show"), state().site.desk, state().jobs, now()
    was_sample, mode = snapshot.office.choices.get("has_sample"), request.form.get("mode")
    how: dict[str, Any] = {
        "append": mode == "append" and not was_sample,
        "replace": mode == "replace" or bool(was_sample),
    }
    with or_back(back):
        sent = Upload()

    def work() -> Outcome:
        before = desk.shelf(snapshot.table).columns
        rows = sent.read(lambda path: desk.import_file(path, **how, **sent.options))
        table = None if desk.shelf(None).table == RECORDS else RECORDS
        is_alike = set(before) == set(desk.shelf(table).columns) and not was_sample
        _unconfirm_trials(desk, snapshot.office)
        with desk.office() as office:
            office.choices |= {"table": table, "has_sample": False} | ({} if is_alike else {"settings": {}})
        jobs.forget("records")
        return Outcome(back, Message("Imported {rows:row/rows} from {file}.", rows=rows, file=sent.name))

    return launched(Message("Importing {file}", file=sent.name), work, back)


@routes.post("/sample")
@open_to(ADMINISTRATOR)
def sample() -> Any:
    back, desk, jobs = url_for(".show"), state().site.desk, state().jobs

    def work() -> Outcome:
        from rulegen.demo import synthetic_records

        with tempfile.TemporaryDirectory() as folder:
            synthetic_records().to_csv(path := Path(folder, "sintetis.csv"), index=False)
            desk.import_file(path)
        with desk.office() as office:
            office.choices |= {"table": None, "has_sample": True, "settings": {}}
        jobs.forget("records")
        return Outcome(back)

    return launched(Message("Making the sample records"), work, back)


def _unconfirm_trials(desk: Desk, office: Office) -> None:
    """Consultations that were tried on the sample must not become cases among real records."""
    versions = office.choices.get("sample_versions", ())
    for saved in desk.consultations() if office.choices.get("has_sample") else ():
        if saved.confirmed and saved.version in versions:
            desk.confirm(saved.number, None)


def _uses(settings: dict[str, Any]) -> dict[str, str]:
    """What was chosen for each column: "keep", a type, or "exclude"."""
    types = {name: kinds[-1] for name, kinds in settings.get("types", {}).items()}
    return (
        dict.fromkeys(settings.get("keep", ()), "keep") | types | dict.fromkeys(settings.get("exclude", ()), "exclude")
    )


def _named(field: str) -> str:
    """A browser rewrites the line breaks in a field."""
    return field.replace("\r\n", "\n")
