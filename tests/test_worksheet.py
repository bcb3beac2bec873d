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
from rulegen.rules.size import outlives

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


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("c45", {}),
        ("costs", {"cp": 0.02, "max_rules": 4}),
        ("gini", {"pruning": "1se", "folds": 3, "min_cases": 2, "max_rules": 6}),
        ("variance", {}),
        ("log-rank", {"cp": 6}),
    ],
)
def test_every_removal_has_the_figures_that_removed_it(kind, settings, seed):
    for gone in sheet_for(kind, seed, depth=1, **settings).removals:
        if gone.step == "collapse":
            assert gone.errors[0] >= gone.errors[1] - 1e-3
        if gone.step == "estimate":
            assert gone.errors[1] <= gone.errors[0] + 0.1 + 1e-6
        if gone.complexity is not None:
            assert not outlives(gone.complexity, gone.price)


def test_the_pruning_table_names_the_step_and_the_price(reference):
    cases = pd.read_csv(reference / "corpus/hepatitis.csv")
    sheet = rulegen.worksheet(cases, cases.columns[-1], cp=0.05, max_rules=1, depth=1, lang="id")
    assert list(dict.fromkeys(gone.step for gone in sheet.removals)) == ["collapse", "estimate", "cp", "max-rules"]
    for gone in (gone for gone in sheet.removals if gone.step == "cp"):
        assert gone.complexity == pytest.approx((gone.errors[1] - gone.errors[0]) / (gone.leaves - 1) / 32)
    header = [cell if isinstance(cell, str) else cell.render("id") for cell in sheet.pruning[1].rows[0]]
    assert len(set(header)) == len(header) == 10
    assert "0.050000" in str(sheet)


def test_an_estimate_is_the_upper_limit_of_the_leaves():
    cases = pd.DataFrame({"Desa": list("a" * 6 + "b" * 9 + "c"), TARGET: ["A"] * 15 + ["B"]})
    (gone,) = rulegen.worksheet(cases).removals
    assert (gone.step, gone.errors[0]) == ("estimate", pytest.approx(sum(n * (1 - 0.25 ** (1 / n)) for n in (6, 9, 1))))


@pytest.mark.parametrize("pruning", ["split-complexity", "segal"])
def test_a_survival_test_goes_by_its_statistic(reference, pruning):
    sheet = rulegen.worksheet(pd.read_csv(reference / "golden/veteran.csv"), "time", event="status", pruning=pruning)
    assert sheet.removals
    for gone in sheet.removals:
        below = [step.candidates[step.winner].score for step in sheet.steps if step.node.startswith(gone.node)]
        assert below[0] - 1e-9 <= gone.complexity <= min(max(below), gone.price) + 1e-9
        assert pruning != "segal" or gone.complexity == pytest.approx(max(below))


def test_carts_minimum_counts_patients_not_weight():
    cases = pd.DataFrame({"x": np.arange(8) * 1.5, "y": list("baaaabab"), "w": [9] + [1] * 7})
    sheet = rulegen.worksheet(cases, "y", algorithm="cart", weights="w", min_cases=2, min_split=2, keep=["x"])
    assert [each.score is not None for each in sheet.steps[0].candidates] == [False, *[True] * 5, False]


def test_a_number_that_cannot_pay_for_its_thresholds_shows_its_best_cut():
    cases = pd.DataFrame({"Umur": range(20, 70, 5), "B": list("ppqpqqqpqq"), "y": list("aababbbaba")})
    sheet = rulegen.worksheet(cases, "y", keep=["Umur"], depth=1)
    age = sheet.steps[0].candidates[0]
    assert (str(age.branches[0].condition), age.cuts) == ("Umur <= 25", 7)
    assert age.score == pytest.approx(1 - 0.8 * entropy([3, 5]) - log2(7) / 10)
    assert "Umur: the best threshold gains no more than C4.5 takes" in str(sheet)


@pytest.mark.parametrize(
    ("columns", "settings", "reason"),
    [
        (("ppqq", "rsrs", "abba"), {"algorithm": "id3"}, "because no test gains anything"),
        (("ppqq", "rsrs", "abba"), {"algorithm": "cart", "min_split": 2}, "A, B: no test gains anything"),
        (("ppqq", "rsrs", "aabb"), {"algorithm": "id3"}, "A = p is a leaf, because all its cases have the same"),
        (("ppqq", "rsrs", "aabb"), {"algorithm": "cart"}, "because it has 4 cases, and a test needs 20"),
        (("ppqq", "rsrs", "aabb"), {"max_depth": 0}, "because --max-depth is 0"),
        (("ppqq", "rsrs", "aabb"), {"algorithm": "id3", "min_improvement": 2}, "reaches --min-improvement"),
        (("pppq", "rrrs", "aaab"), {}, "A, B: no test that gains anything leaves 2 cases or more"),
        (("pppq", "rrrs", "aaab"), {"criterion": "gini", "min_cases": 2, "min_split": 2}, "leaves 2 cases or more"),
        (("ppqq", "rrss", "abbb"), {"algorithm": "id3"}, "A = p is a leaf, because its cases do not differ"),
    ],
)
def test_a_leaf_says_why_it_is_one(columns, settings, reason):
    cases = pd.DataFrame(dict(zip("ABy", map(list, columns), strict=True)))
    assert reason in str(rulegen.worksheet(cases, "y", **settings))


