"""Reaching the database, and turning its failures into messages that show no password and no patient."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from rulegen.errors import RulegenError

Location = str | os.PathLike[str] | sa.URL | sa.Engine

# A plain scheme means the driver that our extra of the same name installs.
_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}
_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_LOCK = 120


def engine_for(location: Location) -> sa.Engine:
    if isinstance(location, sa.Engine):
        return location
    url = _url(location)
    if url.get_backend_name() == "sqlite":
        arguments = {"timeout": _SECONDS_FOR_A_LOCK}
    else:
        arguments = {} if "connect_timeout" in url.query else {"connect_timeout": _SECONDS_TO_CONNECT}
    # Holding no connection between calls leaves nothing to close, but a database in memory must be held.
    pool = sa.StaticPool if url.get_backend_name() == "sqlite" and not _file(url) else sa.NullPool
    try:
        return sa.create_engine(url, connect_args=arguments, poolclass=pool, hide_parameters=True)
    except (ImportError, sa.exc.ArgumentError):
        raise RulegenError(
            "There is no driver to reach {database}. Install rulegen with its extra [postgresql] or [mysql].",
            database=shown(url),
        ) from None


def shown(url: sa.URL) -> str:
    return str(_file(url) or url.set(query={}).render_as_string(hide_password=True))


def exists(engine: sa.Engine) -> bool:
    file = _file(engine.url)
    return file is None or os.path.exists(file)


@contextmanager
def transaction(engine: sa.Engine, writes: bool) -> Iterator[sa.Connection]:
    """All or nothing. Only a transaction that writes may create a SQLite file, which only its owner can read."""
    connection = _connect(engine, writes)
    try:
        if not writes and engine.dialect.name == "postgresql":
            connection.execution_options(isolation_level="REPEATABLE READ")
        with connection, connection.begin():
            driver = connection.connection.driver_connection
            # Python's driver would begin only at the first INSERT, after the tables had been dropped or made.
            if isinstance(driver, sqlite3.Connection) and not driver.in_transaction:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
    except (sa.exc.DBAPIError, engine.dialect.loaded_dbapi.Error) as error:
        raise RulegenError(
            "The database {database} reported: {reason}. Mend that, or check --db, and try again.",
            database=shown(engine.url),
            reason=_reason(error),
        ) from None


def _connect(engine: sa.Engine, writes: bool) -> sa.Connection:
    try:
        if (file := _file(engine.url)) and not file.exists():
            if not writes:
                raise RulegenError(
                    "There is no database {database}. Check --db, or make it with: rulegen import FILE", database=file
                )
            file.touch(0o600)
        return engine.connect()
    except (sa.exc.DBAPIError, OSError) as error:
        raise RulegenError(
            "Cannot reach the database {database}: {reason}. Check --db, and that it is running and open to you.",
            database=shown(engine.url),
            reason=_reason(error),
        ) from None


def _reason(error: BaseException) -> str:
    """The driver's words, up to where they could quote a row."""
    cause = getattr(error, "orig", error)
    return re.split(r"\n| with text ", (getattr(cause, "strerror", None) or str(cause)).strip())[0].rstrip(".")


def _url(location: str | os.PathLike[str] | sa.URL) -> sa.URL:
    if isinstance(location, sa.URL):
        return location
    text = os.fspath(location)
    if not text:
        raise RulegenError("The name of the database is empty. Give a file or a URL with --db.")
    if "://" not in text and not re.search(r"\w\w:.*@", text):
        return sa.URL.create("sqlite", database=os.path.expanduser(text))
    # A mistyped URL is never echoed: its password could be anywhere in it.
    if text.count("@") < 2 or text.startswith("sqlite"):
        with suppress(sa.exc.ArgumentError, ValueError):
            url = sa.make_url(text)
            return url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))
    raise RulegenError(
        "The database URL is malformed. Write it as postgresql://user:password@host/name, "
        "with %40 for an @ in the password."
    )


def _file(url: sa.URL) -> Path | None:
    on_disk = url.get_backend_name() == "sqlite" and url.database != ":memory:" and "uri" not in url.query
    return Path(url.database) if on_disk and url.database else None
