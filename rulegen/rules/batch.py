"""The diagnosis of many patients, by the compiled matcher."""

from collections.abc import Callable
from operator import call
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulegen.compiler import inner, kernel, methods, thread_pool
from rulegen.language import Message
from rulegen.notices import progress
from rulegen.rules.diagnosis import Rules, status_of
from rulegen.rules.list_matcher import ListNetwork, chain_forward, holds, match_as_the_tree, scan
from rulegen.rules.matcher import NEEDED, NO_RULE, OPEN, UNDECIDED, Key, Network, add_up, take_every_branch, weigh
from rulegen.rules.notes import joined, notes_of, strings
from rulegen.rules.ruleset import RuleSet
from rulegen.rules.survival import curve_of
from rulegen.rules.ways import spokesmen
from rulegen.schema import Floats, Patients

T = TypeVar("T")

MOST_RULES_LISTED = 20
"""A patient of whom little is known can fire every rule. A batch lists the heaviest, then `...`."""

CELLS_A_BLOCK = 500_000

for function in take_every_branch, holds, scan, chain_forward, match_as_the_tree, add_up, weigh:
    inner(function)  # type: ignore[arg-type]
methods(Network)
methods(ListNetwork)


class _Answers(NamedTuple):
    probabilities: Floats
    best: NDArray[np.int32]  # class or, if there are none, node
    weakness: NDArray[np.uint8]
    unknown: NDArray[np.uint8]
    fired: NDArray[np.int32]  # the patients' rule numbers, end to end; 0 stands for the unlisted
    first_fired: NDArray[np.int32]


def probabilities(rules: Rules, patients: Patients) -> pd.DataFrame:
    blocks, which = _in_blocks(rules, patients, lambda answers: answers.probabilities)
    return pd.DataFrame(np.concatenate(blocks).take(which, axis=0), columns=list(rules.schema.classes), copy=False)


def predictions(rules: Rules, patients: Patients) -> tuple[NDArray[Any], Floats]:
    """Each patient's class as a position, with the probabilities; or the mean; or, for a time, a risk."""
    blocks, which = _in_blocks(rules, patients, lambda answers: (answers.best, answers.probabilities))
    best, probabilities = (np.concatenate(parts).take(which, axis=0) for parts in zip(*blocks, strict=True))
    if rules.schema.classes or not isinstance(rules, RuleSet):
        return best.astype(np.int64), probabilities
    if rules.tree.mean is not None:
        return rules.tree.mean[best], probabilities
    nodes, rows = np.unique(best, return_inverse=True)
    horizon = curve_of(rules.tree, 0).last
    return -np.array([curve_of(rules.tree, node).mean_up_to(horizon) for node in nodes])[rows], probabilities


def diagnose_all(rules: Rules, patients: Patients, lang: str) -> pd.DataFrame:
    numbers = pa.array(np.arange(len(rules) + 1)).cast(pa.large_string())
    numbers, has_classes = pa.concat_arrays([strings(["..."]), numbers[1:]]), bool(rules.schema.classes)

    def summary(answers: _Answers) -> tuple[Any, ...]:
        fired = joined(numbers.take(answers.fired[: answers.first_fired[-1]]), answers.first_fired)
        rows = np.arange(len(answers.best))
        confidence = answers.probabilities[rows, answers.best] if has_classes else rows * np.nan
        unknown = np.packbits(answers.unknown & NEEDED, axis=1)
        return fired, answers.best, confidence, answers.weakness, unknown

    summaries, which = _in_blocks(rules, patients, summary)
    fired, *blocks = zip(*summaries, strict=True)
    best, confidence, weakness, unknown = map(np.concatenate, blocks)
    statuses = strings([status_of(each) for each in range(weakness.max(initial=0) + 1)])
    columns: dict[str, Callable[[], Any]] = {
        "conclusion": lambda: _conclusions(rules, best, weakness, which),
        "confidence": lambda: confidence.take(which),
        "status": lambda: _texts(statuses.take(weakness), which),
        "rules": lambda: _texts(pa.concat_arrays(fired), which),
        "note": lambda: _texts(*notes_of(rules, patients.remarks, weakness, unknown, which, lang)),
    }
    with thread_pool() as pool:
        return pd.DataFrame(dict(zip(columns, pool.map(call, columns.values()), strict=True)), copy=False)


