"""The same trees and probabilities as Weka's J48, on public data that is kept outside the project."""

import re

import numpy as np
import pandas as pd
import pytest
from support import assert_same_outline, j48_outline, outline

import rulegen

# Not glass: J48 does not cut between values that are less than 0.00001 apart, and rulegen does.
CORPUS = [
    "audiology", "breast-cancer", "breast-w", "colic", "credit-g", "dermatology", "diabetes", "heart-c",
    "hepatitis", "hypothyroid", "labor", "lymph", "primary-tumor", "sick", "soybean", "vote",
]  # fmt: skip
PRINTED = 0.005001


def read(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


@pytest.mark.parametrize("name", CORPUS)
@pytest.mark.parametrize("stored", [False, True], ids=["learned", "reloaded"])
def test_corpus(reference, name, stored):
    file = reference / "corpus" / f"{name}.csv"
    cases = read(file)
    if stored:
        rulegen.Database("corpus.db").import_file(file)

    def rules(**settings):
        if not stored:
            return rulegen.learn(cases, target="class", smoothing=0, **settings)
        rulegen.Database("corpus.db").build(target="class", smoothing=0, **settings)
        return rulegen.Database("corpus.db").rules()

    pruned = rules()
    for found, suffix in (pruned, ".j48.txt"), (rules(prune=False), ".j48-unpruned.txt"):
        assert_same_outline(outline(found), j48_outline(file.with_suffix(suffix).read_text()), PRINTED)
    assert pruned.recipe.left_out == {}
    expected = read(file.with_suffix(".j48.proba.csv"))
    np.testing.assert_allclose(pruned.probabilities(cases)[expected.columns], expected, rtol=0, atol=1e-5)


@pytest.mark.parametrize("name", ["cars93", "credit_risk", "housevotes", "kyphosis", "stagec"])
@pytest.mark.parametrize(("options", "prune"), [("default", True), ("-U", False)])
def test_textbook_tables(reference, name, options, prune):
    cases = read(reference / "golden" / f"{name}.csv")
    printed = (reference / "golden" / f"{name}.j48.txt").read_text()
    expected = re.search(f"## options: {options}\n(.*?)Number of Leaves", printed, re.DOTALL)[1]
    found = rulegen.learn(cases, target=cases.columns[-1], prune=prune)
    assert_same_outline(outline(found), j48_outline(expected), PRINTED)
