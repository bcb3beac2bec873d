"""An ordered list seen as rules, and in the form that the matcher reads."""

from collections.abc import Iterator
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulegen.rules.confidence import cheapest
from rulegen.rules.list_matcher import ListNetwork
from rulegen.rules.listing import Listed, Listing, dependencies
from rulegen.rules.matcher import Key
from rulegen.rules.network import network_of
from rulegen.rules.rule import Condition, Rule, check_number
from rulegen.schema import Floats, Schema
from rulegen.tree import LEAF, NOWHERE, Integers, Tree


class Conditions(NamedTuple):
    distinct: list[Condition]
    kinds: Integers  # for each condition of the network, its place among those


class RuleList:
    def __init__(self, schema: Schema, listing: Listing, costs: Floats) -> None:
        self.schema, self.listing, self.costs = schema, listing, costs
        self.cases, self.fills = sum(listing.class_cases or ()), listing.fills
        self.has_surrogates = False
        self._place = {attribute.name: place for place, attribute in enumerate(schema.attributes)}

    def __len__(self) -> int:
        return len(self.listing.rules)

    def __iter__(self) -> Iterator[Rule]:
        return map(self.rule, range(1, len(self) + 1))

    def rule(self, number: int) -> Rule:
        check_number(number, len(self))
        listed, totals = self.listing.rules[number - 1], self.listing.class_cases
        head, cases = (number, listed.conditions, listed.conclusion), sum(listed.class_cases or (), 0.0)
        if not (listed.probabilities and listed.class_cases and totals):
            return Rule(*head, None, cases, None, concludes=listed.concludes)
        label = self.schema.classes.index(listed.conclusion)
        confidence, errors = listed.probabilities[label], cases - listed.class_cases[label]
        share = totals[label] / self.cases
        return Rule(*head, confidence, cases, errors, lift=confidence / share if share else None)

    @cached_property
    def tested(self) -> list[str]:
        names = {condition.attribute for listed in self.listing.rules for condition in listed.conditions}
        return sorted(names - set(self.stages), key=self._place.__getitem__)

    def thresholds(self, attribute: int) -> Floats:
        of_it = self.network.attribute == attribute
        bounds = np.append(self.network.low[of_it], self.network.high[of_it])
        return np.unique(bounds[np.isfinite(bounds)])

    @cached_property
    def stages(self) -> list[str]:
        """The attributes that rules conclude, each after those that it rests on."""
        rests_on = dependencies(self.listing.rules)
        return [name for name in TopologicalSorter(rests_on).static_order() if name in rests_on]

    @cached_property
    def order(self) -> list[int]:
        """The rules from 0, by stage. A rule's place here is its node."""
        stage = {name: place for place, name in enumerate([*self.stages, None])}
        return sorted(range(len(self)), key=lambda i: stage[self.listing.rules[i].concludes])

    @cached_property
    def key(self) -> Key:
        rules, classes = [self.listing.rules[i] for i in self.order], len(self.schema.classes)
        probabilities = np.array([listed.probabilities or (np.nan,) * classes for listed in rules])
        labels = np.array([0 if listed.concludes else self._position(listed) for listed in rules])
        is_overruled = np.isnan(probabilities[:, 0]) | (cheapest(probabilities, self.costs) != labels)
        votes = np.where(is_overruled[:, None], np.eye(classes)[labels], probabilities)
        return Key(probabilities, votes if is_overruled.any() else votes[:0], self.costs, np.array(self.order) + 1)

    @cached_property
    def conditions(self) -> Conditions:
        places: dict[Condition, int] = {}
        kinds = [places.setdefault(each, len(places)) for i in self.order for each in self.listing.rules[i].conditions]
        return Conditions(list(places), np.array(kinds, np.int64))

    @cached_property
    def network(self) -> ListNetwork:
        listing, attributes = self.listing, self.schema.attributes
        rules, (distinct, kinds) = [listing.rules[i] for i in self.order], self.conditions
        places = {a.name: {value: place for place, value in enumerate(a.values or ())} for a in attributes}
        passing = [_passing(places[condition.attribute], condition) for condition in distinct]
        lengths = np.array(list(map(len, passing)), np.int64)
        bounds = np.array(list(map(_bounds, distinct))).reshape(-1, 2)
        concluded = [(attributes[self._place[name]].values or (), listing.otherwise.get(name)) for name in self.stages]
        sizes = [sum(listed.concludes == name for listed in rules) for name in (*self.stages, None)]
        tree = listing.tree or _STUMP
        node_of = np.append(np.argsort(self.order), NOWHERE)
        rule_of = np.full(len(tree) if listing.tree else 0, NOWHERE)
        rule_of[tree.leaves[: len(listing.leaves)]] = node_of[list(listing.leaves)]
        nodes = np.arange(len(rules))
        is_foreign = ~np.isin(nodes, rule_of) & (nodes < rule_of.max(initial=0))
        shares = np.array([s for r in rules for s in r.shares or (np.nan, np.nan) * len(r.conditions)], np.float64)
        return ListNetwork(
            attribute=np.array([self._place[condition.attribute] for condition in distinct], np.int64)[kinds],
            low=bounds[kinds, 0],
            high=bounds[kinds, 1],
            first_value=np.where(lengths > 0, np.cumsum(lengths) - lengths, NOWHERE)[kinds],
            passes=np.concatenate([np.empty(0, np.bool_), *passing]),
            share_alone=shares[::2].copy(),
            share_in_turn=shares[1::2].copy(),
            beyond=np.array(
                _beyond(rules) if listing.fills is None else [i + 1 for i, r in enumerate(rules) for _ in r.conditions],
                np.int64,
            ),
            first_condition=np.cumsum([0, *(len(listed.conditions) for listed in rules)]),
            conclusion=np.array(list(map(self._position, rules)), np.int64),
            is_supported=np.array([sum(listed.class_cases or ()) > 0 for listed in rules]),
            first_rule=np.cumsum([0, *sizes]),
            concludes=np.array([self._place[name] for name in self.stages], np.int64),
            otherwise=np.array([v.index(o) if o in v else np.nan for v, o in concluded], np.float64),
            fills=np.full(len(attributes), np.nan) if listing.fills is None else listing.fills,
            tree=network_of(tree, len(attributes)),
            rule_of=rule_of,
            is_foreign=is_foreign,
            next_foreign=next_among(is_foreign),
        )

    @property
    def room(self) -> int:
        return max(len(self), len(self.listing.tree or ())) + 1

    def _position(self, listed: Listed) -> int:
        values = (
            self.schema.attributes[self._place[listed.concludes]].values if listed.concludes else self.schema.classes
        )
        return (values or ()).index(listed.conclusion)


