"""A whole column. The work is done on its distinct cells, not row by row."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulegen.errors import RulegenError
from rulegen.records.cells import UNKNOWN, cell_text, is_void, value_key
from rulegen.records.coded import Coded, spread, with_commas
from rulegen.records.frames import factorized
from rulegen.records.names import distinct_names
from rulegen.records.parallel import lazy
from rulegen.records.quantities import Quantities, arrow_texts, widened
from rulegen.schema import MISSING, Floats

_Factors = tuple[NDArray[Any], "pd.Index[Any]"]
_SAMPLE = 500


class Column:
    """`distinct` has the cells that occur, and `codes` each row's place among them."""

    def __init__(self, name: str, cells: "pd.Series[Any] | Floats | Coded | _Factors") -> None:
        self.name = name
        self._cells = pd.Series(cells, copy=False) if isinstance(cells, np.ndarray) else cells
        dtype = getattr(self._cells, "dtype", np.dtype(object))
        self.is_categorical, self.stores_numbers = isinstance(dtype, pd.CategoricalDtype), dtype.kind in "iuf"

    def __len__(self) -> int:
        return len(self._cells if isinstance(self._cells, pd.Series) else self._cells[0])

    @lazy
    def _factors(self) -> tuple[NDArray[Any], "pd.Index[Any]", NDArray[Any]]:
        if not isinstance(self._cells, pd.Series):
            codes, listed = self._cells
            cells = as_index(listed) if isinstance(listed, list) else listed
        elif self.is_categorical:
            codes, cells = self._cells.cat.codes.to_numpy(), self._cells.cat.categories
        else:
            codes, cells = _factorized(self._cells)
        counts = _counts(codes, len(cells))
        if (used := counts > 0).all():
            return codes, cells, counts
        return spread((np.cumsum(used) - 1).astype(codes.dtype), codes, MISSING), cells[used], counts[used]

    @property
    def codes(self) -> NDArray[Any]:
        return self._factors[0]

    @property
    def distinct(self) -> "pd.Index[Any]":
        return self._factors[1]

    @property
    def counts(self) -> NDArray[Any]:
        """The rows that have each distinct cell."""
        return self._factors[2]

    @lazy
    def texts(self) -> list[str]:
        return [cell_text(cell) for cell in self.distinct.tolist()]

    @lazy
    def sample(self) -> Counter[str]:
        """The texts that say something, with their rows; of very many, an even selection."""
        step, sample = 1 + len(self.distinct) // _SAMPLE, Counter[str]()
        texts = self.texts if step == 1 else map(cell_text, self.distinct[::step].tolist())
        for text, count in zip(texts, self.counts[::step].tolist(), strict=True):
            if not is_void(text):
                sample[text] += count
        return sample

    def share(self, fits: Callable[[str], object]) -> float:
        """Of the rows in the sample."""
        return sum(count for text, count in self.sample.items() if fits(text)) / max(self.sample.total(), 1)

    @lazy
    def quantities(self) -> Quantities:
        return Quantities(self.distinct)

    def stored_numbers(self) -> Floats:
        assert isinstance(self._cells, pd.Series)
        return widened(self._cells)

    def filled(self) -> int:
        return int(self._cells.count() if isinstance(self._cells, pd.Series) else self.counts.sum())

    def spread(self, by_distinct: NDArray[Any], blank: float) -> NDArray[Any]:
        return spread(by_distinct, self.codes, blank)

    def taken(self, rows: NDArray[Any]) -> "Column":
        """These rows. MISSING gives a blank."""
        if isinstance(self._cells, pd.Series) and (self.stores_numbers or self.is_categorical):
            return Column(self.name, pd.Series(self._cells.array.take(rows, allow_fill=True), copy=False))
        return Column(self.name, (spread(self.codes, rows, MISSING), self.distinct))

    def replaced(self, replacements: Mapping[str, str] | None) -> "Column":
        if not replacements:
            return self
        cells = zip(self.distinct.tolist(), self.texts, strict=True)
        column = Column(self.name, Coded(self.codes, [replacements.get(value_key(text), cell) for cell, text in cells]))
        column.is_categorical = self.is_categorical
        return column

    def named(self, name: str) -> "Column":
        (twin := copy(self)).name = name
        return twin

    def filled_from(self, other: "Column") -> "Column":
        says_nothing = self.spread(np.array(list(map(is_void, self.texts)), bool), True)
        theirs = other.spread(np.arange(len(other.distinct)) + len(self.distinct), MISSING)
        cells = [*self.distinct.tolist(), *other.distinct.tolist()]
        return Column(self.name, Coded(np.where(says_nothing, theirs, self.codes), cells))

    def coded(self) -> Coded:
        return Coded(self.codes, self.distinct.tolist())

    def days(self) -> Coded:
        return self._days

    @lazy
    def _days(self) -> Coded:
        if self.distinct.dtype.kind == "M":
            days = pa.array(self.distinct).cast(pa.date32())
        elif self.distinct.inferred_type == "string":
            days = pc.replace_substring_regex(self._arrow_texts, r"[ T]\d\d?:\d\d.*", "", max_replacements=1)
        else:
            return self.coded()
        codes, distinct = _encoded(days)
        return Coded(self.spread(codes, MISSING), distinct)

    def says_unknown(self) -> NDArray[np.bool_]:
        is_unknown = pc.equal(pc.utf8_trim_whitespace(self._arrow_texts), UNKNOWN)
        return self.spread(is_unknown.to_numpy(zero_copy_only=False), False)

    def items(self) -> tuple[NDArray[Any], Coded]:
        return self._items

    @lazy
    def _items(self) -> tuple[NDArray[Any], Coded]:
        texts = self._arrow_texts
        commas = pa.py_buffer(with_commas(texts.buffers()[2].to_pybytes()))
        texts = pa.Array.from_buffers(texts.type, len(texts), [*texts.buffers()[:2], commas], offset=texts.offset)
        lists = pc.split_pattern(texts, ",")
        codes, items = _encoded(lists.values)
        by_row = pa.ListArray.from_arrays(lists.offsets, codes).take(pa.array(self.codes, mask=self.codes == MISSING))
        return pc.list_parent_indices(by_row).to_numpy(), Coded(by_row.flatten().to_numpy(), items)

    @lazy
    def _arrow_texts(self) -> Any:
        return arrow_texts(self.distinct if self.distinct.inferred_type == "string" else as_index(self.texts))


