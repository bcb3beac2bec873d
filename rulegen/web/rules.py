"""Reading the active rules: the list, the tree, the exports and the advice."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from flask import Blueprint, abort, g, request, url_for

from rulegen.errors import RulegenError
from rulegen.export import FORMATS
from rulegen.export.wording import concluded
from rulegen.language import Message
from rulegen.rulebase import RuleBase
from rulegen.rules.outline import depth_within
from rulegen.rules.rule import Rule
from rulegen.web.access import ADMINISTRATOR, open_to
from rulegen.web.forms import as_typed
from rulegen.web.pages import active_rules, awaited, download, go, now, page, tell, visit
from rulegen.web.writing import changed_office

routes = Blueprint("rules", __name__, url_prefix="/rules")

_RULES_A_PAGE, _ENDS_AT_FIRST = 20, 12
_LONGEST_ADVICE = 1500
_MOST_NODES = 1500  # in a picture


class Index(NamedTuple):
    orders: dict[str, list[tuple[Rule, str]]]  # each rule with its words in lower case
    conclusions: list[str]


def index_of(rules: RuleBase) -> Index:
    entries = [(rule, f"{rule.premise} {concluded(rules.schema, rule)}".casefold()) for rule in rules]
    orders = {
        "number": entries,
        "confidence": sorted(entries, key=lambda entry: -(entry[0].confidence or 0)),
        "cases": sorted(entries, key=lambda entry: -entry[0].cases),
    }
    diagnoses = {str(rule.conclusion) for rule, _ in entries if not rule.concludes}
    return Index(orders, sorted(diagnoses) if rules.schema.classes else [])


@routes.get("")
@open_to(ADMINISTRATOR)
def listing() -> Any:
    rules, asked = active_rules(), request.args
    index = awaited(("index", rules.version), Message("Listing the rules"), lambda: index_of(rules))
    found, wanted = index.orders.get(asked.get("sort", "")) or index.orders["number"], asked.get("diagnosis")
    if wanted:
        found = [entry for entry in found if entry[0].conclusion == wanted and not entry[0].concludes]
    # Demam=Ya is one term, which the rules write with spaces.
    for term in re.findall(r"[^\s<>=]+(?:\s*[<>=]+\s*[^\s<>=]*)?", asked.get("q", "")[:200].casefold()):
        spaced = re.sub(r"\s*([<>=]+)\s*", r" \1 ", term)
        found = [entry for entry in found if spaced in entry[1]]
    pages = max(-(-len(found) // _RULES_A_PAGE), 1)
    number = min(max(asked.get("page", 1, int), 1), pages)
    shown = [rule for rule, _ in found[(number - 1) * _RULES_A_PAGE : number * _RULES_A_PAGE]]
    query = {name: asked[name] for name in ("q", "diagnosis", "sort") if asked.get(name)}
    return page("rules", shown=shown, count=len(found), number=number, pages=pages, query=query, index=index)


@routes.get("/tree")
@routes.get("/tree.<any(svg, png, pdf):format>")
@open_to(ADMINISTRATOR)
def tree(format: str | None = None) -> Any:
    rules, lang, here = active_rules(), g.lang, url_for(".tree")
    if rules.tree is None:
        return page("no_tree")
    toggled = frozenset(map(int, re.findall(r"\d{1,9}", request.args.get("toggled", ""))))
    node = request.args.get("node", "").strip() or "1"
    drawing = rules.draw(node=node, lang=lang)
    top, is_whole = drawing.start, "whole" in request.args
    nodes = int(rules.tree.end[top.node]) - top.node
    depth = nodes if is_whole else depth_within(rules.tree, top.node, _ENDS_AT_FIRST)
    drawing = replace(drawing, depth=depth, toggled=toggled)

    def query(toggled: frozenset[int]) -> str:
        return f"node={top.name}&toggled={'-'.join(map(str, sorted(toggled)))}" + "&whole" * is_whole

    key, title = ("tree", rules.version, lang, query(toggled), format), Message("Drawing the tree")
    if format:
        picture = awaited(key, title, lambda: drawing.export(format))
        return download(picture, f"tree-{rules.version}.{format}", now().is_of_the_sample(rules.version))
    linked = replace(drawing, link=lambda test: f"{here}?{query(toggled ^ {test})}")
    svg = awaited(key, title, lambda: linked.export("svg"))
    fields: dict[str, Any] = {"node": top.name, "shown": query(toggled), "is_whole": is_whole and not toggled}
    return page("tree", svg=svg[svg.index("<svg") :], fits=nodes <= _MOST_NODES, most=_MOST_NODES, **fields)


@routes.get("/export")
@open_to(ADMINISTRATOR)
def exports() -> Any:
    active_rules()
    return page("exports", formats=FORMATS)


@routes.get("/export/<format>")
@open_to(ADMINISTRATOR)
def export(format: str) -> Any:
    rules, lang = active_rules(), g.lang
    suffix = (FORMATS.get(format) or abort(404)).suffix
    content = awaited(("export", rules.version, lang, format), Message("Exporting"), lambda: rules.export(format, lang))
    dialect = f"-{format}" if suffix == ".sql" else ""
    return download(content, f"rules-{rules.version}{dialect}{suffix}", now().is_of_the_sample(rules.version))


@routes.get("/advice")
@open_to(ADMINISTRATOR)
def advice() -> Any:
    schema, written = active_rules().schema, now().office.advice
    texts = [(name, written.get((schema.target, name), "")) for name in schema.classes]
    chosen = min(max(request.args.get("diagnosis", 0, int), 0), len(texts) - 1)
    draft = visit().kept.pop("advice form", None)
    return page("advice", texts=texts, chosen=chosen, draft=draft, longest=_LONGEST_ADVICE)


@routes.post("/advice")
@open_to(ADMINISTRATOR)
def advise() -> Any:
    schema = active_rules().schema
    name, text, was = (
        as_typed(request.form.get(field, "")).replace("\0", "") for field in ("diagnosis", "advice", "was")
    )
    if name not in schema.classes or len(text) > _LONGEST_ADVICE:
        abort(400)
    back = url_for(".advice", diagnosis=schema.classes.index(name))
    with changed_office(back) as office:
        if office.advice.get((schema.target, name), "") not in (was, text.strip()):
            visit().keep("advice form", text)
            raise RulegenError("Someone changed this advice while you were writing. Saving again replaces theirs.")
        office.advice[schema.target, name] = text.strip()
        office.advice = {subject: words for subject, words in office.advice.items() if words}
    tell(Message("The advice for {name} is saved.", name=name))
    return go(back)
