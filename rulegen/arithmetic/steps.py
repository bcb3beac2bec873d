"""The calculation at each node, and why its winner won."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from rulegen.arithmetic.candidates import Candidate, Group, Tables
from rulegen.export.wording import conclusion_message, premise
from rulegen.induction.replay import Holding, Replay
from rulegen.language import Message
from rulegen.rules.outline import Place, branches, walk
from rulegen.rules.rule import Condition
from rulegen.rules.ruleset import RuleSet
from rulegen.schema import Floats
from rulegen.settings import Settings
from rulegen.tree import LEAF, curves_of

SCORES: dict[str | None, Message | str] = {
    "gain-ratio": "Gain Ratio",
    "gain": "Gain",
    "gini": Message("Gini Gain"),
    "phi": "Φ",
    "variance": Message("Fall in Variance"),
    "log-rank": "Log-rank χ²",
    "tarone-ware": "Tarone-Ware χ²",
    "harrington-fleming": "Harrington-Fleming χ²",
}
_MOST_BRANCHES_TOLD = 12


@dataclass(frozen=True)
class Step:
    node: str
    conditions: tuple[Condition, ...]
    whole: Group
    candidates: list[Candidate]
    winner: int | None  # among the candidates
    reasons: list[Message]
    onward: list[str] = field(default_factory=list)  # the nodes below it that are tests

    @property
    def heading(self) -> Message:
        return Message("Node {name}: {premise}", name=self.node, premise=premise(self.conditions))


def steps_of(replay: Replay, start: Place, depth: int, costs: Floats) -> Iterator[Step]:
    """For each test of the grown tree, to `depth` levels of tests from `start`."""
    tree, sample, way = replay.tree, replay.sample, [start.node]
    if sample.schema.event and sample.outcomes is not None:
        ends = (sample.masses * (sample.labels == label) for label in (0, 1))
        tree = replace(tree, curves=curves_of(replay.homes, sample.outcomes, *ends))
    rules, stack = RuleSet(sample.schema, tree, 0, costs), [replay.root]
    while way[-1]:
        way.append(int(tree.parent[way[-1]]))
    for node in way[-2::-1]:
        stack = [replay.passed_on(stack[0], node)]

    def onward(place: Place) -> list[Place]:
        return [each for each in branches(tree, place) if each.depth < depth and tree.attribute[each.node] != LEAF]

    for place in walk(start, onward):
        if place.depth:
            stack[place.depth :] = [replay.passed_on(stack[place.depth - 1], place.node)]
        yield _step(replay, rules, place, stack[place.depth])


def _step(replay: Replay, rules: RuleSet, place: Place, held: Holding) -> Step:
    tables, tested = Tables(replay, held), replay.tree.attribute[place.node]
    candidates = [] if tested == LEAF else list(tables.candidates())
    head = place.name, rules.path(place.node), tables.whole, candidates
    if tested == LEAF:
        return Step(
            *head,
            None,
            [Message("No test is made here, so this is a leaf: {conclusion}.", conclusion=_leaf(rules, place.node))],
        )
    name = rules.schema.attributes[tested].name
    winner = next(i for i, each in enumerate(candidates) if each.attribute == name and each.is_best)
    onward = [each.name for each in branches(rules.tree, place) if rules.tree.attribute[each.node] != LEAF]
    return Step(*head, winner, [*_why(candidates, candidates[winner], replay.settings), *_sequel(rules, place)], onward)


def _why(candidates: list[Candidate], winner: Candidate, settings: Settings) -> Iterator[Message]:
    by_ratio, name = settings.criterion == "gain-ratio", SCORES[settings.criterion]
    merits = {c.attribute: (c.gain_ratio if by_ratio else c.score) or 0.0 for c in candidates if c.is_best and c.score}
    merit = merits.pop(winner.attribute)
    tied = [
        other
        for other, figure in merits.items()
        if np.isclose(figure, merit, 1e-9, 1e-6 * (settings.algorithm != "cart"))
    ]
    if higher := [other for other, figure in merits.items() if figure > merit and other not in tied]:
        yield Message(
            "Passed over, for too small a Gain: {names}. "
            "C4.5 asks for at least the average, and for any --min-improvement.",
            names=higher,
        )
        yield Message("Of the others, {attribute} has the highest {score}.", attribute=winner.attribute, score=name)
    else:
        yield Message("{attribute} is chosen: it has the highest {score}.", attribute=winner.attribute, score=name)
    if tied:
        yield Message("It ties with {names}, and comes first among the columns.", names=tied)
    allowed = {each.attribute for each in candidates if each.score is not None}
    if barred := list(dict.fromkeys(each.attribute for each in candidates if each.attribute not in allowed)):
        yield Message(
            "No test is allowed on {names}: too few cases would be in a branch, or nothing would be gained.",
            names=barred,
        )


def _sequel(rules: RuleSet, place: Place) -> Iterator[Message]:
    for each in (onward := branches(rules.tree, place))[:_MOST_BRANCHES_TOLD]:
        condition = str(rules.step(each.node)[1])
        if rules.tree.attribute[each.node] == LEAF:
            yield Message(
                "{condition} is a leaf: {conclusion}.", condition=condition, conclusion=_leaf(rules, each.node)
            )
        else:
            yield Message("{condition} goes on as node {name}.", condition=condition, name=each.name)
    if len(onward) > _MOST_BRANCHES_TOLD:
        yield Message("There are {count} more branches.", count=len(onward) - _MOST_BRANCHES_TOLD)


def _leaf(rules: RuleSet, node: int) -> Message | str:
    concluded = rules.conclusion(node)
    return str(concluded) if rules.schema.classes else conclusion_message(rules.schema, concluded)