def as_index(cells: list[Any]) -> "pd.Index[Any]":
    """With every cell as it is."""
    index: pd.Index[Any] = pd.Index(np.fromiter(cells, object, len(cells)), dtype=object)
    return index


def _factorized(cells: "pd.Series[Any]") -> _Factors:
    try:
        codes, distinct = factorized(cells)
    except (TypeError, NotImplementedError):  # Lists cannot be hashed.
        return pd.factorize(cells.astype(object).map(cell_text, na_action="ignore"))
    if cells.dtype == object and distinct.inferred_type != "string" and pd.api.types.infer_dtype(cells) != "boolean":
        # True and 1 are one cell here, and which of them stands for it must not depend on the order of the rows.
        distinct = as_index([int(cell) if isinstance(cell, bool | np.bool_) else cell for cell in distinct])
    return codes, distinct


def _encoded(array: Any) -> tuple[NDArray[Any], list[Any]]:
    encoded = (array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array).dictionary_encode()
    return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def _counts(codes: NDArray[Any], distinct: int) -> NDArray[Any]:
    if distinct <= 4:  # Comparing bytes is far quicker than widening them for bincount.
        return np.array([np.count_nonzero(codes == code) for code in range(distinct)], np.int64)
    return np.bincount(codes.astype(np.intp) + 1, minlength=distinct + 1)[1:]


def columns_of(frame: pd.DataFrame) -> dict[str, Column]:
    if not isinstance(frame, pd.DataFrame):
        raise RulegenError("This takes a pandas DataFrame, not {kind}.", kind=type(frame).__name__)
    names = distinct_names(frame.columns)
    return {name: Column(name, cells) for name, (_, cells) in zip(names, frame.items(), strict=True)}
