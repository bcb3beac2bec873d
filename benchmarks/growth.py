"""See how the time and the peak memory of the commands grow with the rows, on SQLite.

python benchmarks/growth.py [--rows 1000000 10000000] [--shapes symptoms] [--seed 0]
"""

import tempfile
from collections.abc import Iterator
from contextlib import chdir

from harness import arguments, print_table, python, save, workload

COMMANDS = [["import", "cases.csv", "--table=Kasus"], ["build"], ["diagnose", "--file=cases.csv", "-o", "found.csv"]]


def measured(shape: str, rows: int, seed: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        save(workload(shape, rows, seed), "cases.csv")
        python("-m", "rulegen", "demo")  # Compiles.
        for command in COMMANDS:
            spent = python("-m", "rulegen", *command)
            yield f"{spent.seconds:.1f} s, {spent.gigabytes:.2f} GB"


if __name__ == "__main__":
    chosen = arguments(__doc__, rows=[1_000_000, 10_000_000], shapes=["symptoms"])
    print_table(
        ["Shape", "Rows", *(f"`{command[0]}`" for command in COMMANDS)],
        ([shape, f"{rows:,}", *measured(shape, rows, chosen.seed)] for shape in chosen.shapes for rows in chosen.rows),
    )
