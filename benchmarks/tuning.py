"""Time the tuning of 11 values of cp in 5 folds beside scikit-learn's GridSearchCV over ccp_alpha, both on all cores.

python benchmarks/tuning.py [--rows 100000] [--shapes symptoms gaps labs] [--seed 0]
"""

import logging

import numpy as np
from harness import TARGET, arguments, best_times, encoded, print_table, workload
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import rulegen

VALUES = np.geomspace(1e-5, 1e-1, 11)


def compare(shape: str, rows: int, seed: int, repeats: int) -> list[str]:
    cases = workload(shape, rows, seed)
    features, labels = encoded(cases.drop(columns=TARGET)), cases[TARGET].cat.codes.to_numpy()
    peer = DecisionTreeClassifier(min_samples_split=20, min_samples_leaf=7, max_depth=30, random_state=0)
    ours, theirs = best_times(
        repeats,
        lambda: rulegen.tune(cases, setting="cp", values=VALUES, algorithm="cart", folds=5, repeats=1),
        lambda: GridSearchCV(peer, {"ccp_alpha": VALUES}, cv=5, n_jobs=-1, refit=False).fit(features, labels),
    )
    return [shape, f"{rows:,}", f"{ours:.2f}", f"{theirs:.2f}", f"**{theirs / ours:.1f}x**"]


if __name__ == "__main__":
    logging.disable()
    chosen = arguments(__doc__, rows=[100_000])
    compare("gaps", 1000, chosen.seed, repeats=1)  # Compiles, and starts the peer's workers.
    print_table(
        ["Shape", "Rows", "rulegen, s", "GridSearchCV, s", "Ratio"],
        (compare(shape, rows, chosen.seed, chosen.repeats) for rows in chosen.rows for shape in chosen.shapes),
    )
