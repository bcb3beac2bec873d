import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from io import BytesIO

import jsonschema
import openpyxl
import pandas as pd
import pytest
from places import everywhere
from support import TARGET, cases_for
from visitors import Visitor

import rulegen
from rulegen.database.desk import Desk
from rulegen.demo import PATIENT
from rulegen.export import FORMATS
from rulegen.language import Message, translations
from rulegen.notices import notices
from rulegen.web import create_app, jobs
from rulegen.web.rewording import REWORDED

MARKUP = '<img src=x onerror="alert(1)"><script>x</script>{{7*7}}'
TABS = ["", "/tree", "/worksheet", "/evaluation?design=30", "/advice", "/export", "/edit", "/versions"]
PAGES = ["/records", "/build", "/consult", "/consult/form", "/history", "/patients", "/keys", "/accounts"]
PAGES += [f"/rules{tab}" for tab in TABS]


def rule_numbers(reply):
    return [int(card.b.text.split()[-1]) for card in reply.page.select(".rule")]


@pytest.mark.parametrize("lang", ["en", "id"])
def test_every_page_opens_in_an_empty_installation(owner, lang):
    owner.get(f"/records?lang={lang}")
    for path in PAGES:
        assert ((reply := owner.get(path)).status_code, reply.page.html["lang"]) == (200, lang), path


@pytest.mark.parametrize("kind", ["variance", "log-rank", "simplify"])
def test_every_page_opens_for_other_kinds_of_rules(owner, kind):
    cases, settings = cases_for("id3" if kind == "simplify" else kind, 2, rows=150, missing=0)
    owner.upload("/records/upload", cases.to_csv(index=False))
    owner.post("/records/reading", target=TARGET, **{} if kind == "simplify" else settings)
    assert "Version 1 is built" in owner.post("/build", simplify="yes" * (kind == "simplify")).words
    for path in PAGES:
        assert owner.get(path).status_code == 200, path
    expected = rulegen.Database().rules().diagnose(patient := cases.iloc[0].astype(str).to_dict())
    assert rule_numbers(owner.consult(patient)) == expected.rules


@everywhere
def test_a_consultation_is_saved_confirmed_and_learned_from(clinic, place):
    database = rulegen.Database(place.location)
    expected = database.rules().diagnose(PATIENT)
    clinic.post("/rules/advice", diagnosis=expected.conclusion, advice="Banyak minum 🙂")
    result = (doctor := clinic.add("dokter", "clinician")).consult(PATIENT)
    assert result.page.select_one(".verdict h2").text == expected.conclusion
    assert rule_numbers(result) == expected.rules
    assert all(part in result.words for part in ("Banyak minum 🙂", "similarity", "patient: "))
    assert "Not confirmed" in doctor.get("/history").page.select_one(".rows").text
    assert "Confirmed: Campak" in doctor.post("/history/1", new="Campak").words
    assert "no consultation here" in doctor.get("/history?open").words
    assert "from 201 cases" in clinic.post("/build").words
    assert "Campak" in database.rules().schema.classes


def test_corrections_last_and_reach_the_build(owner, records, place):
    unclear = owner.upload("/records/upload", records.rename(columns={TARGET: "Penyakit"}).to_csv(index=False))
    assert "not clear which column" in unclear.words
    owner.post(
        "/records/reading",
        target="Penyakit",
        column=["Batuk", "Umur"],
        use=["exclude", ""],
        bands="Umur=Anak < 18 <= Dewasa",
    )
    assert "COLUMN=VALUE" in (wrong := owner.post("/records/reading", target="Penyakit", merge="DHF")).words
    assert wrong.page.find(attrs={"name": "merge"}).text == "DHF"
    again = Visitor.owner(create_app(place.location))
    assert "excluded on request" in again.get("/records").words
    again.post("/build", algorithm="cart", cp="0,02")
    rules = rulegen.Database().rules()
    assert (rules.schema.target, rules.recipe.left_out["Batuk"], rules.settings.cp) == ("Penyakit", "excluded", 0.02)
    assert list(rules.recipe.bands) == ["Umur"]


