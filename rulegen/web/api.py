"""The JSON API, for other systems. `openapi.json` describes it."""

import json
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

import orjson
from flask import Blueprint, Request, Response, g, request

from rulegen.errors import RulegenError
from rulegen.language import LANGUAGES, Message
from rulegen.rulebase import RuleBase
from rulegen.web.access import PROGRAM, open_to
from rulegen.web.site import Snapshot

PREFIX = "/api/v1"
routes = Blueprint("api", __name__, url_prefix=PREFIX)

_MOST_PATIENTS, _MOST_BYTES, _LONGEST_VALUE = 1000, 4 * 10**6, 2000


class _NoRules(RulegenError):
    status = 503


@routes.post("/diagnosis")
@open_to(PROGRAM)
def diagnose_one() -> Response:
    asked, now = _asked(), g.now
    return _reply(_diagnosis(now, _rules(now), _sent(asked, "patient"), _language(asked)))


@routes.post("/diagnoses")
@open_to(PROGRAM)
def diagnose_many() -> Response:
    asked, now = _asked(), g.now
    rules, patients, lang = _rules(now), _sent(asked, "patients"), _language(asked)
    if not isinstance(patients, list) or len(patients) > _MOST_PATIENTS:
        raise RulegenError("patients must be a list of at most {most}.", most=_MOST_PATIENTS)

    def answer(patient: object) -> dict[str, Any]:
        try:
            return _diagnosis(now, rules, patient, lang)
        except RulegenError as error:
            return {"error": error.message.render(lang)}

    return _reply({"version": rules.version, "diagnoses": list(map(answer, patients))})


@routes.get("/rules")
@open_to(PROGRAM)
def rules() -> Response:
    return Response(_rules(g.now).export("json"), mimetype="application/json")


@routes.get("/openapi.json")
@open_to(PROGRAM)
def description() -> Response:
    return Response(openapi(), mimetype="application/json")


def openapi() -> str:
    return files("rulegen.templates").joinpath("web/openapi.json").read_text(encoding="utf-8")


def refusal(status: int, reason: Message) -> Response:
    reply = _reply({"error": reason.render(_language(_asked()))}, status)
    reply.headers |= {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return reply


def example_patient(rules: RuleBase | None) -> str:
    questions = rules.consult().questions[:2] if rules else []
    return json.dumps({"patient": {each.attribute: each.choices[0] if each.choices else 1 for each in questions}})


def _diagnosis(now: Snapshot, rules: RuleBase, patient: object, lang: str) -> dict[str, Any]:
    if not isinstance(patient, dict) or not _are_cells(patient.values()):
        raise RulegenError("A patient must be an object of findings, each a short text, a number, true, false or null.")
    found = rules.diagnose(patient, lang)
    advice = None if found.too_little_known else now.office.advice.get((rules.schema.target, str(found.conclusion)))
    return vars(found) | {"advice": advice, "version": rules.version}


def _are_cells(values: Iterable[object]) -> bool:
    try:
        distinct = set(values)
    except TypeError:  # A list or an object cannot be hashed.
        return False
    return all(len(value) <= _LONGEST_VALUE for value in distinct if isinstance(value, str))


def _asked() -> Request:
    asked: Request = request._get_current_object()  # type: ignore[attr-defined]  # The proxy is slow.
    return asked


def _rules(now: Snapshot) -> RuleBase:
    if now.rules is None:
        raise _NoRules("There are no rules yet.")
    return now.rules


def _language(asked: Request) -> str:
    return lang if asked.query_string and (lang := asked.args.get("lang", "")) in LANGUAGES else "en"


def _sent(asked: Request, name: str) -> object:
    asked.max_content_length = _MOST_BYTES
    try:
        return json.loads(asked.stream.read())[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise RulegenError('Send a JSON object with "{name}" in it.', name=name) from None


def _reply(content: dict[str, Any], status: int = 200) -> Response:
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), status, content_type="application/json")
