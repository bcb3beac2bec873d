"""Reasons, consultations, similar cases, and confirmed diagnoses."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from places import everywhere
from support import KINDS, TARGET, cases_for, fits, random_patients

import rulegen
from rulegen import RulegenError, read_rules
from rulegen.demo import PATIENT

FINDINGS = [f"{name}={value}" for name, value in PATIENT.items()]


@pytest.fixture
def rules():
    rows = [("Tidak", "Ya", 250, "Sehat"), ("Tidak", "Tidak", 90, "Sehat")] * 10
    rows += [("Ya", "Ya", 100, "DBD")] * 10 + [("Ya", "Ya", 200, "Flu")] * 10
    return rulegen.learn(pd.DataFrame(rows, columns=["Demam", "Mual", "Trombosit", TARGET]))


def test_the_reasons_for_a_diagnosis(rules):
    reasons = rules.explain({"Demam": "Ya", "Trombosit": 110})
    assert [(str(f.condition), f.value) for f in reasons.findings] == [("Demam = Ya", "Ya"), ("Trombosit > 100", 110)]
    assert (list(map(str, reasons.change.conditions)), reasons.change.conclusion) == (["Trombosit <= 100"], "DBD")
    assert reasons.ask_next is None
    assert [rules.explain(patient).ask_next for patient in ({}, {"Demam": "Ya"})] == ["Demam", "Trombosit"]


def test_the_finding_that_settles_most_need_not_be_the_first():
    text = "IF A = x AND B = x THEN P\nIF A = x THEN Q\nIF B = x THEN P\nELSE Q"
    cases = pd.DataFrame({"A": [*"xxyy"] * 10, "B": [*"xyxy"] * 10, TARGET: [*"PQPQ"] * 10})
    assert read_rules(text, cases).explain({}).ask_next == "B"


@pytest.mark.parametrize("kind", ["id3", "groups", "gini"])
@pytest.mark.parametrize("seed", range(5))
def test_the_change_that_is_named_gives_its_diagnosis(kind, seed):
    cases, settings = cases_for(kind, seed, 200, 0)
    rules = rulegen.learn(cases, **settings)
    for patient in cases[:10].to_dict("records"):
        if change := rules.explain(patient).change:
            nudge = {">": 1e-9, "<": -1e-9}
            changed = {c.attribute: c.value + nudge[c.op] if c.op in nudge else c.value for c in change.conditions}
            assert (
                rules.diagnose(patient).conclusion != rules.diagnose(patient | changed).conclusion == change.conclusion
            )


def test_a_value_outside_training_is_flagged(rules):
    patient = {"Demam": "Ya", "Trombosit": 80}
    note = "Trombosit is outside what the training cases had (90 to 250)."
    assert rules.diagnose(patient).note == rules.diagnose_all(pd.DataFrame([patient]))["note"][0] == note


def test_the_commonest_disease_is_no_finding(cli, db):
    db.build()
    out = cli("diagnose", "Jenis_Kelamin=P").out
    assert out.startswith("No diagnosis yet")
    assert "Too little is known" in out
    assert "Most worth finding out" in out


@pytest.mark.parametrize("kind", ["id3", "groups", "gini", "variance", "list", "simplified"])
@pytest.mark.parametrize("seed", range(5))
def test_a_consultation_ends_with_the_diagnosis_of_the_full_record(kind, seed):
    cases, settings = cases_for(kind if kind in KINDS else "id3", seed, 200, 0.1)
    rules = rulegen.learn(cases, **({"simplify": True} if kind == "simplified" else settings))
    if kind == "list":
        rules = read_rules("\n\n".join(rules.export().split("\n\n")[::-2]) + f"\nELSE {rules.schema.classes[0]}", cases)
    for patient in random_patients(cases, seed, 10, 0.2).to_dict("records"):
        consultation = rules.consult()
        while question := consultation.question:
            assert consultation.why() or not consultation.diagnosis.rules
            value = patient[question.attribute]
            consultation.answer(None if pd.isna(value) else value)
        found, expected = consultation.diagnosis, rules.diagnose(patient)
        assert (found.conclusion, found.confidence, found.rules) == (
            expected.conclusion,
            expected.confidence,
            expected.rules,
        )
        if kind == "id3" and None not in consultation.answers.values():
            (rule,) = [rule for rule in rules if fits(rule, patient)]
            assert set(consultation.answers) == {condition.attribute for condition in rule.conditions}


def test_a_consultation_goes_back_through_a_chain():
    consultation = read_rules("IF Demam AND Ruam = Ya THEN Campak\nIF Suhu > 38 THEN Demam = Ya").consult(
        {"Ruam": "Ya"}
    )
    assert (consultation.question.attribute, consultation.why()[0].premise) == ("Suhu", "Suhu > 38")
    with pytest.raises(RulegenError, match="must be a number"):
        consultation.answer("panas")
    consultation.answer("39,5")
    assert (consultation.question, consultation.diagnosis.conclusion) == (None, "Campak")


@pytest.mark.parametrize(
    ("lang", "typed"), [("en", "why?\nYs\nTidak\nback\nYa\n\n"), ("id", "kenapa\nYs\nTidak\nkembali\ny\ntidak tahu\n")]
)
def test_the_dialogue(cli, monkeypatch, lang, typed):
    rows = [("Tidak", "Ya", 90, "Sehat"), ("Tidak", "Tidak", 90, "Maag")] * 10
    rows += [("Ya", "Ya", 100, "DBD")] * 12 + [("Ya", "Ya", 200, "Flu"), ("Ya", "Tidak", 90, "DBD")] * 5
    pd.DataFrame(rows, columns=["Demam", "Mual", "Trombosit", TARGET]).to_csv("cases.csv", index=False)
    cli("import", "cases.csv")
    cli("build", "--algorithm", "id3")
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    status, out, err = cli("consult", "--json", "--lang", lang)
    asked = [
        line.split()[0].rstrip("?") for line in err.splitlines() if line.rstrip().endswith("?") and "'" not in line
    ]
    assert (status, asked) == (0, ["Demam", "Demam", "Demam", "Mual", "Demam", "Trombosit"])
    assert "Demam = Ya" in err
    assert (json.loads(out)["conclusion"], json.loads(out)["unknown"]) == ("DBD", ["Trombosit"])


def test_similar_cases_show_only_what_is_tested_and_no_exact_number(cli, db, records):
    rules, patient = db.build(), records.dropna().iloc[0]
    nearest, *others = db.similar(patient)
    assert (nearest.similarity, nearest.diagnosis, list(nearest.findings)) == (1, patient[TARGET], rules.tested)
    assert 1 > others[0].similarity >= others[1].similarity
    for name in set(rules.tested) & set(rules.recipe.scales):
        low, high = map(float, nearest.findings[name].split("\N{EN DASH}"))
        assert low <= patient[name] < high
        assert high - low >= np.ptp(records[name].dropna()) / 6
    assert "Similar past cases" in cli("diagnose", *FINDINGS, "--similar", "2").out
    assert db.similar({}) == []


@everywhere
def test_only_a_confirmed_consultation_becomes_a_case_and_it_lasts(db, sql):
    db.build()
    records = sql("SELECT * FROM Rekam_Medis")
    numbers = [db.save_consultation(PATIENT | {"No_RM": "RAHASIA", "Daerah_Tinggal": "RAHASIA"}) for _ in range(3)]
    assert (numbers, db.build().cases) == ([1, 2, 3], 200)
    assert db.confirm(1, "tifoid").confirmed == "Tifoid"
    with pytest.raises(RulegenError, match="add --new"):
        db.confirm(2, "Campak")
    db.confirm(2, "Campak", new=True)
    db.import_file("records.csv", replace=True)
    rules = db.build(bands="Umur=Anak < 18 <= Dewasa")
    assert (rules.cases, rules.schema.classes[0]) == (pytest.approx(202), "Campak")
    assert (sql("SELECT * FROM Rekam_Medis"), sql("SELECT count(*) FROM Kasus")) == (records, [(200,)])
    assert [(c.version, c.conclusion, c.confirmed) for c in db.consultations()] == [
        (1, "DBD", each) for each in ("Tifoid", "Campak", None)
    ]
    assert "RAHASIA" not in str(sql("SELECT * FROM rulegen_consultations"))
    assert {case.diagnosis for case in db.similar(PATIENT, 2)} == {"Tifoid", "Campak"}
    db.confirm(2, None)
    assert db.build().cases == pytest.approx(201)


@pytest.mark.parametrize("lang", ["en", "id"])
def test_saving_and_confirming_at_the_command_line(cli, db, lang):
    db.build()
    assert "rulegen confirm 1" in cli("diagnose", *FINDINGS, "--save", "--lang", lang).out
    assert cli("confirm", "1", "Tifoid", "--lang", lang).out == cli("consultations", "--lang", lang).out
    assert [cli("confirm", *words).status for words in (["9", "DBD"], ["1"], ["1", "--undo"])] == [2, 2, 0]