def survival(rules: RuleSet, patients: Patients, times: Floats) -> pd.DataFrame:
    blocks, which = _in_blocks(rules, patients, lambda answers: answers.best)
    nodes, rows = np.unique(np.concatenate(blocks), return_inverse=True)
    shares = np.array([curve_of(rules.tree, node).at(times) for node in nodes]).reshape(len(nodes), len(times))
    return pd.DataFrame(shares[rows[which]], columns=times)


def _conclusions(rules: Rules, nodes: NDArray[Any], weakness: NDArray[Any], which: NDArray[Any]) -> Any:
    if rules.schema.classes or not isinstance(rules, RuleSet):
        return _texts(strings(rules.schema.classes).take(pa.array(nodes, mask=weakness >= NO_RULE)), which)
    if rules.tree.mean is not None:
        return rules.tree.mean[nodes].take(which)
    rows, reached = pd.factorize(nodes)
    return pd.Series([rules.conclusion(node) for node in reached.tolist()]).to_numpy()[rows[which]]


def _texts(choices: Any, positions: NDArray[Any]) -> Any:
    return pd.array(pc.take(choices, positions, boundscheck=False), dtype="str")


def _in_blocks(rules: Rules, patients: Patients, keep: Callable[[_Answers], T]) -> tuple[list[T], NDArray[Any]]:
    """What is kept of the answers, and for each patient the place of its answer."""
    network, key, attributes, classes = rules.network, rules.key, len(patients.columns), len(rules.schema.classes)
    step = CELLS_A_BLOCK // (attributes + classes + 1) + 1
    if isinstance(network, Network):
        chosen, which = spokesmen(network, patients)
    else:
        chosen = which = np.arange(len(patients), dtype=np.int32)

    def answer(start: int) -> T:
        block = patients.block(chosen[start : start + step])
        rows = block.shape[1]
        answers = _Answers(
            probabilities=np.zeros((rows, classes)),
            best=np.empty(rows, np.int32),
            weakness=np.empty(rows, np.uint8),
            unknown=np.zeros((rows, attributes), np.uint8),
            fired=np.empty(rows * (MOST_RULES_LISTED + 1), np.int32),
            first_fired=np.zeros(rows + 1, np.int32),
        )
        _answer(network, key, block, np.empty(rules.room, np.int64), np.empty(rules.room), answers)
        progress.info(Message("Diagnosing: {share:.0%}", share=start / max(len(chosen), 1)))
        return keep(answers)

    with thread_pool() as pool:
        return list(pool.map(answer, range(0, max(len(chosen), 1), step))), which


@kernel
def _answer(
    network: Network | ListNetwork,
    key: Key,
    block: NDArray[Any],
    nodes: NDArray[Any],
    weights: NDArray[Any],
    answers: _Answers,
) -> None:
    listed = 0
    for row in range(block.shape[1]):
        count, weakness = network.match(block[:, row], nodes, weights, answers.unknown[row])
        best = weigh(key, nodes, weights, count, answers.probabilities[row])
        answers.weakness[row] = weakness & ~OPEN
        for label in range(key.probabilities.shape[1] if weakness & (NO_RULE | UNDECIDED) else 0):
            answers.probabilities[row, label] = np.nan
        answers.best[row] = best if key.probabilities.shape[1] else nodes[0]
        for _ in range(count if count < MOST_RULES_LISTED else MOST_RULES_LISTED):
            answers.fired[listed] = key.numbers[_take_heaviest(nodes, weights, count)]
            listed += answers.fired[listed] > 0
        if count > MOST_RULES_LISTED:
            answers.fired[listed] = 0
            listed += 1
        answers.first_fired[row + 1] = listed


@inner
def _take_heaviest(nodes: NDArray[Any], weights: NDArray[Any], count: int) -> int:
    best = 0
    for i in range(1, count):
        if weights[i] > weights[best] or (weights[i] == weights[best] and nodes[i] < nodes[best]):
            best = i
    weights[best] = -1.0
    return int(nodes[best])
