"""The statistics of a confusion matrix, as R's caret defines them. 0/0 is None."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rulegen.schema import Floats


@dataclass(frozen=True)
class ClassStatistics:
    """Of one class against all the others."""

    sensitivity: float | None
    specificity: float | None
    pos_pred_value: float | None
    neg_pred_value: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    prevalence: float
    detection_rate: float
    detection_prevalence: float
    balanced_accuracy: float | None


@dataclass(frozen=True)
class Confusion:
    classes: tuple[str, ...]
    matrix: list[list[float]]  # a row for each prediction, a column for each true class
    accuracy: float
    ci_lower: float
    ci_upper: float
    no_information_rate: float
    p_accuracy_above_nir: float
    kappa: float | None
    mcnemar_p: float | None
    by_class: dict[str, ClassStatistics]


def confusion_of(matrix: Floats, classes: tuple[str, ...], prevalence: dict[str, float] | None = None) -> Confusion:
    """Counts may be fractions, as means over repeats are. `prevalence` is a class's in the population."""
    total, right = float(matrix.sum()), float(matrix.trace())
    wrong, commonest = float((matrix - np.diag(matrix.diagonal())).sum()), float(matrix.sum(axis=0).max()) / total
    return Confusion(
        classes,
        matrix.tolist(),
        right / total,
        float(special.betaincinv(right, wrong + 1, 0.025)) if right else 0.0,
        float(special.betaincinv(right + 1, wrong, 0.975)) if wrong else 1.0,
        commonest,
        float(special.betainc(right, wrong + 1, min(commonest, 1))) if right else 1.0,
        kappa_of(matrix),
        _mcnemar(matrix),
        {name: _against_the_rest(matrix, i, (prevalence or {}).get(name)) for i, name in enumerate(classes)},
    )


def kappa_of(matrix: Floats) -> float | None:
    shares = matrix / matrix.sum()
    chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
    return _ratio(shares.trace() - chance, 1 - chance)


def _mcnemar(matrix: Floats) -> float | None:
    pairs = np.triu_indices(len(matrix), 1)
    apart, both = np.abs(matrix[pairs] - matrix.T[pairs]), matrix[pairs] + matrix.T[pairs]
    if not (len(both) and both.all()):
        return None
    apart = np.maximum(apart - 1, 0) if len(matrix) == 2 else apart
    return float(special.chdtrc(len(both), (apart**2 / both).sum()))


def _against_the_rest(matrix: Floats, label: int, prevalence: float | None) -> ClassStatistics:
    total, hits = float(matrix.sum()), float(matrix[label, label])
    ill, called = float(matrix[:, label].sum()), float(matrix[label].sum())
    cleared = max(total - ill - called + hits, 0)
    sensitivity, specificity, precision = _ratio(hits, ill), _ratio(cleared, total - ill), _ratio(hits, called)
    predictive, balanced = (precision, _ratio(cleared, total - called)), None
    if sensitivity is not None and specificity is not None:
        balanced = (sensitivity + specificity) / 2
        if prevalence is not None:
            found, spared = sensitivity * prevalence, specificity * (1 - prevalence)
            predictive = _ratio(found, found + 1 - prevalence - spared), _ratio(spared, spared + prevalence - found)
    f1 = 2 * hits / (ill + called) if hits else None
    shares = ill / total if prevalence is None else prevalence, hits / total, called / total
    return ClassStatistics(sensitivity, specificity, *predictive, precision, sensitivity, f1, *shares, balanced)


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole > 1e-12 else None
