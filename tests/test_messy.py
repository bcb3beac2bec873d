"""A messy copy of a table gives the rules of the clean one."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from support import TARGET, assert_same_rules

import rulegen

SYMPTOMS = ["batuk", "mual", "nyeri sendi"]


def clean_table(rng, rows):
    disease = rng.integers(3, size=rows)

    def answers(yes, no):
        return np.where(rng.random(rows) < rng.uniform(0.1, 0.9, 3)[disease], yes, no)

    def measure(mean, spread):
        return rng.normal(rng.normal(mean, spread, 3)[disease], spread)

    return pd.DataFrame(
        {
            "Umur": measure(40, 10).clip(1).astype(int),
            "Jenis Kelamin": answers("L", "P"),
            "Sistolik": measure(140, 8).round(),
            "Diastolik": measure(75, 4).round(),
            **{name: answers("Ya", "Tidak") for name in (*SYMPTOMS, "Demam", "Ruam")},
            "Suhu": np.where(rng.random(rows) < 0.1, np.nan, measure(38, 0.6).round(1)),
            "Trombosit": (measure(220, 30) * 1000).round(-2),
            TARGET: np.array(["DBD", "Flu, ringan", "Tifoid"])[disease],
        }
    )


def messy_copy(clean, rng):
    rows = len(clean)

    def varied(name, spellings):
        return [rng.choice([cell] * 20 + spellings[cell]) for cell in clean[name]]

    visits = [date(2024, 1, 1) + timedelta(int(days)) for days in rng.integers(50, size=rows)]
    births = [
        date(v.year - age, v.month, v.day) - timedelta(int(rng.integers(300)))
        for v, age in zip(visits, clean["Umur"], strict=True)
    ]
    named = clean[SYMPTOMS].eq("Ya").to_numpy()
    return pd.DataFrame(
        {
            "No": range(1, rows + 1),
            "Nama Pasien": [f"Pasien {i}" for i in rng.integers(rows, size=rows)],
            "NIK": [f"9999{i:012}" for i in range(rows)],
            "Tgl Lahir": [f"{day:%d/%m/%Y}" for day in births],
            "Tgl Kunjungan": visits,
            "Jenis Kelamin": varied("Jenis Kelamin", {"L": ["Laki - Laki", "pria"], "P": ["Perempuan", "Wanita "]}),
            "Tensi": [
                f"{s:.0f}{rng.choice(['/', ' / '])}{d:.0f}" for s, d in clean[["Sistolik", "Diastolik"]].to_numpy()
            ],
            "Keluhan": [rng.choice([", ", ";"]).join(rng.permutation(np.array(SYMPTOMS)[row])) for row in named],
            "Demam": varied("Demam", {"Ya": ["ya ", "Y", "1", "True"], "Tidak": ["TIDAK", "Tdk", "T", "0"]}),
            "Ruam": clean["Ruam"].map({"Ya": "v"}),
            "Suhu": [rng.choice(["-", "?", ""]) if np.isnan(x) else f"{x} °C".replace(".", ",") for x in clean["Suhu"]],
            "Trombosit": [f"{x:,.0f}".replace(",", ".") for x in clean["Trombosit"]],
            TARGET: varied(TARGET, {name: [name.upper(), f" {name}\xa0"] for name in clean[TARGET].unique()}),
            "ICD": [rng.choice({"D": ["A90", "A91"], "F": ["J11"], "T": ["A01.0"]}[name[0]]) for name in clean[TARGET]],
            "Terapi": rng.choice(["Infus", "Istirahat"], rows),
        }
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_messy_copy_gives_the_same_rules_and_diagnoses(seed):
    rng = np.random.default_rng(seed)
    clean = clean_table(rng, rng.choice([80, 300, 1200]))
    messy, expected = messy_copy(clean, rng), rulegen.learn(clean)
    rules = rulegen.learn(messy.sample(frac=1, random_state=seed))
    assert rules.schema == expected.schema
    assert_same_rules(rules, expected)
    for patients in messy, clean:
        pd.testing.assert_frame_equal(rules.probabilities(patients), expected.probabilities(clean))
    for row in range(5):
        assert rules.diagnose(messy.iloc[row]) == rules.diagnose(clean.iloc[row])


@pytest.mark.parametrize("seed", range(3))
def test_a_long_copy_gives_the_same_rules(seed):
    clean = clean_table(np.random.default_rng(seed), 150)
    long = clean.reset_index(names="No Kasus").melt(["No Kasus", TARGET], var_name="Parameter", value_name="Nilai")
    long = long[long["Nilai"].notna() & (long["Nilai"] != "Tidak")].sample(frac=1, random_state=seed)
    assert_same_rules(rulegen.learn(long), rulegen.learn(clean[sorted(clean, key=str.casefold)]))


def test_a_messy_file_goes_through_the_database_and_leaves_no_identity_behind(cli, dump):
    rng = np.random.default_rng(0)
    clean = clean_table(rng, 200)
    messy_copy(clean, rng).to_csv("messy.csv", sep=";", index=False, encoding="cp1252")
    said = [
        cli(*command.split()) for command in ("import messy.csv", "describe", "cases", "cases --json", "build", "rules")
    ]
    assert [outcome.status for outcome in said] == [0] * 6
    assert_same_rules(rulegen.Database().rules(), rulegen.learn(clean))
    kept = [line for line in dump() if "Rekam_Medis" not in line.split("VALUES")[0]]
    assert not [text for text in (*kept, *map(str, said)) if "Pasien 1" in text or "9999000" in text]
    raw = cli("diagnose", "Tensi=150/95", "Keluhan=mual, batuk", "Tgl Lahir=5 Agustus 1990", "Tgl Kunjungan=2024-01-01")
    derived = ["Sistolik=150", "Diastolik=95", "mual=Ya", "batuk=Ya", "nyeri sendi=Tidak", "Umur=33"]
    assert (raw.status, raw) == (0, cli("diagnose", *derived))
