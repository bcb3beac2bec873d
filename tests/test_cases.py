import numpy as np
import pandas as pd
import pytest
from support import TARGET, assert_same_rules

import rulegen
from rulegen import RulegenError
from rulegen.records.cases import prepare
from rulegen.settings import Settings


def test_the_columns_types_change_nothing(records):
    expected = rulegen.learn(records)
    categorical = records.astype(dict.fromkeys(records.select_dtypes("str"), "category"))
    for frame in (
        categorical,
        records.astype(object),
        records.astype(str),
        records.convert_dtypes(dtype_backend="pyarrow"),
    ):
        assert_same_rules(rulegen.learn(frame), expected)


def test_coded_diagnoses_are_classes_and_rows_without_one_are_no_cases(caplog):
    cases = prepare(pd.DataFrame({"Suhu": [36, 37, 38, 39, 40], "diagnosa": [0, 1, 2, None, "-"]}), Settings()).cases
    assert (cases.schema.target, cases.schema.classes, len(cases)) == ("diagnosa", ("0", "1", "2"), 3)
    assert "No diagnosis, so no case: 2 rows." in caplog.text


def test_similar_headers_stay_apart():
    frame = pd.DataFrame([[1, 2, 3, 4, "A"], [5, 6, 7, 8, "B"]], columns=["BB/U", "BB U", "Suhu", "Suhu ", TARGET])
    assert [a.name for a in rulegen.learn(frame).schema.attributes] == ["BB/U", "BB U", "Suhu", "Suhu (2)"]


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"Suhu": [1], "Kelas": ["A"]}, {}, "Name it with --target. The columns are: Kelas, Suhu"),
        ({TARGET: ["A"]}, {"target": "Hasil_Diagnosys"}, "Did you mean 'Hasil_Diagnosis'"),
        ({TARGET: []}, {}, "No row has a diagnosis"),
        ({TARGET: np.arange(9000)}, {}, "more than 8191 different diagnoses"),
        ({"Desa": "d" + np.arange(140_000).astype(str).repeat(2), TARGET: "A"}, {}, "more than 65535 different values"),
        ({TARGET: ["A"]}, {"exclude": "Umur"}, "no column 'Umur'"),
        ({TARGET: ["A"]}, {"min_case": 2}, "Did you mean 'min_cases'"),
        ({TARGET: ["A"]}, {"min_cases": 0}, "at least 1"),
        ({TARGET: ["A"]}, {"smoothing": np.nan}, "at least 0"),
        ({TARGET: ["A"]}, {"pruning_confidence": 0.9}, r"to 0\.5"),
        ({TARGET: ["A"]}, {"prune": "no"}, "True or False"),
        ({TARGET: ["A"]}, {"algorithm": "j48"}, "one of: 'c45'"),
    ],
)
def test_mistakes(columns, settings, message):
    with pytest.raises(RulegenError, match=message):
        rulegen.learn(pd.DataFrame(columns), **settings)


def test_only_a_dataframe_is_learned_from():
    with pytest.raises(RulegenError, match="takes a pandas DataFrame, not str"):
        rulegen.learn("records.csv")


@pytest.mark.parametrize("positive", ["+", "++", "+1"])
def test_a_dash_beside_a_plus_is_a_diagnosis(positive):
    cases = prepare(pd.DataFrame({"Suhu": [36, 37, 38], TARGET: ["-", "-", positive]}), Settings()).cases
    assert (cases.schema.classes, len(cases)) == ((positive, "-"), 3)


@pytest.mark.parametrize(
    "columns",
    [
        {"Suhu": [36, 37, 38], TARGET: "A"},
        {"Suhu": [36], TARGET: "A"},
        {TARGET: ["A", "B"]},
        {"Satu": [1.5, 2.5] * 9, "Dua": [1.5, 2.5] * 9, TARGET: ["A", "B"] * 9},
        {"Desa": [f"Desa {i % 100}" for i in range(1000)], TARGET: [f"P{i % 100 // 50}" for i in range(1000)]},
        {"Kadar": np.arange(2000) / 4, TARGET: [f"P{i // 4}" for i in range(2000)]},
    ],
    ids=["one class", "one row", "no attribute", "twin columns", "100 villages", "500 diagnoses"],
)
def test_extreme_tables_give_a_valid_and_repeatable_rule_base(columns):
    frame = pd.DataFrame(columns)
    rules = rulegen.learn(frame)
    assert_same_rules(rulegen.learn(frame.sample(frac=1, random_state=0)), rules)
    assert (rules.diagnose_all(frame)["conclusion"] == frame[TARGET]).mean() >= 0.5
