"""The notes of a batch. Each different one is written once, however many patients share it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulegen.language import printable
from rulegen.rules.diagnosis import Rules, note_of
from rulegen.schema import Remarks

_GAP = "<names>"


def notes_of(
    rules: Rules,
    remarks: Sequence[Remarks],
    weakness: NDArray[Any],
    unknown: NDArray[Any],
    which: NDArray[Any],
    lang: str,
) -> tuple[Any, NDArray[Any]]:
    """The texts, and each patient's place among them. `weakness` and the bits of `unknown` are by answer."""
    kinds, examples = _grouped([weakness, *unknown.T])
    texts, places = _of_answers(rules, weakness[examples], unknown[examples], lang), kinds.take(which)
    if not remarks:
        return texts, places
    noted = np.flatnonzero(np.logical_or.reduce([numbers for numbers, _ in remarks]))
    kinds, examples = _grouped([places[noted], *(numbers[noted] for numbers, _ in remarks)])
    rows, said = noted[examples], [["", *(each.render(lang) for each in messages)] for _, messages in remarks]
    numbers = np.column_stack([each[rows] for each, _ in remarks]).tolist()
    with_remarks = [
        " ".join(filter(None, [*(each[number] for each, number in zip(said, own, strict=True)), text]))
        for own, text in zip(numbers, texts.take(places[rows]).to_pylist(), strict=True)
    ]
    places[noted] = len(texts) + kinds
    return pa.concat_arrays([texts, strings(with_remarks)]), places


def strings(texts: Sequence[str]) -> Any:
    return pa.array(texts, pa.large_string())


def joined(texts: Any, starts: NDArray[Any]) -> Any:
    """A list with commas for each run of the texts."""
    return pc.binary_join(pa.ListArray.from_arrays(starts, texts), strings([", "])[0])


def _of_answers(rules: Rules, weakness: NDArray[Any], unknown: NDArray[Any], lang: str) -> Any:
    """Few sentences differ but in their names. So each is written once, around a gap that Arrow fills."""
    names = strings([printable(attribute.name) for attribute in rules.schema.attributes])
    rows, missed = np.nonzero(np.unpackbits(unknown, axis=1, count=len(names)))
    starts = np.searchsorted(rows, np.arange(len(unknown) + 1)).astype(np.int32)
    kinds, examples = _grouped([weakness, lacks := np.diff(starts) > 0])
    forms = [note_of(rules, (), [_GAP] * int(lacks[i]), int(weakness[i]), lang).partition(_GAP) for i in examples]
    before, after = (strings([form[side] for form in forms]).take(kinds) for side in (0, 2))
    return pc.binary_join_element_wise(before, joined(names.take(missed), starts), after, strings([""])[0])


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
