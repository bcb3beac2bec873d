"""Synthetic primary-care records. They come from a seeded generator and describe no real patient."""

import os
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rulegen.database import Database
from rulegen.errors import RulegenError
from rulegen.rulebase import RuleBase


class _Disease(NamedTuple):
    share: float
    age: float
    symptoms: dict[str, float]  # the chance of each typical one
    tests: dict[str, tuple[float, float]]  # mean and spread, where they are not the healthy ones


_HEALTHY = {"Suhu": (36.7, 0.3), "Sistolik": (118, 11), "Trombosit": (270, 50), "Gula_Darah": (112, 20)}
_SYMPTOMS = ("Demam", "Batuk", "Pilek", "Mual", "Diare", "Nyeri_Ulu_Hati", "Sakit_Kepala", "Sering_Haus")
_DISEASES = {
    "ISPA": _Disease(0.28, 24, {"Batuk": 0.93, "Pilek": 0.85, "Demam": 0.6}, {"Suhu": (37.6, 0.6)}),
    "Hipertensi": _Disease(0.18, 58, {"Sakit_Kepala": 0.65}, {"Sistolik": (162, 13)}),
    "Gastritis": _Disease(0.15, 36, {"Nyeri_Ulu_Hati": 0.92, "Mual": 0.7}, {}),
    "Gastroenteritis": _Disease(0.12, 20, {"Diare": 0.96, "Mual": 0.55, "Demam": 0.3}, {"Suhu": (37.2, 0.5)}),
    "Diabetes": _Disease(0.10, 55, {"Sering_Haus": 0.8}, {"Gula_Darah": (270, 50), "Sistolik": (128, 12)}),
    "DBD": _Disease(
        0.09, 19, {"Demam": 0.98, "Sakit_Kepala": 0.7, "Mual": 0.5}, {"Suhu": (39.1, 0.5), "Trombosit": (78, 22)}
    ),
    "Tifoid": _Disease(
        0.08, 22, {"Demam": 0.97, "Mual": 0.6, "Sakit_Kepala": 0.6}, {"Suhu": (38.7, 0.5), "Trombosit": (205, 40)}
    ),
}
_INCIDENTAL = 0.04
_MISRECORDED = 0.02

PATIENT = dict.fromkeys(_SYMPTOMS, "Tidak") | {
    "Umur": "17",
    "Demam": "Ya",
    "Sakit_Kepala": "Ya",
    "Suhu": "39.2",
    "Sistolik": "110",
    "Gula_Darah": "104",
    "Trombosit": "85",
}


def build_demo(file: str | None = None) -> RuleBase:
    """Import the records, build, and read the rules back. The database is new, and is kept only if it is named."""
    if file is not None and ("://" in file or os.path.lexists(os.path.expanduser(file))):
        raise RulegenError(
            "The demo never uses an existing database. Give --db the name of a new file, or leave it out."
        )
    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "sintetis.csv")
        synthetic_records().to_csv(records, index=False)
        database = Database(Path(folder, "demo.db") if file is None else file)
        database.import_file(records)
        database.build()
        return database.rules()


def synthetic_records(rows: int = 600, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    names = rng.choice(list(_DISEASES), rows, p=[disease.share for disease in _DISEASES.values()])
    diseases = [_DISEASES[name] for name in names]
    records: dict[str, Any] = {
        "No_RM": [f"SINTETIS-{number:04}" for number in rng.integers(1, 2 * rows, rows)],
        "Tanggal_Kunjungan": np.datetime64("2024-01-01") + np.sort(rng.integers(366, size=rows)),
        "Jenis_Kelamin": rng.choice(["L", "P"], rows),
        "Umur": rng.normal([disease.age for disease in diseases], 12).clip(1, 90).astype(int),
        "Daerah_Tinggal": rng.choice(["Desa", "Kota", "Pesisir"], rows, p=[0.5, 0.3, 0.2]),
    }
    for symptom in _SYMPTOMS:
        chance = [disease.symptoms.get(symptom, _INCIDENTAL) for disease in diseases]
        records[symptom] = np.where(rng.random(rows) < chance, "Ya", "Tidak")
    for test, healthy in _HEALTHY.items():
        mean, spread = np.transpose([disease.tests.get(test, healthy) for disease in diseases])
        values = rng.normal(mean, spread, rows).clip(10)
        records[test] = values.round(1) if test == "Suhu" else pd.array(values.round(), "Int64")
    # A laboratory test is not ordered for everyone.
    records["Trombosit"][rng.random(rows) < np.where(records["Demam"] == "Ya", 0.05, 0.3)] = None
    records["Gula_Darah"][rng.random(rows) < np.where(records["Umur"] > 40, 0.05, 0.3)] = None
    records["Hasil_Diagnosis"] = np.where(rng.random(rows) < _MISRECORDED, rng.permutation(names), names)
    return pd.DataFrame(records)
