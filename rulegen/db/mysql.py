"""MariaDB and MySQL, through PyMySQL."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from pymysql.constants import ER, FIELD_TYPE, FLAG  # type: ignore[import-untyped]
from pymysql.cursors import SSCursor  # type: ignore[import-untyped]
from pymysql.err import OperationalError  # type: ignore[import-untyped]

from rulegen.ahead import ahead
from rulegen.db.backend import DISCARDED, SECONDS_FOR_A_LOCK, Backend, Trouble, without_ending

if TYPE_CHECKING:
    import pandas as pd

    from rulegen.records.frames import Kind

_WHOLE = (FIELD_TYPE.TINY, FIELD_TYPE.SHORT, FIELD_TYPE.INT24, FIELD_TYPE.LONG, FIELD_TYPE.LONGLONG, FIELD_TYPE.YEAR)
# Everything else stays text, so that 0000-00-00 is a cell like any other.
_DECODERS = dict.fromkeys(_WHOLE, int) | {
    FIELD_TYPE.FLOAT: float,
    FIELD_TYPE.DOUBLE: float,
    FIELD_TYPE.BIT: int.from_bytes,
}
_KINDS_OF_TEXT: "dict[int, Kind]" = {FIELD_TYPE.DOUBLE: "real", **dict.fromkeys(_WHOLE, "whole")}
_BINARY, _NO_CHARACTER_SET = (FIELD_TYPE.BIT, FIELD_TYPE.VARCHAR, *range(FIELD_TYPE.TINY_BLOB, 256)), 63
_FORBIDDEN = {1036, 1044, 1142, 1143, 1227, 1290, 1792}
_TOO_WIDE = {1117, 1118}
# The errors that speak of the connection, the statement or the server, and not of a value.
_HARMLESS = {1040, 1045, 1046, 1049, 1052, 1054, 1055, 1060, 1066, 1114, 1130, 1146, 1153, 1205, 1213, 1222}
_HARMLESS |= {1242, 1267, 1305, 1356, 1698, *_FORBIDDEN, *_TOO_WIDE, *range(2000, 3000)}
_HARMLESS |= {3, 1004, 1005, 1021, 1026, 1030, 1053, 1317, 1927}  # a full disk, or a session that was ended
_NAMES = {number: name for name, number in vars(ER).items() if name.isupper()}


class MySQL(Backend):
    title = "MariaDB/MySQL"
    most_columns = 1017
    text_type = "LONGTEXT"
    table_options = " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COMMENT='{mark}'"
    quotation_mark = "`"

    @contextmanager
    def session(self, writes: bool) -> Iterator[None]:
        try:
            self.connection.execution_options(isolation_level="REPEATABLE READ" if writes else "READ COMMITTED")
            self.driver.set_character_set("utf8mb4")
            self.run(f"SET lock_wait_timeout = {SECONDS_FOR_A_LOCK}, sql_select_limit = {2**64 - 1}")
            if writes:
                self._prepare_to_write()
            else:
                # For the session: a transaction alone would be ended by the first DROP or CREATE.
                self.run("SET SESSION TRANSACTION READ ONLY")
            self.run("START TRANSACTION")
            yield
        finally:
            self.connection.invalidate()

    def _prepare_to_write(self) -> None:
        if not self.connection.dialect.default_schema_name:
            raise OperationalError(ER.NO_DB_ERROR, "No database selected")
        # InnoDB's strict mode refuses a wide table whose rows would fit. A row that does not fit is still an error.
        self.run(
            "SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'), "
            "default_storage_engine = InnoDB /*M! , innodb_strict_mode = OFF */"
        )
        lock = f"SELECT GET_LOCK(LEFT(CONCAT_WS(' ', 'rulegen', DATABASE()), 64), {SECONDS_FOR_A_LOCK})"
        if not self.run(lock).scalar():
            raise OperationalError(ER.LOCK_WAIT_TIMEOUT, "Lock wait timeout exceeded")

    def read(self, statement: str) -> "pd.DataFrame":
        return self._read(statement, {})

    def read_table(self, schema: str | None, table: str, columns: list[str]) -> "pd.DataFrame":
        """The server prints a FLOAT with six digits only, so it is fetched as a DOUBLE."""
        import pyarrow as pa

        from rulegen.db.mysql_bulk import blocks_of, packed_row
        from rulegen.records.frames import frame_of

        with self.driver.cursor() as cursor:
            cursor.execute(f"{self.selection(schema, table, columns)} LIMIT 0")
            fields = cursor._result.fields
        singles: dict[int, Kind] = {
            i: "single" for i, field in enumerate(fields) if field.type_code == FIELD_TYPE.FLOAT
        }
        cells = [self.quoted(name) + " + 0e0" * (i in singles) for i, name in enumerate(columns)]
        if not any(field.type_code in _BINARY and field.charsetnr == _NO_CHARACTER_SET for field in fields):
            kinds = [
                singles.get(i) or _kind(field) or _KINDS_OF_TEXT.get(field.type_code) for i, field in enumerate(fields)
            ]
            with suppress(pa.ArrowInvalid), self.driver.cursor(SSCursor) as cursor:
                cursor.execute(f"SELECT {packed_row(cells)} FROM {self.quoted(schema, table)}")
                return frame_of(columns, blocks_of(cursor, len(columns)), kinds)
        selected = (f"{cell} AS {self.quoted(name)}" for cell, name in zip(cells, columns, strict=True))
        return self._read(f"SELECT {', '.join(selected)} FROM {self.quoted(schema, table)}", singles)

    def append(self, table: str, columns: list[str], blocks: Iterable[list[Any]]) -> None:
        from rulegen.db.mysql_bulk import insertions

        into = self.target(table, columns)
        with self.driver.cursor() as cursor:
            for statements in ahead(list(insertions(into, block, self.driver.escape)) for block in blocks):
                for statement in statements:
                    cursor.execute(statement)

    def _read(self, statement: str, known: "dict[int, Kind]") -> "pd.DataFrame":
        from rulegen.records.frames import frame_of_cursor

        usual, self.driver.decoders = self.driver.decoders, _DECODERS
        try:
            with self.driver.cursor(SSCursor) as cursor:
                cursor.execute(statement)
                fields = cursor._result.fields  # The public description does not tell an ENUM from a CHAR.
                kinds = [known.get(i) or _kind(field) for i, field in enumerate(fields)]
                return frame_of_cursor(cursor, [field.name for field in fields], kinds)
        finally:
            self.driver.decoders = usual

    def lone_select(self, query: str) -> str:
        """A read-only session still allows INTO OUTFILE, and SET STATEMENT lifts it. Neither can be a subquery."""
        query = without_ending(query, r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*["]""", r"(?:#|--(?!\S))")
        self.connection.exec_driver_sql("PREPARE rulegen_query FROM %s", (f"SELECT EXISTS ({query}\n)",))
        return query

    def table_names(self, schema: str | None) -> list[str]:
        """Half way through a RENAME, the server lists both of our spare names and not the table's own."""
        if not (schema or self.connection.dialect.default_schema_name):
            return []
        earlier, names = None, super().table_names(schema)
        while DISCARDED in names and names != earlier:
            with suppress(sa.exc.DBAPIError):
                self.run(f"SHOW CREATE TABLE {self.quoted(schema, DISCARDED)}")  # waits for it
            earlier, names = names, super().table_names(schema)
        return names

    def view_names(self, schema: str | None) -> list[str]:
        return super().view_names(schema) if schema or self.connection.dialect.default_schema_name else []

    @staticmethod
    def reason(error: BaseException) -> str:
        number, text = error.args[0], str(error.args[-1])
        if number in _HARMLESS:
            return text
        if near := re.search(r"syntax to use near '(\w*).*( at line \d+)$", text, re.DOTALL):
            return f"syntax error near '{near[1]}'{near[2]}"
        return f"{_NAMES.get(number, type(error).__name__)} ({number})"

    @staticmethod
    def trouble(error: BaseException) -> Trouble:
        return "forbidden" if error.args[0] in _FORBIDDEN else "too wide" if error.args[0] in _TOO_WIDE else None


def _kind(field: Any) -> "Kind | None":
    if field.flags & FLAG.ENUM:
        return "nominal"
    return "decimal" if field.type_code in (FIELD_TYPE.DECIMAL, FIELD_TYPE.NEWDECIMAL) else None
