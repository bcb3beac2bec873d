import json
import subprocess
import zipfile
from io import BytesIO
from math import log2
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import AWKWARD, KINDS, TARGET, awkward_cases, cases_for, needs

import rulegen
from rulegen.rules.outline import place_named

VARIANTS = {
    "c45": {},
    "textbook": {"algorithm": "c45-textbook"},
    "costs": {"costs": {"P0": 3}},
    "cart-costs": {"algorithm": "cart", "costs": {"P0": 3}},
    "weights": {"balance": "weights", "missing": "impute"},
    "cut": {"max_rules": 3},
}


def sheet_for(kind, seed, gaps=None, **more):
    cases, settings = cases_for(kind if kind in KINDS else "id3", seed, missing=gaps)
    settings = VARIANTS.get(kind, settings)
    return rulegen.worksheet(cases, **settings, **more)


def entropy(counts):
    return -sum(n / sum(counts) * log2(n / sum(counts)) for n in counts if n)


def test_the_tennis_table_to_nine_decimals(reference):
    sheet = rulegen.worksheet(pd.read_csv(reference / "golden/tennis.csv"), "Play", algorithm="id3", lang="id")
    lines = [line.split() for line in str(sheet).splitlines()]
    assert [
        "Node",
        "Atribut",
        "Nilai",
        "Jumlah",
        "Kasus",
        "No",
        "Yes",
        "Entropy",
        "Gain",
        "Split",
        "Info",
        "Gain",
        "Ratio",
    ] in lines
    assert ["1", "Total", "14", "4", "10", "0.863120569"] in lines
    assert ["1.1", "Total", "7", "4", "3", "0.985228136"] in lines
    assert [
        line[1]
        for line in lines
        if len(line) > 3 and line[0] in (*sheet.rules.tested, "Temperature") and line[1][0].isdigit()
    ] == [
        *("0.258521037", "0.183850925", "0.370506501", "0.005977711"),
        *("0.699513850", "0.020244207", "0.020244207", "1.000000000"),
    ]


def test_every_phi_of_the_credit_table(reference):
    cases = pd.read_csv(reference / "golden/credit_risk.csv")
    sheet = rulegen.worksheet(cases, "risk", criterion="phi", min_split=2, min_cases=1, cp=0)
    assert [c.score for c in sheet.steps[0].candidates] == pytest.approx(np.array([2, 7, 9, 6, 10, 4, 7, 9, 3]) / 16)
    assert "ties with income" in str(sheet)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["c45", "textbook", "id3", "groups", "costs", "weights"])
def test_the_learners_scores_follow_from_the_counts(kind, seed):
    for step in sheet_for(kind, seed, depth=3).steps:
        for each in (each for each in step.candidates if each.score is not None):
            sizes = [branch.cases for branch in each.branches]
            left = sum(branch.cases * entropy(branch.counts) for branch in each.branches)
            gain = (each.known.cases * entropy(each.known.counts) - left - log2(each.cuts or 1)) / step.whole.cases
            split = entropy([*sizes, step.whole.cases - sum(sizes)] if each.unknown else sizes)
            assert (each.score, each.gain_ratio * split) == pytest.approx((gain, gain), abs=2e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [*sorted(set(KINDS) - {"groups"}), "textbook"])
def test_the_steps_are_the_unpruned_trees(kind, seed):
    sheet = sheet_for(kind, seed, prune=False, depth=3)
    tree, attributes = sheet.rules.tree, sheet.rules.schema.attributes
    assert not sheet.removals
    for step in (step for step in sheet.steps if step.winner is not None):
        node, winner = place_named(tree, step.node).node, step.candidates[step.winner]
        assert (winner.attribute, step.whole.cases) == (
            attributes[tree.attribute[node]].name,
            pytest.approx(tree.cases[node]),
        )
        assert attributes[tree.attribute[node]].values or winner.branches[0].condition.value == tree.threshold[node]
        if tree.improvement is not None:
            assert winner.score >= max(each.score or 0 for each in step.candidates) * (1 - 1e-9)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["c45", "gini", "cut"])
