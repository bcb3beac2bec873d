"""Diagnosing the rows of a file or a table, a part at a time."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from rulegen.cli.console import Console
from rulegen.cli.program import deliver
from rulegen.errors import RulegenError
from rulegen.export.batch import as_records, beside, csv_of_parts, spooled
from rulegen.rulebase import RuleBase


def diagnose_parts(
    console: Console, rules: RuleBase, format: str, output: Path | None, parts: Iterable[pd.DataFrame]
) -> None:
    results = (beside(patients, rules.diagnose_all(patients, console.lang)) for patients in parts)
    if format == "xlsx":
        from rulegen.export.workbook import as_xlsx

        deliver(console, as_xlsx(pd.concat(results, ignore_index=True)), output)
        return
    content = as_records(results) if format == "json" else csv_of_parts(results)
    try:
        deliver(console, spooled(content, for_spreadsheet=format != "json" and output is not None), output)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RulegenError("Cannot print the result: {reason}.", reason=error.strerror) from None
