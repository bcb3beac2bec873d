"""Time the commands and the diagnoses beside the script that a user of pandas and scikit-learn would write.

python benchmarks/interfaces.py [--rows 300 100000] [--shapes symptoms gaps labs] [--seed 0]
"""

import tempfile
from collections.abc import Iterator
from contextlib import chdir

import pandas as pd
from databases import BUILD, IMPORT
from harness import TARGET, arguments, best_times, encoded, peer_tree, print_table, python, save, workload

import rulegen

CALLS = 1000


def compare(cases: pd.DataFrame, repeats: int) -> Iterator[str]:
    save(cases, "cases.csv")
    patients = cases.drop(columns=TARGET)
    rules, tree = rulegen.learn(cases), peer_tree().fit(encoded(patients), cases[TARGET])
    patient, row = patients.iloc[0].dropna().to_dict(), encoded(patients)[:1].copy()
    findings = [f"{name}={value}" for name, value in patient.items()]
    for contenders in (
        (
            lambda: python("-m", "rulegen", "import", "cases.csv", "--table=Kasus", "--replace"),
            lambda: python("-c", IMPORT, "peer.db"),
        ),
        (lambda: python("-m", "rulegen", "build"), lambda: python("-c", BUILD, "peer.db")),
        (lambda: python("-m", "rulegen", "diagnose", *findings), lambda: python("-c", "import sklearn.tree")),
        (
            lambda: [rules.diagnose(patient) for _ in range(CALLS)],
            lambda: [tree.predict_proba(row) for _ in range(CALLS)],
        ),
        (lambda: rules.diagnose_all(patients), lambda: tree.predict_proba(encoded(patients))),
    ):
        ours, theirs = best_times(repeats, *contenders)
        yield f"{theirs / ours:.1f}x"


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
