"""Time every feature through each interface, beside a script that reads the cases and fits scikit-learn's tree.

python benchmarks/features.py [--rows 300 100000] [--shapes symptoms wide ...] [--interfaces python command web]
"""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from itertools import product
from pathlib import Path

import pandas as pd
from databases import BUILD, IMPORT
from harness import TARGET, arguments, best_times, print_table, python, save
from owner import served
from shapes import cases_of

import rulegen

Features = Iterator[tuple[str, Callable[[], object]]]

FORMATS = ("text", "xlsx", "sqlite", "python", "pmml")
BUILDS = 3


def edited() -> str:
    """A file with the active rules, less the first."""
    head, _, *rules = rulegen.Database().rules().export().split("\nRule ")
    Path("rules.txt").write_text("\nRule ".join([head, *rules]))
    return "rules.txt"


def in_python(patient: dict[str, object], patients: pd.DataFrame) -> Features:
    database = rulegen.Database()
    yield "import", lambda: database.import_file("../cases.csv")
    yield "describe", database.describe
    yield "build, CART", lambda: database.build(algorithm="cart")
    yield "build, simplified", lambda: database.build(simplify=True)
    yield "build", database.build
    yield "diagnose one", lambda: [database.rules().explain(patient), database.similar(patient)]
    rules = database.rules()
    yield "diagnose all", lambda: rules.diagnose_all(patients)
    yield "evaluate", lambda: database.evaluate(holdout=0.3)
    yield "tree", lambda: rules.draw().export("svg")
    yield "worksheet", lambda: database.worksheet().export("xlsx")
    yield "report", lambda: database.report(holdout=0.3, tuning=False).export()
    for format in FORMATS:
        yield f"export {format}", lambda format=format: rules.export(format)
    file = edited()
    yield "load", lambda: database.load(file).review()
    yield "diff", database.diff


def as_commands(patient: dict[str, object], _: pd.DataFrame) -> Features:
    def run(*words: str) -> Callable[[], object]:
        return lambda: python("-m", "rulegen", *words)

    yield "import", run("import", "../cases.csv")
    yield "describe", run("describe")
    yield "build, CART", run("build", "--algorithm=cart")
    yield "build, simplified", run("build", "--simplify")
    yield "build", run("build")
    yield "diagnose one", run("diagnose", "--similar=3", *(f"{name}={value}" for name, value in patient.items()))
    yield "diagnose all", run("diagnose", "--file=../cases.csv", "--output=diagnoses.csv")
    yield "evaluate", run("evaluate", "--holdout=0.3")
    yield "tree", run("tree", "--output=tree.svg")
    yield "worksheet", run("worksheet", "--output=worksheet.xlsx")
    yield "report", run("report", "--holdout=0.3", "--no-tuning", "--output=report.html")
    for format in FORMATS:
        yield f"export {format}", run("rules", f"--format={format}", "--output=exported")
    yield "load", run("load", edited())
    yield "diff", run("diff")


def on_the_web(patient: dict[str, object], _: pd.DataFrame) -> Features:
    """Each lasts until its page shows. The page after an import describes the records."""
    with served() as owner:

        def get(path: str) -> Callable[[], object]:
            return lambda: owner.settled(path)

        yield "import", lambda: owner.upload("/records/upload", "../cases.csv")
        yield "build, CART", lambda: owner.send("/build", algorithm="cart")
        yield "build, simplified", lambda: owner.send("/build", simplify="yes")
        yield "build", lambda: owner.send("/build", algorithm="c45")
        answers = {f"answer-{place}": 1 for place in range(len(patient))}
        yield "diagnose one", lambda: owner.send("/consult/form", version=BUILDS, **answers)
        yield "diagnose all", lambda: [owner.upload("/patients", "../cases.csv"), get("/patients/diagnoses.csv")()]
        yield "evaluate", get("/rules/evaluation?design=30")
        yield "tree", get("/rules/tree.svg")
        yield "worksheet", get("/rules/worksheet.xlsx")
        yield "report", get("/rules/report.html?design=30")
        for format in FORMATS:
            yield f"export {format}", get(f"/rules/export/{format}")
        file = edited()
        yield "load", lambda: owner.upload("/rules/edit", file, base=BUILDS)
        yield "diff", get("/rules/versions/difference")


INTERFACES = {"python": in_python, "command": as_commands, "web": on_the_web}


def timings(cases: pd.DataFrame, interfaces: list[str]) -> list[dict[str, str]]:
    patients, columns = cases.drop(columns=TARGET), []
    for algorithm in "c45", "cart":  # An attribute of many values needs loops of its own.
        rulegen.learn(cases, algorithm=algorithm, max_depth=1)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        save(cases, "cases.csv")
        python("-c", IMPORT, "peer.db")
        unit = python("-c", BUILD, "peer.db").seconds
        for interface in interfaces:
            Path(interface).mkdir()
            with chdir(interface):
                features = INTERFACES[interface](patients.iloc[0].dropna().to_dict(), patients)
                columns.append({"the script": f"{unit:.1f} s"} | {name: timed(work, unit) for name, work in features})
    return columns


def timed(work: Callable[[], object], unit: float) -> str:
    try:
        return f"{best_times(1, work)[0] / unit:.2f}"
    except rulegen.RulegenError:
        return "refused"


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    chosen = arguments(__doc__, rows=[300, 100_000], shapes=["symptoms"], interfaces=list(INTERFACES))
    timings(cases_of("gaps", 300, chosen.seed), ["python"])  # Compile and import everything.
    tables = list(product(chosen.shapes, chosen.rows))
    columns = [each for table in tables for each in timings(cases_of(*table, chosen.seed), chosen.interfaces)]
    header = [f"{shape}, {rows:,}, {interface}" for shape, rows in tables for interface in chosen.interfaces]
    print_table(["Feature", *header], ([name, *(each.get(name, "") for each in columns)] for name in columns[0]))