def test_a_leaf_is_not_counted_as_a_test(reference):
    text = str(rulegen.worksheet(pd.read_csv(reference / "golden/tennis.csv"), "Play", algorithm="id3", node="1.2"))
    assert "This node is a leaf" in text
    assert "are shown" not in text


@pytest.mark.parametrize(("smoothing", "conclusion"), [(0, "a"), (4, "b")])
def test_a_leaf_concludes_what_its_rule_does_under_costs(smoothing, conclusion):
    cases = pd.DataFrame({"A": list("p" * 6 + "q" * 4), "y": list("aaaaab" + "bbbb")})
    sheet = rulegen.worksheet(cases, "y", algorithm="id3", costs={"b": 3}, smoothing=smoothing)
    assert [rule.conclusion for rule in sheet.rules] == [conclusion, "b"]
    assert f"do not differ in any attribute: {conclusion}." in str(sheet)


@pytest.mark.parametrize(
    ("settings", "note"),
    [
        ({"balance": "oversample"}, "the 8 cases count as 12 here"),
        ({"balance": "undersample"}, "4 of the 8 cases count here"),
        ({"missing": "impute"}, "the commonest value, in: A."),
        ({"missing": "drop"}, "Of the 8 cases, 7 are used"),
        ({"algorithm": "cart", "min_split": 2}, "follow a surrogate"),
    ],
)
def test_what_was_done_to_the_cases_is_told(settings, note):
    cases = pd.DataFrame({"A": [None, *"ppppqqq"], "B": list("rsrsrsrs"), "y": list("aaaaaabb")})
    assert note in str(rulegen.worksheet(cases, "y", **settings))


@pytest.mark.parametrize("kind", ["gini", "phi", "variance", "log-rank", "groups"])
def test_the_winners_rows_are_in_the_order_of_the_nodes(kind):
    steps = {step.node: step for step in sheet_for(kind, 3, gaps=0, prune=False, depth=4).steps}
    assert len(steps) > 2
    for name, step in list(steps.items())[1:]:
        parent, _, place = name.rpartition(".")
        row = steps[parent].candidates[steps[parent].winner].branches[int(place) - 1]
        assert (row.cases, row.counts) == (step.whole.cases, step.whole.counts)


def test_a_workbook_has_each_heading_above_its_table():
    rows = list(openpyxl.load_workbook(BytesIO(sheet_for("id3", 1, depth=1).export("xlsx"))).active.values)
    assert [row[0] for row in rows[:3]] == ["Node", "Node 1: (any patient)", "1"]


@pytest.mark.parametrize("kind", ["variance", "log-rank"])
def test_changed_outcomes_are_noticed_and_saved(kind):
    (cases, settings), db = cases_for(kind, 2, rows=120), rulegen.Database("numbers.db")
    cases.to_csv("before.csv", index=False)
    cases.assign(**{TARGET: cases[TARGET] * 10}).to_csv("after.csv", index=False)
    db.import_file("before.csv")
    db.build(**settings)
    assert "have changed" not in str(db.worksheet(depth=1))
    db.import_file("after.csv", replace=True)
    assert "have changed since version 1" in db.worksheet(depth=1).export("html")


def test_a_long_name_can_break_in_a_table():
    name = "Kadar_hemoglobin_pada_kunjungan_pertama"
    sheet = rulegen.worksheet(pd.DataFrame({name: list("ppqq"), "y": list("aabb")}), "y", algorithm="id3")
    assert f"<td>{name.replace('_', '_<wbr>')}</td>" in sheet.export("html")


def test_fewer_levels_are_shown_of_a_wide_table():
    signs = np.random.default_rng(0).random((400, 1500)) < 0.5
    cases = pd.DataFrame(np.where(signs, "Ya", "Tidak")).add_prefix("Gejala_")
    cases[TARGET] = np.where(signs[:, :9].sum(axis=1) > 4, "Flu", "DBD")
    wide, narrow = (rulegen.worksheet(cases.iloc[:, kept]) for kept in (slice(None), [*range(9), -1]))
    assert 0 < len(wide.steps) < 8 < len(narrow.steps)
    assert wide.onward
