"""The web application. Its pages call the same use cases as the commands do."""

import secrets
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, g
from flask_wtf import CSRFProtect

from rulegen.db.locations import Location
from rulegen.export.templating import OPTIONS, WORDS
from rulegen.language import Message
from rulegen.web import (
    accounts,
    api,
    batch,
    building,
    consulting,
    filling,
    gate,
    general,
    history,
    importing,
    records,
    rules,
    study,
    versions,
)
from rulegen.web.pages import State
from rulegen.web.rewording import plain
from rulegen.web.site import Site
from rulegen.web.words import FILTERS, GLOBALS

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


def create_app(
    location: Location,
    url: str = "http://127.0.0.1",
    lang: str = "en",
    most_megabytes: int = 200,
    config: str | None = None,
) -> Flask:
    """`url` is the address at which people reach it. Signing in lasts until the application ends."""
    templates, address = Path(str(files("rulegen.templates"))), urlsplit(url)
    host = address.netloc.removesuffix(f":{address.port}")
    app = Flask("rulegen-web", root_path=str(templates), template_folder=".", static_folder="web/static")
    app.config.update(
        SECRET_KEY=secrets.token_bytes(32),
        TRUSTED_HOSTS=list(LOOPBACK) if host in LOOPBACK else [host],
        SESSION_COOKIE_NAME=f"rulegen-{address.port or address.scheme}",  # A browser shares cookies among ports.
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=address.scheme == "https",
        WTF_CSRF_CHECK_DEFAULT=False,  # The gate checks, once it knows that the sender may send anything.
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=most_megabytes * 10**6,
        MAX_FORM_MEMORY_SIZE=4 * 10**6,
        MAX_FORM_PARTS=5000,
        SEND_FILE_MAX_AGE_DEFAULT=0,
    )
    app.jinja_options = OPTIONS | {"finalize": _in_language}
    app.jinja_env.globals |= WORDS | GLOBALS
    app.jinja_env.filters |= FILTERS | {"plain": plain}
    app.extensions["rulegen"] = State(Site(location, config), lang, url)
    gate.guard(app, CSRFProtect(app))
    knowledge = records, importing, building, rules, study, versions
    for part in general, accounts, *knowledge, consulting, filling, history, batch, api:
        app.register_blueprint(part.routes)
    return app


def _in_language(value: Any) -> Any:
    return value.render(g.lang) if isinstance(value, Message) else value
