"""Time messy records beside clean ones that give the same cases, and print the ratios as a Markdown table.

python benchmarks/cleaning.py [--rows 1000000] [--shapes symptoms gaps labs] [--seed 0]
"""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import arguments, best_times, print_table, workload

import rulegen

SYNONYMS = {"Ya": ["Y", "iya", "1"], "Tidak": ["Tdk", "T", "0"], "L": ["Laki - Laki", "Pria"], "P": ["Wanita"]}


def messy_copy(clean: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A third of the words respelt, every number with a decimal comma and a unit, and marks for the gaps."""
    rng, columns = np.random.default_rng(seed), {}
    for name, cells in clean.items():
        if isinstance(cells.dtype, pd.CategoricalDtype):
            others = [[f"{word} ", word.upper(), *SYNONYMS.get(word, [])] for word in cells.cat.categories]
            spellings = [[word] * 12 + (more * 3)[:6] for word, more in zip(cells.cat.categories, others, strict=True)]
            typed = pd.Series(np.array(spellings, object)[cells.cat.codes, rng.integers(18, size=len(cells))])
        else:
            typed = cells.astype(str).str.replace(".", ",") + (" th" if name == "Umur" else " mg/dL")
        columns[name] = typed.astype(str).mask(cells.isna(), rng.choice(["?", "-", "n/a"], len(cells)))
    return pd.DataFrame(columns)


def as_a_clinic_has_it(clean: pd.DataFrame, seed: int) -> pd.DataFrame:
    """With identities, dates in place of the age, and the symptoms as one list."""
    rng, rows, symptoms = np.random.default_rng(seed), len(clean), clean.filter(like="Gejala")
    visits = pd.Series(np.datetime64("2020-01-01T00:00:00") + rng.integers(10**8, size=rows))
    births = visits - pd.to_timedelta(clean["Umur"] * 365.25 + 100, "D")
    items = [(cells == "Ya").map({True: f"{name}, ", False: ""}).astype(str) for name, cells in symptoms.items()]
    patients = pd.Series(rng.integers(rows, size=rows)).astype(str)
    return messy_copy(clean.drop(columns=[*symptoms, "Umur"]), seed).assign(
        No=np.arange(1, rows + 1),
        Nama="Pasien " + patients,
        NIK="9999" + patients.str.zfill(12),
        Tgl_Lahir=births.dt.strftime("%d/%m/%Y"),
        Tgl_Kunjungan=visits.astype(str),
        Keluhan=sum(items[1:], items[0]).str.rstrip(", "),
    )


def import_and_build(file: str) -> None:
    Path("rulegen.db").unlink(missing_ok=True)
    rulegen.Database().import_file(file)
    rulegen.Database().build()


def compare(cases: pd.DataFrame, messy: pd.DataFrame, repeats: int) -> Iterator[str]:
    cases.to_csv("clean.csv", index=False)
    messy.to_csv("messy.csv", index=False, sep=";")
    as_text, as_numbers = pd.read_csv("clean.csv", dtype=str), pd.read_csv("clean.csv")
    attributes = ({each.name for each in rulegen.learn(frame[:5000]).schema.attributes} for frame in (messy, as_text))
    assert next(attributes) == next(attributes)
    files = best_times(repeats, *(partial(import_and_build, file) for file in ("messy.csv", "clean.csv")))
    frames = best_times(repeats, *(partial(rulegen.learn, frame) for frame in (messy, as_text, as_numbers)))
    for messy_time, *clean_times in files, frames:
        yield from (f"{messy_time:.1f} s / {time:.1f} s = **{messy_time / time:.2f}**" for time in clean_times)


if __name__ == "__main__":
    logging.disable()
    chosen = arguments(__doc__, rows=[1_000_000])
    forms = [(shape, messy_copy) for shape in chosen.shapes] + [("symptoms", as_a_clinic_has_it)]
    tables = ((shape, form, workload(shape, rows, chosen.seed)) for rows in chosen.rows for shape, form in forms)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        print_table(
            [
                "Shape",
                "Rows",
                "Form",
                "import and build",
                "`learn`, clean cells as text",
                "`learn`, clean numbers parsed",
            ],
            (
                [shape, f"{len(cases):,}", form.__name__, *compare(cases, form(cases, chosen.seed), chosen.repeats)]
                for shape, form, cases in tables
            ),
        )
