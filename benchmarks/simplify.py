"""Time `rulegen.learn(simplify=True)` beside C5.0's rule sets, and compare their accuracy on held-out cases.

python benchmarks/simplify.py [--rows 100000] [--shapes symptoms gaps labs] [--seed 0] [--repeats 3]

It needs R's package C50. RSCRIPT names the Rscript to use, if that on the PATH is not the one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from harness import TARGET, arguments, best_times, print_table, workload

import rulegen

HELD_OUT = 50_000


def c50(cases: pd.DataFrame, rows: int) -> list[float]:
    """Seconds by its own clock, which leaves out R's handing over of the cases; accuracy; and conditions."""
    rscript = shutil.which(os.environ.get("RSCRIPT", "Rscript")) or sys.exit("Set RSCRIPT to the path of Rscript.")
    with tempfile.TemporaryDirectory() as folder:
        cases.to_csv(path := Path(folder, "cases.csv"), index=False)
        command = [rscript, Path(__file__).with_suffix(".R"), path, str(rows)]
        return [float(figure) for figure in subprocess.check_output(command).split()]


def compare(shape: str, rows: int, seed: int, repeats: int) -> list[str]:
    cases = workload(shape, rows + HELD_OUT, seed)  # One table, since the seed also draws the diseases.
    training, held_out = cases[:rows], cases[rows:]
    short, tree = rulegen.learn(training, simplify=True), rulegen.learn(training)
    runs = [(*best_times(1, lambda: rulegen.learn(training, simplify=True)), *c50(cases, rows)) for _ in range(repeats)]
    ours, theirs, their_accuracy, their_conditions = map(min, zip(*runs, strict=True))
    conclusions = (rules.diagnose_all(held_out.drop(columns=TARGET))["conclusion"] for rules in (short, tree))
    accuracies = [(each.to_numpy(str) == held_out[TARGET].to_numpy(str)).mean() for each in conclusions]
    return [
        *(shape, f"{rows:,}", f"{ours:.2f}", f"{theirs:.1f}", f"**{theirs / ours:.1f}x**"),
        *(f"{accuracy:.3f}" for accuracy in (*accuracies, their_accuracy)),
        *(f"{count:,.0f}" for count in (sum(len(rule.conditions) for rule in short), their_conditions)),
    ]


if __name__ == "__main__":
    chosen = arguments(__doc__, rows=[100_000])
    print_table(
        [
            *("Shape", "Rows", "List, s", "C5.0, s", "Ratio"),
            *("List's accuracy", "Tree's", "C5.0's", "List's conditions", "C5.0's"),
        ],
        (compare(shape, rows, chosen.seed, chosen.repeats) for rows in chosen.rows for shape in chosen.shapes),
    )
