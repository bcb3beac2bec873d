"""The notes of a batch. Each different one is written once, however many patients share it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from rulegen.rules.diagnosis import Rules, note_of
from rulegen.schema import Remarks


def notes_of(
    rules: Rules,
    remarks: Sequence[Remarks],
    weakness: NDArray[Any],
    unknown: NDArray[Any],
    which: NDArray[Any],
    lang: str,
) -> tuple[Any, NDArray[Any]]:
    """The texts, and each patient's place among them. `weakness` and the bits of `unknown` are by answer."""
    names = np.array([attribute.name for attribute in rules.schema.attributes], object)
    kinds, examples = _grouped([weakness, *unknown.T])
    missed = (names[bits].tolist() for bits in np.unpackbits(unknown[examples], axis=1, count=len(names)).view(bool))
    texts = [
        note_of(rules, (), each, weak, lang) for each, weak in zip(missed, weakness[examples].tolist(), strict=True)
    ]
    places = kinds.take(which)
    if remarks:
        noted = np.flatnonzero(np.logical_or.reduce([numbers for numbers, _ in remarks]))
        kinds, examples = _grouped([places[noted], *(numbers[noted] for numbers, _ in remarks)])
        said = [[message.render(lang) for message in messages] for _, messages in remarks]
        rows, first = noted[examples], len(texts)
        for place, *numbers in np.column_stack([places[rows], *(each[rows] for each, _ in remarks)]).tolist():
            sentences = (each[number - 1] for each, number in zip(said, numbers, strict=True) if number)
            texts.append(" ".join(filter(None, [*sentences, texts[place]])))
        places[noted] = first + kinds
    return pa.array(texts, pa.large_string()), places


def _grouped(marks: list[NDArray[Any]]) -> tuple[NDArray[np.int32], NDArray[Any]]:
    """A number for each row, the same where all marks are, and an example of each number."""
    keys, bound = np.zeros(len(marks[0]), np.int64), 1
    for mark in marks:
        if bound * (width := int(mark.max(initial=0)) + 1) > 2**62:
            keys, bound = pd.factorize(keys)[0], len(keys)
        keys, bound = keys * width + mark, bound * width
    kinds, distinct = pd.factorize(keys)
    examples = np.empty(len(distinct), np.int64)
    examples[kinds] = np.arange(len(kinds))
    return kinds.astype(np.int32), examples
