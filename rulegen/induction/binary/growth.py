"""One binary tree, before any pruning."""

from rulegen.compiler import thread_pool
from rulegen.induction.binary.assembly import assembled
from rulegen.induction.binary.recipes import Problem, method_for
from rulegen.induction.grower import grow
from rulegen.induction.table import tabulate
from rulegen.tree import Tree


def grown_tree(problem: Problem, price: float = 0.0, most_rules: int | None = None) -> Tree:
    """Growth stops where no split could earn `price`, or be among those that give `most_rules`."""
    with thread_pool() as pool:
        training, lists = tabulate(problem.cases, pool)
        grown = grow(training, lists, method_for(problem, training.table, price, most_rules), pool)
    return assembled(grown, training, problem.settings)