def test_rules_are_searched_filtered_sorted_and_paged(clinic):
    clinic.post("/build", algorithm="id3")
    rules = list(rulegen.Database().rules())
    assert rule_numbers(clinic.get("/rules?page=2")) == list(range(21, min(len(rules), 40) + 1))
    assert rule_numbers(clinic.get("/rules?sort=cases"))[0] == max(rules, key=lambda rule: rule.cases).number
    wanted = [r.number for r in rules if r.conclusion == "ISPA" and "Batuk = Ya" in r.premise]
    assert rule_numbers(clinic.get("/rules?diagnosis=ISPA&q=batuk%3Dya")) == wanted != []
    assert "No rule matches" in clinic.get("/rules?q=zzz&page=-4&sort=x").words


def test_every_export_is_a_download(clinic):
    rules = rulegen.Database().rules()
    for name in set(FORMATS) - {"xlsx"}:
        reply = clinic.get(f"/rules/export/{name}")
        assert reply.headers["Content-Disposition"].startswith("attachment")
        assert reply.data == rules.export(name).encode()
    starts = {"export/xlsx": b"PK", "worksheet.xlsx": b"PK", "tree.pdf": b"%PDF", "report.html?design=30": b"<!doctype"}
    assert all(clinic.get(f"/rules/{path}").data.startswith(start) for path, start in starts.items())


def test_rules_are_edited_compared_and_gone_back_from(clinic):
    text = clinic.get("/rules/edit").page.textarea.text
    wrong = clinic.post("/rules/edit", text="IF Demm = Ya THEN DBD\n" + text, base=1)
    assert "Did you mean 'Demam'" in wrong.words
    assert wrong.page.textarea.text.startswith("IF Demm")
    assert "Conflict" in clinic.upload("/rules/edit", "IF Trombosit < 50 THEN DBD\n" + text, "a.txt", base=1).words
    assert "1 added" in clinic.get("/rules/versions/difference?old=1&new=2").words
    assert "stays active. Version 3 can be activated under Versions" in clinic.post("/build").words
    assert "Version 1:" in clinic.post("/rules/versions", version=1).words
    assert "no version 9" in clinic.post("/rules/versions", version=9).words


def test_an_edit_never_silently_undoes_anothers(clinic):
    mine, theirs = clinic.get("/rules/edit"), clinic.get("/rules/edit")
    clinic.submit(theirs, "main form", text="IF Demam = Ya THEN DBD")
    refused = clinic.submit(mine, "main form", text="IF Batuk = Ya THEN ISPA")
    assert "Version 2 became active" in refused.words
    assert rulegen.Database().active_version() == 2
    assert "Version 3 is now active" in clinic.submit(refused, "main form").words
    assert rulegen.Database().rules().rule(1).premise == "Batuk = Ya"

    mine, theirs = clinic.get("/rules/advice"), clinic.get("/rules/advice")
    clinic.submit(theirs, "main form", advice="Istirahat")
    refused = clinic.submit(mine, "main form", advice="Minum")
    assert (refused.page.select_one(".advice p").text, refused.page.textarea.text) == ("Istirahat", "Minum")
    assert "is saved" in clinic.submit(refused, "main form").page.select_one(".notice.done").text


@pytest.mark.parametrize(("path", "fields"), [("/rules/edit", {}), ("/rules/versions", {"version": 1})])
def test_a_page_that_asks_for_force_has_it(clinic, sql, path, fields):
    sql("DELETE FROM Aturan WHERE number = 1")
    refused = clinic.submit(clinic.get(path), "main form", **fields)
    assert "tick “force”" in refused.words
    assert refused.page.select_one("main form [name=force]")
    assert "is now active" in clinic.submit(refused, "main form", force="on", **fields).words


def test_written_rules_without_cases_are_spoken_of_in_the_pages_words(owner):
    owner.post("/rules/edit", text="IF Diare = Ya THEN Dehidrasi = Ya\nIF Dehidrasi = Ya THEN Hasil_Diagnosis = Kolera")
    assert [option.text for option in owner.get("/rules").page.select("[name=diagnosis] option")] == ["All", "Kolera"]
    refused = owner.get("/rules/evaluation")
    assert "Add records, then build" in refused.words
    assert refused.page.select_one(".tabs [aria-current]").text == "Evaluation"


