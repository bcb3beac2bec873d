"""Random tables, and independent ways to read a rule base."""

import operator
import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from rulegen.tree import LEAF

TARGET = "Hasil_Diagnosis"
_OPERATORS = {
    "=": operator.eq,
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "in": lambda value, values: value in values,
    "not in": lambda value, values: value not in values,
}


def random_cases(seed, rows=None, missing=None):
    """Nominal and numeric findings with ties, rare values and gaps, and a noisy diagnosis."""
    rng = np.random.default_rng(seed)
    rows = rows or int(rng.integers(45, 160))
    missing = rng.choice([0, 0, 0.05, 0.3, 0.8]) if missing is None else missing
    columns, risk = {}, rng.normal(0, rng.choice([0.3, 1.5]), rows)
    for i in range(rng.integers(2, 7)):
        if rng.random() < 0.5:
            count = rng.choice([2, 2, 3, 5, 15])
            codes = np.append([0, 1], rng.choice(count, rows - 2, p=rng.dirichlet(np.ones(count))))
            column = pd.Series([f"v{code}" for code in codes])
            risk += rng.normal(size=count)[codes]
        else:
            signal = rng.normal(size=rows)
            column = pd.Series((20 + 3 * signal).round(rng.choice([0, 1, 6])))
            risk += np.sin(signal * rng.normal() * 2)
        columns[f"Gejala_{i}"] = column.mask((rng.random(rows) < missing) & (np.arange(rows) > 1))
    edges = np.quantile(risk, np.sort(rng.uniform(0.1, 0.9, rng.integers(1, 4))))
    return pd.DataFrame({**columns, TARGET: [f"P{label}" for label in np.searchsorted(edges, risk)]})


def random_patients(cases, seed, count=40, missing=0.0):
    """Each finding is drawn apart from the others, so that patients reach the empty branches too."""
    rng = np.random.default_rng(seed)
    columns = {name: rng.choice(cases[name].dropna().unique(), count) for name in cases.columns.drop(TARGET)}
    return pd.DataFrame(columns).mask(rng.random((count, len(columns))) < missing)


def fits(rule, patient):
    """No condition is false. An unknown finding rules nothing out."""
    return all(
        pd.isna(patient[c.attribute]) or _OPERATORS[c.op](patient[c.attribute], c.value) for c in rule.conditions
    )


def outline(rules, node=0, depth=0):
    """A row for each branch, as J48 prints them: depth, attribute, op, value, and the leaf if it ends in one."""
    tree, rows = rules.tree, []
    for i, child in enumerate(tree.routes_of(node)):
        attribute = rules.schema.attributes[tree.attribute[node]]
        test = ("=", attribute.values[i]) if attribute.values else (("<=", ">")[i], tree.threshold[node])
        leaf = None
        if tree.attribute[child] == LEAF:
            rule = rules.rule(1 + int(np.searchsorted(tree.leaves, child)))
            leaf = rule.conclusion, rule.cases, rule.errors
        rows += [(depth, attribute.name, *test, leaf), *outline(rules, child, depth + 1)]
    return rows


def j48_outline(text):
    branch = r"^((?:\|   )*)(\S+) (=|<=|>) ([^\s:]+)(?:: (\S+) \(([\d.]+)(?:/([\d.]+))?\))?$"
    return [
        (
            len(bars) // 4,
            name,
            op,
            value if op == "=" else float(value),
            (label, float(n), float(e or 0)) if label else None,
        )
        for bars, name, op, value, label, n, e in re.findall(branch, text, re.MULTILINE)
    ]


def assert_same_outline(found, expected, tolerance):
    assert [row[:4] for row in found] == [row[:4] for row in expected]
    assert [row[4] for row in found] == [row[4] and pytest.approx(row[4], abs=tolerance) for row in expected]


def assert_same_rules(found, expected):
    assert [r.conditions for r in found] == [r.conditions for r in expected]
    for rule, concluded in zip(found, (r.conclusion for r in expected), strict=True):
        assert rule.conclusion == (concluded if isinstance(concluded, str) else pytest.approx(concluded, rel=1e-9))
    figures = (np.array([(r.confidence, r.cases, r.errors) for r in rules], float) for rules in (found, expected))
    np.testing.assert_allclose(*figures, rtol=0, atol=1e-9)


def tree_probabilities(tree, schema, patient, node=0):
    """C4.5's prediction, by recursion on the tree."""
    own = tree.class_cases[node] / tree.cases[node]
    if tree.attribute[node] == LEAF:
        return own
    attribute, children = schema.attributes[tree.attribute[node]], tree.routes_of(node)
    value = patient[attribute.name]
    if pd.isna(value):
        filled = [child for child in children if tree.cases[child]]
        return sum(tree.cases[c] / tree.cases[node] * tree_probabilities(tree, schema, patient, c) for c in filled)
    child = children[attribute.values.index(value) if attribute.values else int(value > tree.threshold[node])]
    return tree_probabilities(tree, schema, patient, child) if tree.cases[child] else own


KINDS = {
    "id3": {"algorithm": "id3"},
    "groups": {"groups": True},
    "gini": {"algorithm": "cart"},
    "gain": {"algorithm": "cart", "criterion": "gain"},
    "phi": {"criterion": "phi"},
    "variance": {"task": "regression"},
    "log-rank": {"event": "Status"},
    "tarone-ware": {"event": "Status", "criterion": "tarone-ware"},
    "harrington-fleming": {"event": "Status", "criterion": "harrington-fleming"},
}


def cases_for(kind, seed, rows=None, missing=None):
    """Random cases with the target that a kind of tree needs, and the settings for it."""
    cases, settings, rng = random_cases(seed, rows, missing), KINDS[kind], np.random.default_rng(seed)
    if "task" in settings or "event" in settings:
        cases[TARGET] = np.ceil(rng.exponential(20 * 3.0 ** cases[TARGET].str[1:].astype(int)))
    if "event" in settings:
        cases["Status"] = (rng.random(len(cases)) < 0.7).astype(int)
    return cases[cases.filter(like="Gejala").notna().any(axis=1)].reset_index(drop=True), settings


AWKWARD = ['<script>alert("x")</script>', "a &amp; b \\N \\", "=1+1", "{{ 7*7 }} $x$ '", "]]> --> \x1b[2J é漢"]


def awkward_cases():
    """Each name, value and diagnosis is one that some format could take for its own notation."""
    rows = [(one, other, AWKWARD[(i + j // 3) % 5]) for i, one in enumerate(AWKWARD) for j, other in enumerate(AWKWARD)]
    return pd.DataFrame(rows * 4, columns=[AWKWARD[0], AWKWARD[2], TARGET])


def needs(program):
    """The path of a program that CI installs."""
    path = shutil.which(program)
    if not path:
        assert not os.environ.get("RULEGEN_TEST_NEEDS_SERVERS"), f"{program} is not installed"
        pytest.skip(f"{program} is not installed")
    return path
