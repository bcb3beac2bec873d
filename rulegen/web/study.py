"""The worksheet, the evaluation and the report of the active rules."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from flask import Blueprint, abort, g, request

from rulegen.blocks import Block
from rulegen.language import Message
from rulegen.settings import CRITERIA, PLOTS
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.pages import active_rules, awaited, download, now, page, state

routes = Blueprint("study", __name__, url_prefix="/rules")

DESIGNS: dict[str, tuple[Message, dict[str, Any]]] = {
    "10": (Message("{folds}-fold cross-validation", folds=10), {}),
    "5": (Message("{folds}-fold cross-validation", folds=5), {"folds": 5}),
    **{
        f"{share:.0%}"[:-1]: (Message("Test on {share:.0%} of the patients", share=share), {"holdout": share})
        for share in (0.2, 0.3)
    },
}
_RIVALS = (*CRITERIA["classification"], "simplify")
_LEVELS_ON_A_PAGE = 2


class Measured(NamedTuple):
    notes: list[Message]
    scores: list[tuple[Message | str, str]]  # the main ones, by name
    blocks: list[Block]
    tuning: list[Block]
    plots: dict[str, tuple[Message, bytes]]


@routes.get("/worksheet")
@routes.get("/worksheet.<any(xlsx, html):format>")
@open_to(ADMINISTRATOR)
def worksheet(format: str | None = None) -> Any:
    rules, desk, lang = active_rules(), state().site.desk, g.lang
    node = request.args.get("node", "").strip()[:200] or "1"
    if rules.tree is None:
        return page("no_tree")

    def work() -> Any:
        sheet = desk.worksheet(rules.version, node=node, lang=lang, depth=None if format else _LEVELS_ON_A_PAGE)
        return sheet.export(format) if format else (sheet._repr_html_(), sheet.onward)

    key = "records", "worksheet", rules.version, lang, node, format
    found = awaited(key, Message("Working out the worksheet"), work, now().cases)
    if format:
        return download(found, f"worksheet-{rules.version}.{format}", now().is_of_the_sample(rules.version))
    return page("worksheet", body=found[0], onward=found[1], node=node)


@routes.get("/evaluation")
@open_to(ADMINISTRATOR)
def evaluation() -> Any:
    query = _query()
    rivals = _RIVALS if active_rules().schema.classes else ()
    return page("evaluation", measured=_measured(query, now().cases), query=query, designs=DESIGNS, rivals=rivals)


@routes.get("/evaluation/<name>.png")
@open_to(ADMINISTRATOR)
def plot(name: str) -> Any:
    """Of the figures that its page shows, even if the cases have changed since."""
    _, picture = _measured(_query(), None).plots.get(name) or abort(404)
    return picture, {"Content-Type": "image/png"}


@routes.get("/report.html")
@open_to(ADMINISTRATOR)
def report() -> Any:
    version, desk, options = active_rules().version, state().site.desk, _options(query := _query())
    key = "records", "report", version, g.lang, *query.values()
    content = awaited(key, Message("Writing the report"), lambda: desk.report(version, **options).export(), now().cases)
    return download(content, f"report-{version}.html", now().is_of_the_sample(version))


def _query() -> dict[str, str]:
    allowed = {"design": list(DESIGNS), "compare": ["", *_RIVALS], "tuning": ["", "yes"]}
    return {name: request.args[name] if request.args.get(name) in each else each[0] for name, each in allowed.items()}


def _options(query: dict[str, str]) -> dict[str, Any]:
    return DESIGNS[query["design"]][1] | {
        "compare": query["compare"] or (),
        "tuning": bool(query["tuning"]),
        "lang": g.lang,
    }


def _measured(query: dict[str, str], basis: Hashable) -> Measured:
    version, desk, options = active_rules().version, state().site.desk, _options(query)

    def work() -> Measured:
        from rulegen.reporting import tables

        study = desk.report(version, **options)
        found, tuning = study.evaluation, study.tuning
        plots = {name: (plot.title, plot.export("png")) for name in PLOTS if (plot := study.plot_if_any(name))}
        blocks = list(tables.evaluation_blocks(found, most_in_a_matrix=0)) if found else []
        return Measured(
            study.notes,
            tables.headline(found) if found else [],
            blocks,
            [*study.tuning_design, tables.tuning_table(tuning)] if tuning else [],
            plots,
        )

    key = "records", "evaluation", version, g.lang, *query.values()
    return awaited(key, Message("Evaluating the rules"), work, basis)
