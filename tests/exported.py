"""Rule bases of every kind, patients who try them hard, and what it means for an export to agree with the engine."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from consumers import rows_of
from support import TARGET, cases_for, random_cases, random_patients

import rulegen
from rulegen.rules.rule import written

TREES = {
    "c45": {"prune": False},
    "groups": {"groups": True},
    "costs": {"costs": {"P0": 4}, "prune": False},
    "impute": {"missing": "impute"},
    "cart": {"algorithm": "cart", "cp": 0, "min_cases": 1, "min_split": 2},
    "stump": {"max_rules": 1},
}
LISTS = {"simplify": {"simplify": True}, "filled list": {"simplify": True, "missing": "impute"}}
KINDS = [*TREES, "variance", "log-rank", *LISTS, "edited", "edited cart", "chain"]

CHAIN = """
IF Diare = Ya AND Dehidrasi = Ya THEN Kolera
IF Turgor = Lambat AND 3 < Minum <= 10 THEN Dehidrasi = Ya
IF Syok = Ya THEN Dehidrasi = Ya
IF Minum = 0 THEN Syok = Ya
IF Daerah in {Pesisir, Rawa} AND Suhu >= 38.5 THEN Malaria
IF Daerah != Rawa AND Suhu > 37.5 THEN Flu
"""
AWKWARD = [
    *('O\'Brien "x"', "a\\", "\\'; DROP TABLE kasus; --", "100% :name %s ?", "${env:HOME} $$ {{ 7 * 7 }}", "*/ `x` ;"),
    *("<b>&amp;]]>-->", "baris\nkedua", "é 漢 😀", '""" + 1/0 + """', "=1+1", "nil", "(a|b)~?c"),
]


@cache
def rule_base(kind, seed=0):
    """With cases like those that it was made from."""
    if kind == "chain":
        words = {"Diare": "Ya Tidak", "Turgor": "Lambat Cepat", "Daerah": "Pesisir Rawa Kota"}
        numbers = {"Minum": [0.0, 3, 5, 10, 11], "Suhu": [36, 37.5, 38, 38.5]}
        columns = {name: text.split() for name, text in words.items()} | numbers | {TARGET: ["Flu"]}
        return rulegen.read_rules(CHAIN), pd.DataFrame({name: pd.Series(each) for name, each in columns.items()})
    if kind.startswith("edited"):
        rules, cases = rule_base("cart" if "cart" in kind else "c45", seed)
        head, *blocks = rules.export().split("\n\n")
        new = f"IF {' AND '.join(rules.rule(len(rules)).clauses[-1:]) or '(any patient)'} THEN Baru"
        edited = [head, *blocks[:2], new, *blocks[3:], "ELSE P0"]
        return rulegen.read_rules("\n\n".join(edited), cases, edited_from=rules), cases
    if kind in TREES | LISTS:
        cases, settings = random_cases(seed, 200, 0.1), (TREES | LISTS)[kind]
    else:
        cases, settings = cases_for(kind, seed, 200, 0.1)
    return rulegen.learn(cases, **settings), cases.drop(columns="Status", errors="ignore")


@cache
def awkward_rule_base(names=("status", 'a"b`c', "x' -- é", "coding: utf-7 %s\\")):
    """Every awkward text is a value and a diagnosis. `AA`, `Aa` and `aa` differ."""
    rows = [(text, genes, 1.0, 0.1 + 0.2) for text in AWKWARD for genes in ("AA", "Aa", "aa")] * 3
    cases = pd.DataFrame(rows, columns=list(names))
    cases[TARGET] = np.where(cases[names[1]] == "Aa", "AA", cases[names[0]])
    cases.loc[::4, [names[2], TARGET]] = 1e-7 / 3, "aa"
    cases.loc[1::7, [names[3], TARGET]] = 3e22 / 7, "Aa"
    types = dict.fromkeys([*names[:2], TARGET], "verbatim") | dict.fromkeys(names[2:], "numeric")
    return rulegen.learn(cases, algorithm="id3", types=types, keep=list(names)), cases


def patients_for(rules, cases, seed=0, count=60):
    """Half of them have gaps and values never seen. Numbers lie on thresholds and a bit to either side."""
    rng = np.random.default_rng(seed)
    patients = pd.concat([random_patients(cases, seed + i, count // 2, 0.3 * i) for i in (0, 1)], ignore_index=True)
    for name in patients:
        limits = [c.value for rule in rules for c in rule.conditions if c.attribute == name]
        if cases[name].dtype.kind not in "if":
            patients[name] = patients[name].mask((rng.random(count) < 0.1) & (patients.index >= count // 2), "Zzz")
        elif limits:
            near = rng.choice(limits, count)
            near = np.nextafter(near, near + rng.choice([-1, 0, 1], count) * (1 + abs(near)))
            patients[name] = patients[name].astype(float).mask((rng.random(count) < 0.5) & patients[name].notna(), near)
    return patients


def assert_agrees(rules, patients, found, may_give_up=None):
    """A list may be undecided for a patient of whom the engine lacks something. Return how many were."""
    assert len(found) == len(patients)
    given_up = 0
    for patient, (conclusion, confidence, status, rule) in zip(rows_of(patients), found, strict=True):
        expected = rules.diagnose(patient)
        is_open = rules.tree is None and not is_complete(rules, patient)
        if status == "undecided" and (expected.status == status or (is_open if may_give_up is None else may_give_up)):
            assert (conclusion, confidence, rule) == (None, None, None)
            given_up += expected.status != status
            continue
        if rules.schema.event and isinstance(conclusion, str) and isinstance(expected.conclusion, float):
            assert conclusion == written(expected.conclusion), patient
        else:
            assert conclusion == (
                pytest.approx(expected.conclusion) if rules.schema.task == "regression" else expected.conclusion
            ), patient
        assert confidence == pytest.approx(expected.confidence, abs=1e-9), patient
        is_filled = is_open and rules.knowledge.fills is not None
        assert status == expected.status or (is_filled and status == "weak"), patient
        heaviest = [
            n for n, weight in zip(expected.rules, expected.weights, strict=True) if weight > expected.weights[0] - 2e-9
        ]
        assert rule in (heaviest or [None]), patient
    return given_up


def is_complete(rules, patient):
    return set(rules.tested) <= set(rules.reader.attributes(patient.items()))
