"""The matcher's walk through an ordered list, under the same terms as its walk through a tree."""

from typing import Any, NamedTuple

from rulegen.rules.confidence import TIE
from rulegen.rules.matcher import NEEDED, NO_CASES, NO_RULE, OPEN, TOO_LITTLE_KNOWN, UNDECIDED, USED, Network
from rulegen.tree import NOWHERE


class ListNetwork(NamedTuple):
    """An ordered list. Rules that conclude one attribute form a *stage*, and the last stage concludes the diagnosis."""

    attribute: Any  # of each condition
    low: Any  # A number passes if it is above `low` and at most `high`.
    high: Any
    first_value: Any  # in `passes`; NOWHERE for a number
    passes: Any
    share_alone: Any  # that pass, of the cases that come this far and fail no other; NaN if none were counted
    share_in_turn: Any  # that pass, of those that fail no earlier condition
    beyond: Any  # the next rule of its stage that a patient who fails it could still fit
    first_condition: Any  # of each rule
    conclusion: Any  # its position among the classes or the attribute's values
    is_supported: Any  # by some case
    first_rule: Any  # of each stage
    concludes: Any  # its attribute
    otherwise: Any  # that attribute's value where no rule applies
    fills: Any
    tree: Network  # from which the list was edited
    rule_of: Any  # each node of that tree: the rule that still has its premise, or NOWHERE; empty if there is no tree
    is_foreign: Any  # each rule: whether it can come before one of the tree's, and has a premise of its own
    next_foreign: Any  # from each rule on, and from the end

    def match(self, patient: Any, nodes: Any, weights: Any, unknown: Any) -> tuple[int, int]:
        """As `Network.match`, with rules for nodes. Those that led to them follow with a weight of 0.

        What the stages conclude is written into `patient`.
        """
        last = len(self.concludes)
        chain_forward(self, patient, nodes, weights, unknown)
        count = weakness = 0
        if len(self.rule_of):
            count, weakness = match_as_the_tree(self, patient, nodes, weights, unknown)
        if not count:
            count, weakness = scan(self, last, patient, nodes, weights, 0, unknown, True)
        for stage in range(last - 1, -1, -1):
            attribute = self.concludes[stage]
            if unknown[attribute]:
                more, _ = scan(self, stage, patient, nodes, weights, count, unknown, True)
                unknown[attribute] *= more == count
                for i in range(count, more):
                    if self.conclusion[nodes[i]] == patient[attribute]:
                        nodes[count], weights[count], count = nodes[i], 0.0, count + 1
        return count, weakness

    def first_possible(self, patient: Any, start: int, next_chosen: Any) -> int:
        """Of some rules, the first from `start` that no known finding rules out; else the number of all rules."""
        rule = next_chosen[start]
        while rule < len(self.conclusion):
            for condition in range(self.first_condition[rule], self.first_condition[rule + 1]):
                value = patient[self.attribute[condition]]
                if value == value and not holds(self, condition, value):
                    rule = next_chosen[self.beyond[condition]]
                    break
            else:
                break
        return int(rule)


def holds(network: ListNetwork, condition: int, value: float) -> bool:
    if network.first_value[condition] == NOWHERE:
        return bool(network.low[condition] < value <= network.high[condition])
    return bool(network.passes[network.first_value[condition] + int(value)])


def scan(
    network: ListNetwork, stage: int, patient: Any, nodes: Any, weights: Any, start: int, unknown: Any, marks: bool
) -> tuple[int, int]:
    """The first true rule wins, and each earlier one that is unknown takes its share. They go in from `start`."""
    count, left, is_counted, agree, is_filled = start, 1.0, True, True, False
    answered = unanswered = unsupported = 0.0
    following = network.first_rule[stage]
    while following < network.first_rule[stage + 1]:
        rule, following = following, following + 1
        first, end = network.first_condition[rule], network.first_condition[rule + 1]
        share, in_turn, open_tests = 1.0, 1.0, 0
        for condition in range(first, end):
            value = patient[network.attribute[condition]]
            is_filled = value != value
            open_tests += is_filled
            value = network.fills[network.attribute[condition]] if is_filled else value
            if value != value:
                share *= network.share_alone[condition] if network.share_alone[condition] > 0 else 0.5
                in_turn *= network.share_in_turn[condition] if network.share_in_turn[condition] > 0 else 0.5
            elif not holds(network, condition, value):
                share, following = 0.0, following if is_filled else network.beyond[condition]
                break
        for condition in range(first, end if marks and (share or is_filled) else first):
            value = patient[network.attribute[condition]]
            unknown[network.attribute[condition]] |= USED if value == value else NEEDED
        if not share:
            answered, unanswered = answered + left * (following - rule) * (not is_filled), unanswered + left * is_filled
            continue
        if open_tests > 1:  # One estimate is right if one test is open, and the other if all are.
            share *= (in_turn / share) ** ((open_tests - 1) / (end - first - 1))
        answered, unanswered = answered + left * (end - first - open_tests), unanswered + left * open_tests
        is_counted &= not open_tests or network.share_alone[first] > 0
        agree &= count == start or network.conclusion[rule] == network.conclusion[nodes[start]]
        unsupported += left * share * (not network.is_supported[rule])
        nodes[count], weights[count], count, left = rule, left * share, count + 1, left * (1 - share)
        if share == 1:
            break
    if count == start:
        return count, NO_RULE
    total = 0.0
    for i in range(start, count):
        total += weights[i]
    for i in range(start, count):
        weights[i] /= total
    weakness = NO_CASES * (unsupported > (0.5 - TIE) * total) | OPEN * (left > 0 or not agree)
    weakness |= TOO_LITTLE_KNOWN * (unanswered > answered + TIE or left > 0.5)
    return count, weakness | UNDECIDED * (not is_counted and (left >= 0.5 or not agree))


def chain_forward(network: ListNetwork, patient: Any, nodes: Any, weights: Any, unknown: Any) -> None:
    """Give each concluded attribute its value, unless the patient has one or it is still open."""
    for stage in range(len(network.concludes)):
        attribute = network.concludes[stage]
        if patient[attribute] != patient[attribute]:
            count, weakness = scan(network, stage, patient, nodes, weights, 0, unknown, False)
            if not weakness & OPEN:
                patient[attribute] = network.conclusion[nodes[0]] if count else network.otherwise[stage]


def match_as_the_tree(network: ListNetwork, patient: Any, nodes: Any, weights: Any, unknown: Any) -> tuple[int, int]:
    """Where no edit touches a patient, the tree that was edited weighs the rules. Otherwise the count is 0."""
    last = len(network.concludes)
    if network.first_possible(patient, network.first_rule[last], network.next_foreign) < len(network.conclusion):
        count, _ = scan(network, last, patient, nodes, weights, 0, unknown, False)
        for i in range(count):
            if network.is_foreign[nodes[i]]:
                return 0, 0
    count, weakness = network.tree.match(patient, nodes, weights, unknown)
    for i in range(count):
        nodes[i] = network.rule_of[nodes[i]]
        if nodes[i] == NOWHERE:
            return 0, 0
    return count, weakness
