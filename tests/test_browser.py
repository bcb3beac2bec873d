"""The whole flow, in Chromium, against `rulegen serve`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import xlsxwriter
from playwright.sync_api import expect, sync_playwright
from support import needs

import rulegen
from rulegen.demo import PATIENT, synthetic_records
from rulegen.language import Message

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def link():
    needs("chromium")
    command = [sys.executable, "-m", "rulegen", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield [server.stdout.readline() for _ in range(2)][1].strip()
        finally:
            server.terminate()
        assert server.stderr.read() == ""


@pytest.fixture
def page(link):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=needs("chromium"), args=_OFFLINE).new_page()
        complaints = []
        page.on(
            "console", lambda message: complaints.append(message.text) if message.type in ("error", "warning") else None
        )
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on(
            "request", lambda request: request.url.startswith(link.split("/sign")[0]) or complaints.append(request.url)
        )
        page.set_default_timeout(90_000)
        expect.set_options(timeout=90_000)
        yield page
        assert complaints == []


def write_messy_workbook(path):
    records = synthetic_records(300, 1).rename(columns={"Hasil_Diagnosis": "Penyakit"}).astype(object)
    records["Suhu"] = [f"{degrees} °C".replace(".", ",") for degrees in records["Suhu"]]
    records.loc[::3, "Demam"] = records["Demam"].str[0]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:F1", "LAPORAN KUNJUNGAN (DATA SINTETIS)")
        for row, cells in enumerate([records.columns, *records.fillna("-").astype(str).to_numpy()], 2):
            sheet.write_row(row, 0, list(cells))


@pytest.mark.parametrize("lang", ["en", "id"])
def test_from_a_workbook_to_a_consultation_and_back(page, link, lang):
    def press(words, role="button"):
        page.get_by_role(role, name=Message(words).render(lang), exact=True).last.click()

    def sees(words, **fields):
        expect(page.locator("main")).to_contain_text(Message(words, **fields).render(lang))

    def go(path):
        page.locator(f'nav a[href="{path}"]').first.click()

    write_messy_workbook("kunjungan.xlsx")
    page.goto(f"{link}&lang={lang}")
    page.set_input_files("[name=file]", "kunjungan.xlsx")
    press("Upload")
    sees("Imported {rows:row/rows} from {file}.", rows=300, file="kunjungan.xlsx")
    page.select_option("[name=target]", "Penyakit")
    page.get_by_label("Daerah_Tinggal", exact=True).select_option("exclude")
    press("Apply the corrections")
    sees("excluded on request")
    press("Next: build the rules", "link")
    press("Build the rules")
    expect(page.locator(".rule").first).to_contain_text(Message("THEN").render(lang))

    go("/rules/tree")
    expect(page.locator(".canvas ellipse").first).to_be_visible()
    width = page.locator(".canvas > svg").bounding_box()["width"]
    press("Zoom in")
    assert page.locator(".canvas > svg").bounding_box()["width"] > width
    page.locator("#node-0 a").press("Enter")
    expect(page.locator(".canvas .node")).to_have_count(1)
    go("/rules/advice")
    page.fill("[name=advice]", "Banyak minum.\n" * 60)
    press("Save")

    page.set_viewport_size({"width": 360, "height": 740})
    page.click(".menu")
    go("/consult")
    press("Start")
    for step in range(1, 30):
        page.locator(f'.verdict, .head:has-text("{Message("Question {number}", number=step).render(lang)}")').wait_for()
        if page.locator(".verdict").count():
            break
        answer = PATIENT[page.inner_text("#question")[:-1].replace(" ", "_")]
        if page.locator(".choices").count():
            page.locator(".choices").get_by_text(answer, exact=True).press("Enter")
        else:
            page.fill("[name=answer]", answer)
            page.keyboard.press("Enter")
    expect(page.locator(".verdict h2")).to_have_text("DBD")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.wait_for_load_state()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
    page.select_option("[name=diagnosis]", "Tifoid")
    press("Confirm")
    sees("Confirmed: {name}", name="Tifoid")

    page.set_viewport_size({"width": 1280, "height": 800})
    go("/build")
    press("Build the rules")
    sees("Version {version} is built.", version=2)
    go("/rules/export")
    with page.expect_download() as download:
        page.click('a[href$="/text"]')
    text = Path(download.value.path()).read_text(encoding="utf-8")
    assert "301" in text.splitlines()[0]
    assert Message("THEN").render(lang) + " Penyakit = " in text
    assert "SINTETIS" not in text


def test_questions_by_mouse_and_keyboard_on_a_phone(page, link):
    long = "Riwayat_" + "keluhan_" * 8 + "pasien"
    rulegen.Database().load_text(f"IF Demam = Ya AND Batuk = Ya AND {long} = Ya THEN ISPA\nIF Demam = Tidak THEN Sehat")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(link)
    page.click("button.main")
    yes = page.locator(".choices").get_by_text("Ya", exact=True)
    box = yes.bounding_box()
    yes.click()
    expect(page.locator("#question")).to_have_text("Batuk?")
    page.evaluate("document.getAnimations().forEach((each) => (each.pause(), (each.currentTime = 300)))")
    page.mouse.click(box["x"] + 20, box["y"] + 20)  # the second half of a slow double click
    expect(page.locator(".choices button:focus")).to_have_count(0)
    assert page.inner_text("#question") == "Batuk?"

    page.go_back()
    expect(page.locator("#question")).to_have_text("Demam?")
    page.go_forward()
    expect(page.locator("#question")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(".choices button").first).to_be_focused()
    yes.press("Enter")
    expect(page.locator("#question")).to_contain_text("Riwayat")
    yes.press("Enter")
    expect(page.locator(".verdict h2")).to_have_text("ISPA")
    heights = [each.bounding_box()["height"] for each in page.locator(".rule em").all()]
    assert len(set(heights)) == 1
    page.goto(link.split("/sign")[0] + "/patients")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
