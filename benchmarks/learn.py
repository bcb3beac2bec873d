"""Time `rulegen.learn` beside scikit-learn and YDF, and print the ratios as a Markdown table.

python benchmarks/learn.py [--rows 100000 1000000] [--shapes symptoms gaps labs] [--seed 0]
"""

import pandas as pd
import ydf
from harness import TARGET, arguments, best_times, encoded, peer_tree, print_table, workload

import rulegen


def compare(cases: pd.DataFrame, repeats: int) -> list[str]:
    features, labels = encoded(cases.drop(columns=TARGET)), cases[TARGET].cat.codes.to_numpy()
    ours, *peers = best_times(
        repeats,
        lambda: rulegen.learn(cases),
        lambda: peer_tree().fit(features, labels),
        lambda: ydf.CartLearner(label=TARGET, max_depth=-1, min_examples=2).train(cases, verbose=0),
    )
    return [*(f"{seconds:.2f}" for seconds in (ours, *peers)), f"**{min(peers) / ours:.1f}x**"]


if __name__ == "__main__":
    chosen = arguments(__doc__, rows=[100_000, 1_000_000])
    compare(workload("gaps", 1000, chosen.seed), repeats=1)  # Compiles, and warms up every learner.
    print_table(
        ["Shape", "Rows", "rulegen, s", "scikit-learn, s", "YDF, s", "Ratio to the faster"],
        (
            [shape, f"{rows:,}", *compare(workload(shape, rows, chosen.seed), chosen.repeats)]
            for rows in chosen.rows
            for shape in chosen.shapes
        ),
    )
