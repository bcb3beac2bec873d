import json
import threading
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
from rulegen.web import create_app

MARKUP = '<img src=x onerror="alert(1)"><script>x</script>{{7*7}}'
TABS = ["", "/tree", "/worksheet", "/evaluation?design=30", "/advice", "/export", "/edit", "/versions"]
PAGES = ["/records", "/build", "/consult", "/consult/form", "/history", "/patients", "/keys", "/accounts"]
PAGES += [f"/rules{tab}" for tab in TABS]


def consulted(visitor, patient):
    """Answer each question, and return the result."""
    reply = visitor.post("/consult")
    while question := reply.page.select_one("form.question"):
        value = patient.get(question.h2.text[:-1].replace(" ", "_"))
        places = {button.text: button["value"] for button in question.select(".choices button")}
        answer = {"unknown": ""} if value is None else {"answer": places.get(value, value)}
        reply = visitor.post(question["action"], step=question.find(attrs={"name": "step"})["value"], **answer)
    return reply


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
    assert rule_numbers(consulted(owner, patient)) == expected.rules


@everywhere
def test_a_consultation_is_saved_confirmed_and_learned_from(clinic, place):
    database = rulegen.Database(place.location)
    expected = database.rules().diagnose(PATIENT)
    clinic.post("/rules/advice", diagnosis=expected.conclusion, advice="Banyak minum 🙂")
    result = consulted(doctor := clinic.add("dokter", "clinician"), PATIENT)
    assert result.page.select_one(".verdict h2").text == expected.conclusion
    assert rule_numbers(result) == expected.rules
    assert all(part in result.words for part in ("Banyak minum 🙂", "similarity", "patient: "))
    assert "Not confirmed" in doctor.get("/history").page.select_one(".rows").text
    assert "Confirmed: Campak" in doctor.post("/history/1", new="Campak").words
    assert "no consultation here" in doctor.get("/history?open").words
    assert "from 201 cases" in clinic.post("/build").words
    assert "Campak" in database.rules().schema.classes


def test_questions_can_be_explained_mended_and_taken_back(clinic):
    first = clinic.post("/consult")
    path, attribute = first.request.path, first.page.select_one("#question").text[:-1]
    assert attribute in clinic.get(path + "?why").page.select_one(".rule").text.replace("_", " ")
    second = clinic.post(path, step=0, unknown="")
    assert second.page.select_one("#question").text[:-1] != attribute
    assert "Question 2" in clinic.post(path, step=0, unknown="").words  # sent twice
    assert "Question 1" in clinic.post(path, step=1, back="").words
    for _ in range(2):
        assert "Too little is known" in clinic.post(path, step=0, finish="").words
    assert len(rulegen.Database().consultations()) == 1


def test_the_form_marks_a_wrong_answer_and_keeps_the_others(clinic):
    names = [field["name"] for field in clinic.get("/consult/form").page.select("input[inputmode]")]
    reply = clinic.post("/consult/form", version=1, **{names[0]: "banyak", names[1]: "38,5"})
    assert "must be a number" in reply.page.select_one(".problem").text
    assert reply.page.find(attrs={"name": names[1]})["value"] == "38,5"
    assert "rules changed" in clinic.post("/consult/form", version=0, **{names[1]: "38,5"}).words
    clinic.post("/consult/form", version=1, **{names[1]: "38,5"})
    assert [list(saved.findings.values()) for saved in rulegen.Database().consultations()] == [[38.5]]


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


def test_records_are_discarded_only_on_request_and_another_table_can_be_read(clinic, records, place, sql):
    more = records[:30].assign(Umur=5).to_csv(index=False)
    assert clinic.upload("/records/upload", more).page.select(".notice.error")
    clinic.upload("/records/upload", more, mode="append")
    assert sql("SELECT count(*) FROM Rekam_Medis") == [(230,)]
    sql("CREATE VIEW Anak AS SELECT * FROM Rekam_Medis WHERE Umur = 5")
    clinic.post("/records/table", table="Anak")
    assert "cases in Anak" in clinic.post("/build").words
    assert "Choose a table" in clinic.post("/records/table", table="rulegen_accounts").words


def test_the_sample_says_so_and_never_mixes_with_real_records(owner, records):
    assert "synthetic" in owner.post("/records/sample").words
    owner.post("/build")
    assert "synthetic" in consulted(owner, PATIENT).words
    owner.post("/history/1", diagnosis="DBD")
    assert "synthetic" not in owner.upload("/records/upload", records.to_csv(index=False), mode="append").words
    assert "synthetic" in owner.get("/consult").words
    built = owner.post("/build").words
    assert "from 200 cases" in built
    assert "synthetic" not in built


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
    wrong = clinic.post("/rules/edit", text="IF Demm = Ya THEN DBD\n" + text)
    assert "Did you mean 'Demam'" in wrong.words
    assert wrong.page.textarea.text.startswith("IF Demm")
    assert "Conflict" in clinic.upload("/rules/edit", "IF Trombosit < 50 THEN DBD\n" + text, "a.txt").words
    assert "1 added" in clinic.get("/rules/versions/difference?old=1&new=2").words
    assert "stays active" in clinic.post("/build").words
    assert "Version 1:" in clinic.post("/rules/versions", version=1).words
    assert "no version 9" in clinic.post("/rules/versions", version=9).words


def test_a_file_of_patients_comes_back_to_its_sender_alone(clinic, records):
    patients = records[:20].assign(Catatan="=1+1", NIK=3201234567890123)
    assert "20 rows were diagnosed" in clinic.upload("/patients", patients.to_csv(index=False)).words
    expected = rulegen.Database().rules().diagnose_all(patients)["conclusion"].tolist()
    assert pd.read_csv(BytesIO(clinic.get("/patients/diagnoses.csv").data))["conclusion"].tolist() == expected
    sheet = openpyxl.load_workbook(BytesIO(clinic.get("/patients/diagnoses.xlsx").data)).active
    columns = {column[0].value: column[1:] for column in sheet.columns}
    assert [cell.value for cell in columns["conclusion"]] == expected
    assert (columns["Catatan"][0].data_type, columns["NIK"][0].value) == ("s", "3201234567890123")
    assert clinic.add("lain", "clinician").get("/patients/diagnoses.csv").status_code == 404


def test_markup_appears_as_text(owner, records):
    cases = records[["Batuk", "Suhu", TARGET]].replace({"Ya": MARKUP, "ISPA": MARKUP}).rename(columns={"Batuk": MARKUP})
    replies = [owner.upload("/records/upload", cases.to_csv(index=False), MARKUP.replace('"', "'") + ".csv")]
    assert "<img src=x" in replies[0].page.select_one(".notice").text
    replies += [owner.upload("/records/upload", b"%PDF-", "<script>x</script>", mode="append")]
    replies += [owner.post("/records/reading", target=TARGET, column=MARKUP, use="verbatim"), owner.post("/build")]
    replies += [
        owner.post("/rules/advice", diagnosis=MARKUP, advice="</textarea>" + MARKUP),
        owner.post("/keys", name=MARKUP),
    ]
    replies += [owner.post("/consult"), result := consulted(owner, {MARKUP.replace(" ", "_"): MARKUP, "Suhu": "37.5"})]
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
