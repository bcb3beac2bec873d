"""Getting records in: a file, another table, or the sample."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, request, url_for

from rulegen.database.desk import Desk, Preview, Shelf
from rulegen.db.ownership import RECORDS
from rulegen.db.sample import SAMPLE, SAMPLE_TARGET, is_sample
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.carrying import carried_over, dropped
from rulegen.web.forms import as_typed
from rulegen.web.pages import Outcome, awaited, go, launched, now, page, state, tell, visit
from rulegen.web.site import Snapshot
from rulegen.web.uploads import GONE, Upload, reading_options
from rulegen.web.writing import or_back

routes = Blueprint("importing", __name__, url_prefix="/records")


@routes.post("/upload")
@open_to(ADMINISTRATOR)
def upload() -> Any:
    back, desk, snapshot, options = url_for("records.show"), state().site.desk, now(), reading_options()
    with or_back(back):
        sent = Upload()
    visit().keep("records file", sent)
    review = url_for(".review", id=sent.id, **options)

    def work() -> Outcome:
        shelf = desk.shelf(snapshot.table)
        if not shelf.has_records and (shelf.table is None or is_sample(shelf.table)):
            with suppress(RulegenError):  # The next page says what is wrong, and may be able to mend it.
                return Outcome(back, _imported(desk, snapshot, sent, options))
        return Outcome(review)

    return launched(Message("Importing {file}", file=sent.name), work, back)


@routes.get("/upload/<id>")
@open_to(ADMINISTRATOR)
def review(id: str) -> Any:
    sent, desk, table, options = _held(id), state().site.desk, now().table, reading_options()

    def work() -> tuple[Shelf, Preview | None, Message | None, list[str]]:
        try:
            return desk.shelf(table), sent.read(lambda path: desk.preview(path, **options)), None, sent.sheets
        except RulegenError as error:
            return desk.shelf(table), None, error.message, sent.sheets

    key, title = ("upload", id, table, *options.values()), Message("Reading {file}", file=sent.name)
    shelf, preview, problem, sheets = awaited(key, title, work, now().records, is_private=True)
    if problem and not sent.may_be_read_otherwise(problem):
        sent.discard()
        tell(problem, "error")
        return go(url_for("records.show"))
    return page("upload", sent=sent, shelf=shelf, preview=preview, problem=problem, sheets=sheets, options=options)


@routes.post("/upload/<id>")
@open_to(ADMINISTRATOR)
def decide(id: str) -> Any:
    sent, desk, snapshot, me, options = _held(id), state().site.desk, now(), visit(), reading_options()
    onward, mode = url_for("records.show"), request.form.get("mode")
    if not me.kept.pop("records file", None):  # A second click must not import it twice.
        return go(onward)
    if mode not in ("first", "append", "replace"):
        sent.discard()
        return go(onward)

    def work() -> Outcome:
        try:
            how = options | {"append": mode == "append", "replace": mode == "replace"}
            return Outcome(onward, _imported(desk, snapshot, sent, how))
        except RulegenError:
            me.keep("records file", sent)
            raise

    return launched(Message("Importing {file}", file=sent.name), work, url_for(".review", id=id, **options))


@routes.post("/table")
@open_to(ADMINISTRATOR)
def choose_table() -> Any:
    """Choosing the same one reads it again."""
    back, desk, jobs, snapshot = url_for("records.show"), state().site.desk, state().jobs, now()
    table = as_typed(request.form.get("table", ""))

    def work() -> Outcome:
        before = desk.shelf(snapshot.table)
        if table not in before.tables:
            raise RulegenError("Choose a table first.")
        if table != before.table:
            _learn_from(desk, snapshot, table, before)
        jobs.forget("records")
        return Outcome(back)

    return launched(Message("Reading the records"), work, back)


@routes.post("/sample")
@open_to(ADMINISTRATOR)
def sample() -> Any:
    back, desk, snapshot = url_for("records.show"), state().site.desk, now()

    def work() -> Outcome:
        from rulegen.demo import synthetic_records

        before = desk.shelf(snapshot.table)
        if not any(map(is_sample, before.tables)):
            with tempfile.TemporaryDirectory() as folder:
                records = synthetic_records().rename(columns={"Hasil_Diagnosis": SAMPLE_TARGET})
                records.to_csv(path := Path(folder, "sintetis.csv"), index=False)
                desk.import_file(path, SAMPLE)
        _learn_from(desk, snapshot, SAMPLE, before)
        return Outcome(back)

    return launched(Message("Making the sample records"), work, back)


def _held(id: str) -> Upload:
    sent: Upload | None = visit().kept.get("records file")
    if sent is None or sent.id != id or not sent.is_held:
        tell(GONE, "note")
        abort(go(url_for("records.show")))
    return sent


def _imported(desk: Desk, snapshot: Snapshot, sent: Upload, how: dict[str, Any]) -> Message:
    before = desk.shelf(snapshot.table)
    rows = sent.read(lambda path: desk.import_file(path, **how))
    sent.discard()
    _learn_from(desk, snapshot, RECORDS, before)
    return Message("Imported {rows:row/rows} from {file}.", rows=rows, file=sent.name)


def _learn_from(desk: Desk, snapshot: Snapshot, table: str, before: Shelf) -> None:
    usual, columns = desk.shelf(None).table, desk.shelf(table).columns
    with desk.office() as office:
        # What was tried on the sample says nothing of real records.
        settings = {} if is_sample(before.table) else office.choices.get("settings", snapshot.settings)
        kept = {"target": SAMPLE_TARGET} if is_sample(table) else carried_over(settings, before.columns, columns)
        office.choices |= {"table": None if table == usual else table, "settings": kept}
    if lost := dropped(settings, kept):
        notices.info(lost)
