"""Time `rulegen.learn` beside Weka's J48, the same algorithm. It needs Debian's package weka.

python benchmarks/j48.py [--rows 100000] [--shapes symptoms gaps labs] [--seed 0] [--repeats 3]
"""

import re
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
from harness import arguments, best_times, print_table, workload

import rulegen

J48 = ["java", "-Xmx4g", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.trees.J48"]


def arff(cases: pd.DataFrame) -> str:
    lines = ["@relation cases"]
    for name, column in cases.items():
        is_nominal = isinstance(column.dtype, pd.CategoricalDtype)
        values = "{" + ",".join(f"v{code}" for code in range(len(column.cat.categories))) + "}" if is_nominal else ""
        lines.append(f"@attribute {name} {values or 'numeric'}")
        if is_nominal:
            cases = cases.assign(**{name: column.cat.rename_categories(values[1:-1].split(","))})
    return "\n".join([*lines, "@data", cases.to_csv(index=False, header=False, na_rep="?")])


def weka_seconds(path: Path) -> float:
    """By Weka's own clock, which leaves out starting Java and reading the file."""
    said = subprocess.run([*J48, "-t", path, "-no-cv"], check=True, capture_output=True, text=True).stdout
    return float(re.findall(r"Time taken to build model: (\S+)", said)[0])


def compare(cases: pd.DataFrame, repeats: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "cases.arff")).write_text(arff(cases))
        theirs = min(weka_seconds(path) for _ in range(repeats))
    (ours,) = best_times(1 + repeats, lambda: rulegen.learn(cases))  # The first turn may compile.
    return [f"{ours:.2f}", f"{theirs:.2f}", f"**{theirs / ours:.0f}x**"]


if __name__ == "__main__":
    chosen = arguments(__doc__, rows=[100_000])
    print_table(
        ["Shape", "Rows", "rulegen, s", "J48, s", "Ratio"],
        (
            [shape, f"{rows:,}", *compare(workload(shape, rows, chosen.seed), chosen.repeats)]
            for rows in chosen.rows
            for shape in chosen.shapes
        ),
    )
