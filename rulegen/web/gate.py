"""What every request passes on its way in and out."""

from collections.abc import Callable
from typing import Any

from flask import Flask, Request, Response, abort, g, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, SecurityError

from rulegen.errors import RulegenError
from rulegen.language import LANGUAGES, Message
from rulegen.web import api
from rulegen.web.access import ANYONE, OWNER, PROGRAM, digest_of
from rulegen.web.jobs import reported
from rulegen.web.pages import State, go, page

_HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
]
_MOST_BYTES_OF_A_STRANGER = 10_000
_REFUSALS = {
    401: Message("Send a key, as in: Authorization: Bearer KEY"),
    403: Message("Your account may not do this."),
    404: Message("There is nothing at this address."),
    405: Message("There is nothing at this address."),
}


class _SessionsOfPages(SecureCookieSessionInterface):
    """The API goes by keys, so it need not open a cookie."""

    def open_session(self, app: Flask, request: Request) -> Any:
        return None if request.path.startswith(api.PREFIX) else super().open_session(app, request)


def guard(app: Flask, csrf: CSRFProtect) -> None:
    state: State = app.extensions["rulegen"]
    app.session_interface = _SessionsOfPages()
    serve: Callable[..., Any] = app.wsgi_app

    def with_headers(environ: Any, start: Callable[..., Any]) -> Any:
        return serve(environ, lambda status, headers, *error: start(status, headers + _HEADERS, *error))

    vars(app)["wsgi_app"] = with_headers

    @app.before_request
    def admit() -> Any:
        asked: Request = request._get_current_object()  # type: ignore[attr-defined]  # The proxy is slow.
        if isinstance(asked.routing_exception, SecurityError):
            return Response(
                "This server does not answer to that name. See: rulegen serve --help\n", 400, mimetype="text/plain"
            )
        if asked.endpoint == "static":
            return None
        g.now = now = state.site.now
        role = getattr(app.view_functions.get(asked.endpoint or ""), "role", OWNER if asked.endpoint else None)
        if role == PROGRAM or (role is None and asked.path.startswith(api.PREFIX)):
            scheme, _, key = asked.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
            return None if scheme.lower() == "bearer" and digest_of(key.strip()) in now.office.keys else abort(401)

        g.lang, g.visit = _language(asked, state.lang), state.visits.find(session.get("visit"), now.office)
        if role == ANYONE:
            asked.max_content_length = _MOST_BYTES_OF_A_STRANGER
        elif g.visit is None:
            return go(url_for("accounts.sign_in"))
        elif role and not g.visit.may(role):
            abort(403)
        csrf.protect()
        return None

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Any:
        status, reason = _failure(error)
        if request.path.startswith(api.PREFIX):
            return api.refusal(status, reason)
        g.setdefault("lang", state.lang)
        return page("error", status, reason=reason)


def _language(asked: Request, usual: str) -> str:
    if asked.args.get("lang") in LANGUAGES:
        session["lang"] = asked.args["lang"]
    return str(session.get("lang") or ("id" if asked.accept_languages.best_match(LANGUAGES) == "id" else usual))


def _failure(error: Exception) -> tuple[int, Message]:
    if isinstance(error, RulegenError):
        return getattr(error, "status", 422), error.message
    if isinstance(error, CSRFError):
        return 400, Message("This form is too old. Go back, reload the page, and send it again.")
    if not isinstance(error, HTTPException) or error.code is None:
        return 500, reported(error)
    if error.code == 413:
        most = min(request.max_content_length or 0, 10**12 if request.mimetype.startswith("multi") else 4 * 10**6)
        return 413, Message("That is too large. At most {most:g} MB can be sent.", most=most / 10**6)
    return error.code, _REFUSALS.get(error.code, Message("The request could not be understood."))
