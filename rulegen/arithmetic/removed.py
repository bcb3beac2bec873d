"""The account of pruning: a table of what went, and how each step judges."""

from collections.abc import Iterator

from rulegen.arithmetic.pruning import Removal
from rulegen.blocks import Block, Cell, Table
from rulegen.export.wording import case_count
from rulegen.language import Message
from rulegen.settings import Settings

_MOST_REMOVALS = 200
_STEPS: dict[str, Cell] = {
    "collapse": Message("collapse"),
    "estimate": Message("estimate"),
    "cp": "cp",
    "max-rules": "max-rules",
}
_HEADER: list[Cell] = [
    *("Node", Message("Attribute"), Message("Step"), Message("Cases"), Message("Leaves")),
    *(Message("Errors if kept"), Message("Errors if removed"), "cp", Message("Price"), Message("Becomes")),
]


def pruning_blocks(removals: list[Removal], settings: Settings) -> Iterator[Block]:
    if not removals:
        yield Message("Pruning removed nothing: the rules are the leaves above.")
        return
    yield Message("Pruning removed these tests, with those below them:")
    shown = sorted(sorted(range(len(removals)), key=lambda i: -removals[i].cases)[:_MOST_REMOVALS])
    columns = zip(_HEADER, *(_row(removals[i]) for i in shown), strict=True)
    yield Table(list(zip(*(column for column in columns if any(column[1:])), strict=True)))
    if len(removals) > len(shown):
        yield Message("{count} smaller ones are not listed.", count=len(removals) - len(shown))
    yield from _explanations(removals, settings)


def _row(gone: Removal) -> list[Cell]:
    errors = [f"{figure:.4f}" for figure in gone.errors] if gone.errors else ["", ""]
    prices = ["" if figure is None else f"{figure:.6f}" for figure in (gone.complexity, gone.price)]
    now = Message("replaced by node {name}", name=gone.replaced_by) if gone.replaced_by else Message("a leaf")
    sizes = case_count(gone.cases), str(gone.leaves or "")
    return [gone.node, gone.attribute, _STEPS[gone.step], *sizes, *errors, *prices, now]


def _explanations(removals: list[Removal], settings: Settings) -> Iterator[Message]:
    steps = {gone.step for gone in removals}
    if "collapse" in steps:
        yield Message("Collapse: C4.5 first drops every test whose leaves make as many errors as one leaf would.")
    if "estimate" in steps:
        yield Message(
            "Estimate: from the leaves up, a test gives way to a leaf or to its largest branch unless it saves over "
            "0.1 errors. These are upper limits at confidence {confidence:g}, and what is below the test is pruned "
            "already.",
            confidence=settings.pruning_confidence,
        )
    if any(gone.replaced_by for gone in removals):
        yield Message("Below a raised branch, the drawing of the finished tree numbers its nodes anew.")
    if "cp" in steps:
        yield Message("A test stays only if its cp is over the price. {meaning}", meaning=_meaning_of_cp(settings))
        if settings.task == "regression":
            yield Message("The errors are sums of squares.")
        elif settings.costs:
            yield Message("In this step the errors are weighted by their costs.")
        if settings.pruning == "1se":
            yield Message("Cross-validation set the last price, by the one-standard-error rule.")
        if settings.task == "survival" and settings.pruning != "segal" and settings.cp is None:
            yield Message("The price is the χ² that chance reaches about one time in twenty.")
    if any(gone.step == "cp" and gone.complexity is None for gone in removals):
        yield Message("Where cp is blank, CART's single pass over the tree put it lower than the exact formula does.")
    if "max-rules" in steps:
        yield Message(
            "max-rules: the best tests were kept first, for at most {count:rule/rules}.", count=settings.max_rules
        )


def _meaning_of_cp(settings: Settings) -> Message:
    if settings.pruning == "segal":
        return Message("cp is the largest χ² at or below the test.")
    if settings.task == "survival":
        return Message("cp is the mean χ² of the test and of the stronger tests below it.")
    return Message("cp = (Errors if removed - Errors if kept) / (Leaves - 1) / the errors of node 1 as a leaf.")
