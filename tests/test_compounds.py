"""Blood pressure, symptom lists and slots."""

import numpy as np
import pandas as pd
import pytest
from reading import decision, patient, prepared, read
from support import TARGET

import rulegen
from rulegen import RulegenError

YA, TIDAK = "Ya", "Tidak"


def test_blood_pressure():
    cells = ["120/80", "150 / 95 mmHg", "90/palpasi", "-", "0/0", "80/120", "110/70"]
    assert read({"Tensi": cells}) == {
        "Sistolik": [120, 150, 90, None, None, None, 110],
        "Diastolik": [80, 95, None, None, None, None, 70],
    }
    assert "(row 6)" in str(decision(prepared({"Tensi": cells}), "Tensi", "junk").reason)


@pytest.mark.parametrize("name", ["TB/BB", "Nadi/RR"])
def test_two_other_measurements_are_no_pressure(name):
    assert list(read({name: ["160/55", "80/20"]})) == [name]


def test_two_pressures_stay_apart_and_a_part_can_be_left_out():
    columns = {"TD Awal": ["120/80", "140/90"], "TD Akhir": ["110/70", "130/85"]}
    assert list(read(columns, exclude="Diastolik")) == ["Sistolik", "Sistolik (TD Akhir)", "Diastolik (TD Akhir)"]


def test_a_pressure_is_given_raw_or_in_parts():
    found = prepared({"Tensi": ["120/80", "160/100"]})
    expected = {"Sistolik": 150, "Diastolik": 95}
    assert patient(found, {"tensi": "150/95"}) == patient(found, expected) == (expected, "")
    assert patient(found, {"Tensi": "150/95", "Sistolik": 140, "Diastolik": None})[0] == expected | {"Sistolik": 140}
    with pytest.raises(RulegenError, match="Tensi must be like 120/80, not 'tinggi'"):
        patient(found, {"Tensi": "tinggi"})


def test_a_batch_keeps_the_row_of_a_bad_pressure():
    rules = rulegen.learn(pd.DataFrame({"Tensi": ["120/80", "160/80"] * 5, TARGET: ["A", "B"] * 5}))
    found = rules.diagnose_all(pd.DataFrame({"Tensi": ["tinggi", "170/90"]}))
    assert found["note"][0].startswith("Tensi must be like 120/80")
    assert found["conclusion"][1] == "B"


def test_a_list_of_complaints():
    cells = ["demam, batuk; pilek", "Batuk ,DEMAM.", "pilek\nbatuk", None, "tidak ada", "?"]
    assert read({"Keluhan": cells}) == {
        "batuk": [YA, YA, YA, TIDAK, TIDAK, None],
        "DEMAM": [YA, YA, TIDAK, TIDAK, TIDAK, None],
        "pilek": [YA, TIDAK, YA, TIDAK, TIDAK, None],
    }


@pytest.mark.parametrize(
    ("cell", "present"),
    [
        ("mual dan muntah", {"mual", "muntah"}),
        ("demam, mual, dan muntah", {"demam", "mual", "muntah"}),
        ("mual/muntah", {"mual", "muntah"}),
        ("demam sejak 3 hari, mual 2 hari", {"demam", "mual"}),
        ("mual (+), muntah (-)", {"mual"}),
        ("demam (+) muntah (-) mual(+)", {"demam", "mual"}),
        ("tidak demam; mual", {"mual"}),
        ("tidak nafsu makan", {"tidak nafsu makan"}),
        ("nyeri otot dan sendi", {"nyeri otot dan sendi"}),
        ('["mual","demam"]', {"demam", "mual"}),
        ("[]", set()),
        (["mual", "demam"], {"demam", "mual"}),
    ],
)
def test_how_complaints_are_written(cell, present):
    plain = ["demam, mual", "muntah, demam", "mual", "tidak nafsu makan, nyeri otot dan sendi"]
    assert {name for name, cells in read({"Keluhan": [*plain, cell]}).items() if cells[-1] == YA} == present
    known, remarks = patient(prepared({"Keluhan": plain}), {"Keluhan": cell})
    assert ({name for name in known if known[name] == YA}, len(known), remarks) == (present, 5, "")