def test_the_removals_lead_from_the_grown_tests_to_those_of_the_rules(kind, seed):
    sheet = sheet_for(kind, seed, depth=100)
    tests = {step.node: step.candidates[step.winner].attribute for step in sheet.steps if step.winner is not None}
    for gone in sheet.removals:
        tests = {
            name: attribute
            for name, attribute in tests.items()
            if not f"{name}.".startswith(f"{gone.node}.") or f"{name}.".startswith(f"{gone.replaced_by}.")
        }
    names = [sheet.rules.schema.attributes[place].name for place in sheet.rules.tree.attribute if place >= 0]
    assert list(tests.values()) == names


def test_a_higher_ratio_with_a_low_gain_is_explained():
    rare = ["Ya"] * 4 + ["Tidak"] * 36
    cases = pd.DataFrame(
        {"Ruam": rare, "Desa": list("aaaaaabbbbbbccccdddd" + "abccddddeeeeeeffffff"), TARGET: ["A"] * 20 + ["B"] * 20}
    )
    assert "Passed over, for too small a Gain: Ruam." in str(rulegen.worksheet(cases, min_improvement=0.2, depth=1))


def test_libreoffice_recalculates_the_same_figures(tmp_path):
    program, kinds = needs("soffice"), ["c45", "id3", "groups", "gini", "gain", "phi", "variance", "cart-costs"]
    expected = {}
    for kind in kinds:
        content = sheet_for(kind, 1, gaps=0.1, depth=2).export("xlsx")
        expected[kind] = list(openpyxl.load_workbook(BytesIO(content), data_only=True).active.values)
        book = openpyxl.load_workbook(BytesIO(content))
        assert sum(str(cell).startswith("=") for row in book.active.values for cell in row) > 3
        book.save(f"{kind}.xlsx")  # openpyxl keeps the formulas and drops their results.
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    files = [f"{kind}.xlsx" for kind in kinds]
    subprocess.run([program, profile, "--headless", "--convert-to", "xlsx", "--outdir", "again", *files], check=True)
    for kind in kinds:
        again = list(openpyxl.load_workbook(f"again/{kind}.xlsx", data_only=True).active.values)
        assert [pytest.approx(row, abs=1e-10) for row in expected[kind]] == again


def test_users_text_stays_text():
    sheet = rulegen.worksheet(awkward_cases(), algorithm="id3", keep=[AWKWARD[0], AWKWARD[2]])
    assert "<script>" not in sheet.export("html")
    assert "&lt;script&gt;" in sheet._repr_html_()
    assert "\x1b" not in str(sheet)
    cells = [cell for row in openpyxl.load_workbook(BytesIO(sheet.export("xlsx"))).active for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


def test_the_command_shows_the_stored_version(cli, db, records):
    db.build(algorithm="id3", exclude=["Suhu"])
    db.build()
    shown = cli("worksheet", "--version", "1", "--depth", "1")
    assert "Version 1" in shown.out
    assert "Method: id3" in shown.out
    assert "Suhu" not in shown.out
    assert [
        step["node"] for step in json.loads(cli("worksheet", "--node", "1.1", "--depth", "1", "--json").out)["steps"]
    ] == ["1.1"]
    assert cli("worksheet", "-o", "a.xlsx").status == 0
    assert zipfile.is_zipfile("a.xlsx")
    assert "changed" not in shown.err

    records[:50].assign(Umur=3).to_csv("more.csv", index=False)
    db.import_file("more.csv", append=True)
    shown = cli("worksheet", "--depth", "1")
    assert "have changed since version 2" in shown.err
    assert "Version" not in shown.out
    db.build(simplify=True)
    assert "not a tree" in cli("worksheet", "-o", "b.html").err
    assert not Path("b.html").exists()


def test_cases_from_a_query_are_asked_for_again(cli, db):
    query = "SELECT Demam, Batuk, Hasil_Diagnosis FROM Rekam_Medis"
    db.build(query=query)
    assert "--query" in cli("worksheet").err
    assert "Version 1" in cli("worksheet", "--query", query).out
