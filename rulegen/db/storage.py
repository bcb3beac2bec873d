"""The three types in which cells are stored, and moving a column from one to another without loss."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import sqlalchemy as sa

from rulegen.errors import RulegenError
from rulegen.records.cells import number_text
from rulegen.records.frames import compact

Storage = Literal["whole", "real", "text"]

_DTYPES = {"whole": pa.int64(), "real": pa.float64(), "text": pa.string()}


def storage_of(column: "pd.Series[Any]") -> Storage:
    if column.dtype.kind == "f":
        return "text" if np.isinf(column).any() else "real"  # MySQL has no infinity.
    return "whole" if column.dtype.kind == "i" else "text"


def declared_storage(declared: sa.types.TypeEngine[Any]) -> Storage:
    return "whole" if isinstance(declared, sa.Integer) else "real" if isinstance(declared, sa.Float) else "text"


def fits(column: "pd.Series[Any]", storage: Storage) -> bool:
    own, known = storage_of(column), column.dropna()
    if storage in (own, "text") or known.empty:
        return True
    if own == "text":
        return False
    return bool(known.between(-(2**53), 2**53).all() and (known == known.round()).all())


def common_storage(columns: "Sequence[pd.Series[Any]]") -> Storage:
    own = [storage_of(column) for column in columns if column.notna().any()]
    return next((storage for storage in own if all(fits(column, storage) for column in columns)), "text")


def converted(column: "pd.Series[Any]", storage: Storage) -> "pd.Series[Any]":
    """The column `fits` the storage."""
    if storage == "text" and (column.dtype.kind == "f" or column.dtype == object):
        codes, distinct = pd.factorize(column)
        texts = pa.array([_text(cell, column.name) for cell in distinct.tolist()], pa.string())
        cells = texts.take(pa.array(codes, mask=codes < 0))
    else:
        cells = pa.array(column).cast(_DTYPES[storage])
    return pd.Series(pd.arrays.ArrowExtensionArray(cells), name=column.name)


def stored_cells(column: "pd.Series[Any]", storage: Storage) -> Any:
    """One Arrow array, with text that repeats as a dictionary."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.inferred_type == "string":
        coded = pa.array(column)
        return pa.DictionaryArray.from_arrays(coded.indices, coded.dictionary.cast(pa.string()), safe=False)
    cells = pa.array(converted(column, storage))
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    return compact(cells) if storage == "text" else cells


def _text(cell: object, header: object) -> str:
    if isinstance(cell, bytes):
        raise RulegenError(
            "The column {name} holds binary data, which rulegen cannot copy. Import into another table with --table.",
            name=header,
        )
    return number_text(cell) if isinstance(cell, float) else str(cell)
