"""The shares of cases that pass the conditions of a list. A word of 64 cases, a bit for each, is tried at once."""

from typing import NamedTuple

import numpy as np

from rulegen.compiler import inner, kernel
from rulegen.rules.list_matcher import ListNetwork, holds
from rulegen.schema import Floats
from rulegen.tree import Integers

_BITS, _BYTES = 64, 8
_ALONE, _IN_TURN = 0, 1
_FAILED, _PASSED = 0, 1


class _Word(NamedTuple):
    failing: Integers  # for each distinct condition
    passing: Integers  # A case whose value is unknown is in neither.
    masses: Floats  # for each byte, of every set of its cases


class Outcomes:
    """`kinds` numbers the network's conditions so that equal ones agree."""

    def __init__(self, network: ListNetwork, kinds: Integers) -> None:
        self._network, self._kinds, self._examples = network, kinds, np.unique(kinds, return_index=True)[1]
        self._word = _Word(np.empty_like(self._examples), np.empty_like(self._examples), np.zeros((_BYTES, 256)))
        self._counts = np.zeros((len(kinds), 2, 2))  # condition by share by outcome

    def add(self, block: Floats, masses: Floats) -> None:
        _count(self._network, self._kinds, self._examples, block, masses, self._word, self._counts)

    def network_with_shares(self, all_cases: float) -> ListNetwork:
        """Those that it has already stay."""
        network, tried = self._network, self._counts.sum(axis=2)
        tried[tried == 0] = all_cases  # What no case records is taken to be rare.
        shares, is_lacking = (self._counts[:, :, _PASSED] + 0.5) / (tried + 1), np.isnan(network.share_alone)
        return network._replace(
            share_alone=np.where(is_lacking, shares[:, _ALONE], network.share_alone),
            share_in_turn=np.where(is_lacking, shares[:, _IN_TURN], network.share_in_turn),
        )


@kernel
def _count(
    network: ListNetwork,
    kinds: Integers,
    examples: Integers,
    block: Floats,
    masses: Floats,
    word: _Word,
    counts: Floats,
) -> None:
    for start in range(0, len(masses), _BITS):
        everyone = _fill(word, network, examples, block[:, start : start + _BITS], masses[start : start + _BITS])
        for stage in range(len(network.first_rule) - 1):
            left, rule = everyone, network.first_rule[stage]
            while left and rule < network.first_rule[stage + 1]:
                first, end = network.first_condition[rule], network.first_condition[rule + 1]
                left, rule = left & ~_try_rule(word, left, kinds[first:end], counts[first:end]), rule + 1


@inner
def _fill(word: _Word, network: ListNetwork, examples: Integers, block: Floats, masses: Floats) -> int:
    """Return the set of all its cases."""
    for kind, condition in enumerate(examples):
        known = passing = 0
        for bit in range(len(masses)):
            value = block[network.attribute[condition], bit]
            if value == value:
                known, passing = known | 1 << bit, passing | int(holds(network, condition, value)) << bit
        word.failing[kind], word.passing[kind] = known & ~passing, passing
    everyone = 0
    for bit in range(len(masses)):
        sums, own = word.masses[bit // 8], 1 << bit % 8
        for others in range(own):
            sums[own + others] = sums[others] + masses[bit]
        everyone |= 1 << bit
    return everyone


@inner
def _try_rule(word: _Word, cases: int, kinds: Integers, counts: Floats) -> int:
    """Count the outcomes of its conditions, and return the cases that are known to fit it."""
    fitting, unfailed, failed_once = cases, cases, 0
    for i, kind in enumerate(kinds):
        failing, passing = word.failing[kind], word.passing[kind]
        if unfailed:
            counts[i, _IN_TURN, _FAILED] += _mass(word, unfailed & failing)
            counts[i, _IN_TURN, _PASSED] += _mass(word, unfailed & passing)
        failed_once = (failed_once & ~failing) | (unfailed & failing)
        fitting, unfailed = fitting & passing, unfailed & ~failing
        if not unfailed | failed_once:
            return 0
    for i, kind in enumerate(kinds):
        counts[i, _ALONE, _FAILED] += _mass(word, failed_once & word.failing[kind])
        counts[i, _ALONE, _PASSED] += _mass(word, unfailed & word.passing[kind])
    return fitting


@inner
def _mass(word: _Word, cases: int) -> float:
    mass = 0.0
    if cases:
        for byte in range(_BYTES):
            mass += word.masses[byte, cases >> 8 * byte & 255]
    return mass
