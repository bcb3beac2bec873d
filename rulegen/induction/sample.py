"""What is done to the cases before a tree is grown: filling or dropping gaps, and weighing."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.induction.draws import resampled
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.costs import class_weights, cost_matrix
from rulegen.schema import Cases, Floats
from rulegen.settings import Settings


def completed(cases: Cases, settings: Settings) -> tuple[Cases, Floats | None]:
    """The cases to learn from and, if their gaps were filled, what with."""
    if settings.missing == "impute":
        filled = [
            _filled(column, known, cases.masses) for column, known in zip(cases.columns, cases.known(), strict=True)
        ]
        fills = np.array([fill for _, fill in filled], float)
        return replace(cases, columns=tuple(column for column, _ in filled)), fills
    if settings.missing == "drop":
        is_used = cases.is_complete
        if not is_used.any():
            raise RulegenError(
                "Every case lacks some value. Exclude the emptiest columns, or do without --missing drop."
            )
    elif settings.algorithm == "cart":  # As in rpart, a case needs one known value.
        is_used = np.zeros(len(cases), bool)
        for known in cases.known():
            if (is_used := is_used | known).all():
                break
    else:
        return cases, None
    if is_used.all() or not is_used.any():
        return cases, None
    notices.warning(Message("Not used, for lack of values: {count:case/cases}.", count=np.count_nonzero(~is_used)))
    return cases.taken(np.flatnonzero(is_used)), None


def weighted(cases: Cases, settings: Settings) -> Cases:
    """The same object if nothing changes. Class weights leave the total as it was, since minimums are weights too."""
    if settings.balance in ("oversample", "undersample"):
        cases = resampled(cases, settings.balance == "oversample", settings.seed)
    if settings.class_weights or settings.balance == "weights":
        totals = _class_totals(cases)
        factors = class_weights(cases.schema.classes, settings)
        factors /= np.where(totals > 0, totals, 1) if settings.balance == "weights" else 1
        cases = reweighted(cases, factors * totals.sum() / (factors @ totals))
    if cases.weights is None:
        return cases
    # Shares that add up to 1 could never make two cases, and survival statistics would take weight for patients.
    mean = np.average(cases.weights, weights=cases.counts)
    return replace(cases, weights=cases.weights / mean) if mean < 1 - 1e-9 or settings.task == "survival" else cases


def reweighted(cases: Cases, class_factors: Floats) -> Cases:
    return replace(cases, weights=class_factors[cases.labels] * (1 if cases.weights is None else cases.weights))


def steered_by_costs(cases: Cases, settings: Settings) -> Cases:
    return reweighted(cases, cost_factors(cases, settings)) if settings.costs else cases


def cost_factors(cases: Cases, settings: Settings) -> Floats:
    """How costs weigh each class in the search for splits: by what it costs to miss."""
    costs, totals = cost_matrix(cases.schema.classes, settings), _class_totals(cases)
    factors: Floats = costs.sum(axis=1) if len(costs) > 1 else np.ones(len(totals))
    return factors * float(totals.sum() / (factors @ totals))


def _filled(column: NDArray[Any], known: NDArray[np.bool_], masses: Floats) -> tuple[NDArray[Any], float]:
    if not known.any():
        return column, np.nan
    if column.dtype.kind == "i":
        fill = float(np.bincount(column[known], masses[known]).round(6).argmax())
    else:
        fill = float(f"{np.average(column[known], weights=masses[known]):.10g}")  # The order of summing must not show.
    return np.where(known, column, fill).astype(column.dtype), fill


def _class_totals(cases: Cases) -> Floats:
    return np.bincount(cases.labels, cases.masses, cases.schema.labels).astype(np.float64)
