"""Time the commands and the diagnoses beside the script that a user of pandas and scikit-learn would write.

python benchmarks/interfaces.py [--rows 300 100000] [--shapes symptoms gaps labs] [--seed 0]
"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir

import numpy as np
import pandas as pd
from databases import BUILD, IMPORT
from harness import TARGET, arguments, best_times, encoded, peer_tree, print_table, python, save, workload

import rulegen

CALLS, QUICK_TURNS = 300, 5


def compare(cases: pd.DataFrame, repeats: int) -> Iterator[str]:
    def ratio(turns: int, *contenders: Callable[[], object]) -> str:
        ours, theirs = best_times(turns, *contenders)
        return f"{theirs / ours:.1f}x"

    def command(ours: list[str], *theirs: str) -> str:
        return ratio(repeats, lambda: python("-m", "rulegen", *ours), lambda: python("-c", *theirs))

    save(cases, "cases.csv")
    patients = cases.drop(columns=TARGET)
    rules, tree = rulegen.learn(cases), peer_tree().fit(encoded(patients), cases[TARGET])
    some = [patient.dropna().to_dict() for _, patient in patients[:CALLS].iterrows()]
    rows = np.ascontiguousarray(encoded(patients)[:CALLS, None])
    yield command(["import", "cases.csv", "--table=Kasus", "--replace"], IMPORT, "peer.db")
    yield command(["build"], BUILD, "peer.db")
    yield command(["diagnose", *(f"{name}={value}" for name, value in some[0].items())], "import sklearn.tree")
    yield ratio(QUICK_TURNS, lambda: list(map(rules.diagnose, some)), lambda: list(map(tree.predict_proba, rows)))
    yield ratio(QUICK_TURNS, lambda: rules.diagnose_all(patients), lambda: tree.predict_proba(encoded(patients)))


if __name__ == "__main__":
    chosen = arguments(__doc__, rows=[300, 100_000])
    tables = ((shape, rows, workload(shape, rows, chosen.seed)) for rows in chosen.rows for shape in chosen.shapes)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        print_table(
            [
                "Shape",
                "Rows",
                "`rulegen import`",
                "`rulegen build`",
                "`rulegen diagnose`",
                "`diagnose`",
                "`diagnose_all`",
            ],
            ([shape, f"{rows:,}", *compare(cases, chosen.repeats)] for shape, rows, cases in tables),
        )
