"""What a worksheet says around its tables: the formulas, and the account of pruning."""

from collections.abc import Iterator

from rulegen.arithmetic.pruning import Removal
from rulegen.arithmetic.steps import Step
from rulegen.blocks import Block, Cell, Table
from rulegen.export.wording import case_count
from rulegen.language import Message
from rulegen.settings import Settings

_MOST_REMOVALS = 200

_ENTROPY = Message(
    "Entropy = -Σ p·log2(p) over the classes. Gain = Entropy - Σ (share of the cases)·Entropy over the branches."
)
_FORMULAS = {
    "gain-ratio": _ENTROPY,
    "gain": _ENTROPY,
    "gini": Message(
        "Gini = 1 - Σ p² over the classes. Gini Gain = Gini - Σ (share of the cases)·Gini over the branches."
    ),
    "phi": Message("Φ = 2·P(L)·P(R)·Q(s|t), where Q(s|t) = Σ |P(j|L) - P(j|R)| over the classes."),
    "variance": Message(
        "Fall in Variance = Variance - Σ (share of the cases)·Variance over the branches. Variances divide by n."
    ),
}
_SURVIVAL = Message(
    "The χ² statistic compares the survival of the two branches. It needs every time, so it has no formula here."
)


def formulas(settings: Settings, steps: list[Step], is_weighted: bool) -> Iterator[Message]:
    candidates = [candidate for step in steps for candidate in step.candidates]
    yield Message("Method: {algorithm}, by {criterion}.", algorithm=settings.algorithm, criterion=settings.criterion)
    yield _FORMULAS.get(str(settings.criterion), _SURVIVAL)
    if settings.algorithm != "cart":
        yield Message("Split Info = -Σ (share)·log2(share) over the branches. Gain Ratio = Gain / Split Info.")
    if any(candidate.cuts for candidate in candidates):
        yield Message("C4.5 takes log2(Thresholds Tried) / Cases from the Gain of a number. c45-textbook does not.")
    if any(candidate.unknown for candidate in candidates):
        yield Message("A test is scored on the cases that have the value, and they count for their share of the node.")
        if settings.algorithm != "cart":
            yield Message("The others are one more branch in Split Info, and go down every branch in fractions.")
    if is_weighted:
        yield Message("The counts are weighted, as the learner saw them.")


def pruning_blocks(removals: list[Removal], settings: Settings) -> Iterator[Block]:
    if not removals:
        yield Message("Pruning removed nothing: the rules are the leaves above.")
        return
    first = removals[0]
    yield Message("Pruning removed these tests, with those below them:")
    header: list[Cell] = ["Node", Message("Attribute"), Message("Cases"), Message("Leaves")]
    header += [Message("Errors as a leaf"), Message("as grown")] * bool(first.errors)
    header += [Message("Estimated as a leaf"), Message("as grown")] * bool(first.estimated_errors)
    header += [*["cp"] * (first.complexity is not None), Message("Now")]
    shown = sorted(removals, key=lambda each: -each.cases)[:_MOST_REMOVALS]
    yield Table([header, *(_row(each) for each in removals if len(shown) == len(removals) or each in shown)])
    if len(removals) > len(shown):
        yield Message("{count} smaller ones are not listed.", count=len(removals) - len(shown))
    if settings.algorithm == "c45":
        yield Message("C4.5 first drops every test whose leaves make as many errors as one leaf would.")
    if first.estimated_errors:
        yield Message(
            "Then, from the leaves up, a test gives way to a leaf or to its largest branch unless it saves over 0.1 "
            "estimated errors. The estimate is the upper limit at confidence {confidence:g}.",
            confidence=settings.pruning_confidence,
        )
    if any(removal.replaced_by for removal in removals):
        yield Message("Below a raised branch, the drawing of the finished tree numbers its nodes anew.")
    if first.complexity is not None:
        yield Message("cp is what a test earns for each rule that it adds. It stays only if that is over the price.")
    if settings.max_rules:
        yield Message("At most {count:rule/rules} were asked for.", count=settings.max_rules)


def _row(removal: Removal) -> list[Cell]:
    figures = [f"{figure:.4f}" for figure in (*(removal.errors or ()), *(removal.estimated_errors or ()))]
    figures += [] if removal.complexity is None else [f"{removal.complexity:.6f}"]
    now = Message("replaced by node {name}", name=removal.replaced_by) if removal.replaced_by else Message("a leaf")
    return [removal.node, removal.attribute, case_count(removal.cases), str(removal.leaves), *figures, now]
