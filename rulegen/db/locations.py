"""From a path or a URL to an Engine, and back to a name that shows no password."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from rulegen.db.backend import SECONDS_FOR_A_LOCK
from rulegen.errors import RulegenError

Location = str | os.PathLike[str] | sa.URL | sa.Engine

# Python's own driver, and those that our extras install.
_DRIVERS = {
    "sqlite": "sqlite+pysqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}
_SECONDS_TO_CONNECT = 10
_SECRET = re.compile("pass|pwd", re.IGNORECASE)


def engine_for(location: Location, option: str, read_only: bool) -> sa.Engine:
    """`option` is the flag that gave the location."""
    if isinstance(location, sa.Engine):
        if f"{location.name}+{location.driver}" not in _DRIVERS.values():
            raise RulegenError(
                "rulegen works through sqlite3, psycopg and PyMySQL, not {driver}. "
                "Give it a URL instead of the Engine.",
                driver=location.driver,
            )
        return location
    url = location if isinstance(location, sa.URL) else _url(os.fspath(location), option)
    with suppress(ImportError, KeyError):
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
        try:
            return _sqlite_engine(url, read_only) if url.get_backend_name() == "sqlite" else _server_engine(url)
        except (sa.exc.ArgumentError, ValueError, TypeError):
            pass
        raise _malformed(option)
    raise RulegenError(
        "There is no driver to reach {database}. Install rulegen with its extra [postgresql] or [mysql].",
        database=shown(url),
    )


def shown(url: sa.URL) -> str:
    return str(file_of(url) or url.set(drivername=url.get_backend_name(), query={}).render_as_string())


def file_of(url: sa.URL) -> Path | None:
    on_disk = url.get_backend_name() == "sqlite" and url.database != ":memory:" and "uri" not in url.query
    return Path(url.database) if on_disk and url.database else None


def _sqlite_engine(url: sa.URL, read_only: bool) -> sa.Engine:
    file = file_of(url)
    if read_only and "uri" in url.query:
        url = url.update_query_dict({"mode": "ro"})
    # Holding no connection between calls leaves nothing to close, but a database in memory must be held.
    pool = sa.NullPool if file else sa.StaticPool
    engine = sa.create_engine(url, connect_args={"timeout": SECONDS_FOR_A_LOCK}, poolclass=pool, hide_parameters=True)
    if read_only and file:

        @sa.event.listens_for(engine, "do_connect")
        def open_read_only(dialect: sa.Dialect, _: Any, __: Any, options: dict[str, Any]) -> Any:
            return dialect.connect(f"{file.absolute().as_uri()}?mode=ro", **options | {"uri": True})

    return engine


def _server_engine(url: sa.URL) -> sa.Engine:
    secrets = {key: value for key, value in url.query.items() if _SECRET.search(key)}  # An Engine prints its query.
    defaults = {"connect_timeout": str(_SECONDS_TO_CONNECT)}
    if url.get_driver_name() == "psycopg":
        defaults["client_encoding"] = "utf8"
    url = url.set(query={**defaults, **url.difference_update_query(secrets).query})
    return sa.create_engine(url, connect_args=secrets, poolclass=sa.NullPool, hide_parameters=True)


def _url(text: str, option: str) -> sa.URL:
    if not text:
        raise RulegenError("The name of the database is empty. Give a file or a URL with {option}.", option=option)
    if "://" not in text and not re.search(r"\w\w:.*@|(password|pwd) *=", text, re.IGNORECASE):
        return sa.URL.create("sqlite", database=os.path.expanduser(text))
    # A stray @ would make the rest of the password pass for the host.
    if text.startswith("sqlite") or not re.search(r"@.*@|\?\w+=.*@", text):
        with suppress(sa.exc.ArgumentError, ValueError):
            return sa.make_url(text)
    raise _malformed(option)


def _malformed(option: str) -> RulegenError:
    """A mistyped URL is never echoed: its password could be anywhere in it."""
    return RulegenError(
        "The URL of {option} is malformed. Write it as postgresql://user:password@host/name, "
        "with %40 for an @ in the password.",
        option=option,
    )
