"""Transactions, and their failures as messages that show no password and no patient."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from rulegen.db.backend import Backend, Trouble
from rulegen.db.locations import Location, engine_for, file_of, shown
from rulegen.errors import RulegenError


def backend_of(connection: sa.Connection) -> Backend:
    return _backend_type(connection.dialect)(connection)


class Store:
    """The rules database, or a source: a second database that is only ever read."""

    def __init__(self, location: Location, is_source: bool = False) -> None:
        self.is_source, self.option = is_source, "--source" if is_source else "--db"
        self.engine = engine_for(location, self.option, read_only=is_source)
        self.name = shown(self.engine.url)

    def exists(self) -> bool:
        file = file_of(self.engine.url)
        return file is None or os.path.exists(file)

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[sa.Connection]:
        """All or nothing. Only a transaction that writes may create a SQLite file, which only its owner can read."""

        def refusal(reason: str, trouble: Trouble) -> RulegenError:
            if writes and trouble == "too wide":
                return RulegenError(
                    "A row is too wide for {database}. Use fewer columns, or a SQLite file as --db.", database=self.name
                )
            if writes and trouble == "forbidden":
                return RulegenError(
                    "Cannot write to {database}: {reason}. "
                    "To only read it, give it with --source, and keep the rules elsewhere with --db.",
                    database=self.name,
                    reason=reason,
                )
            return RulegenError(
                "The database {database} reported: {reason}. Mend that, or check {option}, and try again.",
                database=self.name,
                reason=reason,
                option=self.option,
            )

        with (
            explained(self.engine.dialect, refusal),
            self._connect(writes) as connection,
            backend_of(connection).session(writes),
        ):
            yield connection
            if writes:
                connection.commit()

    def _connect(self, writes: bool) -> sa.Connection:
        def refusal(reason: str, _: Trouble) -> RulegenError:
            return RulegenError(
                "Cannot reach the database {database}: {reason}. "
                "Check {option}, and that it is running and open to you.",
                database=self.name,
                reason=reason,
                option=self.option,
            )

        if not writes and not self.exists():
            if self.is_source:
                raise RulegenError("There is no database {database}. Check --source.", database=self.name)
            raise RulegenError(
                "There is no database {database}. Check --db, or make it with: rulegen import FILE", database=self.name
            )
        # A driver takes the URL's parameters as keywords, and fails on wrong ones as any function does.
        with explained(self.engine.dialect, refusal, OSError, TypeError, ValueError):
            if (file := file_of(self.engine.url)) and not file.exists():
                file.touch(0o600)
            return self.engine.connect()


@contextmanager
def explained(
    dialect: sa.Dialect, refusal: Callable[[str, Trouble], RulegenError], *others: type[Exception]
) -> Iterator[None]:
    """Replace a driver's error by `refusal(reason, trouble)`, and keep no link to it."""
    backend, driver_error = _backend_type(dialect), dialect.loaded_dbapi.Error
    caught: tuple[type[Exception], ...] = (sa.exc.DBAPIError, driver_error, UnicodeError, *others)
    try:
        with _first_failure(KeyboardInterrupt, sa.exc.DBAPIError, driver_error):
            yield
    except caught as error:
        cause = getattr(error, "orig", error)
        if isinstance(cause, driver_error):
            replacement = refusal(backend.reason(cause).strip().rstrip("."), backend.trouble(cause))
        else:
            replacement = refusal(getattr(cause, "strerror", None) or type(cause).__name__, None)
        try:
            raise replacement from None
        finally:
            replacement.__context__ = None


@contextmanager
def _first_failure(*kinds: type[BaseException]) -> Iterator[None]:
    """Ctrl-C or a lost connection also makes the tidying up fail, and that must not hide it."""
    callers = sys.exception()
    try:
        yield
    except RulegenError:
        raise
    except Exception as error:
        first: BaseException = error
        link = error.__context__
        while link is not None and link is not callers:
            first, link = link if isinstance(link, kinds) else first, link.__context__
        if first is error:
            raise
        raise first from None


def _backend_type(dialect: sa.Dialect) -> type[Backend]:
    """Each imports its driver, which may not be installed."""
    if dialect.name == "sqlite":
        from rulegen.db.sqlite import SQLite

        return SQLite
    if dialect.name == "postgresql":
        from rulegen.db.postgresql import PostgreSQL

        return PostgreSQL
    from rulegen.db.mysql import MySQL

    return MySQL
