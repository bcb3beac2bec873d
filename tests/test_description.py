import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reading import prepared
from support import TARGET, random_cases

from rulegen.records.description import Count, Summary, describe


def test_a_description():
    columns = {"Nama": ["Pasien 1"] * 3 + [None], "Suhu": ["36 °C", "36", "39", None], "Demam": ["T", "T", "Y", "T"]}
    found = describe(prepared(columns | {TARGET: ["A", "A", "A", "B"]}))
    name, temperature, fever = found.columns
    assert (name.kind, name.reason, name.missing_share, name.counts) == ("left_out", "identifier", 0.25, None)
    assert (temperature.kind, temperature.missing, temperature.unit) == ("numeric", 1, "°C")
    assert temperature.summary == Summary(37, pytest.approx(3**0.5), 36, 36, 36, 37.5, 39)
    assert fever.counts == [Count("T", 3, 0.75), Count("Y", 1, 0.25)]
    assert (found.diagnoses[0], found.imbalance, found.is_imbalanced) == (Count("A", 3, 0.75), 3, True)


@pytest.mark.parametrize("seed", range(10))
def test_duplicates_and_contradictions_are_those_that_pandas_finds(seed):
    cases = random_cases(seed).iloc[:, -3:]
    cases = pd.concat([cases, cases.head(5)], ignore_index=True)
    found = describe(prepared(cases, types=dict.fromkeys(cases.select_dtypes("str"), "verbatim")))
    diagnoses = cases.groupby(list(cases.columns[:2]), dropna=False)[TARGET].transform("nunique")
    assert (found.duplicates, found.contradictory) == (cases.duplicated().sum(), np.sum(diagnoses > 1))


@pytest.mark.parametrize("lang", ["en", "id"])
def test_describe_shows_the_figures_and_writes_nothing(cli, db, dump, records, lang):
    before, count = dump(), (records["Demam"] == "Ya").sum()
    status, out, _ = cli("describe", "--lang", lang)
    assert (status, dump()) == (0, before)
    assert f"{count} {count / 200:6.1%}  Ya" in out
    assert json.loads(cli("describe", "--json").out)["cases"] == 200


def test_cases_shows_each_decision_once_and_stores_kasus(cli, db, sql):
    sql("UPDATE Rekam_Medis SET Suhu = 'rusak', Demam = 'iya' WHERE rowid = 7")
    status, out, err = cli("cases")
    assert (status, "Suhu" in err, sql("SELECT count(*) FROM Kasus")) == (0, False, [(200,)])
    assert "counted as missing (row 7) [1 cell]: 'rusak'" in out
    assert "read as 'Ya' [1 cell]: 'iya'" in out
    decisions = json.loads(cli("cases", "--json").out)["decisions"]
    assert {
        "column": "Demam",
        "action": "merged",
        "reason": "read as 'Ya'",
        "count": 1,
        "examples": ["iya"],
    } in decisions


def test_the_file_lasts_and_a_flag_is_for_one_run(cli, db):
    Path("rulegen.toml").write_text('exclude = ["Mual"]\nprune = false\nbands.Umur = "Anak < 18 <= Dewasa"')
    assert "rulegen.toml" in cli("build", "--keep", "Mual", "--prune").err
    assert ("Mual" in db.rules().recipe.left_out, db.rules().settings.prune) == (False, True)
    cli("build")
    assert ("Mual" in db.rules().recipe.left_out, db.rules().settings.prune) == (True, False)
    assert cli("diagnose", "Umur=40").out == cli("diagnose", "Umur=Dewasa").out
