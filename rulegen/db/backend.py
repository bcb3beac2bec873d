"""What differs between the databases. `sqlite`, `postgresql` and `mysql` each fill it in."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import sqlalchemy as sa

if TYPE_CHECKING:
    import pandas as pd

SECONDS_FOR_A_LOCK = 120
DRAFT, DISCARDED = "rulegen_draft", "rulegen_discarded"  # a new and an old table, while MySQL swaps them

Trouble = Literal["forbidden", "too wide"] | None
"""The failures of a write that have a remedy of their own."""


class Backend(ABC):
    title: ClassVar[str]
    most_columns: ClassVar[int]
    text_type: ClassVar[str] = "TEXT"
    table_options: ClassVar[str] = ""
    quotation_mark: ClassVar[str] = '"'

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.driver: Any = connection.connection.driver_connection

    @abstractmethod
    def session(self, writes: bool) -> AbstractContextManager[None]:
        """Begin a transaction that waits for rulegen's other writers, or else one that cannot write.

        Nothing that was set or left uncommitted outlasts it. On a server a reader sees each new commit, since in a
        snapshot a table that has been written anew would seem empty.
        """

    @abstractmethod
    def read(self, statement: str) -> "pd.DataFrame":
        """The result of a SELECT. Equal data gives an equal frame on every database."""

    @abstractmethod
    def lone_select(self, query: str) -> str:
        """A user's query, ready for `read`. The database's own parser refuses anything but one SELECT."""

    @staticmethod
    @abstractmethod
    def reason(error: BaseException) -> str:
        """The driver's words, unless they could quote a row."""

    @staticmethod
    @abstractmethod
    def trouble(error: BaseException) -> Trouble: ...

    @abstractmethod
    def read_table(self, schema: str | None, table: str, columns: list[str]) -> "pd.DataFrame":
        """As `read` of those columns, but faster."""

    @abstractmethod
    def append(self, table: str, columns: list[str], blocks: Iterable[list[Any]]) -> None:
        """A block has an Arrow array for each column: whole numbers, floats, text or a dictionary of text."""

    def selection(self, schema: str | None, table: str, columns: list[str]) -> str:
        return f"SELECT {', '.join(map(self.quoted, columns))} FROM {self.quoted(schema, table)}"

    def target(self, table: str, columns: list[str]) -> str:
        return f"{self.quoted(table)} ({', '.join(map(self.quoted, columns))})"

    def table_names(self, schema: str | None) -> list[str]:
        """Tables, without views."""
        return sa.inspect(self.connection).get_table_names(schema)

    def view_names(self, schema: str | None) -> list[str]:
        return sa.inspect(self.connection).get_view_names(schema)

    def row_count(self, table: str) -> int:
        return int(self.run(f"SELECT count(*) FROM {self.quoted(table)}").scalar_one())

    def quoted(self, *names: str | None) -> str:
        mark = self.quotation_mark
        return ".".join(mark + name.replace(mark, 2 * mark) + mark for name in names if name is not None)

    def run(self, statement: str) -> "sa.CursorResult[Any]":
        """Without parameters, so that a % is only a %."""
        return self.connection.exec_driver_sql(statement, execution_options={"no_parameters": True})


def without_ending(query: str, literal: str, line_comment: str) -> str:
    """Drop the semicolons and comments after the last word. The patterns are the database's own syntax."""
    tokens = re.finditer(rf"{line_comment}[^\n]*|/\*(?!M?!).*?\*/|({literal}|`[^`]*`|[^\s;])", query, re.DOTALL)
    return query[: max((token.end() for token in tokens if token[1]), default=0)]


def legacy_text(stored: bytes) -> str:
    """Text from a database that does not check its encoding."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored.decode("cp1252", "backslashreplace")