def test_a_list_under_any_header_is_found_by_its_recurring_items():
    cells = ["DM, Hipertensi", "DM", "Asma; DM", "Hipertensi", "Asma"]
    assert list(read({"Riwayat": cells})) == ["Asma", "DM", "Hipertensi"]
    assert list(read({"Diagnosis Sekunder": cells * 2})) == ["Diagnosis Sekunder"]


def test_a_phrase_that_one_patient_has_is_no_attribute():
    found = prepared({"Keluhan": ["demam, batuk", "batuk", "pilek"] * 20 + ["batuk, diantar Tetangga"]})
    assert "tetangga" not in str(found.recipe).casefold() + str(found.cases.schema).casefold()
    assert decision(found, "Keluhan", "rare").count == 1


def test_a_name_in_a_slot_is_no_attribute():
    assert list(read({"Gejala 1": ["demam", "batuk"] * 30, "Gejala 2": ["Tetangga", "demam"] + [None] * 58})) == [
        "batuk",
        "demam",
    ]


def test_a_list_of_codes():
    assert read({"Gejala": ["1,2", "2", "1,10"]}) == {
        "Gejala 1": [YA, TIDAK, YA],
        "Gejala 10": [TIDAK, TIDAK, YA],
        "Gejala 2": [YA, YA, TIDAK],
    }


@pytest.mark.parametrize("names", [("Gejala I", "Gejala II"), ("Keluhan Pertama", "Keluhan Kedua"), ("G1", "G2")])
def test_other_headers_of_slots(names):
    assert list(read(dict(zip(names, (["demam", "batuk", "demam"], ["batuk", None, None]), strict=True)))) == [
        "batuk",
        "demam",
    ]


def test_a_symptom_does_not_take_the_name_of_a_column():
    assert list(read({"Demam": [YA, TIDAK], "Keluhan": ["demam, batuk", "mual"]})) == [
        "Demam", "batuk", "demam (Keluhan)", "mual"
    ]  # fmt: skip


def test_a_new_patients_complaints():
    found = prepared({"Keluhan": ["demam, batuk", "pilek", "batuk"]})
    assert patient(found, {"Keluhan": "Demam, batuk"}) == ({"batuk": YA, "demam": YA, "pilek": TIDAK}, "")
    assert patient(found, {"demam": "ya"}) == ({"demam": YA}, "")
    assert patient(found, {"Keluhan": "batuk", "pilek": "Ya"})[0] == {"batuk": YA, "demam": TIDAK, "pilek": YA}
    known, remarks = patient(found, {"Keluhan": "demamm, gatal, batuk"})
    assert known == {"batuk": YA, "pilek": TIDAK}
    assert "'demamm' in Keluhan is no symptom that the rules know. Did you mean 'demam'? 'gatal' in" in remarks


def test_slots_are_pooled_in_any_order():
    slots = {
        "Gejala_1": ["demam", "Batuk", "pilek", "batuk"],
        "Gejala_2": ["batuk", "demam", None, "-"],
        "Gejala_3": ["pilek", None, None, None],
        "Gejala_4": None,
    }
    assert read(slots) == {
        "batuk": [YA, YA, TIDAK, YA],
        "demam": [YA, YA, TIDAK, TIDAK],
        "pilek": [YA, TIDAK, YA, TIDAK],
    }
    assert patient(prepared(slots), {"Gejala_2": "pilek"})[0] == {"batuk": TIDAK, "demam": TIDAK, "pilek": YA}


@pytest.mark.parametrize(
    "values", [["Ya", "Tidak"], ["Ringan", "Sedang", "Berat"], ["a", "b", "c", "d", None], [0, 1, 2], ["v", None]]
)
@pytest.mark.parametrize("seed", range(3))
def test_numbered_symptoms_that_hold_answers_are_no_slots(values, seed):
    rng = np.random.default_rng(seed)
    columns = {f"Gejala_{i}": [values[j] for j in rng.integers(len(values), size=40)] for i in (1, 2, 3)}
    assert list(read(columns)) == list(columns)
