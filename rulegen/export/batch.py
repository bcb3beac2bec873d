"""A batch of diagnoses beside the patients' own columns."""

import codecs
import json
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rulegen.export.naming import FORMULA_SIGNS, HARMLESS, free_name


def beside(patients: pd.DataFrame, diagnoses: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([patients, diagnoses.rename(columns=lambda name: free_name(name, patients.columns))], axis=1)


def _text(cell: object) -> str:
    return cell.hex() if isinstance(cell, bytes | memoryview) else str(cell)


def as_records(frame: pd.DataFrame) -> bytes:
    """A JSON list with an object for each row."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return (json.dumps(rows, ensure_ascii=False, default=_text) + "\n").encode()


def as_csv(frame: pd.DataFrame, for_spreadsheet: bool) -> bytes:
    names = _inert(pa.array(frame.columns, pa.string())).to_pylist()
    output = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.table([_cells(frame[name]) for name in frame], names), output)
    content = bytes(output.getvalue())
    # Without the mark, Excel takes UTF-8 for the system's code page.
    return codecs.BOM_UTF8 + content if for_spreadsheet and not content.isascii() else content


def _cells(column: "pd.Series[Any]") -> Any:
    if column.dtype == object:
        column = column.map(_text, na_action="ignore")
    return pa.array(column) if column.dtype.kind in "iuf" else _inert(pa.array(column.astype("str")))


def _inert(texts: Any) -> Any:
    """As `naming.inert`, for a whole column."""
    signed = pc.is_in(
        pc.utf8_slice_codeunits(pc.utf8_ltrim_whitespace(texts), 0, 1), pa.array(FORMULA_SIGNS, texts.type)
    )
    if not pc.any(signed).as_py():
        return texts
    risky = pc.and_not(signed, pc.match_substring_regex(texts, HARMLESS))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
