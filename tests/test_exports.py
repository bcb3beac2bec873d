"""The exports that people read, the templates, and the command."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from exported import AWKWARD, awkward_rule_base, rule_base
from support import TARGET

import rulegen
from rulegen.export import FORMATS, copy_template
from rulegen.export.programs import program
from rulegen.export.sheet import markdown

FORMULAS = ["=1+1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-2+3", "<r>x</r>"]


def csv_rows(rules, lang="en"):
    return list(csv.reader(io.StringIO(rules.export("csv", lang).removeprefix("\ufeff"))))


def excel_rows(rules, lang="en"):
    return list(openpyxl.load_workbook(io.BytesIO(rules.export("xlsx", lang))).active.iter_rows())


@pytest.fixture
def formulas():
    cases = pd.DataFrame({"=A1": FORMULAS * 4, TARGET: FORMULAS * 4})
    return rulegen.learn(cases, types={"=A1": "verbatim", TARGET: "verbatim"})


@pytest.mark.parametrize("kind", ["groups", "variance", "log-rank", "simplify", "chain"])
def test_each_table_has_a_row_for_each_rule(kind):
    rules = rule_base(kind)[0]
    expected = [[str(rule.number), rule.premise.replace("TRUE", "(any patient)")] for rule in rules]
    assert [row[:2] for row in csv_rows(rules)[1:]] == expected
    assert [[str(cell.value) for cell in row[:2]] for row in excel_rows(rules)[1:]] == expected
    page = BeautifulSoup(rules.export("html"), "html.parser").select("tr[id]")
    assert [[" ".join(cell.text.split()) for cell in row.select("th, td")[:2]] for row in page] == expected
    lines = rules.export("markdown").replace("**", "").splitlines()
    assert [line[2:].split(" | ")[:2] for line in lines if line[2:3].isdigit() and line[0] == "|"] == expected


def test_figures_are_numbers_under_indonesian_titles():
    rules = rule_base("groups")[0]
    rule, (titles, first, *_) = rules.rule(1), excel_rows(rules, "id")
    found = {title.value: cell.value for title, cell in zip(titles, first, strict=True)}
    assert (found["Kesimpulan"], found["Keyakinan"], found["Jumlah Kasus"]) == (
        rule.conclusion,
        pytest.approx(rule.confidence),
        pytest.approx(rule.cases),
    )
    assert " DAN " in found["Premis"]
    assert float(csv_rows(rules, "id")[1][4]) == pytest.approx(rule.confidence)


def test_a_spreadsheet_runs_no_formula(formulas):
    assert not [cell for row in csv_rows(formulas) for cell in row if cell.startswith(("=", "@", "+", "-"))]
    cells = [row[3] for row in excel_rows(formulas)[1:]]
    assert {(cell.value, cell.data_type) for cell in cells} == {(text, "s") for text in FORMULAS}


def test_csv_is_marked_as_utf8_only_where_excel_needs_it():
    assert awkward_rule_base()[0].export("csv").startswith("\ufeffRule,")
    assert rule_base("groups")[0].export("csv").startswith("Rule,")
    assert {row[3].removeprefix("'") for row in csv_rows(awkward_rule_base()[0])} >= set(AWKWARD)


def test_text_is_not_markup():
    page = BeautifulSoup(awkward_rule_base()[0].export("html"), "html.parser")
    assert "<b>&amp;]]>-->" in page.text
    assert not page.select("b, script, link, img")
    assert markdown("a_b <= 3 <i> *x* _y_ [z](u) a|b\n") == r"a_b <= 3 \<i> \*x\* \_y\_ \[z\](u) a\|b\\n"


@pytest.mark.parametrize("format", [name for name, each in FORMATS.items() if each.template])
def test_a_copied_template_takes_the_place_of_ours(format):
    rules, path = rule_base("simplify")[0], copy_template(format, "own")
    assert rules.export(format, "id", templates="own") == rules.export(format, "id")
    path.write_text("{{ lang }} {{ rules | length }}")
    assert rules.export(format, "id", templates="own") == f"id {len(rules)}"
    with pytest.raises(rulegen.RulegenError, match="there already"):
        copy_template(format, "own")


def test_the_suffix_names_the_format(db, cli):
    rules = db.build()
    for suffix, format in {".md": "markdown", ".sql": "sqlite", ".py": "python", ".pmml": "pmml"}.items():
        assert cli("rules", "-o", f"aturan{suffix}", "--table", "Antrean").status == 0
        assert Path(f"aturan{suffix}").read_bytes() == rules.export(format, table="Antrean").encode()
    assert cli("rules", "-o", "aturan.xlsx").status == 0
    assert openpyxl.load_workbook("aturan.xlsx").active.max_row == 1 + len(rules)
    assert "-o" in cli("rules", "--format", "xlsx").err


def test_a_failed_export_leaves_the_file_as_it_was(db, cli):
    db.build()
    Path("aturan.html").write_text("earlier")
    copy_template("html", "own").write_text("{% for rule in rules %}{{ rule.number }}{{ rule.colour }}{% endfor %}")
    outcome = cli("rules", "--templates", "own", "-o", "aturan.html")
    assert (outcome.status, Path("aturan.html").read_text()) == (2, "earlier")
    assert "rules.html.jinja" in outcome.err


def test_the_module_runs_with_the_standard_library_alone(db):
    rules, patient = db.build(), {"demam": "y", "Suhu": "101,3 F", "Daerah_Tinggal": "Gunung", "Trombosit": 5000}
    Path("aturan.py").write_bytes(rules.export("python", "id").encode())
    program = f"import aturan; print(ascii(aturan.diagnose({patient!r})))"
    output = subprocess.run([sys.executable, "-S", "-c", program], capture_output=True, check=True).stdout
    found, expected = eval(output), vars(rules.diagnose(patient, "id"))
    assert found.pop("rule") == expected["rules"][0]
    assert found == {name: expected[name] for name in found}
    assert "Gunung" in found["note"]


@pytest.mark.parametrize(("format", "name"), [("pmml", "a\x01"), ("spark", "${a}"), ("clips", "a\0")])
def test_a_name_that_a_format_cannot_hold_is_refused(format, name):
    rules = rulegen.read_rules(f"IF {json.dumps(name)} > 1 THEN Flu")
    with pytest.raises(rulegen.RulegenError, match="cannot"):
        rules.export(format)


@pytest.mark.parametrize("format", ["sqlite", "spark", "clips", "pmml"])
def test_too_many_probabilities_are_refused_with_the_rules_that_fit(format, records, monkeypatch):
    rules = rulegen.learn(records)
    monkeypatch.setattr(program, "MOST_PROBABILITIES", 5 * len(rules.schema.classes))
    with pytest.raises(rulegen.RulegenError, match="at most 5 rules"):
        rules.export(format)
    assert rulegen.learn(records, max_rules=5).export(format)
