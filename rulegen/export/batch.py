"""A batch of diagnoses beside the patients' own columns."""

import codecs
import json
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rulegen.export.naming import FORMULA_SIGNS, HARMLESS, free_name

_ROWS_AS_OBJECTS, _BYTES_IN_MEMORY = 10_000, 16 << 20


def beside(patients: pd.DataFrame, diagnoses: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([patients, diagnoses.rename(columns=lambda name: free_name(name, patients.columns))], axis=1)


def _text(cell: object) -> str:
    return cell.hex() if isinstance(cell, bytes | memoryview) else str(cell)


def as_records(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """A JSON list with an object for each row."""
    parts = (
        frame.iloc[at : at + _ROWS_AS_OBJECTS] for frame in frames for at in range(0, len(frame), _ROWS_AS_OBJECTS)
    )
    yield b"["
    for place, part in enumerate(parts):
        rows = part.astype(object).where(part.notna(), None).to_dict("records")
        yield b", " * bool(place) + json.dumps(rows, ensure_ascii=False, default=_text)[1:-1].encode()
    yield b"]\n"


def csv_of_parts(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    for place, frame in enumerate(frames):
        names, output = _inert(pa.array(frame.columns, pa.string())).to_pylist(), pa.BufferOutputStream()
        table = pa.table([_cells(frame[name]) for name in frame], names)
        pyarrow.csv.write_csv(table, output, pyarrow.csv.WriteOptions(include_header=not place))
        yield bytes(output.getvalue())


def as_csv(frame: pd.DataFrame, for_spreadsheet: bool) -> bytes:
    return b"".join(spooled(csv_of_parts([frame]), for_spreadsheet))


def spooled(parts: Iterable[bytes], for_spreadsheet: bool) -> Iterator[bytes]:
    """The same bytes, once all have been made, so that a failure leaves no half of a result."""
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as spool:
        is_ascii = True
        for part in parts:
            is_ascii &= part.isascii()
            spool.write(part)
        spool.seek(0)
        # Without the mark, Excel takes UTF-8 for the system's code page.
        yield codecs.BOM_UTF8 * (for_spreadsheet and not is_ascii)
        yield from iter(lambda: spool.read(_BYTES_IN_MEMORY), b"")


def _cells(column: "pd.Series[Any]") -> Any:
    if column.dtype == object:
        column = column.map(_text, na_action="ignore")
    return pa.array(column) if column.dtype.kind in "iuf" else _inert(pa.array(column.astype("str")))


def _inert(texts: Any) -> Any:
    """As `naming.inert`, for a whole column."""
    initials = pc.utf8_slice_codeunits(pc.utf8_ltrim_whitespace(texts), 0, 1)
    signed = pc.is_in(initials, pa.array(FORMULA_SIGNS, texts.type))
    if not pc.any(signed).as_py():
        return texts
    risky = pc.and_not(signed, pc.match_substring_regex(texts, HARMLESS))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
