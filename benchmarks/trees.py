"""Time CART, regression and survival trees beside scikit-learn and scikit-survival, with equal limits on size.

python benchmarks/trees.py [--rows 100000 1000000] [--shapes symptoms gaps labs] [--seed 0]
"""

import logging
from collections.abc import Iterator

import numpy as np
import pandas as pd
from harness import TARGET, arguments, best_times, encoded, print_table, workload
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sksurv.tree import SurvivalTree
from sksurv.util import Surv

import rulegen

SURVIVAL_ROWS = 20_000
OURS = {"min_split": 20, "min_cases": 7, "max_depth": 30}
THEIRS = {"min_samples_split": 20, "min_samples_leaf": 7, "max_depth": 30, "random_state": 0}


def with_days(cases: pd.DataFrame, seed: int) -> pd.DataFrame:
    """In place of each diagnosis, a number of days that depends on it."""
    rng, diagnosis = np.random.default_rng(seed), cases[TARGET].cat.codes.to_numpy()
    return cases.assign(**{TARGET: np.ceil(rng.gamma(2, 30 * (1.0 + diagnosis)))})


def compare(repeats: int, cases: pd.DataFrame, peer: object, y: object, **settings: object) -> list[str]:
    features = encoded(cases.drop(columns=[TARGET, "Status"], errors="ignore"))
    ours, theirs = best_times(repeats, lambda: rulegen.learn(cases, **OURS, **settings), lambda: peer.fit(features, y))
    return [f"{ours:.2f}", f"{theirs:.2f}", f"**{theirs / ours:.1f}x**"]


def rows_for(shape: str, sizes: list[int], survival_rows: int, seed: int, repeats: int) -> Iterator[list[str]]:
    for rows in sizes:
        cases, label = workload(shape, rows, seed), [shape, f"{rows:,}"]
        labels, days = cases[TARGET].cat.codes.to_numpy(), with_days(cases, seed)
        yield [
            "CART",
            *label,
            *compare(repeats, cases, DecisionTreeClassifier(**THEIRS), labels, algorithm="cart", cp=0),
        ]
        peer = DecisionTreeRegressor(**THEIRS)
        yield ["regression", *label, *compare(repeats, days, peer, days[TARGET].to_numpy(), task="regression", cp=0)]
    days = with_days(workload(shape, survival_rows, seed), seed)
    days["Status"] = np.random.default_rng(seed).random(survival_rows) < 0.7
    y, label = Surv.from_arrays(days["Status"], days[TARGET]), [shape, f"{survival_rows:,}"]
    for name, prune in ("survival", False), ("survival, choosing its size", True):
        yield [name, *label, *compare(1, days, SurvivalTree(**THEIRS), y, event="Status", prune=prune)]


if __name__ == "__main__":
    logging.disable()
    chosen = arguments(__doc__, rows=[100_000, 1_000_000])
    list(rows_for("gaps", [1000], 300, chosen.seed, repeats=1))  # Compiles, and warms up every learner.
    print_table(
        ["Tree", "Shape", "Rows", "rulegen, s", "Peer, s", "Ratio"],
        (
            row
            for shape in chosen.shapes
            for row in rows_for(shape, chosen.rows, SURVIVAL_ROWS, chosen.seed, chosen.repeats)
        ),
    )
