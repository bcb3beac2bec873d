"""Which nodes of a tree are shown, and what each says."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from rulegen.export.wording import case_count, conclusion_message, evidence, in_short, premise
from rulegen.language import Message
from rulegen.rules.outline import Place, branches, leaves_under, walk
from rulegen.rules.rule import Condition
from rulegen.rules.ruleset import RuleSet
from rulegen.tree import LEAF

_MOST_SHARES = 3


@dataclass(frozen=True)
class Node:
    id: int
    name: str
    parent: int | None
    depth: int
    condition: Condition | None  # that leads here
    branch: Message | str  # the same in short, beside its attribute
    attribute: str | None  # that it tests
    rule: int | None
    conclusion: Message | str
    label: int | None  # the place of that conclusion among the classes
    figures: list[Message]
    shares: list[tuple[Message | str, float]]  # of the commonest classes, and of the others together
    is_open: bool
    hidden_rules: int  # below it
    hidden_branches: int  # of an open test
    patient: float  # the share of the patient that comes this way


@dataclass(frozen=True)
class Sketch:
    nodes: list[Node]  # depth first
    notes: list[Message]


def sketch_of(
    rules: RuleSet,
    start: Place,
    depth: int | None,
    toggled: Collection[int],
    patient: Mapping[int, float] | None,
    span: range | None,
    most_branches: int | None,
    most_nodes: int | None,
) -> Sketch:
    """The way to a patient's heaviest rule is shown to its end, however deep. `span` picks the start's branches."""
    tree, resting = rules.tree, np.zeros(len(rules.tree) + 1)
    resting[[node + 1 for node in patient or ()]] = list((patient or {}).values())
    before, home = np.cumsum(resting), int(resting.argmax()) - 1
    shown: dict[int, list[Place]] = {}

    def leads_home(node: int) -> bool:
        return bool(node <= home < tree.end[node])

    def onward(place: Place) -> list[Place]:
        is_open = (depth is None or place.depth < depth or leads_home(place.node)) != (place.node in toggled)
        ranked = sorted(branches(tree, place) * is_open, key=lambda b: (not leads_home(b.node), -tree.cases[b.node]))
        chosen = ranked[span.start : span.stop] if span and not place.depth else ranked[:most_branches]
        return shown.setdefault(place.node, sorted(chosen))

    places = list(islice(walk(start, onward), most_nodes))
    nodes = [
        _node(rules, place, shown.get(place.node, []), float(before[tree.end[place.node]] - before[place.node]))
        for place in places
    ]
    return Sketch(nodes, list(_notes(rules, start, nodes, patient is not None)))


def _node(rules: RuleSet, place: Place, shown: list[Place], patient: float) -> Node:
    tree, node, schema = rules.tree, place.node, rules.schema
    is_leaf, below = bool(tree.attribute[node] == LEAF), leaves_under(tree, node)
    condition, concluded = rules.step(node)[1] if place.depth else None, rules.conclusion(node)
    cases = Message("{count:case/cases}", count=case_count(float(tree.cases[node])))
    return Node(
        id=node,
        name=place.name,
        parent=int(tree.parent[node]) if place.depth else None,
        depth=place.depth,
        condition=condition,
        branch=in_short(condition) if condition else "",
        attribute=None if is_leaf else schema.attributes[tree.attribute[node]].name,
        rule=below[0] if is_leaf else None,
        conclusion=str(concluded) if schema.classes else conclusion_message(schema, concluded),
        label=schema.classes.index(str(concluded)) if schema.classes else None,
        figures=evidence(rules.rule(below[0])) if is_leaf else [cases],
        shares=_shares(rules, node) if schema.classes and tree.cases[node] else [],
        is_open=bool(shown),
        hidden_rules=0 if is_leaf else len(below) - sum(len(leaves_under(tree, each.node)) for each in shown),
        hidden_branches=len(branches(tree, place)) - len(shown) if shown else 0,
        patient=patient if patient > 1e-12 else 0.0,
    )


def _shares(rules: RuleSet, node: int) -> list[tuple[Message | str, float]]:
    shares = rules.tree.class_cases[node] / rules.tree.cases[node]
    ranked = [label for label in np.argsort(-shares, kind="stable").tolist() if shares[label] > 1e-9]
    named = ranked if len(ranked) <= _MOST_SHARES else ranked[: _MOST_SHARES - 1]
    listed: list[tuple[Message | str, float]] = [(rules.schema.classes[i], float(shares[i])) for i in named]
    if others := ranked[len(named) :]:
        listed.append((Message("{count} others", count=len(others)), float(shares[others].sum())))
    return listed


def _notes(rules: RuleSet, start: Place, nodes: list[Node], has_patient: bool) -> Iterator[Message]:
    if start.node:
        yield Message("Shown from node {name}: {premise}", name=start.name, premise=premise(rules.path(start.node)))
    if cut := [node for node in nodes if node.hidden_rules]:
        yield Message(
            "The tree is cut: {shown} of {count} rules are shown. It goes on from nodes such as {name}.",
            shown=sum(node.rule is not None for node in nodes),
            count=len(rules),
            name=cut[-1].name,
        )
    if has_patient and nodes[0].patient:
        yield Message("The patient's path is marked.")
    elif has_patient:
        yield Message("The patient does not get here.")
