"""Rules as people really type them, and the figures that they get."""

from pathlib import Path

import pandas as pd
import pytest
from support import TARGET

import rulegen
from rulegen import RulegenError, read_rules


def wording(text):
    return [(rule.premise, rule.conclusion) for rule in read_rules(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Aturan 1 (demam berdarah): Jika Demam = Ya dan Suhu > 38 maka DBD\nAturan 2: Selain itu Flu",
        "Aturan 1 (DBD): menurut pedoman\nJika Demam = Ya,\nDan Suhu > 38;\nMaka DBD.\nSelain itu Flu.",
        "IF Demam = Ya AND Suhu > 38 THEN DBD ELSE Flu",
        "Jika Demam dan Suhu lebih dari 38 maka DBD, jika tidak maka Flu",
        "Jika (Demam = 'Ya') dan (Suhu > 38) maka DBD\nJika tidak, maka Flu",
        "Jika (Demam = \u2018Ya\u2019 dan Suhu > 38) maka DBD; selain itu Flu",
        "Jika Demam: Ya dan\nSuhu di atas 38\nmaka DBD\nOtherwise Flu",
        "If Demam is Ya and Suhu is greater than 38 then DBD else Flu",
    ],
)
def test_ways_to_type_one_rule_and_a_default(text):
    assert wording(text) == wording("IF Demam = Ya AND Suhu > 38 THEN DBD\nELSE Flu")


@pytest.mark.parametrize(
    "premise",
    [
        "Temp is not above 38",
        "NOT Suhu > 38",
        "tidak Demam = Ya",
        "tidak (Demam dan Batuk)",
        "Suhu lebih dari 38 dan kurang dari 40",
        "Umur antara 30 dan 50",
        "Demam, Batuk, dan Pilek",
        "Demam & Batuk",
        "Demam tidak ada",
    ],
)
def test_a_phrase_does_not_become_a_name(premise):
    with pytest.raises(RulegenError, match=r"Line 1: .* does not read as one name"):
        read_rules(f"Jika {premise} maka A")


def test_words_in_a_comparison_and_in_a_diagnosis():
    text = "Jika Suhu tidak lebih dari 38 maka Anemia not otherwise specified\nSelain itu Diagnosis: DBD"
    assert [conclusion for _, conclusion in wording(text)] == ["Anemia not otherwise specified", "DBD"]
    assert wording(text)[0][0] == "Suhu <= 38"


def test_two_rules_on_a_line_and_a_denial():
    typed = "Jika Demam dan tidak Batuk maka DBD. Jika Demam = Y maka Flu else if NOT Demam then Sehat"
    assert wording(typed) == [
        ("Demam = Ya AND Batuk = Tidak", "DBD"),
        ("Demam = Ya", "Flu"),
        ("Demam = Tidak", "Sehat"),
    ]


@pytest.mark.parametrize(
    ("answer", "conclusion"),
    [("+", "DBD"), ("pos", "DBD"), ("Negatif", "Lain"), ("neg", "Lain"), ("reaktif", None), ("belum diperiksa", None)],
)
def test_a_third_answer_is_not_a_no(answer, conclusion):
    rules = read_rules("Jika NS1 = Positif maka DBD\nSelain itu Lain")
    assert rules.diagnose({"NS1": answer}).conclusion == conclusion
    assert rules.consult().question.choices == ("Positif", "Negatif")


@pytest.mark.parametrize(
    ("named", "given", "conclusion"),
    [
        ("Normal", "Abnormal", "B"),
        ("Hipertensi", "Hipotensi", "B"),
        ("Tipe 1", "Tipe 2", "B"),
        ("Pesisir", "Pesisr", None),
        ("Pesisir", "Pesiisr", None),
        ("Pesisir", "ga tau", None),
    ],
)
def test_another_value_is_told_from_a_slip(named, given, conclusion):
    assert read_rules(f"Jika X = {named} maka A\nSelain itu B").diagnose({"X": given}).conclusion == conclusion


def test_a_saved_consultation_keeps_a_value_that_no_rule_names():
    Path("rules.txt").write_text("Jika Daerah = Desa dan Demam maka A\nSelain itu B")
    db = rulegen.Database()
    db.load("rules.txt")
    db.save_consultation({"Daerah": "Kota", "Demam": "tdk"})
    assert db.consultations()[0].findings == {"Daerah": "Kota", "Demam": "Tidak"}