def test_each_rewording_stands_for_a_message_and_needs_only_its_fields():
    for original, reworded in REWORDED.items():
        assert original in translations("id")
        assert set(re.findall(r"{(\w+)", reworded.template)) <= set(re.findall(r"{(\w+)", original))


def test_a_changed_setting_is_named_as_on_the_form(clinic):
    clinic.post("/build", max_depth=2)
    assert "Kedalaman maksimum: tidak diatur → 2" in clinic.get("/rules/versions/difference?lang=id").words


def test_the_whole_tree_can_be_shown_and_downloaded(clinic):
    clinic.post("/build", algorithm="id3")
    folded, nodes = clinic.get("/rules/tree"), len(rulegen.Database().rules().tree)
    whole = clinic.get("/rules/tree" + folded.page.find("a", string="Unfold all")["href"])
    picture = clinic.get(folded.page.select_one("a[href*='.svg?']")["href"])
    shown = [len(re.findall(r"<title>n\d+</title>", reply.text)) for reply in (folded, whole, picture)]
    assert shown[0] < shown[1] == shown[2] == nodes
    assert len(clinic.get(whole.page.select_one("#node-0 a")["xlink:href"]).page.select("[id^=node-]")) == 1


def test_the_kept_results_are_bounded_by_size(monkeypatch):
    monkeypatch.setattr(jobs, "_MOST_BYTES", 25_000)
    cache, done = jobs.Jobs(), []
    for key in 1, 2, 3, 4, 5, 4, 1:
        cache.of(key, Message("Exporting"), lambda key=key: done.append(key) or {"file": bytes(10_000)}).join()
    assert done == [1, 2, 3, 4, 5, 1]


def test_a_job_hears_a_thread_that_has_its_context():
    def work():
        with ThreadPoolExecutor() as pool:
            pool.submit(copy_context().run, notices.warning, Message("Exporting"))

    (job := jobs.Jobs().of(1, Message("Exporting"), work)).join()
    assert list(map(str, job.notices)) == ["Exporting"]


def test_a_file_of_patients_comes_back_to_its_sender_alone(clinic, records):
    patients = records[:20].assign(Catatan="=1+1", NIK=3201234567890123)
    assert "20 rows were diagnosed" in clinic.upload("/patients", patients.to_csv(index=False)).words
    found = [rulegen.Database().rules().diagnose(row.dropna()) for _, row in records[:20].iterrows()]
    expected = [None if each.too_little_known else each.conclusion for each in found]
    conclusions = pd.read_csv(BytesIO(clinic.get("/patients/diagnoses.csv").data))["conclusion"]
    assert conclusions.fillna("").tolist() == [each or "" for each in expected]
    sheet = openpyxl.load_workbook(BytesIO(clinic.get("/patients/diagnoses.xlsx").data)).active
    columns = {column[0].value: column[1:] for column in sheet.columns}
    assert [cell.value for cell in columns["conclusion"]] == expected
    assert (columns["Catatan"][0].data_type, columns["NIK"][0].value) == ("s", "3201234567890123")
    assert clinic.add("lain", "clinician").get("/patients/diagnoses.csv").status_code == 404


def test_markup_appears_as_text(owner, records):
    cases = records[["Batuk", "Suhu", TARGET]].replace({"Ya": MARKUP, "ISPA": MARKUP}).rename(columns={"Batuk": MARKUP})
    replies = [owner.upload("/records/upload", cases.to_csv(index=False), MARKUP.replace('"', "'") + ".csv")]
    assert "<img src=x" in replies[0].page.select_one(".notice").text
    replies += [owner.upload("/records/upload", b"%PDF-", "<script>x</script>")]
    replies += [owner.upload("/records/upload", cases.to_csv(index=False), "<script>x</script>")]
    replies += [owner.post("/records/reading", target=TARGET, column=MARKUP, use="verbatim"), owner.post("/build")]
    replies += [
        owner.post("/rules/advice", diagnosis=MARKUP, advice="</textarea>" + MARKUP),
        owner.post("/keys", name=MARKUP),
    ]
    replies += [owner.post("/consult"), result := owner.consult({MARKUP.replace(" ", "_"): MARKUP, "Suhu": "37.5"})]
    assert result.page.select_one(".advice p").text == "</textarea>" + MARKUP
    replies += [
        owner.post("/history/1", new=MARKUP + "2"),
        owner.upload("/patients", cases.to_csv(index=False), "<img>"),
    ]
    for reply in *replies, *map(owner.get, [*PAGES[:-3], *PAGES[-3:], f"/rules?q={MARKUP}"]):
        assert reply.status_code == 200
        assert [tag.get("src") for tag in reply.page.find_all("script")] == ["/static/app.js"]
        assert not reply.page.select("[onerror], img[src=x], img:not([src])")


