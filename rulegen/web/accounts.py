"""Signing in, accounts, and the keys of programs."""

import re
import secrets
from datetime import date
from functools import cache
from typing import Any

from flask import Blueprint, abort, request, session, url_for
from werkzeug.security import check_password_hash, generate_password_hash

from rulegen.db.office import Account, Key
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.web import api
from rulegen.web.access import ADMINISTRATOR, ANYONE, CLINICIAN, OWNER, Visit, digest_of, open_to
from rulegen.web.jobs import faults
from rulegen.web.pages import download, go, now, page, state, tell, visit
from rulegen.web.writing import changed_office

routes = Blueprint("accounts", __name__)

_NAME = re.compile(r"[a-z0-9][a-z0-9._@-]{0,63}")
_SHORTEST_PASSWORD = 10
_THROTTLED = Message("There have been too many wrong tries. Wait 15 minutes.")


@routes.route("/sign-in", methods=["GET", "POST"])
@open_to(ANYONE)
def sign_in() -> Any:
    if (token := request.args.get("token")) is not None:
        if secrets.compare_digest(digest_of(token), digest_of(state().visits.owners_token)):
            return _begun(Visit(None, None))
        expired = Message("This link has expired. The server's window has the newest.")
        return page("sign_in", 403, problem=expired, name="")
    if request.method != "POST":
        return page("sign_in", problem=None, name="")
    name = request.form.get("name", "").strip().lower()[:64]
    if not state().throttle.allows(request.remote_addr, name):
        return page("sign_in", 429, problem=_THROTTLED, name=name)
    account = now().office.accounts.get(name)
    # A name without an account takes as long, so that the time does not tell which there are.
    is_right = check_password_hash(account.password_hash if account else _decoy(), request.form.get("password", ""))
    if not is_right or not account:
        return page("sign_in", 403, problem=Message("The name or the password is wrong."), name=name)
    state().throttle.forgive(name, request.remote_addr)
    return _begun(Visit(name, account.password_hash, account.role))


@routes.post("/sign-out")
@open_to(CLINICIAN)
def sign_out() -> Any:
    state().visits.end(session.pop("visit", None))
    if visit().name is None:  # The old link is in the browser's history.
        link = state().url + url_for(".sign_in", token=state().visits.renew_owners_token())
        faults.warning(Message("The owner has signed out. The new link is: {link}", link=link))
    return go(url_for(".sign_in"))


@routes.get("/password")
@open_to(CLINICIAN)
def password() -> Any:
    return page("password") if visit().name else go(url_for(".show"))


@routes.post("/password")
@open_to(CLINICIAN)
def change_password() -> Any:
    me = visit()
    name = me.name or abort(403)
    with changed_office(url_for(".password")) as office:
        if not state().throttle.allows(request.remote_addr, name):
            raise RulegenError("{remark}", remark=_THROTTLED)
        if not check_password_hash(str(me.password_hash), request.form.get("old", "")):
            raise RulegenError("The present password is wrong.")
        office.accounts[name] = account = Account(me.role, _hashed(request.form.get("password", "")))
    me.password_hash = account.password_hash
    state().throttle.forgive(name)
    tell(Message("The password is changed."))
    return go(url_for("general.home"))


@routes.get("/accounts")
@open_to(OWNER)
def show() -> Any:
    return page("accounts", accounts=now().office.accounts)


@routes.post("/accounts")
@open_to(OWNER)
def change() -> Any:
    form, name = request.form, request.form.get("name", "").strip().lower()
    with changed_office(url_for(".show")) as office:
        if form.get("action") == "add":
            if not _NAME.fullmatch(name):
                raise RulegenError("A name is letters and digits without spaces, and may have . _ - or @ in it.")
            if name in office.accounts:
                raise RulegenError("There is an account {name} already.", name=name)
        elif name not in office.accounts:
            abort(404)
        if form.get("action") == "remove":
            del office.accounts[name]
        else:
            role = ADMINISTRATOR if form.get("role") == ADMINISTRATOR else CLINICIAN
            is_kept = name in office.accounts and not form.get("password")
            secret = office.accounts[name].password_hash if is_kept else _hashed(form.get("password", ""))
            office.accounts[name] = Account(role, secret)
    state().throttle.forgive(name)
    if name in office.accounts:
        tell(Message("The account {name} is saved.", name=name))
    else:
        tell(Message("The account {name} is removed.", name=name))
    return go(url_for(".show"))


@routes.get("/keys")
@open_to(ADMINISTRATOR)
def keys() -> Any:
    example = api.example_patient(now().rules)
    return page("keys", keys=now().office.keys, secret=visit().kept.pop("key", None), example=example)


@routes.post("/keys")
@open_to(ADMINISTRATOR)
def change_keys() -> Any:
    with changed_office(url_for(".keys")) as office:
        if "revoke" in request.form:
            office.keys.pop(request.form["revoke"], None)
            tell(Message("The key is revoked."))
        elif name := " ".join(request.form.get("name", "").replace("\0", "").split())[:100]:
            visit().keep("key", secret := "rg_" + secrets.token_urlsafe(32))
            office.keys[digest_of(secret)] = Key(name, date.today().isoformat())
        else:
            raise RulegenError("Name the program that will use the key.")
    return go(url_for(".keys"))


@routes.get("/keys/openapi.json")
@open_to(ADMINISTRATOR)
def description() -> Any:
    return download(api.openapi(), "openapi.json")


def _begun(new: Visit) -> Any:
    lang = session.get("lang")
    state().visits.end(session.get("visit"))
    session.clear()
    session.update(visit=state().visits.begin(new), lang=lang)
    return go(url_for("general.home"))


def _hashed(password: str) -> str:
    if len(password) < _SHORTEST_PASSWORD or len(set(password)) < 5:
        raise RulegenError(
            "A password needs at least {count} characters, five of them different.", count=_SHORTEST_PASSWORD
        )
    return generate_password_hash(password)


@cache
def _decoy() -> str:
    return generate_password_hash(secrets.token_hex())
