"""Synthetic tables that are awkward for a tree."""

import numpy as np
import pandas as pd
from harness import TARGET, workload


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


def cases_of(shape: str, rows: int, seed: int) -> pd.DataFrame:
    """One of these shapes, or of the usual ones."""
    return SHAPES[shape](rows, seed) if shape in SHAPES else workload(shape, rows, seed)