def test_pages_and_diagnoses_go_on_while_a_build_runs(clinic, app, monkeypatch):
    key, may_end, stored = clinic.key(), threading.Event(), Desk._stored

    def slowly(self, *arguments):
        with self._transaction(writes=True):
            may_end.wait(30)
        return stored(self, *arguments)

    monkeypatch.setattr(Desk, "_stored", slowly)
    monkeypatch.setattr("rulegen.web.pages._SECONDS_FOR_FEW", 0.1)
    waiting = clinic.client.post("/build", data={"csrf_token": clinic.token}, follow_redirects=True)
    assert waiting.status_code == 202
    assert clinic.client.get(waiting.request.path + "/progress").json["is_done"] is False
    assert clinic.client.post("/build", data={"csrf_token": clinic.token}).location == waiting.request.path
    assert all(clinic.get(path).status_code == 200 for path in ("/rules", "/history", "/records"))
    assert app.test_client().post("/api/v1/diagnosis", json={"patient": PATIENT}, headers=key).json["version"] == 1
    may_end.set()
    assert "Version 2 is built" in clinic.get(waiting.request.path).words


class TestApi:
    @pytest.fixture
    def call(self, app, clinic):
        """Each reply must be as the description says."""
        client, key = app.test_client(), clinic.key()
        described = client.get("/api/v1/openapi.json", headers=key).json

        def call(path, **options):
            method = "post" if options else "get"
            reply = client.open("/api/v1" + path, method=method, headers=key, **options)
            answers = described["paths"][path.partition("?")[0]][method]["responses"]
            answer = answers.get(str(reply.status_code)) or described["components"]["responses"]["Refusal"]
            jsonschema.validate(
                reply.json, answer["content"]["application/json"]["schema"] | {"components": described["components"]}
            )
            return reply

        assert {f"/api/v1{path}" for path in described["paths"]} == {
            r.rule for r in app.url_map.iter_rules() if "/api/" in r.rule
        }
        return call

    def test_it_answers_as_the_rules_do(self, call):
        rules = rulegen.Database().rules()
        expected = vars(rules.diagnose({"Demam": "Ya"}, "id")) | {"advice": None, "version": 1}
        assert call("/diagnosis?lang=id", json={"patient": {"Demam": "Ya"}}).json == expected
        many = call("/diagnoses", json={"patients": [PATIENT, {"Suhu": "panas"}, 3]}).json["diagnoses"]
        assert [each.get("conclusion") for each in many] == [rules.diagnose(PATIENT).conclusion, None, None]
        assert call("/rules").json == json.loads(rules.export("json"))

    @pytest.mark.parametrize(
        "body",
        ["", "[]", '{"patient": []}', '{"patient": {"Demm": 1}}', '{"patient": {"Suhu": {}}}', "[" * 9000, b"\xff"],
    )
    def test_a_mistake_is_explained(self, call, body):
        assert call("/diagnosis", data=body).status_code == 422

    def test_another_programs_version_is_served_at_once_and_a_key_can_be_revoked(self, call, clinic):
        rulegen.Database().build(max_depth=1)
        assert call("/diagnosis", json={"patient": PATIENT}).json["version"] == 2
        assert call("/diagnoses", json={"patients": [{}] * 1001}).status_code == 422
        clinic.post("/keys", revoke=clinic.get("/keys").page.select_one("[name=revoke]")["value"])
        assert call("/rules").status_code == 401