_STUMP = Tree(np.array([LEAF]), np.array([np.nan]), np.zeros(2, np.int64), np.empty(0, np.int64), np.ones((1, 1)))


def next_among(is_chosen: NDArray[np.bool_]) -> Integers:
    """For each place and for the end, the first chosen place from there on, or else the end."""
    chosen = np.flatnonzero(np.append(is_chosen, True))
    return np.repeat(chosen, np.diff(chosen, prepend=-1))


def _passing(places: dict[Any, int], condition: Condition) -> NDArray[np.bool_]:
    passes = np.full(len(places), condition.op == "not in")
    passes[[places[value] for value in condition.values if value in places]] = condition.op != "not in"
    return passes


def _beyond(rules: list[Listed]) -> list[int]:
    """A tree's rules come in runs that share a condition, or narrow it. Who fails it once fails the whole run."""
    sides: list[dict[tuple[str, str], tuple[Any, int]]] = [{} for _ in range(len(rules) + 1)]
    found: list[int] = []
    for place, listed in reversed(list(enumerate(rules))):
        for condition in reversed(listed.conditions):
            side, value, following = (condition.attribute, condition.op), condition.value, place + 1
            while (later := sides[following].get(side)) and rules[following].concludes == listed.concludes:
                is_narrower = (
                    isinstance(value, float) and condition.op != "=" and (later[0] < value) == (condition.op[0] == "<")
                )
                if not (later[0] == value or is_narrower):
                    break
                following = later[1]
            sides[place][side] = value, following
            found.append(following)
    return found[::-1]


def _bounds(condition: Condition) -> Any:
    if not isinstance(condition.value, float):
        return np.nan, np.nan
    at, just_below = condition.value, np.nextafter(condition.value, -np.inf)
    by_op = {"<=": (-np.inf, at), "<": (-np.inf, just_below), ">": (at, np.inf), ">=": (just_below, np.inf)}
    return by_op.get(condition.op, (just_below, at))
