"""Cross-validation, its statistics, and tuning."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import KINDS, TARGET, cases_for, random_cases

import rulegen
from rulegen import RulegenError
from rulegen.evaluation.confusion import confusion_of
from rulegen.evaluation.folds import Cohort, cross_validation, hold_out
from rulegen.evaluation.scores import Predicted, concordance, main_scores, probability_scores, roc
from rulegen.evaluation.tuning import Grid
from rulegen.records.cases import prepare
from rulegen.settings import Settings

QUICK = {"folds": 4, "repeats": 1}


def noise(rows, seed, share=0.5):
    rng = np.random.default_rng(seed)
    cases = pd.DataFrame(rng.normal(size=(rows, 4)).round(3), columns=["Hb", "Suhu", "Nadi", "Berat"])
    return cases.assign(**{TARGET: np.where(rng.random(rows) < share, "DBD", "Flu")})


def test_carets_statistics(reference):
    for row in pd.read_csv(reference / "golden/confusion.csv").to_dict("records"):
        matrix = np.array([[row.pop("TP"), row.pop("FP")], [row.pop("FN"), row.pop("TN")]], float)
        found = confusion_of(matrix, ("ill", "well"))
        figures = vars(found) | vars(found.by_class["ill"])
        assert {name: float(f"{figures[name]:.10g}") for name in row} == row


def test_undefined_figures_and_an_outside_prevalence():
    nobody_ill = confusion_of(np.array([[0.0, 0], [0, 5]]), ("ill", "well"))
    assert (nobody_ill.kappa, nobody_ill.mcnemar_p, nobody_ill.by_class["ill"].sensitivity) == (None, None, None)
    assert (nobody_ill.ci_lower, nobody_ill.ci_upper) == (pytest.approx(0.025**0.2), 1)
    rare = confusion_of(np.array([[9.0, 1], [1, 9]]), ("ill", "well"), {"ill": 0.01})
    assert (rare.mcnemar_p, rare.by_class["ill"].pos_pred_value) == (1, pytest.approx(0.009 / (0.009 + 0.099)))


@pytest.mark.parametrize("seed", range(5))
def test_scores_are_those_of_scikit_learn_and_of_counting_pairs(seed):
    rng = np.random.default_rng(seed)
    labels, counts, p = rng.integers(3, size=60), rng.integers(1, 4, 60) * 1.0, rng.dirichlet([1, 1, 1], 6)
    p = p[rng.integers(6, size=60)]
    found, weights = Predicted(labels, 0 * counts, counts, p.argmax(axis=1), p), {"sample_weight": counts}
    assert roc(found, 1)[0] == pytest.approx(metrics.roc_auc_score(labels == 1, p[:, 1], **weights))
    assert probability_scores(found)["log_loss"] == pytest.approx(metrics.log_loss(labels, p, **weights))
    kappa = metrics.cohen_kappa_score(labels, found.conclusions, **weights)
    assert main_scores("classification", found)["kappa"] == pytest.approx(kappa)

    times, events, risks = rng.integers(9, size=60) * 1.0, labels % 2, p[:, 0]
    found = Predicted(events, times, counts, risks, p[:, :0])
    assert main_scores("regression", found)["r2"] == pytest.approx(metrics.r2_score(times, risks, **weights))
    is_outlived = (times[:, None] < times) | ((times[:, None] == times) & (events == 0))
    pairs = np.outer(counts * events, counts) * is_outlived
    assert concordance(found) == pytest.approx(np.average(np.sign(risks[:, None] - risks) / 2 + 0.5, weights=pairs))


@pytest.mark.parametrize("seed", range(5))
def test_every_patient_is_held_out_once_and_classes_are_spread_evenly(seed):
    frame = random_cases(seed, 90, 0).assign(n=np.arange(90) % 3 + 1)
    cases = prepare(frame, Settings.of({"frequency": "n"})).cases

    def by_class(part):
        return np.bincount(part.labels, part.sizes, cases.schema.labels)

    parts = [split.parts() for split in cross_validation(Cohort(cases), 7, 1, seed)]
    held = np.array([by_class(part) for _, part in parts])
    assert held.sum(axis=0) == pytest.approx(by_class(cases))
    assert np.ptp(held, axis=0).max() <= 1 + 1e-9
    assert [by_class(rest.cases) + by_class(part) for rest, part in parts] == [pytest.approx(by_class(cases))] * 7
    assert hold_out(Cohort(cases), 0.3, seed).parts()[1].sizes.sum() == pytest.approx(54)


def test_oversampling_shuffled_labels_stays_at_chance():
    found = rulegen.evaluate(noise(600, 0, 0.2), balance="oversample", prune=False, min_cases=1, **QUICK)
    assert found.positive == "DBD"
    assert found.confusion.by_class["DBD"].balanced_accuracy == pytest.approx(0.5, abs=0.06)
    assert found.cases == np.sum(found.confusion.matrix) == 600


@pytest.mark.parametrize(
    "key", ["No_RM", "Nama Pasien", "patient_id", "NIK", "NRM", "No Register", "ID Anak", "Nama Balita"]
)
def test_a_patients_visits_stay_in_one_fold(key):
    visits = pd.concat([noise(300, 1).assign(**{key: [f"99{i:014}" for i in range(300)]})] * 3)
    settings = {"algorithm": "id3", **QUICK}
    found = rulegen.evaluate(visits, **settings)
    assert (found.patient_key, found.scores["accuracy"]) == (key, pytest.approx(0.5, abs=0.08))
    assert rulegen.evaluate(visits, exclude=key, **settings).scores == found.scores
    assert rulegen.evaluate(visits, patient="no", **settings).scores["accuracy"] > 0.85
    assert rulegen.evaluate(visits.sample(frac=1, random_state=0), **settings).scores == pytest.approx(found.scores)


def test_a_patient_is_known_however_the_key_was_typed():
    people = noise(200, 6)
    forms = ("{:06}", "{}", "00-{:04}", "{}.0")
    numbered = pd.concat(people.assign(No_RM=[form.format(i) for i in range(1, 201)]) for form in forms)
    named = pd.concat(people.assign(Nama=[f"{title}Pasien {i}" for i in range(200)]) for title in ("", "Ny. ", "", ""))
    named["No_RM"] = [*range(5000, 5200), *[None] * 600]
    for visits in numbered, named:
        assert prepare(visits, Settings.of({})).patients.tolist() == [*range(200)] * 4


def test_a_test_file_is_of_other_patients_on_the_same_scale(caplog):
    visits = noise(200, 7).assign(No_RM=[f"RM{i}" for i in range(200)])
    later = visits[100:].assign(Hb=visits["Hb"] + 0.001, Nadi="abc")
    assert rulegen.evaluate(visits[:150], test=later).cases == 50
    assert "Nadi is blank or unreadable in 100%" in caplog.text
    with pytest.raises(RulegenError, match="100 of the test records are of patients in the training"):
        rulegen.evaluate(visits, test=later)
    with pytest.raises(RulegenError, match="are training cases too"):
        rulegen.evaluate(pd.concat([visits] * 3), test=pd.concat([visits] * 3), patient="no")
    with pytest.raises(RulegenError, match="another scale"):
        rulegen.evaluate(visits[:150], "Berat", task="regression", test=visits[150:].assign(Berat=7200))


def test_a_derived_kasus_knows_its_patients_by_a_serial():
    pd.concat([noise(200, 2).assign(No_RM=[f"RM-{i}" for i in range(200)])] * 2).to_csv("visits.csv", index=False)
    rulegen.Database("source.db").import_file("visits.csv")
    db = rulegen.Database()
    db.cases(source="source.db")
    assert db.read_table("Kasus")["No_Pasien"].tolist() == [*range(1, 201)] * 2
    assert db.evaluate(algorithm="id3", **QUICK).scores["accuracy"] < 0.6


@pytest.mark.parametrize("kind", KINDS)
def test_a_test_file_is_scored_as_its_patients_are_diagnosed(kind):
    cases, settings = cases_for(kind, 4, 400, 0.1)
    training, held = cases[:300], cases[300:]
    found, rules = rulegen.evaluate(training, test=held, **settings), rulegen.learn(training, **settings)
    concluded = rules.diagnose_all(held)["conclusion"]
    assert (found.cases, found.rules) == (len(held), len(rules))
    if rules.schema.classes:
        assert found.scores["accuracy"] == pytest.approx((concluded == held[TARGET]).mean())
    elif not rules.schema.event:
        assert found.scores["mae"] == pytest.approx((concluded - held[TARGET]).abs().mean())


def test_concordance_is_that_of_the_true_risk_groups():
    cases, rng = noise(1000, 5), np.random.default_rng(5)
    is_frail = (cases["Hb"] < 0).to_numpy()
    cases = cases.assign(**{TARGET: rng.exponential(np.where(is_frail, 10, 90)), "Status": 1})
    # Half the pairs are in one group and tie. In the others the frail patient goes first nine times in ten.
    assert rulegen.evaluate(cases, event="Status", **QUICK).scores["concordance"] == pytest.approx(0.7, abs=0.02)


def test_algorithms_are_compared_on_the_same_folds_whatever_the_order_of_rows(records):
    found = rulegen.evaluate(records, compare="cart,simplify", pruning_confidence=0.1, **QUICK)
    alone = rulegen.evaluate(records[::-1], algorithm="cart", **QUICK)
    assert [each.method for each in found.others] == ["cart", "simplify"]
    assert found.others[0].by_fold == alone.by_fold


@pytest.mark.parametrize(
    ("classes", "positive"),
    [
        (("Ya", "Tidak"), "Ya"),
        ((1, 0), "1"),
        (("DBD", "Bukan DBD"), "DBD"),
        (("CKD", "Normal"), "CKD"),
        (("A", "B"), "B"),
        (("Tidak Normal", "Normal"), "Tidak Normal"),
        (("Gizi Buruk", "Gizi Baik"), "Gizi Buruk"),
    ],
)
def test_the_disease_is_the_positive_class_though_it_is_the_commoner(classes, positive):
    cases = noise(60, 0).assign(**{TARGET: [classes[0]] * 40 + [classes[1]] * 20})
    assert rulegen.evaluate(cases, holdout=0.3).positive == positive


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_pruning_one_tree_gives_the_trees_that_growing_each_would(kind, seed):
    frame, settings = cases_for(kind, seed, 400, 0.1)
    grid = Grid.of(settings, "cp", None, "best")
    for chosen, rules in zip(grid.candidates, grid.learned(prepare(frame, grid.candidates[0]).cases), strict=True):
        grown = rulegen.learn(frame, **settings, cp=chosen.cp)
        assert [(r.conditions, r.conclusion) for r in rules] == [(r.conditions, r.conclusion) for r in grown]


def test_tuning_finds_the_depth_that_the_data_has():
    cases = noise(1500, 3)
    is_ill = ((cases["Hb"] > -0.5) & (cases["Suhu"] > -0.5)) != (np.random.default_rng(9).random(1500) < 0.15)
    cases[TARGET] = np.where(is_ill, "DBD", "Flu")
    tuning = rulegen.tune(cases, setting="max_depth", values=[12, 1, 2, 3], algorithm="id3", choose="1se", **QUICK)
    assert ([trial.value for trial in tuning.trials], tuning.chosen) == ([1, 2, 3, 12], 2)
    by_fold = rulegen.evaluate(cases, algorithm="id3", max_depth=2, **QUICK).by_fold
    assert tuning.trials[1].scores["kappa"] == pytest.approx(np.mean([each["kappa"] for each in by_fold]))
    assert rulegen.evaluate(cases, algorithm="id3", tune="max_depth", values=[2, 12], **QUICK).rules == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds must be a number from 2"),
        ({"folds": 50}, "there are 20"),
        ({"holdout": 30}, "holdout must be a number"),
        ({"holdout": 0.3, "folds": 5}, "folds has no effect with holdout"),
        ({"positive": "DBB"}, "no diagnosis 'DBB'"),
        ({"compare": "j48"}, "algorithm must be one of"),
        ({"test": pd.DataFrame({"Hb": [1]})}, "test records need"),
        ({"test": noise(20, 0)}, "20 of the 20 test cases are training cases"),
        ({"patient": "Nomor"}, "Nomor"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(RulegenError, match=message):
        rulegen.evaluate(noise(20, 0), **options)


@pytest.mark.parametrize("lang", ["en", "id"])
def test_at_the_command_line(cli, db, lang):
    quick = ("--folds", "3", "--repeats", "1", "--lang", lang)
    found = json.loads(cli("evaluate", *quick, "--json").out)
    assert f"{found['scores']['accuracy']:.4f}" in cli("evaluate", *quick).out
    assert found["scores"] == db.evaluate(folds=3, repeats=1).scores
    tuning = json.loads(cli("tune", "min-cases", "--values", "5,40", "--build", *quick, "--json").out)
    assert db.rules().settings.min_cases == tuning["chosen"] == 5
    assert cli("importance", "--lang", lang).out.splitlines()[1].startswith(next(iter(db.rules().importance)))
