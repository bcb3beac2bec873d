"""Binary splits by brute force: every division is listed, and scored from its definition."""

from itertools import combinations, pairwise

import numpy as np


def gini(y, w):
    return w.sum() - sum(w[y == label].sum() ** 2 for label in set(y)) / w.sum()


def entropy(y, w):
    return -sum((part := w[y == label].sum()) * np.log(part / w.sum()) for label in set(y))


def squares(y, w):
    return (w * (y - np.average(y, weights=w)) ** 2).sum()


def fall_in(impurity):
    return lambda y, w, left: impurity(y, w) - impurity(y[left], w[left]) - impurity(y[~left], w[~left])


def logrank(gamma=0.0, rho=0.0):
    """`y` has a time and a status in each row."""

    def statistic(y, w, left):
        times, events = y.T
        difference, variance, surviving = 0.0, 0.0, 1.0
        for time in np.unique(times[events == 1]):
            at_risk, ends = w * (times >= time), w * (times == time) * events
            n, d, share = at_risk.sum(), ends.sum(), at_risk[left].sum() / at_risk.sum()
            weight = n**gamma * surviving**rho
            difference += weight * (ends[left].sum() - d * share)
            variance += weight**2 * d * share * (1 - share) * (n - d) / (n - 1) if n > 1 else 0
            surviving *= 1 - d / n
        return difference**2 / variance if variance > 1e-12 else 0.0

    return statistic


SCORES = {
    "gini": fall_in(gini),
    "gain": fall_in(entropy),
    "variance": fall_in(squares),
    "log-rank": logrank(),
    "tarone-ware": logrank(gamma=0.5),
    "harrington-fleming": logrank(rho=1),
}


def divisions(cells):
    values = np.unique(cells)
    if cells.dtype.kind == "f":
        return [cells <= low for low, _ in pairwise(values)]
    return [np.isin(cells, group) for size in range(1, len(values)) for group in combinations(values[1:], size)]


def best_score(findings, y, w, score, min_cases):
    best = 0.0
    for _, column in findings.items():
        known = column.notna().to_numpy()
        for left in divisions(column[known].to_numpy()):
            if min_cases <= left.sum() <= len(left) - min_cases:
                best = max(best, score(y[known], w[known], left))
    return best


def goes_left(rules, node, test, findings, tests=None):
    """True, False or None for each row, by a node's own test or by one of `tests`, its surrogates."""
    tests = tests or rules.tree
    attribute = rules.schema.attributes[tests.attribute[test]]
    routes, cells = tests.routes[tests.first_route[test] : tests.first_route[test + 1]], findings[attribute.name]
    if attribute.values:
        children = cells.map(dict(zip(attribute.values, routes, strict=True)))
    else:
        is_above = cells >= tests.threshold[test] if rules.tree.is_strict else cells > tests.threshold[test]
        children = is_above.map({False: routes[0], True: routes[1]}).where(cells.notna())
    return np.array([None if not child > 0 else child == node + 1 for child in children])


def rows_by_node(rules, findings, weights):
    """As in training: by the test, then by each surrogate, then with the heavier side."""
    tree, rows = rules.tree, {0: np.arange(len(findings))}
    for node in np.flatnonzero(tree.attribute >= 0):
        here, w = findings.iloc[rows[node]], weights[rows[node]]
        sides = goes_left(rules, node, node, here)
        lead = w[np.equal(sides, True)].sum() - w[np.equal(sides, False)].sum()
        for test in np.flatnonzero(tree.surrogates.node == node):
            sides = np.where(np.equal(sides, None), goes_left(rules, node, test, here, tree.surrogates), sides)
        sides = np.where(np.equal(sides, None), None if abs(lead) < 1e-9 else lead > 0, sides)
        rows[node + 1], rows[tree.end[node + 1]] = (rows[node][np.equal(sides, side)] for side in (True, False))
    return rows
