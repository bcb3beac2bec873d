"""What was decided about each column, why, and for how many cells."""

import logging
from collections import Counter
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

from rulegen.errors import abridged
from rulegen.language import Message
from rulegen.notices import notices

told = notices.getChild("decisions")
"""The decisions that a user should check. Unlike their examples, they hold no cell's content."""

REASONS = {
    "excluded": Message("excluded on request"),
    "weights": Message("the weights of the cases"),
    "frequency": Message("how many patients each row stands for"),
    "key": Message("a key of the table"),
    "identifier": Message("looks like an identity, a key or a row number"),
    "date": Message("a raw date"),
    "text": Message("many different texts, like names or notes"),
    "units": Message("numbers in units that do not convert to each other"),
    "varies": Message("differs between the rows of one case"),
    "leak": Message("gives the diagnosis away"),
    "after": Message("written after the diagnosis"),
    "constant": Message("the same in every row"),
    "empty": Message("empty"),
}
KINDS = ("target", "numeric", "nominal")

_UNSURPRISING = ("excluded", "weights", "frequency", "constant", "empty")
_MOST_EXAMPLES, _LONGEST_EXAMPLE = 8, 40


@dataclass(frozen=True)
class Decision:
    column: str
    action: str
    reason: Message
    count: int  # of the cells that it concerns
    examples: tuple[str, ...] = ()

    @property
    def told(self) -> Message:
        counted = Message("{reason} [{count:cell/cells}]", reason=self.reason, count=self.count)
        examples = [f"'{text[:_LONGEST_EXAMPLE]}'" for text in self.examples]
        return Message("{decision}: {examples}", decision=counted, examples=examples) if examples else counted


class Ledger:
    def __init__(self) -> None:
        self.left_out: dict[str, str] = {}
        self._decisions: list[Decision] = []
        self._to_tell: list[Decision] = []

    def note(self, column: str, action: str, reason: Message, cells: Any, *, tell: bool = False) -> None:
        """`cells` is a count, or a Counter of texts, which become examples. A decision about no cell is none."""
        texts = cells if isinstance(cells, Counter) else Counter()
        if count := texts.total() if texts is cells else int(cells):
            examples = nsmallest(_MOST_EXAMPLES, texts, key=lambda text: (-texts[text], text))
            self._decisions.append(Decision(column, action, reason, count, tuple(examples)))
            self._to_tell += self._decisions[-1:] * tell

    def leave_out(self, column: str, reason: str, filled: int) -> None:
        self.left_out[column] = reason
        self._decisions.append(Decision(column, "left_out", Message("left out: {why}", why=REASONS[reason]), filled))

    def adopt(self, other: "Ledger") -> None:
        self._decisions += other._decisions
        self._to_tell += other._to_tell

    def in_order(self, columns: list[str]) -> tuple[Decision, ...]:
        """Within a column, what it is comes first."""
        place = {name: place for place, name in enumerate(dict.fromkeys(columns))}
        return tuple(sorted(self._decisions, key=lambda d: (place[d.column], d.action not in KINDS)))

    def tell(self) -> None:
        alike: dict[str, list[Decision]] = {}
        for decision in self._to_tell:
            alike.setdefault(str(decision.reason), []).append(decision)
        for decisions in alike.values():
            names = abridged(decision.column for decision in decisions)
            told.warning(Message("{names}: {reason}.", names=names, reason=decisions[0].reason))
        for key, reason in REASONS.items():
            if names := [name for name in self.left_out if self.left_out[name] == key]:
                level = logging.INFO if key in _UNSURPRISING else logging.WARNING
                told.log(level, Message("Left out: {names} ({reason}).", names=names, reason=reason))
