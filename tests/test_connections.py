import logging
import os
import socket
import subprocess
import sys
import traceback

import pytest
import sqlalchemy as sa
from places import on, on_servers

import rulegen
from rulegen import RulegenError


def everything_in(error):
    """Also what a traceback would leave out."""
    chained = error.__cause__ or error.__context__
    return repr(error) + "".join(traceback.format_exception_only(error)) + (everything_in(chained) if chained else "")


@pytest.fixture
def closed_port():
    with socket.socket() as ours:  # Bound but not listening, so connections are refused.
        ours.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{ours.getsockname()[1]}"


@pytest.mark.parametrize("scheme", ["postgresql", "mysql", "mariadb", "mysql+mysqldb", "other"])
@pytest.mark.parametrize(
    "form",
    [
        "://u:rahasia@{host}/db",
        "://u@{host}/db?password=rahasia",
        "://u@{host}/db?pwd=rahasia",
        "://u:rahasia@{host}/db?connect_timeout=x",
        "://u:rahasia🙂@{host}/db",
        "://{host}/db?password=rahasia@{host}",
        "://u:ra@hasia@{host}/db",
        ":/u:rahasia@{host}/db",
        "://u:rahasia/db",
        " user=u password=rahasia",
    ],
)
def test_no_error_shows_a_password(closed_port, scheme, form):
    url = scheme + form.format(host=closed_port)
    for option, use in (
        ("--db", lambda: rulegen.Database(url).build()),
        ("--source", lambda: rulegen.Database().build(source=url)),
    ):
        with pytest.raises(RulegenError, match=f"{option}|no driver") as refusal:
            use()
        assert "hasia" not in everything_in(refusal.value)
    assert os.listdir() == []


@on_servers
def test_a_password_is_neither_stored_nor_logged(db, place, new_place, caplog):
    caplog.set_level(logging.DEBUG)
    url, local = sa.make_url(place.reader()), new_place("sqlite", file="rules.db")
    in_query = url._replace(password=None).update_query_dict({"password": url.password}).render_as_string()
    for source in url, in_query:
        rules, reader = rulegen.Database(local.location).build(source=source), rulegen.Database(source)
        shown = [repr(reader), repr(reader.engine), repr(rules), rules.export("json"), caplog.text, *local.dump()]
        assert url.password not in "".join(shown)
    with pytest.raises(RulegenError, match="Cannot reach") as refusal:
        rulegen.Database(url.set(password="rahasia")).rules()
    assert "rahasia" not in everything_in(refusal.value)


@on_servers
def test_one_diagnosis_through_a_reader_needs_no_heavy_library(db, place):
    db.build()
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "rulegen", "diagnose", "Demam=Ya"],
        env=os.environ | {"RULEGEN_DB": place.reader()},
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlalchemy" in imported
    assert not imported & {"pandas", "numba", "pyarrow", "alembic"}
    assert "the rules lean to: ISPA" in done.stdout


@on("mariadb")
def test_a_url_without_a_database_can_be_read_but_not_written(db, place):
    server = rulegen.Database(place.url._replace(database=None))
    assert len(server.read_table(f"{place.url.database}.Rekam_Medis")) == 200
    with pytest.raises(RulegenError, match="No database selected"):
        server.import_file("records.csv")


def test_an_engine_with_another_driver_is_refused():
    engine = sa.create_engine("sqlite://")
    engine.dialect.driver = "other"
    with pytest.raises(RulegenError, match="URL instead"):
        rulegen.Database(engine)


@pytest.mark.parametrize(
    "url", ["postgresql://u:ra@ha/sia@host/db", "postgresql:/u:rahasia@host/db", "mysql://u:rahasia/db"]
)
def test_a_malformed_url_is_not_echoed(url):
    with pytest.raises(RulegenError, match="malformed") as refusal:
        rulegen.Database(url)
    assert "sia" not in str(refusal.value)
