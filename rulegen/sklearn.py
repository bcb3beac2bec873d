"""scikit-learn estimators. They take DataFrames with text and missing values, and the settings of `rulegen.learn`."""

from dataclasses import field, make_dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rulegen.learning import learn
from rulegen.records.cells import cell_text
from rulegen.records.names import distinct_names
from rulegen.settings import RUBRICS, Settings

_GIVEN_TO_FIT = ("target", "task", "event", "weights", "frequency", "long", "exponent", "patient", "positive")
_FOR_CLASSES = (
    "algorithm",
    "criterion",
    "simplify",
    "groups",
    "pruning_confidence",
    "smoothing",
    "class_weights",
    "balance",
    "costs",
)


def _with_settings(name: str, others: tuple[str, ...]) -> Any:
    """A base class whose constructor takes the settings. None stands for a default."""
    parameters = [(setting, Any, field(default=None)) for setting in RUBRICS if setting not in others]
    return make_dataclass(name, parameters, bases=(BaseEstimator,), kw_only=True, repr=False, eq=False)


class _Learner:
    """After `fit`, `rules_` is the `RuleBase`."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = True
        return tags

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """They add up to 1. What was derived from a column counts for that column."""
        check_is_fitted(self)
        sources = {name: step.sources[0] for step in self.rules_.recipe.derivations for name in step.products}
        totals = dict.fromkeys(self._names, 0.0)
        if self.rules_.tree is None:
            raise AttributeError("An ordered list has no feature importances.")
        for name, figure in self.rules_.importance.items():
            totals[name if name in totals else sources[name]] += figure
        return np.array([figure / (sum(totals.values()) or 1) for figure in totals.values()])

    def _checked(self, X: Any, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame) and X.size:
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = X.reset_index(drop=True)
        else:
            frame = pd.DataFrame(validate_data(self, X, reset=reset, ensure_all_finite="allow-nan"))
        if reset:
            self._names = distinct_names(getattr(self, "feature_names_in_", (f"x{i}" for i in range(frame.shape[1]))))
        return frame.set_axis(self._names, axis=1)

    def _patients(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self._checked(X, reset=False)

    def _targets(self, y: Any, dtype: Any) -> NDArray[Any]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        targets: NDArray[Any] = column_or_1d(check_array(y, ensure_2d=False, dtype=dtype, input_name="y"), warn=True)
        return targets

    def _learn(self, X: Any, y: Any, name: object, sample_weight: Any, task: str) -> None:
        frame = self._checked(X, reset=True)
        check_consistent_length(frame, y, sample_weight)
        *_, target, frequency = distinct_names([*self._names, name if isinstance(name, str) else "y", "sample_weight"])
        given = {setting: value for setting, value in self.get_params().items() if value is not None}  # type: ignore[attr-defined]
        types = {**Settings.of({"types": given.get("types")}).types, target: "verbatim"}
        if not isinstance(X, pd.DataFrame):  # Bare numbers have no names by which to judge them.
            given["keep"], types = self._names, dict.fromkeys(self._names, "numeric") | types
        frame = frame.assign(**{target: y})
        if sample_weight is not None:
            frame[frequency], given["frequency"] = _frequencies(sample_weight), frequency
        self.rules_ = learn(frame, target, **given | {"types": types, "long": "no", "task": task})


def _frequencies(sample_weight: Any) -> NDArray[np.float64]:
    """A weight of 2 is the row twice, as everywhere in scikit-learn. Shares that add up to 1 are scaled up."""
    weights: NDArray[np.float64] = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.ndim != 1 or (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight must have one weight for each row, none negative and not all zero.")
    return weights / min(float(weights[weights > 0].mean()), 1.0)


class RuleClassifier(_Learner, ClassifierMixin, _with_settings("_ClassifierSettings", _GIVEN_TO_FIT)):  # type: ignore[misc]
    """C4.5, or the `algorithm` that is named."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        targets = self._targets(y, None)
        check_classification_targets(targets)
        self.classes_, codes = np.unique(targets, return_inverse=True)
        texts = [cell_text(label) for label in self.classes_]
        self._labels = (
            texts if all(texts) and len(set(texts)) == len(texts) else list(map(ascii, self.classes_.tolist()))
        )
        labels = pd.Categorical.from_codes(codes, pd.Index(self._labels))
        self._learn(X, labels, getattr(y, "name", None), sample_weight, "classification")
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        patients = self._patients(X)
        return self.rules_.probabilities(patients).reindex(columns=self._labels, fill_value=0.0).to_numpy(copy=True)

    def predict(self, X: Any) -> NDArray[Any]:
        patients = self._patients(X)
        if self.rules_.settings.costs:
            places = pd.Index(self._labels).get_indexer(pd.Index(self.rules_.diagnose_all(patients)["conclusion"]))
        else:
            places = self.predict_proba(X).argmax(axis=1)
        classes: NDArray[Any] = self.classes_[places]
        return classes


class RuleRegressor(_Learner, RegressorMixin, _with_settings("_RegressorSettings", _GIVEN_TO_FIT + _FOR_CLASSES)):  # type: ignore[misc]
    """A regression tree by least squares, with rpart's defaults."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._learn(X, self._targets(y, float), getattr(y, "name", None), sample_weight, "regression")
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        patients = self._patients(X)
        return self.rules_.diagnose_all(patients)["conclusion"].to_numpy(np.float64, copy=True)
