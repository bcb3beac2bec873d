"""Databases as earlier releases wrote them. If a test here fails, mend rulegen and not the files."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from releases.record import KEY, PASSWORD, answers
from visitors import Visitor

import rulegen
from rulegen.web import create_app

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.sql"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def recorded(request):
    with closing(sqlite3.connect("rulegen.db")) as connection:
        connection.executescript(request.param.read_text(encoding="utf-8"))
    return json.loads(request.param.with_suffix(".json").read_text())


def assert_same_diagnoses(db, recorded):
    patients = recorded["patients"]
    for version, expected in enumerate(recorded["diagnoses"], 1):
        rules = db.rules(version)
        for found, wanted in zip(answers(rules, patients), expected, strict=True):
            assert found == [pytest.approx(each, abs=1e-9) for each in wanted], version
        batch = rules.diagnose_all(pd.DataFrame(patients, dtype=object).fillna("?"))
        assert batch["rules"].tolist() == [", ".join(map(str, each[3])) for each in expected], version


def test_every_kind_of_rule_base_gives_the_same_diagnoses_before_and_after_a_write(recorded, caplog):
    db = rulegen.Database("rulegen.db")
    cart, edited = db.rules(3), db.rules()
    assert [db.rules(n).schema.task for n in (1, 2)] == ["regression", "survival"]
    assert json.loads(cart.export("json"))["surrogates"]
    assert (db.rules(4).tree, edited.is_edited, any(rule.concludes for rule in edited)) == (None, True, True)
    assert {step.kind for step in cart.recipe.derivations} == {"age", "pressure", "symptoms"}
    assert_same_diagnoses(db, recorded)
    assert [each.confirmed for each in db.consultations()] == ["Tifoid", None]
    built = db.build()
    assert (built.origin.derived_from, built.cases) == ("Rekam_Medis", 61)
    assert "changed by hand" not in caplog.text
    assert_same_diagnoses(db, recorded)


def test_accounts_keys_and_advice_still_work(recorded):
    doctor = Visitor(create_app("rulegen.db"))
    patient = {"patient": {"Suhu": 40, "Sistolik": 100}}
    reply = doctor.client.post("/api/v1/diagnosis", json=patient, headers={"Authorization": f"Bearer {KEY}"})
    assert (reply.json["conclusion"], reply.json["advice"]) == ("DBD", "Periksa trombosit.")
    doctor.post("/sign-in", name="dokter", password=PASSWORD)
    assert "Tifoid" in doctor.get("/history").words
