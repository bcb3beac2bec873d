"""Consulting in the web application: no answer is lost, or put in another's place."""

import weakref
from io import BytesIO

import pandas as pd
import pytest
from places import everywhere

import rulegen
from rulegen.database.desk import Desk
from rulegen.demo import PATIENT
from rulegen.errors import RulegenError
from rulegen.web import jobs

RULES = """
IF Demam = Ya AND Trombosit < 100 THEN DBD
IF Demam = Ya THEN Tifoid
IF Demam = Tidak AND Batuk = Ya THEN ISPA
IF Demam = Tidak AND Batuk = Tidak THEN Sehat
"""
FORM = "main form"


@pytest.fixture
def doctor(owner):
    owner.post("/rules/edit", text=RULES)
    return owner


def asked(reply):
    return reply.page.select_one("#question").text[:-1]


def findings(location="rulegen.db"):
    return {saved.number: saved.findings for saved in rulegen.Database(location).consultations()}


def field_for(reply, label):
    return reply.page.find("span", string=lambda text: text and text.startswith(label)).find_next(["input", "select"])


def changing(visitor, result):
    return visitor.get(result.page.find("a", string="Change the findings")["href"])


def test_questions_can_be_explained_mended_and_taken_back(clinic):
    first = clinic.post("/consult")
    why = clinic.get(first.request.path + first.page.find("a", string="Why?")["href"])
    assert asked(first) in why.page.select_one(".rule").text.replace("_", " ")
    second = clinic.answer(first, None)
    assert asked(second) != asked(first)
    assert "Question 2" in clinic.answer(first, None).words  # sent twice
    assert asked(clinic.get(first.request.full_path)) == asked(first)  # the browser's Back
    assert "Question 1" in clinic.submit(second, FORM, back="").words
    for _ in range(2):
        assert "Too little is known" in clinic.submit(first, FORM, finish="").words
    assert len(findings()) == 1


def test_an_answer_from_another_tab_goes_to_its_own_question_or_to_none(doctor):
    first = doctor.post("/consult")
    stale = doctor.answer(first, "Ya")
    present = doctor.answer(first, "Tidak")
    assert (asked(stale), asked(present)) == ("Trombosit", "Batuk")
    refused = doctor.answer(stale, "1")
    assert "no longer asked" in refused.words
    doctor.answer(refused, "Ya")
    assert findings() == {1: {"Demam": "Tidak", "Batuk": "Ya"}}


def test_the_form_marks_a_wrong_answer_and_outlasts_a_build(clinic):
    form = clinic.get("/consult/form")
    names = [field["name"] for field in form.page.select("input[inputmode]")]
    reply = clinic.submit(form, FORM, **{names[0]: "banyak", names[1]: "38,5"})
    assert "must be a number" in reply.page.select_one(".problem").text
    clinic.post("/build", max_depth=1)
    assert "Version 1" in clinic.submit(reply, FORM, **{names[0]: ""}).words
    assert list(findings()[1].values()) == [38.5]


@everywhere
def test_a_consultation_can_be_corrected_and_deleted_until_it_is_confirmed(doctor, place):
    form = changing(doctor, doctor.consult({"Demam": "Ya", "Trombosit": "85"}))
    field = field_for(form, "Trombosit")
    assert field["value"] == "85"
    result = doctor.submit(form, FORM, **{field["name"]: "185"})
    assert result.page.select_one(".verdict h2").text == "Tifoid"
    assert findings(place.location) == {1: {"Demam": "Ya", "Trombosit": 185}}

    doctor.post("/history/1", diagnosis="DBD")
    doctor.submit(form, FORM, **{field["name"]: ""})
    assert findings(place.location) == {1: {"Demam": "Ya", "Trombosit": 185}, 2: {"Demam": "Ya"}}
    assert "Take the confirmation back first" in doctor.post("/history/1/delete").words
    assert "2 is deleted" in doctor.submit(doctor.get("/history/2"), "form[action$=delete]").words
    doctor.consult(PATIENT)
    assert list(findings(place.location)) == [1, 3]


def test_a_correction_keeps_what_the_form_does_not_show(db, owner):
    db.build(bands={"Suhu": "Normal < 37.5 <= Panas"}, keep="Suhu", exclude="Demam", max_depth=3)
    db.save_consultation(PATIENT)
    before = findings()
    form = changing(owner, owner.get("/history/1"))
    assert len(form.page.select("main .field")) < len(before[1])
    owner.submit(form, FORM)
    assert findings() == before


def test_a_failed_save_can_be_tried_again(doctor, monkeypatch):
    def refuse(*_, **__):
        raise RulegenError("There are no rules yet.")

    with monkeypatch.context() as patch:
        patch.setattr(Desk, "save_consultation", refuse)
        unsaved = doctor.consult(PATIENT)
    assert "not saved yet" in unsaved.words
    for _ in range(2):
        assert "Consultation 1" in doctor.submit(unsaved, FORM).words
    assert len(findings()) == 1


def test_a_file_gets_no_diagnosis_where_too_little_is_known(clinic):
    patients = pd.DataFrame([PATIENT, {"Umur": "30"}]).to_csv(index=False)
    clinic.get("/patients?lang=id")
    summary = clinic.upload("/patients", patients)
    assert [bar.text for bar in summary.page.select(".bars li")] == ["DBD1"]
    found = pd.read_csv(BytesIO(clinic.get("/patients/diagnoses.csv").data))
    assert list(found.columns[-5:]) == ["kesimpulan", "keyakinan", "status", "aturan", "catatan"]
    assert found.loc[1, ["kesimpulan", "keyakinan"]].isna().all()
    assert found.loc[1, "status"] == "temuan belum cukup"


def test_a_predicted_number_is_written_as_people_do(owner):
    owner.upload("/records/upload", "Gejala,Lama\n" + "a,6.8\na,7.1\na,6.8\nb,0.1\nb,0.2\n" * 10)
    owner.post("/records/reading", target="Lama", task="regression")
    owner.post("/build")
    owner.upload("/patients", "Gejala,Kode\na,1\nb,2\n")
    found = pd.read_csv(BytesIO(owner.get("/patients/diagnoses.csv").data), dtype=str)
    assert found["conclusion"].tolist() == ["6.9", "0.15"]


def test_a_file_of_patients_and_its_exports_end_with_the_visit(clinic, records, monkeypatch):
    started, start = weakref.WeakSet(), jobs.Job.start
    monkeypatch.setattr(jobs.Job, "start", lambda job: (started.add(job), start(job)))
    clinic.upload("/patients", records[:5].to_csv(index=False))
    clinic.get("/patients/diagnoses.csv")
    assert [job for job in started if isinstance(job.value, bytes)]
    clinic.post("/sign-out")
    assert not [job for job in started if isinstance(job.value, bytes)]
