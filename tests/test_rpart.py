"""The results of rpart, of R's survival and of two textbooks, on public data that is kept outside the project."""

import re

import numpy as np
import pandas as pd
import pytest

import rulegen
from rulegen.compiler import thread_pool
from rulegen.induction.binary import problem_of
from rulegen.induction.binary.cart import cross_validated
from rulegen.induction.grower import grow
from rulegen.induction.multiway import method_for
from rulegen.induction.table import tabulate
from rulegen.records.cases import prepare
from rulegen.settings import Settings

CLASSES, NUMBERS = ["kyphosis", "stagec", "housevotes", "cars93"], ["cu_summary", "airquality"]
VARIANTS = {"": {}, ".info": {"criterion": "gain"}, ".deep": {"min_split": 10, "min_cases": 3, "cp": 0.001}}
FITS = [(name, variant) for name in CLASSES + NUMBERS for variant in VARIANTS if name in CLASSES or variant != ".info"]
STUMP = {"max_depth": 1, "prune": False, "min_cases": 1, "min_split": 2}


@pytest.fixture
def golden(reference):
    return lambda name: pd.read_csv(reference / "golden" / f"{name}.csv", keep_default_na=False, na_values=[""])


def numbers_in(text):
    return [[float(cell) for cell in line.split()[1:]] for line in text.splitlines()[1:] if re.match(r"\d+ ", line)]


def same_test(condition, rules, printed):
    """`printed` is what goes left, as in `Start >= 8.5` or `Type in {Small,Van} (right: ...)`."""
    name, op, value = re.match(r"(\S+) (in|<|>=) (\{.*?\}|\S+)", printed).groups()
    if op != "in":
        return (condition.attribute, condition.op, condition.value) == (name, op, pytest.approx(float(value)))
    listed = {condition.value} if condition.op == "=" else set(condition.value)
    values = next(attribute.values for attribute in rules.schema.attributes if attribute.name == name)
    found = set(values) - listed if condition.op == "not in" else listed
    return (condition.attribute, found) == (name, set(value[1:-1].split(",")))


@pytest.mark.parametrize(("name", "variant"), FITS)
@pytest.mark.parametrize("stored", [False, True], ids=["learned", "reloaded"])
def test_rpart(reference, golden, name, variant, stored):
    cases, task = golden(name), "classification" if name in CLASSES else "regression"
    settings = {"target": cases.columns[-1], "algorithm": "cart", "task": task, "smoothing": 0, **VARIANTS[variant]}
    if stored:
        rulegen.Database().import_file(reference / "golden" / f"{name}.csv")
        rulegen.Database().build(**settings)
    rules = rulegen.Database().rules() if stored else rulegen.learn(cases, **settings)
    printed = (reference / "golden" / f"{name}{variant}.rpart.txt").read_text()
    nodes, table, validated, importance, splits = (part.partition("\n")[2] for part in printed.split("\n## ")[1:])

    numbers, sizes = zip(
        *re.findall(r"^ *(\d+)\) .*? (\d+) +[\d.e+]+ +\S+(?: \(.*\))? *\*?$", nodes, re.M), strict=True
    )
    assert rules.tree.cases.tolist() == list(map(int, sizes))
    np.testing.assert_allclose([(row.cp, row.splits, row.error) for row in rules.cp_table], numbers_in(table), 1e-8)
    assert rules.importance == pytest.approx({n: float(x) for n, x in map(str.split, importance.splitlines())}, 1e-8)

    tests = [line for line in splits.splitlines() if re.match(r"\d", line)]
    for node, line in zip(np.flatnonzero(rules.tree.attribute >= 0), tests, strict=True):
        assert same_test(rules._rules.step(node + 1)[1], rules, line.partition(") ")[2])
        assert rules.tree.improvement[node] == pytest.approx(float(line.split()[-1]))
    stand_ins = [line.strip() for line in splits.splitlines() if line.startswith(" ")]
    for found, line in zip(rules._rules.surrogates(), stand_ins, strict=True):
        assert same_test(found["surrogate"], rules, line)
        assert [found["agreement"], found["adjusted"]] == pytest.approx(list(map(float, line.split()[-2:])), abs=1e-7)

    expected, found = golden(f"{name}{variant}.pred"), rules.diagnose_all(cases)
    leaves = [int(numbers[leaf]) for leaf in rules.tree.leaves]
    assert [rule and leaves[int(rule) - 1] for rule in found["rules"]] == [
        n if n in leaves else "" for n in expected["node"]
    ]
    assert found["conclusion"].tolist() == pytest.approx(expected["prediction"].tolist())
    if name in CLASSES:
        np.testing.assert_allclose(rules.probabilities(cases), expected.iloc[:, 2:], atol=1e-9)

    problem = problem_of(prepare(cases, rules.settings).cases, rules.settings)
    tree = cross_validated(rules.tree, problem, (1.0 * (np.arange(len(cases)) % 10 == i) for i in range(10)))
    np.testing.assert_allclose([row[1:] for row in tree.validation], np.array(numbers_in(validated))[:, 3:], 1e-8)


