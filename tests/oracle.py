"""C4.5 by brute force, written to be read: every cut is scored from scratch and nothing is remembered."""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

EPSILON = 1e-6


def xlogx(x):
    return x * math.log2(x) if x >= EPSILON else 0.0


def first_best(scores):
    best, top = None, 0.0
    for key, score in scores:
        if score - top > EPSILON:
            best, top = key, score
    return best


@dataclass
class Node:
    weights: np.ndarray  # of every training row; 0 where the row is not here
    attribute: str | None = None
    threshold: float | None = None
    children: list = field(default_factory=list)


class Oracle:
    def __init__(self, frame, target, min_cases=2, pruning_confidence=0.25, prune=True):
        self.min_cases, self.confidence, self.raised = min_cases, pruning_confidence, 0
        self.classes, self.labels = np.unique(frame[target].to_numpy(str), return_inverse=True)
        self.columns, self.values = {}, {}
        for name, column in frame.drop(columns=target).items():
            if column.dtype.kind not in "if":
                self.values[name] = sorted(column.dropna().unique())
                column = column.map({value: i for i, value in enumerate(self.values[name])})
            self.columns[name] = column.to_numpy(float)
        self.root = self.grow(np.ones(len(frame)))
        self.collapse(self.root)
        if prune:
            self.prune(self.root)

    def by_class(self, weights):
        return np.bincount(self.labels, weights, len(self.classes))

    def errors(self, weights):
        return weights.sum() - self.by_class(weights).max()

    def information(self, weights):
        return xlogx(weights.sum()) - sum(map(xlogx, self.by_class(weights)))

    def branches(self, weights, attribute, threshold):
        x = self.columns[attribute]
        if threshold is None:
            return [weights * (x == value) for value in range(len(self.values[attribute]))]
        return [weights * (x <= threshold), weights * (x > threshold)]

    def partition(self, weights, attribute, threshold):
        branches = self.branches(weights, attribute, threshold)
        shares = [branch.sum() / sum(branches).sum() for branch in branches]
        missing = weights * np.isnan(self.columns[attribute])
        return [branch + missing * share * (share > EPSILON) for branch, share in zip(branches, shares, strict=True)]

    def gain(self, weights, branches):
        return (self.information(sum(branches)) - sum(map(self.information, branches))) / weights.sum()

    def ratio(self, gain, weights, branches):
        sizes = [branch.sum() for branch in branches]
        split = xlogx(weights.sum()) - sum(map(xlogx, sizes)) - xlogx(weights.sum() - sum(sizes))
        return gain * weights.sum() / split

    def candidate(self, weights, attribute):
        """Gain, ratio and threshold, or None."""
        if attribute in self.values:
            branches = self.branches(weights, attribute, None)
            if sum(branch.sum() > self.min_cases - EPSILON for branch in branches) < 2:
                return None
            gain = self.gain(weights, branches)
            return gain, self.ratio(gain, weights, branches), None
        x = self.columns[attribute]
        here = (weights > 0) & ~np.isnan(x)
        least = 0.1 * weights[here].sum() / len(self.classes)
        least = self.min_cases if least < self.min_cases + EPSILON else min(least, 25)
        cuts = {value: self.branches(weights, attribute, value) for value in np.unique(x[here])}
        cuts = {value: sides for value, sides in cuts.items() if min(map(np.sum, sides)) > least - EPSILON}
        below = first_best((value, self.gain(weights, sides)) for value, sides in cuts.items())
        if below is None or (gain := self.gain(weights, cuts[below]) - math.log2(len(cuts)) / weights.sum()) < EPSILON:
            return None
        middle = (below + x[here & (x > below)].min()) / 2
        return gain, self.ratio(gain, weights, cuts[below]), x[x <= middle].max()

    def grow(self, weights):
        if weights.sum() < 2 * self.min_cases - EPSILON or self.errors(weights) < EPSILON:
            return Node(weights)
        candidates = {name: found for name in self.columns if (found := self.candidate(weights, name))}
        many_valued = {name for name, values in self.values.items() if len(values) > 0.3 * len(weights) - EPSILON}
        ignored = many_valued if many_valued != set(self.columns) else ()
        gains = [gain for name, (gain, _, _) in candidates.items() if name not in ignored]
        ratios = [
            (name, ratio) for name, (gain, ratio, _) in candidates.items() if gains and gain >= np.mean(gains) - 1e-3
        ]
        if (best := first_best(ratios)) is None:
            return Node(weights)
        test = best, candidates[best][2]
        return Node(weights, *test, [self.grow(part) for part in self.partition(weights, *test)])

    def leaves(self, node):
        return [leaf for child in node.children for leaf in self.leaves(child)] or [node]

    def collapse(self, node):
        if sum(self.errors(leaf.weights) for leaf in self.leaves(node)) >= self.errors(node.weights) - 1e-3:
            node.children = []
        for child in node.children:
            self.collapse(child)

    def added_errors(self, n, e):
        if e < 1:
            base = n * (1 - self.confidence ** (1 / n))
            return base + e * (self.added_errors(n, 1) - base)
        if e + 0.5 >= n:
            return max(n - e, 0)
        z, f = NormalDist().inv_cdf(1 - self.confidence), (e + 0.5) / n
        return n * (f + z**2 / (2 * n) + z * math.sqrt(f * (1 - f) / n + z**2 / (4 * n**2))) / (1 + z**2 / n) - e

    def estimate(self, node):
        leaves = [(leaf.weights.sum(), self.errors(leaf.weights)) for leaf in self.leaves(node)]
        return sum(e + self.added_errors(n, e) for n, e in leaves if n >= EPSILON)

    def resend(self, node, weights):
        parts = self.partition(weights, node.attribute, node.threshold) if node.children else []
        children = [self.resend(child, part) for child, part in zip(node.children, parts, strict=True)]
        return Node(weights, node.attribute, node.threshold, children)

    def prune(self, node):
        if not node.children:
            return
        largest = node.children[0]
        for child in node.children:
            self.prune(child)
            largest = child if child.weights.sum() > largest.weights.sum() - EPSILON else largest
        raised = self.resend(largest, node.weights)
        as_leaf, as_is, as_raised = map(self.estimate, (Node(node.weights), node, raised))
        if as_leaf < min(as_is, as_raised) + 0.1 + EPSILON:
            node.children = []
        elif as_raised < as_is + 0.1 + EPSILON:
            self.raised += 1
            node.attribute, node.threshold, node.children = raised.attribute, raised.threshold, raised.children
            self.prune(node)

    def outline(self, node=None, depth=0):
        """As `support.outline`."""
        node = node or self.root
        rows = []
        for i, child in enumerate(node.children):
            numeric = node.threshold is not None
            test = (("<=", ">")[i], node.threshold) if numeric else ("=", self.values[node.attribute][i])
            leaf = None
            if not child.children:
                speaking = child if child.weights.sum() >= EPSILON else node
                conclusion = self.classes[first_best(enumerate(self.by_class(speaking.weights)))]
                leaf = conclusion, child.weights.sum(), self.errors(child.weights)
            rows += [(depth, node.attribute, *test, leaf), *self.outline(child, depth + 1)]
        return rows
