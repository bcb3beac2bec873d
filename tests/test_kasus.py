import pytest
from places import everywhere
from support import TARGET, assert_same_rules

import rulegen
from rulegen import RulegenError
from rulegen.schema import Origin


@everywhere
def test_kasus_is_derived_afresh_and_holds_no_identity(db, records, sql, dump):
    assert db.build().origin == Origin(1, "Kasus", "Rekam_Medis", 0)
    assert not any("SINTETIS" in line for line in dump() if "rekam_medis" not in line.split("VALUES")[0].lower())
    records.assign(**{TARGET: records[TARGET].mask(records.index < 3)}).to_csv("fewer.csv", index=False)
    db.import_file("fewer.csv", replace=True)
    assert db.build().origin == Origin(2, "Kasus", "Rekam_Medis", 3)
    assert sql('SELECT count(*), max("No_Kasus") FROM Kasus') == [(197, 197)]
    assert db.build("Kasus", exclude="Umur").origin.derived_from == "Rekam_Medis"


@pytest.mark.parametrize(
    "edit", ['UPDATE Kasus SET "Suhu" = "Suhu" + 1e-9 WHERE "No_Kasus" = 7', "ALTER TABLE Kasus ADD Catatan TEXT"]
)
@everywhere
def test_a_derived_kasus_that_was_edited_is_the_users(db, sql, edit):
    db.build()
    sql(edit)
    sql("""DELETE FROM Rekam_Medis WHERE "Demam" = 'Ya'""")
    edited = sql("SELECT * FROM Kasus")
    rules = db.build()
    assert (rules.origin.derived_from, rules.tree.cases[0]) == (None, 200)
    assert "No_Kasus" in rules.recipe.left_out
    with pytest.raises(RulegenError, match="changed by hand"):
        db.import_file("records.csv", "Kasus")
    assert sql("SELECT * FROM Kasus") == edited


@pytest.mark.parametrize("dropped", [[], ["No_RM", "Tanggal_Kunjungan"]], ids=["by identifier", "by values"])
@pytest.mark.parametrize("imported", [True, False])
@everywhere
def test_the_users_kasus_is_learned_from_and_never_overwritten(db, records, sql, dropped, imported):
    cases = records.sample(150, random_state=0).drop(columns=dropped)
    if imported:
        cases.to_csv("cases.csv", index=False)
        db.import_file("cases.csv", "Kasus")
    else:
        cases.to_sql("Kasus" if db.engine.name == "mysql" else "kasus", db.engine, index=False)
    before = sql("SELECT * FROM Kasus")
    from_cases, from_records = db.build(), db.build(table="rekam_medis")
    assert from_cases.origin == Origin(1, "Kasus", None, 50)
    assert from_records.origin == Origin(2, "Rekam_Medis", None, None)
    assert_same_rules(from_cases, rulegen.learn(cases))
    assert_same_rules(from_records, rulegen.learn(records))
    assert sql("SELECT * FROM Kasus") == before


def test_a_hand_made_table_with_a_key_and_mixed_types_and_a_view_of_it(sql):
    sql(f"CREATE TABLE KASUS (k INTEGER PRIMARY KEY, Suhu NUMERIC, Lahir DATE, {TARGET} VARCHAR(9))")
    for i, temperature in enumerate([36, 36.125, "36,9", 39, "39,5", 40.0]):
        sql("INSERT INTO KASUS VALUES (?, ?, '0000-00-00', ?)", 10 * i, temperature, "AB"[i // 3])
    sql(f"CREATE VIEW ringkas AS SELECT Suhu, {TARGET} FROM KASUS")
    assert rulegen.Database().build().recipe.left_out["k"] == "key"
    for table in None, "ringkas":
        assert [rule.premise for rule in rulegen.Database().build(table)] == ["Suhu <= 36.9", "Suhu > 36.9"]


def test_foreign_keys_are_left_out_but_findings_in_a_compound_key_stay(sql):
    sql("CREATE TABLE Pasien (p INTEGER PRIMARY KEY)")
    sql(
        f"CREATE TABLE Kasus (orang REFERENCES Pasien, tiket, Umur, Demam, {TARGET}, "
        "UNIQUE (tiket), PRIMARY KEY (Umur, Demam))"
    )
    for i in range(6):
        sql("INSERT INTO Kasus VALUES (?, ?, ?, ?, ?)", i // 2 + 5, 3 * i, 20 + i, "YT"[i % 2], "AB"[i % 2])
    assert rulegen.Database().build().recipe.left_out == {"orang": "key", "tiket": "key"}


@everywhere
def test_a_renamed_kasus_is_not_replaced_unasked(db, sql):
    db.build()
    sql("ALTER TABLE Kasus RENAME TO Kasus_Lama")
    with pytest.raises(RulegenError, match="--replace"):
        db.import_file("records.csv", "Kasus_Lama")


@everywhere
def test_a_missing_number_is_stored_as_null(db, records, sql):
    """SQLite would turn NaN into NULL by itself. The other databases store it or refuse it."""
    db.build()
    assert sql('SELECT count(*) FROM Kasus WHERE "Trombosit" IS NULL') == [(records["Trombosit"].isna().sum(),)]
