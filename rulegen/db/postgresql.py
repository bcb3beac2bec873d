"""PostgreSQL, through psycopg."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

import psycopg
import sqlalchemy as sa
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.string import TextLoader
from sqlalchemy.dialects.postgresql.base import PGInspector

from rulegen.db.backend import SECONDS_FOR_A_LOCK, Backend, Trouble, legacy_text

if TYPE_CHECKING:
    import pandas as pd

    from rulegen.records.frames import Kind

_SETTINGS = {
    "client_encoding": "UTF8",
    "extra_float_digits": "3",  # Less would round the numbers on their way out.
    "datestyle": "ISO",
    "synchronize_seqscans": "off",  # A scan starts at the first row.
    "cursor_tuple_fraction": "1",
    "lock_timeout": f"{SECONDS_FOR_A_LOCK}s",
}
_WRITERS_LOCK = int.from_bytes(b"rulegen")
_TYPES = psycopg.postgres.types
_LOADED_TYPES = ("int2", "int4", "int8", "float4", "float8", "bool", "bytea")
_KINDS: "dict[str, Kind]" = {"numeric": "decimal", "bpchar": "padded", "bool": "boolean"}
_KINDS_OF_TEXT: "dict[str, Kind]" = {
    "int2": "whole",
    "int4": "whole",
    "int8": "whole",
    "float4": "real",
    "float8": "real",
}
_TROUBLES: dict[str, Trouble] = {"42501": "forbidden", "25006": "forbidden", "54000": "too wide"}
# The classes of errors that speak of the connection, the statement or the server, and not of a value.
_HARMLESS_STATES = ("08", "0A", "21", "25", "28", "2B", "3D", "3F", "40", "42", "53", "54", "55", "57", "22P05")


class _LegacyLoader(Loader):
    def load(self, data: Buffer) -> str:
        return legacy_text(bytes(data))


class _ListLoader(_LegacyLoader):
    """An array's items between commas, as a person would list them."""

    def load(self, data: Buffer) -> str:
        items = re.findall(r'(?s)(?<=[{,])(?:"((?:[^"\\]|\\.)*)"|(?!NULL[,}])([^,{}]+))', super().load(data))
        return ", ".join(bare or re.sub(r"\\(.)", r"\1", quoted) for quoted, bare in items)


class PostgreSQL(Backend):
    title = "PostgreSQL"
    most_columns = 1600

    @contextmanager
    def session(self, writes: bool) -> Iterator[None]:
        try:
            self.connection.execution_options(isolation_level="READ COMMITTED")
            if not writes:
                self.run("SET TRANSACTION READ ONLY")
            self.run("SELECT " + ", ".join(f"set_config('{k}', '{v}', true)" for k, v in _SETTINGS.items()))
            if writes:
                self.run(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
            yield
        finally:
            self.connection.invalidate()

    def read(self, statement: str) -> "pd.DataFrame":
        if self.driver.info.parameter_status("server_encoding") != "SQL_ASCII":
            return self._read(statement, TextLoader)
        # Such a database holds any bytes. Latin-1 carries them unchanged, where UTF-8 would refuse some.
        self.run("SET LOCAL client_encoding = LATIN1")
        frame = self._read(statement.encode().decode("latin1"), _LegacyLoader)
        self.run("SET LOCAL client_encoding = UTF8")
        return frame.rename(columns=lambda name: legacy_text(name.encode("latin1")))

    def _read(self, statement: str, text_loader: type[Loader]) -> "pd.DataFrame":
        from rulegen.records.frames import frame_of_cursor

        kinds = self._kinds(_KINDS)
        as_text = [0, *(t.oid for t in _TYPES if t.name not in _LOADED_TYPES)]
        with self.driver.cursor("rulegen_rows") as cursor:
            for oid in as_text:
                cursor.adapters.register_loader(oid, text_loader)
            for oid in self._arrays():
                cursor.adapters.register_loader(oid, _ListLoader)
            columns = cursor.execute(statement).description or []
            return frame_of_cursor(cursor, [c.name for c in columns], [kinds.get(c.type_code) for c in columns])

    def read_table(self, schema: str | None, table: str, columns: list[str]) -> "pd.DataFrame":
        from rulegen.db.postgresql_bulk import blocks_of
        from rulegen.records.frames import frame_of

        statement = self.selection(schema, table, columns)
        if self.driver.info.parameter_status("server_encoding") == "SQL_ASCII":
            return self.read(statement)
        with self.driver.cursor() as cursor:
            types = [column.type_code for column in cursor.execute(f"{statement} LIMIT 0").description]
            if not {_TYPES["bytea"].oid, *self._arrays()}.isdisjoint(types):
                return self.read(statement)
            kinds, truth = self._kinds(_KINDS | _KINDS_OF_TEXT), _TYPES["bool"].oid
            names = (self.quoted(name) + "::int" * (oid == truth) for name, oid in zip(columns, types, strict=True))
            copying = f"COPY (SELECT {', '.join(names)} FROM {self.quoted(schema, table)}) TO STDOUT (FORMAT csv)"
            with cursor.copy(copying) as rows:
                return frame_of(columns, blocks_of(rows, len(columns)), list(map(kinds.get, types)))

    def append(self, table: str, columns: list[str], blocks: Iterable[list[Any]]) -> None:
        from rulegen.db.postgresql_bulk import as_csv

        with (
            self.driver.cursor() as cursor,
            cursor.copy(f"COPY {self.target(table, columns)} FROM STDIN (FORMAT csv)") as copy,
        ):
            for block in blocks:
                copy.write(as_csv(columns, block))

    def _kinds(self, by_name: "dict[str, Kind]") -> "dict[int, Kind]":
        enums = self.run("SELECT oid FROM pg_catalog.pg_type WHERE typtype = 'e'").scalars()
        return {_TYPES[name].oid: kind for name, kind in by_name.items()} | dict.fromkeys(enums, "nominal")

    def _arrays(self) -> list[int]:
        return list(self.run("SELECT oid FROM pg_catalog.pg_type WHERE typinput = 'array_in'::regproc").scalars())

    def lone_select(self, query: str) -> str:
        return query  # `read` declares a cursor, which takes one SELECT and no INTO or writing WITH.

    def table_names(self, schema: str | None) -> list[str]:
        return [*super().table_names(schema), *self._inspector.get_foreign_table_names(schema)]

    def view_names(self, schema: str | None) -> list[str]:
        return [*super().view_names(schema), *self._inspector.get_materialized_view_names(schema)]

    @property
    def _inspector(self) -> PGInspector:
        return cast(PGInspector, sa.inspect(self.connection))

    @staticmethod
    def reason(error: BaseException) -> str:
        state = _state(error)
        if state and not state.startswith(_HARMLESS_STATES):
            return f"{type(error).__name__} ({state})"
        return str(error).partition("\n")[0].partition(" at or near \"'")[0]

    @staticmethod
    def trouble(error: BaseException) -> Trouble:
        return _TROUBLES.get(_state(error))


def _state(error: BaseException) -> Any:
    return getattr(error, "sqlstate", None)
