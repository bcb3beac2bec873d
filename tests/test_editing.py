"""The expert's edit: exported, changed and hand-written rules."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import everywhere
from support import TARGET, cases_for, fits, random_patients

import rulegen
from rulegen import RulegenError, read_rules

BY_HAND = """
# Pedoman sintetis
Jika Demam = Ya
Dan Trombosit < 100
Maka DBD

jika demam = ya dan Batuk = Ya, maka ISPA
IF Batuk = Ya AND Demam != Ya THEN ISPA
"""
CHAINED = """
Jika Dehidrasi = Ya dan Diare = Ya maka Kolera
Jika Haus dan Turgor = Lambat maka Dehidrasi = Ya
Jika Minum > 3 maka Haus
"""


def diagnosed(rules, patient):
    """One patient and a batch must agree."""
    d, row = rules.diagnose(patient), rules.diagnose_all(pd.DataFrame([dict.fromkeys(rules.tested) | patient])).iloc[0]
    assert [None if pd.isna(cell) else cell for cell in row] == [
        d.conclusion, d.confidence and pytest.approx(d.confidence), d.status, ", ".join(map(str, d.rules)), d.note
    ]  # fmt: skip
    return d


@pytest.mark.parametrize(
    ("patient", "conclusion", "status", "unknown"),
    [
        ({"Demam": "Y", "Trombosit": 80, "Batuk": "Ya"}, "DBD", "weak", []),
        ({"Demam": "Tidak", "Batuk": "ya"}, "ISPA", "weak", []),
        ({"Trombosit": 200, "Batuk": "Ya"}, "ISPA", "weak", ["Demam"]),
        ({"Demam": "Ya", "Batuk": "Ya"}, None, "undecided", ["Trombosit"]),
        ({"Demam": "Ya", "Batuk": "Tidak"}, None, "undecided", ["Trombosit"]),
        ({"Demam": "Ya", "Trombosit": 100, "Batuk": "Tidak"}, None, "no_rule", []),
        ({"Demam": "Ya", "Trombosit": 100, "Batuk": "Kering"}, None, "undecided", ["Batuk"]),
        ({}, None, "undecided", ["Demam", "Trombosit", "Batuk"]),
    ],
)
def test_rules_without_any_cases(patient, conclusion, status, unknown):
    rules = read_rules(BY_HAND)
    d = diagnosed(rules, patient)
    assert (d.conclusion, d.status, d.unknown, d.confidence, d.differential) == (conclusion, status, unknown, None, {})
    assert (rules.tree, {rule.confidence for rule in rules}) == (None, {None})
    assert status != "no_rule" or d.note == "No rule applies."


@pytest.mark.parametrize(
    ("patient", "conclusion", "chain", "unknown"),
    [
        ({"Minum": 5, "Turgor": "Lambat", "Diare": "Ya"}, "Kolera", [3, 2], []),
        ({"Dehidrasi": "Ya", "Diare": "Ya", "Minum": 1}, "Kolera", [], []),
        ({"Minum": 5, "Turgor": "Cepat", "Diare": "Ya"}, "Haus", [3], []),
        ({"Minum": 1, "Diare": "Ya"}, None, [], []),
        ({"Turgor": "Lambat", "Diare": "Ya"}, None, [], ["Minum"]),
    ],
)
def test_a_conclusion_that_another_rule_tests(patient, conclusion, chain, unknown):
    rules = read_rules(CHAINED)
    d = diagnosed(rules, patient)
    assert (d.conclusion, d.chain, d.unknown) == (conclusion, chain, unknown)
    assert [r.premise for r in read_rules(rules.export())] == [r.premise for r in rules]


def test_a_diagnosis_that_another_rule_tests():
    rules = read_rules("If Fever = Yes then Disease = Dengue\nIf Disease = Dengue and Shock = Yes then Disease = DSS")
    assert [rules.diagnose({"Fever": "Yes", "Shock": shock}).conclusion for shock in ("Yes", "No")] == ["DSS", "Dengue"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rule in the text"),
        ("Jika A = x\n\nB = y\nMaka H", "Line 3: A line must start with"),
        ("Jika A = x\nJika B = y\nMaka H", "Line 2: The rule before this one has no THEN"),
        ("Jika A = x\nMaka H\nDan B = y", "Line 3: IF must come first"),
        ("#\nJika A = x", "Line 2: This rule has no THEN"),
        ("Jika A =\nMaka H", "Line 1: Write a condition"),
        ("Rule 1 (no cases)\nIF A = x\nTHEN H\nRule 2 (no cases)\nIF A = x\nIF A = x", "Line 6: The rule before"),
        ("Jika A = x\nMaka", "Line 2: Write a conclusion"),
        ('Jika A = "x\nMaka H', "Line 1: A quotation mark"),
        ("Jika A = x atau B = y maka H", "Line 1: For OR"),
        ("Jika A in {x, } maka H", "Line 1: Write a list"),
        ("Jika A > banyak maka H", "Line 1: A must be a number"),
        ("Jika A > 150.000 maka H", "Line 1: '150.000' for A can be"),
        ("Jika A = x maka B = y\nJika C = x maka D = y", "Line 2: The rules conclude both B and D"),
        ("Jika B = y maka H\nJika A = x maka B = y\nJika B = y maka A = x", "cycle: (A -> B -> A|B -> A -> B)"),
    ],
)
def test_a_mistake_names_its_line(text, message):
    with pytest.raises(RulegenError, match=message):
        read_rules(text)


def test_a_slip_against_the_cases_is_caught_and_a_new_finding_is_not(records, caplog):
    for text, message in [
        ("Jika Demm = Ya maka DBD", "Line 1: The cases have no 'Demm'. Did you mean 'Demam'"),
        ("Jika Daerah_Tinggal = Pesisr maka DBD", "Did you mean 'Pesisir'"),
        ("Jika Demam > 1 maka DBD", "Demam is not a number"),
    ]:
        with pytest.raises(RulegenError, match=message):
            read_rules(text, records)
    rules = read_rules("Jika Bercak Koplik = Ya maka Campak\nSelain itu ISPA", records)
    assert "The cases have no Bercak Koplik" in caplog.text
    assert rules.diagnose({"bercak_koplik": "ya"}).conclusion == "Campak"
    assert diagnosed(rules, {"Bercak Koplik": "Ya"}).confidence is rules.rule(1).confidence is None
    assert diagnosed(rules, {"Demam": "Ya"}).unknown == ["Bercak Koplik"]


def test_rules_are_counted_against_the_cases_and_the_expert_has_the_last_word(records):
    rules = read_rules("Jika Demam = y dan Suhu > 38,5 °C maka hipertensi\nJika Batuk = Ya maka ISPA", records)
    first = (records["Demam"] == "Ya") & (records["Suhu"] > 38.5)
    second = (records["Batuk"] == "Ya") & ~first
    for rule, fitting in zip(rules, (first, second), strict=True):
        assert (rule.cases, rule.errors) == (fitting.sum(), (records[TARGET][fitting] != rule.conclusion).sum())
    d = diagnosed(rules, {"Demam": "Ya", "Suhu": 40})
    assert (d.conclusion, d.confidence) == ("Hipertensi", rules.rule(1).confidence)
    assert 0 < d.confidence < 0.1 < max(d.differential.values())
    assert diagnosed(rules, {"Demam": "Ya", "Batuk": "Ya"}).rules == [2, 1]


def test_conflicts_unreachable_rules_and_gaps():
    review = read_rules(
        "IF Suhu > 38 THEN A\nIF Suhu > 39 AND Ruam = Ya THEN B\nIF Suhu < 37 THEN C\nIF 40 < Suhu < 30 THEN C"
    ).review()
    assert (review.conflicts, review.unreachable) == ([(1, 2)], [2, 4])
    assert [list(map(str, gap)) for gap in review.gaps] == [["Suhu <= 38", "Suhu >= 37"]]


@pytest.mark.parametrize("seed", range(15))
def test_the_review_is_that_of_trying_every_patient(seed):
    rng = np.random.default_rng(seed)
    tests = [f"{name} {op} {cut}" for name in "AB" for op in ("<", "<=", ">", ">=") for cut in (1, 2)]
    rules = read_rules("\n".join(f"IF {' AND '.join(rng.choice(tests, 2))} THEN D{rng.integers(2)}" for _ in range(5)))
    grid = [{"A": a, "B": b} for a in np.arange(0.5, 3, 0.5) for b in np.arange(0.5, 3, 0.5)]
    fitting = [[rule for rule in rules if fits(rule, patient)] for patient in grid]
    review = rules.review()
    assert review.unreachable == sorted({1, 2, 3, 4, 5} - {each[0].number for each in fitting if each})
    assert review.conflicts == sorted(
        {(f[0].number, r.number) for f in fitting for r in f if r.conclusion != f[0].conclusion}
    )
    in_a_gap = [any(fits(rulegen.Rule(0, gap, "", None, 0, None), patient) for gap in review.gaps) for patient in grid]
    assert in_a_gap == [not each for each in fitting]


AWKWARD = st.lists(
    st.sampled_from(
        [*' "{}=<>#,\\!.“≤(', "a", "B", "dan", "maka", " in ", "OR", "1", "\n", "é", "not", "Rule 1", "\t", "jika"]
    ),
    min_size=1,
    max_size=4,
).map("".join)


@settings(max_examples=150)
@given(st.lists(AWKWARD, min_size=12, max_size=12), st.sampled_from(["en", "id"]), st.sampled_from(["id3", "cart"]))
def test_exported_text_loads_back_whatever_it_holds(words, lang, algorithm):
    rng = np.random.default_rng(0)
    first, second, target = (f"{word}x{i}{word}" for i, word in enumerate(words[:3]))
    cases = pd.DataFrame({first: rng.choice(words[3:8], 60), second: rng.integers(8, size=60) * 1.125})
    cases[target] = rng.choice([*words[8:], "z"], 60)
    cases.columns = [" ".join(name.split()) for name in cases]
    verbatim = dict.fromkeys(cases.columns[::2], "verbatim")
    rules = rulegen.learn(cases, cases.columns[2], algorithm=algorithm, min_cases=1, types=verbatim, keep=list(cases))
    cases = cases[cases.iloc[:, 0].str.strip() != ""]
    loaded = read_rules(rules.export("text", lang))
    assert [(r.conditions, r.conclusion) for r in loaded] == [(r.conditions, r.conclusion) for r in rules]
    assert loaded.diagnose_all(cases)["conclusion"].equals(rules.diagnose_all(cases)["conclusion"])


@pytest.mark.parametrize("kind", ["id3", "groups", "gini", "phi", "variance", "log-rank"])
@pytest.mark.parametrize("lang", ["en", "id"])
def test_unchanged_text_gives_the_same_rules_and_answers(kind, lang):
    cases, chosen = cases_for(kind, 3, 200, 0.2)
    cases.to_csv("cases.csv", index=False)
    db, patients = rulegen.Database(), random_patients(cases, 0, missing=0.4)
    db.import_file("cases.csv")
    built = db.build(prune=False, **chosen)
    Path("rules.txt").write_text(built.export("text", lang), "utf-16", newline="\r\n")
    db.build(max_depth=1, **chosen)
    assert list(db.load("rules.txt")) == list(db.rules()) == list(built)
    pd.testing.assert_frame_equal(db.rules().diagnose_all(patients), built.diagnose_all(patients))


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
@pytest.mark.parametrize("edit", ["conclusion", "addition", "removal"])
def test_an_edit_leaves_the_other_rules_and_their_patients_alone(db, records, sql, algorithm, edit):
    built = db.build(algorithm=algorithm, bands="Umur=Anak < 18 <= Dewasa")
    head, first, *rest = built.export().split("\n\n")
    changed = {
        "conclusion": [first.rpartition("=")[0] + "= Campak"],
        "addition": ["IF Daerah_Tinggal = Gunung THEN Malaria", first],
        "removal": [],
    }[edit]
    Path("rules.txt").write_text("\n\n".join([head, *changed, *rest]))
    sql("DELETE FROM Kasus WHERE No_Kasus > 100")
    loaded, shift = db.load("rules.txt"), len(changed) - 1
    stored = db.rules()
    assert list(stored) == list(loaded)
    assert [vars(r) | {"number": r.number + shift} for r in built][1:] == list(map(vars, stored))[len(changed) :]
    patients = records.mask(np.random.default_rng(0).random(records.shape) < 0.3).assign(Daerah_Tinggal="Desa")
    untouched = 0
    for patient in patients[:60].to_dict("records"):
        before, after = built.diagnose(patient), diagnosed(stored, patient)
        if before.rules and (1 not in before.rules or edit == "addition"):
            untouched += 1
            assert (after.conclusion, after.confidence) == (before.conclusion, pytest.approx(before.confidence))
    assert untouched > 20


@everywhere
def test_the_whole_round_at_the_command_line(cli, db, place, sql, monkeypatch):
    monkeypatch.setenv("RULEGEN_DB", str(place.location))
    built = db.build()
    Path("rules.txt").write_text("IF Suhu > 39 THEN Tifoid\n" + built.export())
    out = cli("load", "rules.txt").out
    assert f"Version 2: {len(built) + 1} rules" in out
    assert "Conflict: rules 1 and" in out
    assert sql("SELECT conclusion FROM Aturan WHERE number = 1") == [("Tifoid",)]

    difference = json.loads(cli("diff", "--json").out)
    records = db.read_table("Rekam_Medis")
    moved = (built.diagnose_all(records)["conclusion"] != db.rules().diagnose_all(records)["conclusion"]).sum()
    assert (len(difference["added"]), difference["unchanged"], difference["cases_changed"]) == (1, len(built), moved)
    assert "+ 1. JIKA Suhu > 39 MAKA Tifoid" in cli("diff", "1", "2", "--lang", "id").out

    assert "stays active" in cli("build").err
    assert [(v["method"], v["is_active"]) for v in json.loads(cli("versions", "--json").out)["versions"]] == [
        ("c45", False), ("edited", True), ("c45", False)
    ]  # fmt: skip
    assert cli("activate", "1").status == 0
    assert (db.rules().version, sql("SELECT DISTINCT version FROM Aturan")) == (1, [(1,)])
    cli("activate", "2")
    assert db.build(force=True).version == db.rules().version == 4


@pytest.mark.parametrize("lang", ["en", "id"])
def test_a_chain_in_a_database_without_cases(cli, lang):
    Path("rules.txt").write_text(CHAINED)
    assert cli("load", "rules.txt", "--lang", lang).status == cli("versions", "--lang", lang).status == 0
    out = cli("diagnose", "Minum=5", "Turgor=Lambat", "Diare=Ya", "--lang", lang).out
    assert out.startswith("Diagnosis: Kolera")
    assert "3 -> 2 -> 1" in out
    assert {"en": "No rule applies.", "id": "Tidak ada aturan yang berlaku."}[lang] in cli(
        "diagnose", "Minum=1", "--lang", lang
    ).out


def test_a_rule_takes_its_share_of_the_patients_whatever_is_unknown(records):
    rules = read_rules("Jika Batuk = Ya dan Pilek = Ya dan Demam = Ya maka ISPA\nSelain itu DBD", records)
    cough, cold, fever = (records[name] == "Ya" for name in ("Batuk", "Pilek", "Demam"))
    for patient, like in [({}, cough | ~cough), ({"Batuk": "Ya", "Demam": "Ya"}, cough & fever)]:
        d = diagnosed(rules, patient)
        assert d.weights[d.rules.index(1)] == pytest.approx((cough & cold & fever)[like].mean(), abs=0.01)


def test_a_file_whose_version_was_deleted_is_an_edit_of_the_active_one(db, sql):
    text = db.build().export()
    db.build()
    sql("DELETE FROM rulegen_versions WHERE version = 1")
    assert db.load_text(text).version == 3
    with pytest.raises(RulegenError, match="no version 1"):
        db.rules(1)


def test_zero_has_no_sign():
    assert read_rules("IF Selisih > -0.0 THEN Naik").rule(1).premise == "Selisih > 0"
