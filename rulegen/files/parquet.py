"""Reading a Parquet file."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rulegen.errors import RulegenError
from rulegen.files import limits
from rulegen.files.columns import NO_TEXT, as_frame, narrowed, nominal, parsed_numbers, stored_text, whole_numbers
from rulegen.files.text import damaged


def read_parquet(content: bytes) -> pd.DataFrame:
    (frame,) = parquet_parts(pa.BufferReader(content), None)
    return frame


def parquet_parts(source: Any, cells_a_part: int | None) -> Iterator[pd.DataFrame]:
    try:
        for table, declared in _tables(source, cells_a_part):
            while any(pa.types.is_struct(field.type) for field in table.schema):
                table = table.flatten()
            columns = [_column(table[place], name in declared) for place, name in enumerate(table.column_names)]
            yield as_frame(table.column_names, columns)
    except RulegenError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise damaged() from None


def _tables(source: Any, cells_a_part: int | None) -> Iterator[tuple[Any, set[str]]]:
    """Each with the names of the columns that the file declares nominal."""
    from pyarrow.parquet import ParquetFile  # It is slow to import.

    file = ParquetFile(source)
    facts = file.metadata
    groups = [facts.row_group(index) for index in range(facts.num_row_groups)]
    limits.check_table(facts.num_rows, facts.num_columns)
    limits.check_table(sum(group.column(at).num_values for group in groups for at in range(group.num_columns)), 1)
    limits.check_unpacked(sum(group.total_byte_size for group in groups))
    # A repeated text is stored once. It is read that way, and measured before it is written out.
    leaves = map(file.schema.column, range(facts.num_columns))
    names = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
    reader, start = ParquetFile(source, read_dictionary=names, buffer_size=1 << 16, pre_buffer=False), 0
    declared = {field.name for field in file.schema_arrow if pa.types.is_dictionary(field.type)}
    if cells_a_part and facts.num_rows * facts.num_columns > cells_a_part and _is_flat(file.schema_arrow):
        tables = map(pa.table, reader.iter_batches(1 + cells_a_part // facts.num_columns))
    else:
        tables = map(pa.table, [reader.read()])
    for table in tables:
        table.validate(full=True)
        limits.check_unpacked(sum(_text_size(chunk) for column in table.columns for chunk in column.chunks))
        yield _with_named_index(table, start, facts.num_rows), declared | _coded(table)
        start += len(table)


def _is_flat(schema: Any) -> bool:
    """Arrow cannot read a nested dictionary in batches."""
    return not any(pa.types.is_nested(field.type) for field in schema)


def _text_size(array: Any) -> int:
    if pa.types.is_dictionary(array.type):
        return pc.sum(pc.binary_length(_text(array.dictionary)).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_text_size, array.flatten()))
    return _text_size(array.values) if pa.types.is_nested(array.type) else 0


def _coded(table: Any) -> set[str]:
    """Arrow forgets that a column of numbers was categorical, but pandas notes it."""
    columns = (table.schema.pandas_metadata or {}).get("columns", [])
    return {column["field_name"] for column in columns if column["pandas_type"] == "categorical"}


def _with_named_index(table: Any, start: int, rows: int) -> Any:
    """pandas stores its index as a last column, or only as the bounds of a range."""
    for index in reversed((table.schema.pandas_metadata or {}).get("index_columns", [])):
        if isinstance(index, dict):
            numbers = range(index["start"], index["stop"], index["step"])
            if index["name"] is not None and len(numbers) == rows:
                table = table.add_column(0, str(index["name"]), pa.array(numbers[start : start + len(table)]))
        elif index in table.column_names:
            column, table = table[index], table.drop_columns(index)
            if not re.fullmatch(r"__index_level_\d+__", index):
                table = table.add_column(0, index, column)
    return table


def _column(column: Any, is_declared: bool) -> Any:
    kind = column.type
    if pa.types.is_integer(kind) and not is_declared:
        return whole_numbers(column)
    if (pa.types.is_floating(kind) or pa.types.is_decimal(kind)) and not is_declared:
        return _numbers(column)
    texts = pa.chunked_array(map(_text, column.chunks), pa.string())
    return nominal(texts) if is_declared else texts


def _numbers(column: Any) -> Any:
    # By way of text, the float32 37.3 becomes 37.3 and not 37.29999923706055.
    return narrowed(column) if column.type == pa.float64() else parsed_numbers(column.cast(pa.string()))


def _text(array: Any) -> Any:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return _text(array.dictionary).take(array.indices)
    if pa.types.is_boolean(kind):
        return pc.if_else(array, "True", "False")
    if pa.types.is_floating(kind):
        array = _numbers(array)
    elif pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        clock = pc.local_timestamp(array) if getattr(kind, "tz", None) else array
        array = pc.replace_substring_regex(clock.cast(pa.string()), r"( 00:00:00)?(\.0+)?$", "")
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        array = _joined(array)
    texts = _cast(array)
    return pc.if_else(pc.equal(texts, ""), NO_TEXT, texts)


def _joined(lists: Any) -> Any:
    items = _text(lists.flatten())
    owners = pc.list_parent_indices(lists.drop_null()).filter(items.is_valid())
    owners = pc.indices_nonzero(lists.is_valid()).take(owners).to_numpy()
    offsets = owners.searchsorted(range(len(lists) + 1))
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, items.drop_null()), ", ")


def _cast(array: Any) -> Any:
    if not pa.types.is_duration(array.type):
        try:
            return array.cast(pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # Bytes that are no text, maps and the like.
            pass
    cells = (cell.hex() if isinstance(cell, bytes) else cell for cell in array.to_pylist())
    return pa.array([None if cell is None else stored_text(cell) for cell in cells], pa.string())
