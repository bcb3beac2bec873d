import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import rulegen
from rulegen.cli.program import program
from rulegen.demo import PATIENT

FINDINGS = [f"{name}={value}" for name, value in PATIENT.items()]


def test_the_main_job(cli, records):
    assert cli("import", "records.csv") == (0, "Imported 200 rows into Rekam_Medis.\n", "")
    built = cli("build")
    assert "from 200 cases in Kasus, derived from Rekam_Medis" in built.out
    assert "Left out: No_RM" in built.err
    rules = rulegen.Database().rules()
    assert cli("rules", "--lang", "id") == (0, rules.export("text", "id"), "")
    assert json.loads(cli("rules", "--format", "json").out) == json.loads(rules.export("json"))
    assert cli("diagnose", *FINDINGS).out.startswith("Diagnosis: DBD (confidence")
    assert json.loads(cli("diagnose", "--json", *FINDINGS).out).items() >= vars(rules.diagnose(PATIENT)).items()


def test_flags_reach_the_settings(cli, db):
    summary = json.loads(cli("build", "--no-prune", "--min-cases", "5", "--exclude", "Umur,Mual", "--json").out)
    settings = db.rules().settings
    assert (settings.prune, settings.min_cases, summary["left_out"]["Mual"]) == (False, 5, "excluded")


def test_a_build_says_how_many_records_have_no_case(cli, db, records):
    records.head(180).to_csv("cases.csv", index=False)
    cli("import", "cases.csv", "--table", "Kasus")
    assert "Records in Rekam_Medis without a case: 20.\nTo learn from the records instead" in cli("build").out


@pytest.mark.parametrize("source", [("--file", "records.csv"), ("--table", "Rekam_Medis")])
def test_a_batch_is_the_input_with_columns_added(cli, db, records, source):
    expected = db.build().diagnose_all(records)
    assert cli("diagnose", *source, "-o", "out.csv")[:2] == (0, "")
    found = pd.read_csv("out.csv", dtype=str)
    pd.testing.assert_frame_equal(found[records.columns], pd.read_csv("records.csv", dtype=str))
    assert found["conclusion"].equals(expected["conclusion"])
    assert [row["confidence"] for row in json.loads(cli("diagnose", *source, "--json").out)] == list(
        expected["confidence"]
    )


def test_a_table_with_binary_cells(cli, db, sql):
    db.build()
    sql("CREATE TABLE Antrean AS SELECT 39 AS Suhu, x'ffd8' AS foto")
    assert '39,"ffd8",' in cli("diagnose", "--table", "Antrean").out
    assert json.loads(cli("diagnose", "--table", "Antrean", "--json").out)[0]["foto"] == "ffd8"


def test_a_batch_overwrites_no_column_and_runs_no_formula(cli, db):
    db.build()
    Path("in.csv").write_text("Suhu,Status,note,@x\n39,kawin,=1+1,-5\n37,,+,-2+3\n")
    cli("diagnose", "--file", "in.csv", "-o", "out.csv")
    found = pd.read_csv("out.csv", dtype=str)
    assert list(found.columns[1:]) == [
        "Status",
        "note",
        "'@x",
        "conclusion",
        "confidence",
        "rulegen_status",
        "rules",
        "rulegen_note",
    ]
    assert found[["note", "'@x"]].to_numpy().tolist() == [["'=1+1", "-5"], ["+", "'-2+3"]]


