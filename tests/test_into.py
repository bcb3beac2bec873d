"""Diagnosing inside the database, against diagnosing in process."""

import json

import numpy as np
import pandas as pd
import pytest
from consumers import OUTPUTS, store
from exported import KINDS, assert_agrees, awkward_rule_base, patients_for, rule_base
from places import everywhere, on_servers
from support import TARGET

import rulegen
from rulegen.export.programs import fitted


def holding(place, rules):
    db = rulegen.Database(place.location)
    db._stored(rulegen.RuleBase(rules.schema, rules.knowledge, rules.recipe, rules.settings), ("", None, None), True)
    return db


def imported(db, frame, table="Antrean"):
    frame.reset_index(drop=True).rename_axis("Urutan").to_csv("file.csv")
    db.import_file("file.csv", table, header_row=1)


def assert_as_in_process(db, table="Antrean"):
    assert db.diagnose_into(table, "Hasil") == len(db.read_table(table))
    given, found = (db.read_table(name) for name in (table, "Hasil"))
    given, found = (frame.sort_values(frame.columns[0], ignore_index=True) for frame in (given, found))
    expected = db.rules().diagnose_all(given)
    assert len(found.columns) == len(given.columns) + len(OUTPUTS)
    assert found.iloc[:, -4].tolist() == expected["conclusion"].tolist()
    np.testing.assert_allclose(found.iloc[:, -3], expected["confidence"], rtol=0, atol=1e-9)
    assert found.iloc[:, -2].tolist() == expected["status"].tolist()
    assert found.iloc[:, -4].nunique() > 1
    return found


@everywhere
def test_every_kind_agrees_also_without_a_column(place):
    for seed, kind in enumerate(KINDS):
        rules, cases = rule_base(kind, seed)
        patients = patients_for(rules, cases, seed, count=30)
        patients = patients.drop(columns=rules.tested[1:2] if rules.tree and seed % 2 else [])
        store(place, patients, "antrean")
        assert holding(place, rules).diagnose_into("antrean", f"hasil{seed}") == len(patients)
        found = [row[-4:] for row in place.sql(f"SELECT * FROM hasil{seed} ORDER BY serial")]
        assert assert_agrees(rules, patients, found) <= (0 if rules.tree else len(patients) / 2), kind


@everywhere
def test_an_imported_file_is_read_as_in_process_however_it_is_spelt(db, records):
    db.build(prune=False, merge={"Gula_Darah": {"999": "?"}})
    typed = records.astype(object)
    typed["Suhu"] = [f"{t}".replace(".", ",") + " °C" * (i % 3 == 0) for i, t in enumerate(records["Suhu"])]
    typed.loc[::5, ["Demam", "Batuk", "Sistolik", "Gula_Darah"]] = "✓", " YA", "tinggi", "999"
    typed.loc[1::7, ["Diare", "Trombosit", "Umur"]] = "é'\\%s", "1.250", "2 Th 3 Bl"
    imported(db, typed.rename(columns={"Nyeri_Ulu_Hati": "nyeri ulu  HATI", "Suhu": "suhu", "No_RM": "Status"}))
    assert list(assert_as_in_process(db).columns[-4:]) == ["conclusion", "confidence", "rulegen_status", "rule"]


@everywhere
def test_awkward_names_and_those_that_a_server_renamed_are_found(place):
    rules, cases = awkward_rule_base(("xmin", "a`b 😀", "x' -- %s :é", "panjang " * 12 + "sekali"))
    db = holding(place, rules)
    imported(db, cases.drop(columns=TARGET), 'An"tre %s')
    assert_as_in_process(db, 'AN"TRE %s')


@everywhere
def test_an_absent_column_of_ticks_is_unknown_and_not_no(place, caplog):
    cases = pd.DataFrame({"Umur": np.arange(80) % 40, "Ruam": ["v", "v", "v", None] * 20})
    cases[TARGET] = [f"{age < 18}{rash}" for age, rash in cases.itertuples(index=False)]
    db = holding(place, rulegen.learn(cases, algorithm="id3", bands={"Umur": "Anak < 18 <= Dewasa"}))
    imported(db, cases[["Umur"]])
    assert set(assert_as_in_process(db)["conclusion"]) == {"Truev", "Falsev"}
    assert "no such column: Ruam" in caplog.text


@everywhere
def test_raw_records_are_refused_and_their_cases_are_not(place, records):
    records["Tekanan_Darah"] = records.pop("Sistolik").astype(str) + "/70"
    db = rulegen.Database(place.location)
    imported(db, records, "Rekam_Medis")
    db.build()
    with pytest.raises(rulegen.RulegenError, match=r"raw records.*Tekanan_Darah.*Leave out --into"):
        db.diagnose_into("Rekam_Medis", "Hasil")
    assert_as_in_process(db, "Kasus")


def test_spellings_beyond_the_limit_are_undecided_and_counted(db, records, sql, monkeypatch, caplog):
    monkeypatch.setattr(fitted, "MOST_SPELLINGS", 3)
    db.build()
    imported(db, records.assign(Sistolik=records["Sistolik"].astype(str) + " mmHg"))
    db.diagnose_into("Antrean", "Hasil")
    ((count,),) = sql("SELECT count(*) FROM Hasil WHERE status = 'undecided'")
    assert 0 < count < len(records)
    assert f"undecided: {count}." in caplog.text


@everywhere
def test_no_table_is_replaced(db, place, cli, dump):
    db.build()
    command = "diagnose", "--db", place.location, "--table", "kasus", "--into"
    assert json.loads(cli(*command, "Hasil", "--json").out) == {"table": "Hasil", "rows": 200}
    place.sql("CREATE VIEW tampilan AS SELECT 1 AS x")
    place.sql("CREATE TABLE lain (x INTEGER)")
    before = dump()
    for name in "Hasil", "HASIL", "tampilan", "Kasus", "rekam_medis", "Aturan", "rulegen_x", " ":
        outcome = cli(*command, name)
        assert (outcome.status, outcome.out, "--into" in outcome.err) == (2, "", True), name
    assert "None of the columns" in cli(*command[:4], "lain", "--into", "Baru").err
    assert "--into needs --table" in cli(*command, "Baru", "-o", "x.csv").err
    assert dump() == before


@on_servers
def test_a_failure_half_way_leaves_no_table(db, place):
    db.build()
    fails_late = '(SELECT 1 FROM Kasus b WHERE a."No_Kasus" > 150 AND b."No_Kasus" < 3)'
    place.sql(f"CREATE VIEW antrean AS SELECT a.*, {fails_late} AS x FROM Kasus a")
    before = place.tables()
    with pytest.raises(rulegen.RulegenError, match="more than"):
        db.diagnose_into("antrean", "Hasil")
    assert place.tables() == before
