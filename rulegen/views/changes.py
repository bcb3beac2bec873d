"""What differs between two versions, and what is amiss in edited rules."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from rulegen.export.wording import premise
from rulegen.language import Message
from rulegen.rules.review import Review

if TYPE_CHECKING:
    from rulegen.comparison import Difference

T = TypeVar("T")

_MOST_LINES = 20


def review_lines(review: Review) -> list[Message]:
    conflicts = [
        Message(
            "Conflict: rules {first} and {later} can fit one patient and disagree. Rule {first} wins.",
            first=first,
            later=later,
        )
        for first, later in review.conflicts
    ]
    unreachable = [Message("Unreachable: rule {number} can never decide.", number=n) for n in review.unreachable]
    gaps = [Message("Gap: no rule applies if {premise}", premise=premise(gap)) for gap in review.gaps]
    parts = [*abridged(conflicts), *abridged(unreachable), *abridged(gaps)]
    if not review.is_complete:
        parts.append(Message("The rules are too intricate to be checked in full."))
    return parts or [Message("No new rule conflicts with another, each can decide, and one fits every patient.")]


def difference_lines(d: "Difference") -> Iterator[Message]:
    yield Message(
        "From version {old} to {new}: {added} added, {removed} removed, "
        "{changed} with another conclusion, {same} unchanged.",
        old=d.old,
        new=d.new,
        added=len(d.added),
        removed=len(d.removed),
        changed=len(d.changed),
        same=d.unchanged,
    )
    for name, (old, new) in d.settings.items():
        yield Message("Setting {name}: {old} -> {new}", name=name, old=str(old), new=str(new))
    if d.is_reordered:
        yield Message("The order of the rules has changed.")
    if d.cases is not None:
        yield Message("Cases that change diagnosis: {changed} of {cases}.", changed=d.cases_changed, cases=d.cases)
        yield from abridged(
            [Message("  {old} -> {new}: {count}", old=old or "-", new=new or "-", count=n) for old, new, n in d.moves]
        )


def abridged(parts: Sequence[T]) -> Iterator[T | Message]:
    yield from parts[:_MOST_LINES]
    if len(parts) > _MOST_LINES:
        yield Message("  and {count} more", count=len(parts) - _MOST_LINES)
