"""Why a test won, why others could not, and why a node has none."""

from collections.abc import Iterator

import numpy as np

from rulegen.arithmetic.candidates import Candidate, Tables
from rulegen.export.wording import case_count
from rulegen.induction.replay import Replay
from rulegen.induction.table import EPSILON, reaches
from rulegen.language import Message
from rulegen.settings import Settings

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
_FAULTS = {
    "too-few": Message("{names}: no test that gains anything leaves {least:case/cases} or more in two branches."),
    "no-gain": Message("{names}: no test gains anything."),
    "charged": Message("{names}: the best threshold gains no more than C4.5 takes for the thresholds that it tried."),
}


def why_chosen(candidates: list[Candidate], winner: Candidate, settings: Settings) -> Iterator[Message]:
    by_ratio, name = settings.criterion == "gain-ratio", SCORES[settings.criterion]
    merits = {c.attribute: (c.gain_ratio if by_ratio else c.score) or 0.0 for c in _contenders(candidates)}
    merit, margin = merits.pop(winner.attribute), EPSILON * (settings.algorithm != "cart")
    tied = [other for other, figure in merits.items() if np.isclose(figure, merit, 1e-9, margin)]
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


def why_barred(candidates: list[Candidate]) -> Iterator[Message]:
    names: dict[tuple[str, str], dict[str, None]] = {}
    for each in candidates:
        if each.fault:
            least = case_count(each.least) if each.fault == "too-few" else ""
            names.setdefault((each.fault, least), {})[each.attribute] = None
    for (fault, least), barred in names.items():
        yield Message(_FAULTS[fault].template, names=list(barred), least=least)


def why_not_searched(replay: Replay, tables: Tables, depth: int) -> Message | None:
    """Of a leaf, if growth stopped before any test was tried."""
    if not tables.size:
        return Message("it has no cases")
    if tables.is_pure:
        return Message("all its cases have the same outcome")
    if depth >= replay.limits.max_depth:
        return Message("--max-depth is {depth}", depth=replay.limits.max_depth)
    if not reaches(tables.size, replay.limits.min_split):
        size, least = case_count(tables.size), case_count(replay.limits.min_split)
        return Message("it has {count:case/cases}, and a test needs {least}", count=size, least=least)
    return None


def why_none_won(candidates: list[Candidate], settings: Settings) -> Message:
    if not candidates:
        return Message("its cases do not differ in any attribute")
    best = max((each.score or 0.0 for each in _contenders(candidates)), default=0.0)
    if settings.algorithm == "c45" and best > EPSILON and best >= settings.min_improvement:
        return Message("only attributes with very many values are left, and C4.5 makes no test from those alone")
    if settings.min_improvement and best:
        return Message("no test reaches --min-improvement")
    if any(each.fault in ("too-few", "charged") for each in candidates):
        return Message("no test that gains anything is allowed")
    return Message("no test gains anything")


def _contenders(candidates: list[Candidate]) -> list[Candidate]:
    return [each for each in candidates if each.is_best and each.score and not each.fault]
