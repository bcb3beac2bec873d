import logging
import re
import socket
from pathlib import Path

import pytest
from places import everywhere
from visitors import PASSWORD, Visitor

from rulegen.rulebase import RuleBase
from rulegen.web import access, create_app
from rulegen.web.jobs import faults

OF_CLINICIANS = re.compile(r"/($|consult|history|patients|jobs|password|sign-out)")


def routes_of(app):
    """Every method of every route but signing in and the static files, with something for each variable."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
        if rule.endpoint not in ("static", "accounts.sign_in"):
            yield from ((method, re.sub("<.*?>", "1", path)) for method in sorted(rule.methods))


def test_every_route_refuses_a_stranger(app, clinic, dump):
    stranger, before, routes = Visitor(app), dump(), list(routes_of(app))
    assert len(routes) > 100
    for method, path in routes:
        reply = stranger.client.open(path, method=method, data={"csrf_token": stranger.token})
        assert (reply.status_code, reply.location) == ((401, None) if "/api/" in path else (303, "/sign-in")), path
    assert dump() == before


@pytest.mark.parametrize("role", ["clinician", "administrator"])
def test_every_route_refuses_those_below_it(app, clinic, role):
    holder = clinic.add("dokter", role)
    for method, path in routes_of(app):
        is_open = OF_CLINICIANS.match(path) or (role == "administrator" and path != "/accounts")
        if "/api/" in path or not is_open:
            reply = holder.client.open(path, method=method, data={"csrf_token": holder.token})
            assert reply.status_code == (401 if "/api/" in path else 403), path
    assert holder.get("/consult").status_code == 200
    assert holder.get("/rules").status_code == (403 if role == "clinician" else 200)


def test_a_key_opens_no_page_and_every_form_needs_its_token(app, clinic):
    key = clinic.key()
    for method, path in routes_of(app):
        if "/api/" not in path:
            assert app.test_client().open(path, method=method, headers=key).location == "/sign-in"
            assert method != "POST" or clinic.client.post(path).status_code == 400
    assert app.test_client().post("/sign-in", data={"name": "x", "password": "y"}).status_code == 400


def test_only_this_starts_link_signs_the_owner_in(app, place):
    earlier = create_app(place.location).extensions["rulegen"].visits.owners_token
    for token in "", "é", earlier:
        assert Visitor(app).get(f"/sign-in?token={token}").status_code == 403
    assert Visitor(app).post("/sign-in", name="", password="").status_code == 403


@everywhere
def test_accounts_last_and_their_passwords_are_not_stored(owner, place, dump):
    owner.add("Dokter.Umum", "clinician")
    key = owner.key()
    assert not re.search(f"{PASSWORD}|{key['Authorization'][7:]}", "".join(dump()))
    again = Visitor(create_app(place.location))
    assert "There are no rules yet" in again.post("/sign-in", name=" dokter.umum", password=PASSWORD).words
    assert "already" in owner.post("/accounts", action="add", name="DOKTER.umum", password=PASSWORD).words
    assert "at least 10" in owner.post("/accounts", action="add", name="lain", password="short").words


def test_a_visit_ends_with_signing_out_a_new_password_removal_and_idleness(app, owner, monkeypatch):
    def is_in(visitor):
        return visitor.client.get("/history").status_code == 200

    holder, thief = owner.add("a", "administrator"), Visitor(app)
    thief.client.set_cookie("rulegen-http", holder.client.get_cookie("rulegen-http").value)
    assert is_in(thief)
    owner.post("/accounts", action="save", name="a", role="clinician")
    assert holder.get("/records").status_code == 403
    holder.post("/sign-out")
    assert not is_in(thief)

    for each in holder, thief:
        each.post("/sign-in", name="a", password=PASSWORD)
    assert "wrong" in holder.post("/password", old="a guess", password="another long password").words
    holder.post("/password", old=PASSWORD, password="another long password")
    assert (is_in(holder), is_in(thief)) == (True, False)
    owner.post("/accounts", action="remove", name="a")
    assert not is_in(holder)
    monkeypatch.setattr(access, "_IDLE_SECONDS", 0)
    assert not is_in(owner)


def test_signing_out_ends_the_owners_link_and_the_server_prints_another(app, caplog):
    link = "/sign-in?token=" + app.extensions["rulegen"].visits.owners_token
    owner = Visitor.owner(app)
    owner.add("a", "clinician").post("/sign-out")
    assert Visitor(app).get(link).request.path == "/records"
    owner.post("/sign-out")
    assert owner.get(link).status_code == 403
    (told,) = (record.msg for record in caplog.records if record.name == faults.name)
    assert owner.get(told.fields["link"]).request.path == "/records"


def test_wrong_passwords_are_throttled(app, owner):
    owner.add("a", "clinician")
    guesser = Visitor(app)
    assert [guesser.post("/sign-in", name="a", password="x").status_code for _ in range(6)] == [403] * 5 + [429]
    assert guesser.post("/sign-in", name="a", password=PASSWORD).status_code == 429
    throttle = access.Throttle()
    assert [throttle.allows("10.0.0.1", f"name{i}") for i in range(31)].count(False) == 1
    assert throttle.allows("10.0.0.2", "name1")


def test_another_host_name_is_refused_and_every_reply_has_the_policy(app, owner):
    for path in "/sign-in", "/static/app.css", "/api/v1/rules", "/nothing":
        assert owner.client.get(path, headers={"Host": "elsewhere.example"}).status_code == 400
        policy = owner.client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


def test_behind_tls_the_cookie_is_secure_and_only_that_name_is_answered(place):
    client = create_app(place.location, "https://rulegen.example").test_client()
    cookie = client.get("https://rulegen.example/sign-in").headers["Set-Cookie"]
    assert all(flag in cookie for flag in ("Secure", "HttpOnly", "SameSite=Lax"))
    assert client.get("http://localhost/sign-in").status_code == 400


def test_an_upload_past_the_limit_is_refused(place):
    owner = Visitor.owner(create_app(place.location, most_megabytes=1))
    reply = owner.upload("/records/upload", "a,b\n" * 300_000)
    assert (reply.status_code, "At most 1 MB" in reply.words) == (413, True)
    assert Visitor(owner.app).post("/sign-in", name="x" * 20_000).status_code == 413


def test_a_patients_values_reach_no_address_cookie_or_log(app, clinic, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "rulegen")
    asked = clinic.post("/consult")
    replies = [clinic.submit(asked, "form.question", answer=typed) for typed in ("tinggi-987", "987")]
    assert "987" in replies[0].words
    with clinic.client.session_transaction() as session:
        assert set(session) == {"visit", "lang", "csrf_token"}

    def fail(self, patient, lang):
        raise KeyError(patient)

    monkeypatch.setattr(RuleBase, "diagnose", fail)
    assert (
        app.test_client()
        .post("/api/v1/diagnosis", json={"patient": {"Suhu": "tinggi"}}, headers=clinic.key())
        .status_code
        == 500
    )
    assert "KeyError" in caplog.text
    assert "tinggi" not in caplog.text + "".join(
        step.request.url for reply in replies for step in (*reply.history, reply)
    )


def test_the_server_explains_a_wrong_address(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in cli("serve", "--port", str(taken.getsockname()[1])).err
    assert "without a path" in cli("serve", "--port", "0", "--url", "rulegen.example/x").err
    assert not Path("rulegen.db").exists()
    assert "65535" in cli("serve", "--port", "70000").err
