"""The calculation at each node, and why its winner won."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulegen.arithmetic.candidates import Candidate, Group, Tables
from rulegen.arithmetic.reasons import why_barred, why_chosen, why_none_won, why_not_searched
from rulegen.export.wording import conclusion_message, premise
from rulegen.induction.replay import Holding, Replay
from rulegen.language import Message
from rulegen.rules.outline import Place, branches, walk
from rulegen.rules.rule import Condition
from rulegen.rules.ruleset import RuleSet
from rulegen.schema import Floats
from rulegen.tree import LEAF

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
    tree, way, stack = replay.tree, [start.node], [replay.root]
    smoothing = replay.settings.smoothing if len(costs) else 0  # Without costs it changes no conclusion.
    rules = RuleSet(replay.sample.schema, replay.without_costs(), smoothing, costs)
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
    head = place.name, rules.path(place.node), tables.whole
    if tested == LEAF:
        candidates, leaf = _leaf(replay, rules, place, tables, Message("This node"))
        return Step(*head, candidates, None, [*why_barred(candidates), leaf])
    candidates, name = list(tables.candidates()), rules.schema.attributes[tested].name
    winner = next(i for i, each in enumerate(candidates) if each.attribute == name and each.is_best)
    below = branches(rules.tree, place)
    order: dict[Condition | None, int] = {rules.step(each.node)[1]: i for i, each in enumerate(below)}
    candidates[winner].branches.sort(key=lambda branch: order.get(branch.condition, len(order)))
    reasons = [*why_chosen(candidates, candidates[winner], replay.settings), *why_barred(candidates)]
    onward = [each.name for each in below if rules.tree.attribute[each.node] != LEAF]
    return Step(*head, candidates, winner, [*reasons, *_sequel(replay, rules, below, held)], onward)


def _sequel(replay: Replay, rules: RuleSet, below: list[Place], held: Holding) -> Iterator[Message]:
    for each in below[:_MOST_BRANCHES_TOLD]:
        condition = str(rules.step(each.node)[1])
        if rules.tree.attribute[each.node] == LEAF:
            yield _leaf(replay, rules, each, Tables(replay, replay.passed_on(held, each.node)), condition)[1]
        else:
            yield Message("{condition} goes on as node {name}.", condition=condition, name=each.name)
    if len(below) > _MOST_BRANCHES_TOLD:
        yield Message("There are {count} more branches.", count=len(below) - _MOST_BRANCHES_TOLD)


def _leaf(
    replay: Replay, rules: RuleSet, place: Place, tables: Tables, subject: Message | str
) -> tuple[list[Candidate], Message]:
    """The tests that were tried there in vain, and what it concludes."""
    stopped, concluded = why_not_searched(replay, tables, place.name.count(".")), rules.conclusion(place.node)
    candidates = [] if stopped else list(tables.candidates())
    return candidates, Message(
        "{subject} is a leaf, because {reason}: {conclusion}.",
        subject=subject,
        reason=stopped or why_none_won(candidates, replay.settings),
        conclusion=str(concluded) if rules.schema.classes else conclusion_message(rules.schema, concluded),
    )
