"""What the benchmarks share: the synthetic tables, the clock and the output."""

import argparse
import os
import runpy
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

TARGET = "Hasil_Diagnosis"
WORKLOADS = Path(os.environ.get("RULEGEN_REFERENCE", ""), "tools", "workloads.py").resolve()


def arguments(description: str, rows: list[int], **defaults: object) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rows", type=int, nargs="+", default=rows)
    parser.add_argument("--shapes", nargs="+", default=["symptoms", "gaps", "labs"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3)
    if "interfaces" in defaults:
        parser.add_argument("--interfaces", nargs="+")
    parser.set_defaults(**defaults)
    return parser.parse_args()


def workload(shape: str, rows: int, seed: int) -> pd.DataFrame:
    """A synthetic table of cases, with its text in categorical columns."""
    if not WORKLOADS.exists():
        sys.exit("Set RULEGEN_REFERENCE to the folder that holds tools/workloads.py.")
    shapes = runpy.run_path(str(WORKLOADS))["SHAPES"]
    cases = shapes[shape](rows, seed)
    return cases.astype(dict.fromkeys(cases.select_dtypes(exclude="number"), "category"))


def save(cases: pd.DataFrame, path: str) -> None:
    """As plain CSV, in a tenth of the time of `to_csv`."""
    from pyarrow import csv, table  # Not above, where the peer's scripts would pay for it.

    csv.write_csv(table(cases), path, csv.WriteOptions(quoting_style="none", quoting_header="none"))


def peer_tree() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)


def encoded(features: pd.DataFrame) -> np.ndarray:
    """As scikit-learn wants them: a 32-bit code for each category, and NaN for a gap."""
    matrix = np.empty(features.shape, np.float32, order="F")
    for i, (_, column) in enumerate(features.items()):
        matrix[:, i] = column if column.dtype.kind in "if" else column.astype("category").cat.codes.replace(-1, np.nan)
    return matrix


def best_times(repeats: int, *contenders: Callable[[], object]) -> list[float]:
    """The contenders take turns, so that a slow moment of the machine meets them all."""
    return np.min([[_seconds(contender) for contender in contenders] for _ in range(repeats)], axis=0).tolist()


class Spent(NamedTuple):
    seconds: float
    gigabytes: float  # at the peak


def python(*words: str) -> Spent:
    """Run a whole process, with its bytecode cached as after an installation. It needs GNU time."""
    environment = {**os.environ, "PYTHONPATH": os.path.dirname(__file__), "RULEGEN_DB": "rulegen.db"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start, command = time.perf_counter(), ["time", "--format=%M", sys.executable, *words]
    said = subprocess.run(command, check=True, capture_output=True, env=environment).stderr
    return Spent(time.perf_counter() - start, int(said.split()[-1]) * 1024 / 1e9)


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    print("|", " | ".join(header), "|\n" + "| --- " * len(header) + "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