@pytest.mark.parametrize(
    ("patient", "conclusion"),
    [
        ({"Trombosit": 50, "Syok": "Tidak"}, "DBD"),
        ({"Trombosit": 50, "Syok": "Ya", "Sadar": "Ya"}, "DSS"),
        ({"Trombosit": 50, "Syok": "Ya", "Sadar": "Tidak"}, "Kritis"),
        ({"Trombosit": 200}, "Flu"),
    ],
)
def test_a_step_of_a_chain_keeps_its_place_among_the_diagnoses(patient, conclusion):
    rules = read_rules(
        "Jika Demam dan Trombosit < 100 maka DBD\nJika DBD = Ya dan Syok maka DSS\n"
        "Jika DSS dan tidak Sadar maka Kritis\nJika Demam maka Flu"
    )
    assert rules.diagnose({"Demam": "Ya"} | patient).conclusion == conclusion


def test_what_no_rule_concludes_is_not_so():
    rules = read_rules("Jika Minum > 3 maka Dehidrasi = Ya\nJika Dehidrasi = Tidak maka Ringan")
    assert rules.diagnose({"Minum": 1}).conclusion == "Ringan"


def test_a_finding_may_have_the_name_of_a_diagnosis():
    assert wording("Jika Diare dan Mual maka Diare") == [("Diare = Ya AND Mual = Ya", "Diare")]


def test_ages_are_years_and_a_slip_of_the_unit_is_remarked_on():
    rules = read_rules("Jika Umur < 6 bulan maka Bayi\nJika Umur < 5 maka Balita\nSelain itu Lain")
    assert [rules.diagnose({"Umur": age}).conclusion for age in ("3 bulan", 3, 30)] == ["Bayi", "Balita", "Lain"]
    assert "its unit" in read_rules("Jika Trombosit < 100 maka DBD").diagnose({"Trombosit": 85000}).note
    with pytest.raises(RulegenError, match="Line 1: Write a range"):
        read_rules("Jika Umur = 20-30 maka A")


def test_what_the_cases_make_doubtful(records, caplog):
    for text, message in [("Gula_Darah > 11 mmol/L maka DBD", "in their unit"), ("Demam maka Tifod", "'Tifoid'")]:
        with pytest.raises(RulegenError, match=message):
            read_rules("Jika " + text, records)
    rules = read_rules('Jika "Diastolik" > 90 dan Suhu > 385 dan Demam = Tinggi maka Diagnosis = DBD', records)
    assert "Line 1: '385' is outside" in caplog.text
    assert "no case has Demam = Tinggi" in caplog.text
    assert (rules.schema.target, rules.cases) == (TARGET, len(records))


def test_a_rule_has_the_same_figures_with_a_default_after_it(records):
    alone, followed = (read_rules("Jika Trombosit < 100 maka DBD" + end, records) for end in ("", "\nELSE ISPA"))
    known = records["Trombosit"].dropna()
    assert alone.rule(1) == followed.rule(1)
    assert alone.rule(1).cases == pytest.approx((known < 100).mean() * len(records), rel=0.02)


@pytest.mark.parametrize("edit", ["removal", "reversal"])
def test_a_rule_of_a_list_is_recounted_when_others_reach_it(records, edit):
    cases = records.dropna(axis=1)
    built = rulegen.learn(cases, simplify=True)
    _, *blocks, default = built.export().split("\n\n")
    text = "\n\n".join([*(blocks[1:] if edit == "removal" else blocks[::-1]), default])
    rules = read_rules(text, cases, edited_from=built)
    deciding = pd.to_numeric(rules.diagnose_all(cases)["rules"])
    assert [rule.cases for rule in rules] == [(deciding == rule.number).sum() for rule in rules]


def test_rules_are_counted_against_the_records_whatever_the_last_build_made_of_them(db, records):
    db.build()
    db.build(bands="Suhu=Normal < 37.5 <= Panas")
    db.activate(1)
    Path("rules.txt").write_text("Jika Suhu > 38 maka Tifoid\nJika Demam maka Flu\nSelain itu ISPA")
    assert db.load("rules.txt").rule(1).cases == (records["Suhu"] > 38).sum()
    Path("rules.txt").write_text("Jika Demam maka Flu\nJika Suhu > 38 maka Tifoid\nSelain itu ISPA")
    db.load("rules.txt")
    assert db.diff().is_reordered
