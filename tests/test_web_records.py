"""Getting records into the web application, and keeping what was chosen for them."""

import tempfile
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from places import everywhere
from support import TARGET

import rulegen
from rulegen.database.desk import Desk
from rulegen.demo import PATIENT
from rulegen.web.carrying import carried_over

COUNT, CONFIRMING, CORRECTING = "SELECT count(*) FROM Rekam_Medis", "main form[method]", "form[action$=reading]"


@pytest.fixture
def held(tmp_path, monkeypatch):
    """Lists the uploads that are on disk."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda: list(tmp_path.glob("rulegen-*/upload"))


def workbook_of(**sheets):
    with pd.ExcelWriter(content := BytesIO(), engine="xlsxwriter") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return content.getvalue()


def settings_of(app):
    return app.extensions["rulegen"].site.now.settings


@everywhere
def test_the_sample_says_so_and_never_mixes_with_real_records(owner, records, place, sql):
    database = rulegen.Database(place.location)
    assert "synthetic" in owner.post("/records/sample").words
    owner.post("/build")
    assert "synthetic" in owner.consult(PATIENT).words
    export = owner.get("/rules/export/text")
    assert "synthetic" in export.headers["Content-Disposition"]
    assert "Diagnosis_Sintetis" in export.text

    database.import_file("records.csv", replace=True)
    asked = owner.upload("/records/upload", records[:30].to_csv(index=False))
    assert sql(COUNT) == [(200,)]
    assert "synthetic" not in owner.submit(asked, CONFIRMING, mode="append").words
    assert "Confirmed: DBD" in owner.post("/history/1", diagnosis="DBD").words
    assert "synthetic" in owner.get("/consult").words
    built = owner.post("/build").words
    assert "from 230 cases" in built
    assert "synthetic" not in built


def test_the_sample_is_known_by_its_data_whoever_builds(owner, records):
    owner.post("/records/sample")
    assert "synthetic" not in owner.post("/rules/edit", text="IF Demam = Ya THEN DBD").words
    database = rulegen.Database()
    database.build("Contoh_Sintetis", target="Demam", force=True)
    assert "synthetic" in owner.get("/rules").words
    database.confirm(database.save_consultation({"Suhu": 39}), "Ya")
    assert "Imported 200 rows" in owner.upload("/records/upload", records.to_csv(index=False)).words
    assert database.build(target="Demam").cases == 200


def test_nothing_is_added_or_replaced_before_it_is_confirmed(clinic, records, sql, held):
    junk = clinic.upload("/records/upload", "Catatan,Harga\nkertas,1\nlistrik,2\n")
    assert all(part in junk.words for part in ("200 rows, 18 columns", "2 rows, 2 columns", "lacks 18 of the 18"))
    assert [button["value"] for button in junk.page.select("[name=mode]")] == ["replace", "cancel"]
    clinic.submit(junk, CONFIRMING, mode="cancel")
    assert "no longer held" in clinic.submit(junk, CONFIRMING, mode="replace").words
    assert "imported before" in clinic.upload("/records/upload", records.to_csv(index=False)).words
    assert (sql(COUNT), len(held())) == ([(200,)], 1)

    more = clinic.upload("/records/upload", records[:30].to_csv(index=False))
    assert "imported before" not in more.words
    for _ in range(2):
        clinic.submit(more, CONFIRMING, mode="append")
    assert (sql(COUNT), held()) == ([(230,)], [])
    clinic.upload("/records/upload", records.to_csv(index=False))
    clinic.post("/sign-out")
    assert held() == []


def test_a_sheet_is_picked_without_sending_the_file_again(owner, records, sql, held):
    book = workbook_of(Januari=records[:40], Februari=records[40:100])
    asked = owner.upload("/records/upload", book, "bulanan.xlsx")
    assert [option.text for option in asked.page.select("[name=sheet] option")][1:] == ["Januari", "Februari"]
    owner.submit(owner.get(asked.request.path + "?sheet=2&header_row="), CONFIRMING, mode="first")
    assert sql(COUNT) == [(60,)]
    owner.post("/build")
    asked = owner.upload("/patients", book, "bulanan.xlsx")
    assert "40 rows were diagnosed" in owner.submit(asked, "main form", sheet=1).words
    assert held() == []


def test_other_tables_come_and_go(clinic, records, sql):
    clinic.get("/records")
    sql("CREATE VIEW Anak AS SELECT * FROM Rekam_Medis WHERE Umur < 18")
    assert clinic.get("/records").page.select("option[value=Anak]")
    clinic.post("/records/table", table="Anak")
    assert "cases in Anak" in clinic.post("/build").words
    assert "from Rekam_Medis instead of Anak" in clinic.upload("/records/upload", records.to_csv(index=False)).words
    assert "Choose a table" in clinic.post("/records/table", table="rulegen_accounts").words
    sql("DROP VIEW Anak")
    assert "Anak is no longer in the database" in clinic.post("/build").words
    clinic.post("/records/table", table="Rekam_Medis")
    assert "from 200 cases" in clinic.post("/build").words


def test_new_records_keep_the_settings_that_apply_and_name_the_rest(clinic, records, app):
    clinic.post("/records/reading", column=["Batuk", "Pilek"], use=["exclude"] * 2, bands="Umur=Anak < 18 <= Dewasa")
    clinic.post("/build", max_depth=3)
    before = settings_of(app)
    assert "dropped" not in clinic.import_(records.assign(Ruam="Ya"), "replace").words
    assert settings_of(app) == before
    replaced = clinic.import_(records.drop(columns=["Batuk", "Umur"]), "replace")
    assert "dropped: Leave out: Batuk; Ranges: Umur." in replaced.words
    assert settings_of(app) == {"exclude": ["Pilek"], "max_depth": 3}


def test_settings_go_with_the_column_that_they_depend_on():
    survival = {"target": "Hari", "task": "survival", "event": "Wafat", "criterion": "log-rank", "max_depth": 2}
    assert carried_over(survival, ["Hari", "Wafat"], ["Hari"]) == {"target": "Hari", "max_depth": 2}
    assert carried_over({"positive": "DBD", "patient": "no"}, [TARGET], ["Penyakit"]) == {"patient": "no"}


def test_a_build_leaves_the_corrections_that_were_made_while_it_ran(clinic, app, monkeypatch):
    build = Desk.build

    def corrected_meanwhile(self, *arguments, **settings):
        with self.office() as office:
            office.choices["settings"]["exclude"] = ["Batuk"]
        return build(self, *arguments, **settings)

    monkeypatch.setattr(Desk, "build", corrected_meanwhile)
    clinic.post("/build", max_depth=2)
    assert settings_of(app) == {"exclude": ["Batuk"], "max_depth": 2}


def test_a_correction_never_silently_undoes_anothers(clinic, app):
    mine, theirs = clinic.get("/records"), clinic.get("/records")
    clinic.submit(theirs, CORRECTING, patient="no")
    refused = clinic.submit(mine, CORRECTING, date_order="dmy")
    assert "Someone changed" in refused.words
    assert settings_of(app) == {"target": TARGET, "patient": "no"}
    clinic.submit(refused, CORRECTING)
    assert settings_of(app) == {"target": TARGET, "date_order": "dmy"}


def test_a_build_without_a_diagnosis_column_leads_to_where_it_is_chosen(owner, records):
    owner.upload("/records/upload", records.rename(columns={TARGET: "Penyakit"}).to_csv(index=False))
    reply = owner.post("/build")
    assert reply.request.path == "/records"
    assert "Choose it below" in reply.words


def test_a_measurement_is_not_silently_taken_for_diagnoses(clinic):
    warned = clinic.submit(clinic.get("/records"), CORRECTING, target="Sistolik")
    assert "each is taken for a diagnosis" in warned.words
    assert not warned.page.select_one("[name=task]").find_parent("details")
    mended = clinic.submit(warned, CORRECTING, task="regression")
    assert "each is taken" not in mended.words
    assert mended.page.select_one("[name=task] [selected]")["value"] == "regression"


def test_turning_to_more_columns_applies_the_corrections(owner, records, app):
    wide = records[[TARGET]].assign(**{f"Gejala_{i}": records["Batuk"] for i in range(70)})
    first = owner.upload("/records/upload", wide[:30].to_csv(index=False))
    onward = first.page.select_one(".pager button")
    name, uses = first.page.select_one("[name=column]")["value"], ["exclude"] + [""] * 59
    assert "71 / 71" in owner.submit(first, CORRECTING, use=uses, **{onward["name"]: onward["value"]}).words
    assert settings_of(app)["exclude"] == [name]


def test_what_is_worked_out_from_the_cases_follows_them(clinic, records, monkeypatch):
    monkeypatch.setattr("rulegen.web.study.PLOTS", ())
    database, changed = rulegen.Database(), "The cases have changed"
    pages = "/rules/worksheet", "/rules/evaluation?design=30"
    assert not any(changed in clinic.get(path).words for path in pages)
    database.confirm(database.save_consultation(PATIENT), "ISPA")
    assert all(changed in clinic.get(path).words for path in pages)
    database.confirm(1, None)
    assert not any(changed in clinic.get(path).words for path in pages)
    Path("more.csv").write_text(records[:30].to_csv(index=False))
    database.import_file("more.csv", append=True)
    assert all(changed in clinic.get(path).words for path in pages)
