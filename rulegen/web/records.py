"""The records: seeing and correcting how they are read."""

import hashlib
import json
import re
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from flask import Blueprint, request, url_for

from rulegen.database.desk import Desk, Shelf
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.settings import TYPES, Settings
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.carrying import dropped, for_its_task
from rulegen.web.forms import OF_LEARNING, OF_RECORDS, as_typed, fields_for, settings_in
from rulegen.web.pages import awaited, go, now, page, state, tell, visit
from rulegen.web.writing import changed_office

if TYPE_CHECKING:
    from rulegen.records.decisions import Decision
    from rulegen.records.description import Description

routes = Blueprint("records", __name__, url_prefix="/records")

_BY_COLUMN = ("target", "exclude", "keep", "types")
_OTHERS = [name for name in OF_RECORDS if name not in _BY_COLUMN]
_COLUMNS_A_PAGE = 60
_MANY_CLASSES = 20


class Reading(NamedTuple):
    shelf: Shelf
    description: "Description | None"
    decisions: "dict[str, list[Decision]]"  # by column
    problem: Message | None
    at: str

    @property
    def has_numbers_for_classes(self) -> bool:
        classes = self.description.diagnoses if self.description else []
        numbers = sum(bool(re.fullmatch(r"-?[\d.,]+", each.value)) for each in classes[:100])
        return numbers > max(_MANY_CLASSES, 0.8 * len(classes[:100]))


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
    key = "records", table, _digest(settings)
    reading = awaited(key, Message("Reading the records"), lambda: reading_of(site.desk, table, given), now().records)
    described = {column.name: column for column in reading.description.columns} if reading.description else {}
    names = list(dict.fromkeys([*reading.decisions, *reading.shelf.columns]))
    start = min(max(request.args.get("from", 0, int), 0), max(len(names) - 1, 0))
    typed = settings | visit().kept.pop("records form", {})
    return page(
        "records",
        reading=reading,
        described=described,
        names=names,
        shown=range(start, min(start + _COLUMNS_A_PAGE, len(names))),
        was=_digest(settings),
        step=_COLUMNS_A_PAGE,
        uses=typed.get("uses") or _uses(settings),
        task=typed.get("task") or "survival" * bool(typed.get("event")),
        target=reading.description.target if reading.description else settings.get("target"),
        fields=fields_for([name for name in _OTHERS if name != "task"], typed),
    )


@routes.post("/reading")
@open_to(ADMINISTRATOR)
def correct() -> Any:
    """Turning to other columns comes here too, so that no correction is lost."""
    form, here = request.form, request.form.get("at", type=int)
    typed = dict(zip(map(as_typed, form.getlist("column")), form.getlist("use"), strict=False))
    others = {name: form.get(name, "") for name in _OTHERS}
    visit().keep("records form", others | {"uses": _uses(now().settings) | typed})
    with changed_office(_page_from(here)) as office:
        before = office.choices.get("settings", now().settings)
        target = as_typed(form.get("target", ""))
        uses = {name: use for name, use in (_uses(before) | typed).items() if name != target}
        by_column = {
            "target": target,
            "exclude": [name for name, use in uses.items() if use == "exclude"],
            "keep": [name for name, use in uses.items() if use and use != "exclude"],
            "types": {name: [use] for name, use in uses.items() if use in TYPES},
        }
        chosen = {name: value for name, value in by_column.items() if value} | settings_in(form, _OTHERS)
        Settings.of(chosen)
        if _digest(before) not in (form.get("was", _digest(before)), _digest(chosen)):
            raise RulegenError(
                "Someone changed these settings while this page was open. Applying again replaces theirs."
            )
        learning = {name: before[name] for name in OF_LEARNING if name in before}
        is_same = all(chosen.get(name) == before.get(name) for name in ("task", "event"))
        office.choices["settings"] = kept = chosen | learning if is_same else for_its_task(chosen | learning)
    visit().kept.pop("records form", None)
    if "from" not in form or _uses(kept) != _uses(before):
        tell(Message("Saved. The next build reads the records this way."))
    if lost := dropped(learning, kept):
        tell(lost, "note")
    return go(_page_from(form.get("from", here, int)))


def _digest(settings: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([settings.get(name) for name in OF_RECORDS], sort_keys=True).encode()).hexdigest()


def _page_from(column: int | None) -> str:
    return url_for(".show") + f"?from={column}" * bool(column)


def _uses(settings: dict[str, Any]) -> dict[str, str]:
    """What was chosen for each column: "keep", a type, or "exclude"."""
    types = {name: kinds[-1] for name, kinds in settings.get("types", {}).items()}
    kept, excluded = (dict.fromkeys(settings.get(use, ()), use) for use in ("keep", "exclude"))
    return kept | types | excluded
