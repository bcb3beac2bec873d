import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import TARGET, assert_same_rules

import rulegen
from rulegen.sklearn import RuleClassifier, RuleRegressor


@parametrize_with_checks([RuleClassifier(), RuleClassifier(algorithm="cart"), RuleRegressor()])
def test_the_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "target", "task"), [(RuleClassifier, TARGET, "classification"), (RuleRegressor, "Suhu", "regression")]
)
def test_a_search_over_a_pipeline_of_text_and_gaps(records, estimator, target, task):
    X, y = records.drop(columns=target), records[target]
    columns = ColumnTransformer([("gone", "drop", ["Mual"])], remainder="passthrough", verbose_feature_names_out=False)
    pipeline = Pipeline([("columns", columns.set_output(transform="pandas")), ("rules", estimator())])
    search = GridSearchCV(pipeline, {"rules__max_depth": [0, 8]}, cv=3, error_score="raise").fit(X, y)
    assert (search.best_params_, search.best_score_ > 0.5) == ({"rules__max_depth": 8}, True)
    fitted, expected = (
        search.best_estimator_["rules"],
        rulegen.learn(records.drop(columns="Mual"), target, task=task, max_depth=8),
    )
    assert_same_rules(fitted.rules_, expected)
    assert pickle.loads(pickle.dumps(search)).predict(X).tolist() == expected.diagnose_all(X)["conclusion"].tolist()
    assert fitted.feature_importances_.sum() == pytest.approx(1)


@pytest.mark.parametrize("labels", [[2, 10], ["Ya", "ya"], ["NA", ""], [True, False]])
def test_labels_come_back_as_they_were_given(labels):
    X, y = pd.DataFrame({"Tensi": ["120/80", "170/80"] * 5}), np.tile(labels, 5)
    fitted = RuleClassifier().fit(X, y)
    assert fitted.predict(X).tolist() == fitted.classes_[fitted.predict_proba(X).argmax(axis=1)].tolist() == y.tolist()
    assert fitted.feature_importances_.tolist() == [1]


def test_costs_reach_the_prediction():
    X, y = np.zeros((10, 1)), [0] * 7 + [1] * 3
    assert [RuleClassifier(costs=costs).fit(X, y).predict(X)[0] for costs in (None, {1: 5})] == [0, 1]
