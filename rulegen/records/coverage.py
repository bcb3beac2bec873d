"""How far a table of cases lags behind the records."""

import numpy as np
import pandas as pd

from rulegen.records.cells import value_key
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
        codes, keys = pd.factorize(np.array([*_keys(record), *_keys(case), ""], object))
        here, there, blank = codes[: len(record.distinct)], codes[len(record.distinct) : -1], codes[-1]
        group = pd.factorize(group * len(keys) + np.append(record.spread(here, blank), case.spread(there, blank)))[0]
    surplus = np.bincount(group, np.repeat([1, -1], [len(records), len(cases)]))
    return int(surplus[surplus > 0].sum())


def _keys(column: Column) -> list[object]:
    """What is equal when two cells say the same: `38,5` and 38.5, `Ya` and `YA`."""
    numbers = column.numbers(".")
    exact = np.abs(numbers) < 2**53
    keys = numbers.astype(object)
    keys[~exact] = [value_key(text) for text in Column(column.name, column.distinct[~exact].to_series()).texts]
    return list(keys)
