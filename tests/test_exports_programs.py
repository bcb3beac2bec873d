"""Each executable export, run by its real consumer, against the engine."""

from functools import partial

import consumers
import numpy as np
import pandas as pd
import pytest
from exported import KINDS, assert_agrees, awkward_rule_base, patients_for, rule_base
from places import everywhere, on
from support import TARGET

import rulegen
from rulegen.export.programs import python


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with consumers.local_spark(tmp_path_factory.mktemp("spark")) as session:
        yield session


@pytest.fixture(params=["python", *consumers.DIALECTS, "spark", "clips", "pmml"])
def consumer(request, new_place):
    if request.param in consumers.DIALECTS:
        run = partial(consumers.by_database, new_place(request.param))
    elif request.param == "spark":
        run = partial(consumers.by_spark, request.getfixturevalue("spark"))
    else:
        run = partial(getattr(consumers, f"by_{request.param}"))
    run.name = request.param
    return run


def test_every_kind_agrees_on_thresholds_gaps_and_unseen_values(consumer):
    for seed, kind in enumerate(KINDS):
        rules, cases = rule_base(kind, seed)
        patients = patients_for(rules, cases, seed)
        given_up = assert_agrees(rules, patients, consumer(rules, patients))
        assert given_up <= (0 if consumer.name == "python" or rules.tree else len(patients) / 2), kind


@pytest.mark.parametrize("kind", ["c45", "costs", "edited", "chain"])
def test_a_module_with_packed_tables_has_the_same_numbers(kind, monkeypatch):
    rules, cases = rule_base(kind)
    patients = patients_for(rules, cases)
    spelt_out = consumers.by_python(rules, patients)
    monkeypatch.setattr(python, "_MOST_SPELT_OUT", 0)
    assert "map(unpacked" in rules.export("python")
    assert consumers.by_python(rules, patients) == spelt_out


def test_awkward_text_stays_text(consumer):
    rules, cases = awkward_rule_base()
    patients = patients_for(rules, cases, count=120)
    assert_agrees(rules, patients, consumer(rules, patients))


def test_another_spelling_gets_the_engines_answer_or_none(consumer):
    sexes, known = ["Laki-laki", "Perempuan"], ["ya", "YA ", "Y", "1", "true", "Tidak ", "t", "?", "", "NA", "Entah"]
    cases = pd.DataFrame(
        [(s, d, s[0] + d) for s in sexes for d in ("Ya", "Tidak")] * 5, columns=["JK", "Demam", TARGET]
    )
    rules = rulegen.learn(cases, algorithm="id3")
    odd = ["Laki - Laki", "laki  laki", "pria\n", "\uff2c", "Pr\u00eda"]
    patients = pd.DataFrame(
        [("Perempuan", each) for each in known] + [(each, "Ya") for each in odd], columns=["JK", "Demam"]
    )
    found = consumer(rules, patients)
    assert_agrees(rules, patients, found, may_give_up=True)
    assert {row[2] for row in found[: len(known)]} <= {"ok", "weak"}
    assert [row[0] for row in found[:2]] == ["PYa", "PYa"]


def test_written_rules_tell_another_value_from_a_slip_and_take_a_given_conclusion(consumer):
    rules = rule_base("chain")[0]
    patient = {"Diare": "Tidak", "Turgor": "Cepat", "Minum": 5.0, "Suhu": 39.0, "Daerah": "Kota", "Dehidrasi": None}
    changes = [{}, {"Daerah": "Pesisr"}, {"Daerah": "tidak tahu"}, {"Diare": "Ya", "Dehidrasi": "Ya"}, {"Suhu": 36.0}]
    patients = pd.DataFrame([patient | change for change in changes])
    found = consumer(rules, patients)
    assert_agrees(rules, patients, found)
    assert [row[0] or row[2] for row in found] == ["Flu", "undecided", "undecided", "Kolera", "no_rule"]


def test_the_corpus_agrees(consumer, reference):
    cases = pd.read_csv(reference / "corpus/colic.csv", na_values="?")
    rules, patients = rulegen.learn(cases, cases.columns[-1], prune=False), cases.iloc[::3, :-1]
    assert_agrees(rules, patients, consumer(rules, patients))


@pytest.mark.parametrize("consumer", [*consumers.DIALECTS, "spark", "clips"], indirect=True)
def test_numbers_in_text_bands_and_ticks_are_read_as_in_a_batch(consumer):
    ages, doses = np.arange(80) % 40, np.arange(80) // 8 * 1.0
    cases = pd.DataFrame({"Umur": ages, "Dosis": doses, "Ruam": ["v", None] * 40})
    cases[TARGET] = [f"{a < 18}{d > 4}{r}" for a, d, r in cases.itertuples(index=False)]
    rules = rulegen.learn(cases, algorithm="id3", bands={"Umur": "Anak < 18 <= Dewasa"})
    patients = pd.DataFrame(
        {
            "Umur": ["17", "18", "anak", None, "20", "20"],
            "Dosis": ["4", "4.5", "", "9", "4,5", "1.250"],
            "Ruam": ["v", "" if consumer.name == "clips" else None] * 3,
        }
    )
    expected = rules.diagnose_all(patients)["conclusion"].tolist()
    assert [row[0] for row in consumer(rules, patients)] == [*expected[:4], None, None]


@pytest.fixture(scope="module")
def large():
    """A tree of noise is both wide and deep."""
    rng = np.random.default_rng(0)
    cases = pd.DataFrame(rng.normal(20, 3, (22_000, 3)).round(3)).add_prefix("Tes_")
    cases[TARGET] = rng.choice(["A", "B", "C"], len(cases))
    return rulegen.learn(cases, algorithm="id3", max_rules=5000), cases


@everywhere
def test_five_thousand_rules_run_as_sql(place, large):
    rules, cases = large
    if place.kind == "postgresql":
        place.sql(f"ALTER DATABASE {place.url.database} SET jit = off")
    patients = patients_for(rules, cases, count=30)
    assert len(rules) == 5000
    assert_agrees(rules, patients, consumers.by_database(place, rules, patients))


@on("mariadb")
def test_mysql_needs_neither_a_mode_nor_a_character_set(place):
    rules, cases = awkward_rule_base(("a", "b", "c", "d"))
    expected = consumers.by_database(place, rules, patients_for(rules, cases))
    with place.engine.connect() as connection:
        cursor = connection.connection.cursor()
        cursor.execute("SET sql_mode = 'ANSI,TRADITIONAL,NO_BACKSLASH_ESCAPES,ONLY_FULL_GROUP_BY'")
        cursor.execute("SET character_set_client = latin1, character_set_connection = latin1")
        cursor.execute("CREATE TABLE hasil AS " + rules.export("mysql", table="kasus"))
    assert place.sql("SELECT conclusion, confidence, status, rule FROM hasil ORDER BY serial") == expected
