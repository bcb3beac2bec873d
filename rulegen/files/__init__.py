"""Files of records, as people save them."""

from pathlib import Path

import pandas as pd

from rulegen.files.csvfile import read_csv


def read_file(path: Path, *, sheet: str | int | None = None, header_row: int | None = None) -> pd.DataFrame:
    return read_csv(path)
