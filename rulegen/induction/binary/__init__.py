"""CART, regression and survival trees: two branches a test, and surrogates for missing values."""

from rulegen.induction.binary.cart import cart_tree
from rulegen.induction.binary.recipes import Problem
from rulegen.induction.binary.survival import survival_tree
from rulegen.induction.sample import cost_factors
from rulegen.language import Message
from rulegen.notices import notices
from rulegen.records.costs import cost_matrix
from rulegen.schema import Cases
from rulegen.settings import Settings
from rulegen.tree import Tree


def binary_tree(cases: Cases, settings: Settings) -> Tree:
    patients = len(cases) if cases.counts is None else cases.counts.sum()
    if patients < (settings.min_split or 0):
        notices.warning(
            Message("A split needs {least:g} cases, so there is one rule. Lower --min-split.", least=settings.min_split)
        )
    return (survival_tree if settings.task == "survival" else cart_tree)(problem_of(cases, settings))


def problem_of(cases: Cases, settings: Settings) -> Problem:
    return Problem(cases, settings, cost_matrix(cases.schema.classes, settings), cost_factors(cases, settings))
