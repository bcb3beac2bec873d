"""What a worksheet says before its tables: the formulas, and what was done to the cases."""

from collections.abc import Iterator

from rulegen.arithmetic.steps import Step
from rulegen.export.wording import case_count
from rulegen.language import Message
from rulegen.schema import Cases
from rulegen.settings import Settings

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
        yield _the_others(settings)
    if is_weighted:
        yield Message("The counts are weighted, as the learner saw them.")
        if settings.algorithm == "cart":
            yield Message("--min-cases and --min-split count patients, not weight.")


def _the_others(settings: Settings) -> Message:
    if settings.algorithm != "cart":
        return Message("The others are one more branch in Split Info, and go down every branch in fractions.")
    if settings.surrogates:
        return Message(
            "The others follow a surrogate test on another attribute, or else the majority, so a node can have more "
            "cases than its branch's row. If the sides tie, they stay where they are."
        )
    return Message(
        "The others follow the majority, so a node can have more cases than its branch's row. "
        "If the sides tie, they stay where they are."
    )


def treatment(cases: Cases, patients: Cases, sample: Cases, settings: Settings) -> Iterator[Message]:
    """What was done before growth: `cases` became `patients` by their gaps, and those the `sample` by their classes."""
    given, complete, drawn = (case_count(float(each.sizes.sum())) for each in (cases, patients, sample))
    gaps = [each.name for each, known in zip(cases.schema.attributes, cases.known(), strict=True) if not known.all()]
    if settings.missing == "impute" and gaps:
        yield Message("Missing values were first filled with the mean or the commonest value, in: {names}.", names=gaps)
    if complete != given:
        yield Message("Of the {given} cases, {used} are used. The others lack values.", given=given, used=complete)
    if settings.balance == "oversample":
        yield Message(
            "Oversampling repeated cases of the rarer classes, so the {before} cases count as {after} here.",
            before=complete,
            after=drawn,
        )
    if settings.balance == "undersample":
        yield Message(
            "Undersampling left out cases of the commoner classes, so {after} of the {before} cases count here.",
            before=complete,
            after=drawn,
        )
