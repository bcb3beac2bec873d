"""Names that a database accepts, for tables and columns that people named freely."""

import re
import unicodedata
from collections.abc import Iterable

import sqlalchemy as sa

from rulegen.db.ownership import split_schema, standard_name
from rulegen.errors import RulegenError

_MOST_BYTES = 63
_SYSTEM_COLUMNS = "xmin xmax cmin cmax ctid tableoid oid db_row_id db_trx_id db_roll_ptr fts_doc_id"


def new_table_name(connection: sa.Connection, name: str, option: str = "--table") -> str:
    """Spelled so that SQL finds it without quotation marks, where it can."""
    if split_schema(connection, name)[0]:
        raise RulegenError(
            "rulegen writes only in the schema of --db. Give {option} a name without a schema.", option=option
        )
    if _fitted(connection, name) != name:
        raise RulegenError(
            "The database cannot name a table '{table}'. Give {option} a short, plain name.", table=name, option=option
        )
    folds = connection.dialect.name == "postgresql" and name.isascii() and name.isidentifier()
    return name.lower() if folds else standard_name(name)


def new_column_names(connection: sa.Connection, headers: Iterable[str]) -> list[str]:
    """Each header itself, unless the database would refuse it, cut it short, or take it for an earlier one."""
    is_server = connection.dialect.name != "sqlite"
    key = _without_accents if is_server else str.casefold
    names, taken = [], set(map(key, _SYSTEM_COLUMNS.split()) if is_server else ())
    for header in headers:
        name, copy = _fitted(connection, header), 1
        while key(name) in taken:
            copy += 1
            name = _fitted(connection, header, f" ({copy})")
        names.append(name)
        taken.add(key(name))
    return names


def _fitted(connection: sa.Connection, name: str, suffix: str = "") -> str:
    name = re.sub("[\0\ud800-\udfff]", "_", name)
    if connection.dialect.name != "sqlite":
        # MySQL's names cannot hold an emoji, and SQLAlchemy misreads them if they hold a backtick.
        name = re.sub("[^ -\uffff]|`", "_", name)
        name = name.encode()[: _MOST_BYTES - len(suffix)].decode(errors="ignore").rstrip()
    return name + suffix


def _without_accents(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)).upper().casefold()