@pytest.mark.parametrize("lang", ["en", "id"])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("build --table Rekam_Medik", "'Rekam_Medis'?"),
        ("build --table Kosong", "Kosong"),
        ("build --target Penyakit", "'Penyakit'"),
        ("build --min-cases banyak", "--min-cases"),
        ("build --min-case 3", "'--min-cases'?"),
        ("build --db missing.db", "missing.db"),
        ("build --db records.csv", "not a database"),
        ("diagnose Demm=Ya", "'Demam'?"),
        ("diagnose Suhu=panas", "'panas'"),
        ("diagnose Demam=Ya Demam=Tidak", "Demam"),
        ("diagnose --file records.csv -o hasil.ods", ".ods"),
        ("--db rulegen.db rules", "--db"),
        ("diagnose Demam", "'Demam'"),
        ("diagnose", "--file"),
        ("diagnose --table Antrean", "'Antrean'"),
        ("diagnose --file records.csv -o records.csv", "records.csv"),
        ("diagnose Demam=Ya --db missing.db", "rulegen build"),
        ("rules --format pdf", "text, json"),
        ("rules --version 9", "9"),
        ("rules -o rulegen.db", "rulegen.db"),
        ("rules -o nowhere/rules.txt", "nowhere"),
        ("rules --db oracle+nodriver://host/name", "[postgresql]"),
        ("import missing.csv", "missing.csv"),
        ("import records.csv --db nowhere/x.db", "nowhere"),
        ("import records.csv --append --replace", "--append"),
        ("import", "FILE"),
        ("demo --db rulegen.db", "--db"),
        ("biuld", "'build'?"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(cli, db, sql, dump, arguments, cause, lang):
    db.build()
    sql("CREATE TABLE Kosong (Demam, Hasil_Diagnosis)")
    before = dump(), sorted(os.listdir())
    status, out, err = cli(*arguments.split(), "--lang", lang)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith({"en": "Error: ", "id": "Kesalahan: "}[lang])
    assert cause in err
    assert (dump(), sorted(os.listdir())) == before


def test_no_rule_base_yet_and_no_table_yet(cli, sql, dump):
    sql("CREATE TABLE Lain (x)")
    before = dump()
    assert cli("rules") == (
        2,
        "",
        "Error: There is no rule base in rulegen.db yet. Import records and run: rulegen build\n",
    )
    assert "no table Kasus or Rekam_Medis" in cli("build").err
    assert dump() == before


@pytest.mark.parametrize("scheme", ["postgresql", "mysql"])
def test_an_unreachable_server_is_named_without_its_password(cli, scheme):
    with socket.socket() as ours:  # Bound but not listening, so connections are refused.
        ours.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{ours.getsockname()[1]}/klinik"
        status, _, err = cli("build", "--db", f"{scheme}://dokter:rahasia@{place}")
    assert (status, err.count("\n")) == (2, 1)
    assert place in err
    assert "rahasia" not in err


def test_the_demo_says_it_is_synthetic_and_touches_nothing(cli, monkeypatch):
    Path("rulegen.db").write_text("mine")
    monkeypatch.setenv("RULEGEN_DB", "rulegen.db")
    status, out, _ = cli("demo")
    assert status == 0
    assert all(part in out for part in ("synthetic", "\nIF ", "Diagnosis: DBD", "Unknown: Trombosit"))
    assert (os.listdir(), Path("rulegen.db").read_text()) == (["rulegen.db"], "mine")


def test_the_demo_can_keep_a_new_database(cli):
    assert json.loads(cli("demo", "--db", "demo.db", "--json").out)["rules"] == len(rulegen.Database("demo.db").rules())


def test_the_language_follows_the_locale(cli, monkeypatch):
    monkeypatch.delenv("RULEGEN_LANG")
    monkeypatch.setenv("LC_ALL", "id_ID.UTF-8")
    assert "Perintah:" in cli("--help").out
    assert "Commands:" in cli("--lang=en", "--help").out


@pytest.mark.parametrize("command", program.commands)
def test_help_has_examples(cli, command):
    assert f"Examples:\n  rulegen {command}" in cli(command, "--help").out


@pytest.mark.parametrize("arguments", [["--help"], ["diagnose", *FINDINGS]], ids=["help", "diagnose"])
def test_a_new_process_needs_only_the_stored_rules_and_no_heavy_library(db, sql, arguments):
    db.build()
    sql("DROP TABLE Kasus")
    sql("DROP TABLE Rekam_Medis")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "rulegen", *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"pandas", "numba", "pyarrow", "alembic"}
    assert "Commands" in done.stdout or "Diagnosis: DBD" in done.stdout
