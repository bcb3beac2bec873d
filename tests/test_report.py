import re
import shlex
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import roc_auc_score, roc_curve
from support import AWKWARD, awkward_cases, cases_for

import rulegen
from rulegen.evaluation.scores import ROC_GRID, Predicted, roc
from rulegen.settings import Settings

QUICK = {"folds": 3, "repeats": 1}


def pictures(page):
    found = {image["alt"]: image["src"] for image in BeautifulSoup(page, "html.parser").find_all("img")}
    return {
        alt: " ".join(ElementTree.fromstring(b64decode(src.split(",")[1])).itertext()) for alt, src in found.items()
    }


def test_the_page_has_every_part_and_needs_nothing_else(records):
    report = rulegen.report(records, max_depth=3, **QUICK)
    page, found = report.export(), rulegen.evaluate(records, max_depth=3, **QUICK)
    assert set(pictures(page)) == {
        *("Distribution of Hasil_Diagnosis", "node 1", "Importance of the attributes", "Confusion matrix"),
        *("ROC curves", "Calibration", "Size of the tree, by cross-validation"),
    }
    assert f"{found.scores['accuracy']:.4f}" in page
    assert f"AUC {found.auc_by_class['DBD']:.3f}" in pictures(page)["ROC curves"]
    assert not re.search(r"<script|<link|(src|href)=\"(?!data:)|url\(", page)
    assert "SINTETIS" not in page + "".join(pictures(page).values())


@pytest.mark.parametrize(
    ("kind", "plot"), [("variance", "Sebaran Hasil_Diagnosis"), ("log-rank", "Kurva Kaplan-Meier")]
)
def test_numbers_and_times_have_their_own_plots(kind, plot):
    cases, settings = cases_for(kind, 2, rows=200)
    report = rulegen.report(cases, **settings, **QUICK, tuning=False, lang="id")
    assert plot in pictures(report.export())
    with pytest.raises(rulegen.RulegenError, match="no roc plot"):
        report.plot("roc")


def test_users_text_stays_text():
    page = rulegen.report(awkward_cases(), max_depth=1, keep=[AWKWARD[0], AWKWARD[2]], **QUICK, tuning=False).export()
    assert "<script>" not in page
    assert "$x$" in pictures(page)["Confusion matrix"]


def test_the_parts_of_a_large_tree_show_each_rule_once(records):
    rules = rulegen.learn(records, algorithm="id3")
    numbers = [n for part in rules.draw().parts() for n in re.findall(r"\(rule (\d+)", str(part))]
    assert len(numbers) == len(set(numbers)) > 12


@pytest.mark.parametrize("seed", range(5))
def test_the_roc_curve_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=97)
    chance = (0.3 * labels + 0.7 * rng.random(97)).round(1)
    area, curve = roc(Predicted(labels, 0 * chance, np.ones(97), labels, np.column_stack([1 - chance, chance])), 1)
    assert area == pytest.approx(roc_auc_score(labels, chance))
    assert curve == pytest.approx(np.interp(ROC_GRID, *roc_curve(labels, chance)[:2]), abs=1e-8)


@pytest.mark.parametrize(
    "given",
    [{}, {"algorithm": "cart"}, {"algorithm": "cart", "min_cases": 10, "min_split": 20}, {"event": "Mati", "cp": 3}],
)
def test_settings_give_back_the_fewest_keywords(given):
    assert Settings.of(given).given == given


def test_the_command_writes_the_page_or_one_plot(cli, db):
    db.build(simplify=True)
    quick = ["--folds", "2", "--repeats", "1"]
    assert cli("report", "--plot", "confusion", "-o", "a.png", *quick).status == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "-o report.html" in cli("report").err
    assert ".html" in cli("report", "-o", "a.pdf").err
    Path("rules.txt").write_text("IF Demam = Ya THEN Hasil_Diagnosis = DBD")
    db.load("rules.txt")
    assert cli("report", "-o", "a.html").status == 0
    assert "edited by hand" in Path("a.html").read_text()


def test_a_hold_out_report_shows_the_rules_that_were_tested(records):
    report = rulegen.report(records, holdout=0.3, max_depth=3)
    found, learned_from = report.evaluation, round(report.shown.cases)
    assert (len(report.shown), learned_from) == (found.rules, report.rules.cases - found.cases)
    assert f"from {learned_from} cases" in (page := report.export())
    assert f"3 repeats, on {learned_from} cases" in page
    assert "learned without the held-out patients" in page


def test_tuning_varies_under_the_one_standard_error_rule(records):
    report = rulegen.report(records, algorithm="cart", pruning="1se", min_cases=2, **QUICK)
    plain = rulegen.tune(records, algorithm="cart", min_cases=2, **QUICK)
    assert report.tuning == plain
    assert "means over the folds" in " ".join(map(str, report.tuning_design))


def test_the_method_line_repeats_the_study(cli, db):
    given = {"costs": {"DBD": 5}, "exclude": ["Suhu"], "bands": {"Umur": "Anak < 18 <= Dewasa"}, "prune": False}
    first = db.build(**given, max_depth=2, min_cases=3)
    flags = str(db.report().preamble[-1]).partition("Settings: ")[2]
    assert cli("build", *shlex.split(flags)).status == 0
    assert db.rules().settings == first.settings


def test_the_method_line_withholds_the_cells_of_a_column_that_was_left_out(records):
    name = records["No_RM"].iloc[0]
    (line,) = rulegen.report(records, merge={"no rm": f"{name} -> X", "Demam": "Ya -> <b>"}, max_depth=1).preamble
    assert name not in str(line)
    assert "--merge 'Demam=Ya -> <b>'" in str(line)


def test_confirmed_consultations_explain_the_two_totals(cli, db):
    db.build(max_depth=1)
    assert cli("diagnose", "Demam=Ya", "--save").status == cli("confirm", "1", "DBD").status == 0
    db.build(max_depth=1)
    (note,) = db.report().notes
    assert "also learns from 1 confirmed consultation." in str(note)


def test_a_notebook_shows_a_report_that_speaks_of_its_own_kind():
    cases, settings = cases_for("variance", 2, rows=60)
    report = rulegen.report(
        cases.rename(columns={"Hasil_Diagnosis": "Suhu"}), "Suhu", **settings, **QUICK, tuning=False
    )
    text = BeautifulSoup(report._repr_html_(), "html.parser").text
    assert "RMSE" in text
    assert "diagnosis" not in text
    with pytest.raises(rulegen.RulegenError, match="--no-tuning"):
        report.plot("tuning")


def test_one_class_is_not_imbalanced(records):
    remarks = rulegen.report(records[records["Hasil_Diagnosis"] == "DBD"]).description.remarks
    assert str(next(remarks)) == "Every case has the diagnosis DBD."
