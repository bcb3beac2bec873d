"""How far a table of cases lags behind the records."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulegen.records.cells import cell_text, is_mark, value_key
from rulegen.records.columns import Column, columns_of
from rulegen.records.names import Names
from rulegen.records.recipe import Recipe


def links(record_columns: list[str], case_columns: list[str], recipe: Recipe) -> dict[str, str]:
    """The records' columns to match on, each with its name among the cases: shared identifiers, else all shared."""
    shared = Names(record_columns).pair(case_columns)
    identifiers = {
        record: case for record, case in shared.items() if recipe.left_out.get(case) in ("key", "identifier")
    }
    return identifiers or shared


def records_without_case(records: pd.DataFrame, cases: pd.DataFrame) -> int:
    """Both frames have the same columns in the same order. A case accounts for one record at most."""
    group = np.zeros(len(records) + len(cases), np.int64)
    for record, case in zip(columns_of(records).values(), columns_of(cases).values(), strict=True):
        codes = _shared_codes(record, case)
        here, there = np.split(codes, [len(record.distinct)])
        cells = np.append(record.spread(here, 0), case.spread(there, 0))
        group = pd.factorize(group * (codes.max(initial=0) + 1) + cells)[0]
    surplus = np.bincount(group, np.repeat([1, -1], [len(records), len(cases)]))
    return int(surplus[surplus > 0].sum())


def _shared_codes(*columns: Column) -> NDArray[np.int64]:
    """A code for each distinct cell, equal where cells say the same, as `38,5` and 38.5 do. A blank is 0."""
    numbers = [column.quantities.numbers(".") for column in columns]
    is_text = [~(np.abs(column) < 2**53) for column in numbers]  # A float would round a longer ID.
    texts = [cell for column, chosen in zip(columns, is_text, strict=True) for cell in column.distinct[chosen].tolist()]
    keys = ["" if is_mark(text) else value_key(text) for text in map(cell_text, texts)]
    text_codes = pd.factorize(np.array(["", *keys], object))[0]
    codes: NDArray[np.int64] = len(text_codes) + pd.factorize(np.concatenate(numbers))[0]
    codes[np.concatenate(is_text)] = text_codes[1:]
    return codes
