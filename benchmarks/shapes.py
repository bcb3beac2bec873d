"""Time every feature on awkward tables, each as a multiple of the time that scikit-learn takes to fit a tree to them.

python benchmarks/shapes.py [--rows 100000] [--shapes wide ...] [--seed 0]
"""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir

import numpy as np
import pandas as pd
from harness import TARGET, arguments, best_times, encoded, peer_tree, print_table, workload

import rulegen


def named(prefix: str, codes: np.ndarray) -> pd.Categorical:
    return pd.Categorical(codes).rename_categories(lambda code: f"{prefix}{code}")


def wide(rows: int, seed: int) -> pd.DataFrame:
    """1,000 columns, and a fifth of the rows."""
    rng, rows = np.random.default_rng(seed), rows // 5
    signs, labs = rng.random((rows, 800)) < 0.2, rng.normal(100, 15, (rows, 200)).round(1)
    risk = signs[:, :30] @ rng.normal(size=30) + labs[:, :10] @ rng.normal(size=10) / 15 + rng.normal(size=rows)
    columns = {f"Gejala_{i}": pd.Categorical.from_codes(1 * sign, ["Tidak", "Ya"]) for i, sign in enumerate(signs.T)}
    columns |= {f"Tes_{i}": lab for i, lab in enumerate(labs.T)}
    return pd.DataFrame(columns | {TARGET: named("P", pd.qcut(risk, 4, labels=False))})


def diagnoses(rows: int, seed: int) -> pd.DataFrame:
    """500 of them."""
    rng = np.random.default_rng(seed)
    disease = rng.choice(500, rows, p=(shares := 1 / np.arange(20, 520)) / shares.sum())
    signs = rng.random((rows, 40)) < np.where(rng.random((500, 40)) < 0.25, 0.9, 0.05)[disease]
    columns = {f"Gejala_{i}": pd.Categorical.from_codes(1 * sign, ["Tidak", "Ya"]) for i, sign in enumerate(signs.T)}
    return pd.DataFrame(columns | {"Tes": rng.normal(disease % 7, 2).round(1), TARGET: named("P", disease)})


def villages(rows: int, seed: int) -> pd.DataFrame:
    """An attribute of 5,000 values, which decides a third of the diagnoses."""
    rng, cases = np.random.default_rng(seed), workload("symptoms", rows, seed)
    village = rng.integers(5000, size=rows)
    codes = np.where(village % 3 == 0, village % 7, cases[TARGET].cat.codes)
    return cases.assign(Vektor=named("Galur ", village), **{TARGET: named("P", codes)})


def half_missing(rows: int, seed: int) -> pd.DataFrame:
    cases = workload("symptoms", rows, seed)
    return cases.mask((np.random.default_rng(seed).random(cases.shape) < 0.5) & (cases.columns != TARGET))


def noise(rows: int, seed: int) -> pd.DataFrame:
    cases = workload("symptoms", rows, seed)
    return cases.assign(**{TARGET: cases[TARGET].sample(frac=1, random_state=seed).array})


def deep(rows: int, seed: int) -> pd.DataFrame:
    """Stripes along one number, which a tree must peel off one by one."""
    rng = np.random.default_rng(seed)
    level = rng.uniform(0, 1000, rows).round(2)
    return pd.DataFrame(
        {"Kadar": level, "Suhu": rng.normal(37, 1, rows).round(1), TARGET: named("P", level.astype(int) % 2)}
    )


SHAPES = {shape.__name__: shape for shape in (wide, diagnoses, villages, half_missing, noise, deep)}


def features(cases: pd.DataFrame) -> Iterator[tuple[str, Callable[[], object]]]:
    patients, database = cases.drop(columns=TARGET), rulegen.Database()
    patient = patients.iloc[0].dropna().to_dict()
    cases.to_csv("cases.csv", index=False)
    yield "`learn`", lambda: rulegen.learn(cases)
    yield "`learn`, CART", lambda: rulegen.learn(cases, algorithm="cart", cp=0)
    yield "`learn`, simplified", lambda: rulegen.learn(cases, simplify=True)
    yield "`import_file`", lambda: database.import_file("cases.csv", replace=True)
    yield "`describe`", database.describe
    yield "`build`", lambda: database.build(force=True)
    yield "`rules`", database.rules
    rules = database.rules()
    yield "`diagnose_all`", lambda: rules.diagnose_all(patients)
    yield "`explain`", lambda: [rules.explain(patient), rules.explain({})]
    yield "`similar`", lambda: database.similar(patient)
    yield "`evaluate`, held out", lambda: rulegen.evaluate(cases, holdout=0.3)
    yield "`draw`", lambda: rules.draw(patient).export("svg")
    yield "`worksheet`", lambda: database.worksheet().export("xlsx")
    yield "`report`, held out", lambda: database.report(holdout=0.3, tuning=False).export()
    for format in "text", "xlsx", "sql", "python", "pmml":
        yield f"`export`, {format}", lambda format=format: rules.export(format)
    text = rules.export()
    yield "`load`, edited", lambda: database.load_text(text[: text.rindex("\nRule ")]).review()
    yield "`diff`", database.diff


def timings(cases: pd.DataFrame, repeats: int) -> dict[str, str]:
    matrix, labels = encoded(cases.drop(columns=TARGET)), cases[TARGET].cat.codes
    (fit,) = best_times(repeats, lambda: peer_tree().fit(matrix, labels))
    found = {"scikit-learn's fit": f"{fit:.2f} s", "rules": str(len(rulegen.learn(cases)))}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, work in features(cases):
            try:
                found[name] = f"{best_times(repeats, work)[0] / fit:.2f}"
            except rulegen.RulegenError:
                found[name] = "refused"
    return found


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    chosen = arguments(__doc__, rows=[100_000], shapes=list(SHAPES), repeats=1)
    for rows in chosen.rows:
        timings(workload("gaps", 300, chosen.seed), 1)  # Compile and import everything.
        tables = (
            SHAPES[name](rows, chosen.seed) if name in SHAPES else workload(name, rows, chosen.seed)
            for name in chosen.shapes
        )
        columns = [timings(cases, chosen.repeats) for cases in tables]
        print_table(
            [f"{rows:,} rows", *chosen.shapes], ([name, *(each[name] for each in columns)] for name in columns[0])
        )