def test_every_goodness_of_split(golden):
    cases = golden("credit_risk")
    rest = cases[cases["assets"] != "low"]
    at_node = {1: cases, 3: rest, 6: rest[rest["savings"] == "high"]}
    for row in golden("credit_risk.phi").itertuples():
        here, (name, op, value) = at_node[row.node], row.left.split()
        side = here[name] == value if op == "in" else here[name] <= float(value)
        tree = rulegen.learn(pd.DataFrame({"side": side, "risk": here["risk"]}), "risk", criterion="phi", **STUMP).tree
        numerator, _, denominator = str(row.phi_exact).partition("/")
        assert tree.improvement[0] / len(here) == pytest.approx(int(numerator) / int(denominator or 1), abs=1e-12)
    rules = rulegen.learn(cases, "risk", criterion="phi", min_split=2, min_cases=1)
    assert (rules.rule(1).premise, rules.tree.improvement[0] / 8, len(rules)) == ("assets = low", 0.625, 4)
    assert rules.diagnose_all(cases)["conclusion"].equals(cases["risk"])


def test_the_gains_of_the_tennis_table(golden):
    gains = {"Outlook": 0.258521037, "Temperature": 0.183850925, "Humidity": 0.370506501, "Windy": 0.005977711}
    settings = Settings.of({"target": "Play", "algorithm": "id3"})
    for name, gain in gains.items():
        cases = prepare(golden("tennis")[[name, "Play"]], settings).cases
        with thread_pool() as pool:
            training, lists = tabulate(cases, pool)
            root = grow(training, lists, method_for(cases, training, settings), pool).nodes[0]
        assert root["score"] / 14 == pytest.approx(gain, abs=5e-10)
    assert rulegen.learn(golden("tennis"), "Play", algorithm="id3").rule(5).premise == "Humidity = Normal"


def sides(cases, left):
    name, op, value = left.split()
    return (cases[name].isin(value.split("|")) if op == "in" else cases[name] <= float(value)).where(
        cases[name].notna()
    )


def survival(cases, **settings):
    return rulegen.learn(cases, "time", event="status", **STUMP | settings)


def test_the_two_sample_statistics(golden):
    methods = [("log-rank", None), ("harrington-fleming", None), ("tarone-ware", 1), ("tarone-ware", None)]
    for row in golden("survival_two_sample").itertuples():
        cases = golden(row.data)
        cases = cases[["time", "status"]].assign(side=sides(cases, row.left))
        found = [survival(cases, criterion=name, exponent=power).tree.improvement[0] for name, power in methods]
        assert found == pytest.approx(row[-4:], rel=1e-8)


def test_the_best_split_of_each_attribute_and_of_all(golden):
    for row in golden("survival_root_splits").itertuples():
        cases, name = golden(row.data), row.left.split()[0]
        settings = {"criterion": "harrington-fleming", "exponent": row.rho, "min_cases": 7}
        for chosen in [cases[[name, "time", "status"]]] + [cases] * (row.rank == 1):
            rules, known = survival(chosen, **settings), chosen[chosen[name].notna()]
            assert rules.tree.improvement[0] == pytest.approx(row.chisq, rel=1e-8)
            assert pd.crosstab(rules.diagnose_all(known)["rules"], sides(known, row.left)).max().sum() == len(known)
            if " <= " in row.left and name in rules.recipe.scales:
                assert rules.rule(1).premise == row.left


def test_the_medians_their_limits_and_the_curves(golden):
    for row in golden("survival_km").itertuples():
        cases = golden(row.data)
        cases = cases if row.side == "all" else cases[sides(cases, row.split) == (row.side == "left")]
        rules = survival(cases, max_depth=0)
        (rule,) = rules
        assert (rule.cases, rule.events, rule.conclusion, rule.lower, rule.upper) == row[4:9]
        assert rules.survival(cases[:1], [100, 365]).iloc[0].tolist() == pytest.approx(row[-2:], rel=1e-8)
