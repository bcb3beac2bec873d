import os
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from places import fresh_place
from visitors import Visitor

import rulegen
from rulegen.cli import run
from rulegen.demo import synthetic_records
from rulegen.web import create_app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile("seeded")

REFERENCE = Path(os.environ["RULEGEN_REFERENCE"]).resolve() if os.environ.get("RULEGEN_REFERENCE") else None


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """Compile once, so that no test meets the notice about it."""
    records = synthetic_records(50)
    rulegen.learn(records).diagnose_all(records)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RULEGEN_DB", raising=False)
    monkeypatch.setenv("RULEGEN_LANG", "en")


@pytest.fixture
def reference():
    if REFERENCE is None:
        pytest.skip("RULEGEN_REFERENCE does not name the folder with J48's reference outputs")
    return REFERENCE


@pytest.fixture
def records():
    """Synthetic records, also saved as records.csv."""
    frame = synthetic_records(200)
    frame.to_csv("records.csv", index=False)
    return frame


@pytest.fixture
def new_place():
    """Makes empty databases, and drops them after the test."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(fresh_place(*arguments, **options))


@pytest.fixture
def place(request, new_place):
    """rulegen.db, or each kind of database for a test that is marked `places.everywhere`."""
    return new_place(getattr(request, "param", "sqlite"), file="rulegen.db")


@pytest.fixture
def db(records, place):
    """The database, with the records imported."""
    database = rulegen.Database(place.location)
    database.import_file("records.csv")
    return database


@pytest.fixture
def sql(place):
    return place.sql


@pytest.fixture
def dump(place):
    return place.dump


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        capsys.readouterr()
        status = run(arguments)
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def app(place):
    return create_app(place.location)


@pytest.fixture
def owner(app):
    return Visitor.owner(app)


@pytest.fixture
def clinic(owner, records):
    """The owner, with the records uploaded and rules built."""
    owner.upload("/records/upload", records.to_csv(index=False))
    owner.post("/build")
    return owner
