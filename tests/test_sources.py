"""Which rows a command takes, and what it stores of them."""

import os

import pytest
from places import everywhere
from support import TARGET, assert_same_rules

import rulegen
from rulegen import RulegenError
from rulegen.schema import Origin

FEVERISH = "SELECT * FROM Rekam_Medis WHERE 'Pasien 1' <> '' LIMIT 120"


@everywhere
def test_a_source_is_read_and_the_rules_are_kept_elsewhere(db, place, records, dump):
    before, local = dump(), rulegen.Database("rules.db")
    for description in local.describe(source=place.reader()), rulegen.Database(place.reader()).describe():
        assert repr(description) == repr(db.describe())
    assert not os.path.exists("rules.db")
    rules = local.build(source=place.reader())
    assert_same_rules(rules, rulegen.learn(records))
    assert rules.origin == Origin(1, "Kasus", "Rekam_Medis", 0)
    assert len(local.read_table("Kasus")) == 200
    assert dump() == before


def test_a_sources_own_kasus_goes_before_its_records_and_a_derived_one_does_not(db, records):
    local = rulegen.Database("rules.db")
    db.cases(query=FEVERISH)
    assert local.cases(source=db.engine).rows == 200
    records.head(50).to_csv("cases.csv", index=False)
    db.import_file("cases.csv", "Kasus")
    assert local.cases(source=db.engine).rows == 50
    assert rulegen.Database("empty.db").build("Kasus", source="rules.db").tree.cases[0] == 50


@everywhere
def test_a_build_learns_from_the_kasus_that_a_query_gave(db, records, dump, caplog):
    prepared = db.cases(query=FEVERISH, target="Demam", exclude="Umur")
    with pytest.raises(RulegenError, match="no rule base"):
        db.rules()
    rules = db.build()
    assert_same_rules(rules, rulegen.learn(records.head(120), target="Demam", exclude="Umur"))
    assert (rules.origin, rules.recipe) == (Origin(1, "Kasus", "query", None), prepared.recipe)
    assert "derived from query" in caplog.text
    assert "Pasien 1" not in "".join([*dump(), caplog.text, rules.export("json")])

    assert db.cases().rows == 200
    assert db.build().origin == Origin(2, "Kasus", "Rekam_Medis", 0)


def test_a_build_learns_from_the_kasus_that_another_table_gave(db, records):
    records.head(80).to_csv("some.csv", index=False)
    db.import_file("some.csv", "Maret")
    db.cases("maret")
    for table in None, "Kasus":
        rules = db.build(table)
        assert (rules.origin.derived_from, rules.tree.cases[0]) == ("Maret", 80)
    assert repr(db.describe()) == repr(db.describe("Kasus")) != repr(db.describe("Rekam_Medis"))


def test_the_first_records_take_over_from_a_kasus_that_came_from_elsewhere(db):
    local = rulegen.Database("rules.db")
    local.build(query=FEVERISH, source=db.engine)
    local.import_file("records.csv")
    assert local.build().origin == Origin(2, "Kasus", "Rekam_Medis", 0)


def test_a_build_from_a_query_leaves_the_kasus_of_the_records_alone(db, sql):
    db.build()
    assert db.build(query=FEVERISH).origin == Origin(2, "query", None, None)
    assert sql("SELECT count(*) FROM Kasus") == [(200,)]


@everywhere
def test_a_users_kasus_is_never_overwritten(place, records, dump, caplog):
    records.to_sql("kunjungan", place.engine, index=False)
    records.head(50).to_sql("kasus", place.engine, index=False)
    db, before = rulegen.Database(place.location), dump()
    assert (db.cases("kunjungan").rows, db.cases().rows) == (200, 50)
    assert caplog.text.count("nothing was stored") == 2
    assert dump() == before
    assert db.build(query="SELECT * FROM kunjungan").origin.source == "query"
    assert len(db.read_table("Kasus")) == 50


@everywhere
@pytest.mark.parametrize("edit", ['DELETE FROM Kasus WHERE "No_Kasus" > 150', 'ALTER TABLE Kasus DROP "Umur"'])
def test_an_edited_kasus_keeps_its_recipe(db, sql, caplog, edit):
    db.cases(target="Demam", exclude=TARGET)
    sql(edit)
    edited, rules = sql("SELECT * FROM Kasus"), db.build()
    assert (rules.schema.target, rules.recipe.left_out[TARGET]) == ("Demam", "excluded")
    assert "changed by hand" in caplog.text
    db.cases()
    assert sql("SELECT * FROM Kasus") == edited


@everywhere
def test_a_patient_is_given_in_raw_form_whichever_way_kasus_is_learned_from(place, sql):
    rows = [(f"{100 + 2 * i}/{70 + i % 7}", "Hipertensi" if i >= 20 else "Sehat") for i in range(40)]
    place.fill("periksa", f"tensi TEXT, {TARGET} TEXT", rows)
    db = rulegen.Database(place.location)
    built = [db.build(query="SELECT * FROM periksa"), db.build()]
    sql('DELETE FROM Kasus WHERE "No_Kasus" = 1')
    for rules in *built, db.build(), db.rules():
        assert [rules.diagnose({"Tensi": t}).conclusion for t in ("150/95", "110/70")] == ["Hipertensi", "Sehat"]


def test_a_source_without_the_usual_tables(place):
    place.fill("lain", "a", [(1,)])
    with pytest.raises(RulegenError, match="--table or --query"):
        rulegen.Database("rules.db").build(source=place.location)
    assert not os.path.exists("rules.db")
