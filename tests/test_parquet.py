from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from filemakers import PATH, cells_of

from rulegen import RulegenError
from rulegen.files import limits, read_file


def read_table(table):
    pq.write_table(pa.table(table), PATH, row_group_size=2)
    return read_file(PATH)


@pytest.mark.parametrize(
    ("array", "kind", "expected"),
    [
        (pa.array([9171234567890123, None]), "int64", [9171234567890123, None]),
        (pa.array([2**64 - 1], pa.uint64()), "string", [str(2**64 - 1)]),
        (pa.array([37.3, None, float("nan")], pa.float32()), "double", [37.3, None, None]),
        (pa.array([1.0, float("nan")]), "int64", [1, None]),
        (pa.array([Decimal("38.50"), None]), "double", [38.5, None]),
        (pa.array([Decimal("9171234567890123.00")]), "int64", [9171234567890123]),
        (pa.array(["007", "NA", "", None], pa.large_string()), "string", ["007", "NA", None, None]),
        (pa.array([True, False, None]), "string", ["True", "False", None]),
        (pa.array([date(1990, 8, 5)]), "string", ["1990-08-05"]),
        (
            pa.array([datetime(1990, 8, 5), datetime(1990, 8, 5, 0, 30)]),
            "string",
            ["1990-08-05", "1990-08-05 00:30:00"],
        ),
        (pa.array([datetime(1990, 8, 4, 17, tzinfo=UTC)], pa.timestamp("s", "+07:00")), "string", ["1990-08-05"]),
        (pa.array([time(0), time(10, 30)]), "string", ["00:00:00", "10:30:00"]),
        (pa.array([timedelta(hours=36), None]), "string", ["36:00:00", None]),
        (pa.array([None, ["demam", None, "batuk"], [], ["mual"]]), "string", [None, "demam, batuk", None, "mual"]),
        (pa.array([[1, 2], [3]]), "string", ["1, 2", "3"]),
        (pa.array([b"Ya", b"Tidak"]), "string", ["Ya", "Tidak"]),
        (pa.array([b"\xff\x00"]), "string", ["ff00"]),
        (pa.nulls(2), "string", [None, None]),
        (pa.array(["Ya", "Tidak", "1"]).dictionary_encode(), "string", ["Ya", "Tidak", "1"]),
        (pa.array(["1", "2", None, "3"]).dictionary_encode(), "category", ["1", "2", None, "3"]),
    ],
    ids=lambda value: str(getattr(value, "type", "")),
)
def test_cells_are_as_stored(array, kind, expected):
    frame = read_table({"Nilai": array})
    assert (str(frame["Nilai"].dtype).removesuffix("[pyarrow]"), cells_of(frame)["Nilai"]) == (kind, expected)


def test_a_categorical_of_numbers_stays_nominal():
    pd.DataFrame({"Stadium": pd.Categorical([1, 2, 3, 1])}).to_parquet(PATH)
    column = read_file(PATH)["Stadium"]
    assert (column.dtype, list(column)) == ("category", ["1", "2", "3", "1"])


def test_fields_of_a_struct_become_columns():
    assert cells_of(read_table({"Tensi": [{"Atas": 120, "Bawah": 80}]})) == {"Tensi.Atas": [120], "Tensi.Bawah": [80]}


@pytest.mark.parametrize("index", [pd.RangeIndex(5, 7), pd.Index([5, 9])])
@pytest.mark.parametrize("name", [None, "No"])
def test_an_index_is_kept_only_if_it_is_named(index, name):
    pd.DataFrame({"Suhu": [37, 38]}, index.rename(name)).to_parquet(PATH)
    assert cells_of(read_file(PATH)) == ({name: list(index)} if name else {}) | {"Suhu": [37, 38]}


@pytest.mark.parametrize(
    ("limit", "column", "message"),
    [
        ("MOST_UNPACKED_BYTES", ["x" * 1000] * 200, "unpacks to more than"),
        ("MOST_UNPACKED_BYTES", [["x" * 1000]] * 200, "unpacks to more than"),
        ("MOST_CELLS", [0] * 100_001, "more than 100000 cells"),
        ("MOST_CELLS", [[0] * 100_001], "more than 100000 cells"),
    ],
    ids=["text", "text in lists", "rows", "list"],
)
def test_a_small_file_that_unpacks_too_far_is_refused(limit, column, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 100_000)
    pq.write_table(pa.table({"Nilai": column}), PATH)
    with pytest.raises(RulegenError, match=message):
        read_file(PATH)
