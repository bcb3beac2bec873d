"""Writes this release's database, and the diagnoses that it gives, for later releases to be tested on.

Run it once for each release, in an empty folder. What an earlier release wrote is never changed.
"""

import json
import sqlite3
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from werkzeug.security import generate_password_hash

from rulegen.database.desk import Desk
from rulegen.db.office import Account, Key
from rulegen.demo import synthetic_records
from rulegen.web.access import CLINICIAN, digest_of

PASSWORD, KEY = "a long enough password", "a key for tests"
FIELDS = ("conclusion", "confidence", "status", "rules", "differential", "unknown")
CHAIN = "IF Syok = Ya THEN DBD\nIF Suhu > 38.5 AND Sistolik < 115 THEN Syok = Ya\n"


def raw_records(rows, seed):
    plain, rng = synthetic_records(rows, seed), np.random.default_rng(seed)
    visits, symptoms = pd.to_datetime(plain["Tanggal_Kunjungan"]), plain[["Demam", "Batuk", "Diare", "Mual"]] == "Ya"
    columns = {
        "No_RM": plain["No_RM"],
        "Tanggal_Kunjungan": visits.dt.strftime("%Y-%m-%d"),
        "Tanggal_Lahir": (visits - pd.to_timedelta(plain["Umur"] * 366, "D")).dt.strftime("%d/%m/%Y"),
        "Keluhan": [", ".join(symptoms.columns[row]).lower() or "pusing" for row in symptoms.to_numpy()],
        "Tekanan_Darah": plain["Sistolik"].astype(str) + "/" + (plain["Sistolik"] * 2 // 3).astype(str),
        "Suhu": plain["Suhu"].astype(str).str.replace(".", ",") + " °C",
        "Trombosit": plain["Trombosit"],
        "Lama_Rawat": np.ceil(rng.exponential(2 + 20 * symptoms["Demam"])).astype(int),
        "Pulang": (rng.random(rows) < 0.8).astype(int),
        "Hasil_Diagnosis": plain["Hasil_Diagnosis"],
    }
    return pd.DataFrame(columns)


def filled(file):
    db, outcome = Desk(file), ["Lama_Rawat", "Pulang"]
    raw_records(60, 0).to_csv("sintetis.csv", index=False)
    db.import_file("sintetis.csv")
    db.build(target="Lama_Rawat", task="regression", exclude=["Pulang", "Hasil_Diagnosis"])
    db.build(target="Lama_Rawat", event="Pulang", exclude=["Hasil_Diagnosis"])
    db.build(algorithm="cart", min_split=10, costs={"DBD": 3}, exclude=outcome)
    db.build(simplify=True, exclude=outcome)
    db.build(missing="impute", bands={"Umur": "Anak < 18 <= Dewasa"}, exclude=outcome)
    db.load_text(CHAIN + db.build(exclude=outcome).export())
    db.confirm(db.save_consultation({"Keluhan": "demam, mual", "Suhu": "39,1"}), "Tifoid")
    db.save_consultation({"Tekanan_Darah": "170/100"}, 3)
    with db.office() as office:
        office.accounts["dokter"] = Account(CLINICIAN, generate_password_hash(PASSWORD))
        office.keys[digest_of(KEY)] = Key("SIMRS", "2024-01-01")
        office.advice["Hasil_Diagnosis", "DBD"] = "Periksa trombosit."
    return db


def answers(rules, patients):
    return json.loads(json.dumps([[getattr(rules.diagnose(each), name) for name in FIELDS] for each in patients]))


def main():
    db, stem = filled("release.db"), Path(__file__).with_name(version("rulegen"))
    frame = raw_records(12, 1).iloc[:, 1:7].dropna(axis=1, how="all").astype(object)
    hidden = np.random.default_rng(0).random(frame.shape) < 0.3
    hidden[:4] = hidden[:, 0] = False  # Without a visit date, an age would depend on today.
    patients = [row.dropna().to_dict() for _, row in frame.mask(hidden).iterrows()]
    diagnoses = [answers(db.rules(each.version), patients) for each in db.versions()]
    lines = ["-- Synthetic records from a seeded generator. They describe no real patient."]
    with open(f"{stem}.sql", "x", encoding="utf-8") as file:
        file.write("\n".join([*lines, *sqlite3.connect("release.db").iterdump(), ""]))
    Path(f"{stem}.json").write_text(json.dumps({"patients": patients, "diagnoses": diagnoses}) + "\n")


if __name__ == "__main__":
    main()
