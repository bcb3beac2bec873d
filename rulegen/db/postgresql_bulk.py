"""Many rows out of PostgreSQL and into it, as the CSV of COPY."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rulegen.ahead import behind
from rulegen.db.packed import rows_a_block
from rulegen.errors import RulegenError
from rulegen.records.frames import compact, is_compact


def blocks_of(copy: Iterable[Any], width: int) -> Iterator[list[Any]]:
    """The server sends each row by itself."""
    rows, names = iter(copy), [str(place) for place in range(width)]

    def parsed(text: bytes) -> list[Any]:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(b"\n" + text),  # Arrow would drop a byte order mark from the first cell.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 2, skip_rows=1),
            pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
        return [compact(column.combine_chunks()) for column in table.columns]

    return behind(parsed, iter(lambda: b"".join(islice(rows, rows_a_block(width))), b""))


def as_csv(names: list[str], block: list[Any]) -> bytes:
    for name, cells in zip(names, block, strict=True):
        texts = cells.dictionary if is_compact(cells) else cells
        if texts.type == pa.string() and pc.any(pc.match_substring(texts, "\0")).as_py():
            raise RulegenError(
                "The column {name} holds a NUL character, which PostgreSQL cannot store. Remove it from the records.",
                name=name,
            )
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.table(block, names), text, pyarrow.csv.WriteOptions(include_header=False))
    return bytes(text.getvalue())
