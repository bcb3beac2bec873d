"""Empty databases of each kind. Two environment variables name servers that the tests may do anything to."""

import os
import secrets
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa

SERVERS = {"postgresql": "RULEGEN_TEST_POSTGRESQL", "mariadb": "RULEGEN_TEST_MARIADB"}


def on(*kinds):
    return pytest.mark.parametrize("place", kinds, indirect=True)


everywhere, on_servers = on("sqlite", *SERVERS), on(*SERVERS)


class Place:
    def __init__(self, kind, url):
        self.kind, self.url = kind, url
        self.location = url.database if kind == "sqlite" else url.render_as_string(hide_password=False)
        options = {"client_encoding": "utf8"} if kind == "postgresql" else {}
        self.engine = sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT", connect_args=options)
        self._accounts = []

    def sql(self, statement, *parameters):
        """Names may be in double quotation marks, and parameters are `?`, on every kind of database."""
        if self.kind == "mariadb":
            statement = statement.replace('"', "`")
        if self.kind != "sqlite" and parameters:
            statement = statement.replace("?", "%s")
        with closing(self.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute(statement, *[parameters] if parameters else [])
            return list(cursor.fetchall()) if cursor.description else []

    def fill(self, table, columns, rows):
        """A table of the user's own making."""
        rows = [tuple(row) for row in rows]
        marks = f"({', '.join('?' * len(rows[0]))})"
        self.sql(f"CREATE TABLE {table} ({columns})")
        self.sql(f"INSERT INTO {table} VALUES {', '.join([marks] * len(rows))}", *(c for row in rows for c in row))

    def tables(self):
        return sorted(sa.inspect(self.engine).get_table_names())

    def dump(self):
        """A line for each table's definition and for each row."""
        with self.engine.connect() as connection:
            if self.kind == "sqlite":
                return list(connection.connection.iterdump())
            inspector, lines = sa.inspect(connection), []
            for table in sorted(inspector.get_table_names()):
                rows = connection.execute(sa.select(sa.text("*")).select_from(sa.table(table)))
                lines += [f"{table} {rows.keys()}", *sorted(f"{table} VALUES {row}" for row in rows)]
                lines += [f"{table} {check['name']}" for check in inspector.get_check_constraints(table)]
            return lines

    def reader(self, *tables):
        """The location of this database for someone who may only read it, or only those tables."""
        if self.kind == "sqlite":
            return f"sqlite:///file:{self.url.database}?mode=ro&uri=true"
        name, password = f"reader_{secrets.token_hex(6)}", f"rahasia{secrets.token_hex(6)}"
        is_mariadb = self.kind == "mariadb"
        self.sql(f"CREATE USER {name} {'IDENTIFIED BY' if is_mariadb else 'PASSWORD'} '{password}'")
        self._accounts.append(name)
        for what in tables or ["*" if is_mariadb else "ALL TABLES IN SCHEMA public"]:
            self.sql(f"GRANT SELECT ON {what} TO {name}")
        return self.url.set(username=name, password=password).render_as_string(hide_password=False)


@contextmanager
def fresh_place(kind, file="source.db", options=""):
    """`options` follow CREATE DATABASE. On MariaDB the default is latin1, as on many clinics' servers."""
    if kind == "sqlite":
        yield Place(kind, sa.URL.create("sqlite", database=file))
        return
    if not os.environ.get(SERVERS[kind]):
        (pytest.fail if os.environ.get("RULEGEN_TEST_NEEDS_SERVERS") else pytest.skip)(
            f"{SERVERS[kind]} does not give the URL of a server; .ci/servers starts one"
        )
    url, name = sa.make_url(os.environ[SERVERS[kind]]), f"test_rulegen_{secrets.token_hex(6)}"
    server = Place(kind, url.set(drivername="mysql+pymysql" if kind == "mariadb" else "postgresql+psycopg"))
    server.sql(f"CREATE DATABASE {name} {options or ('CHARACTER SET latin1' if kind == 'mariadb' else '')}")
    place = Place(kind, server.url.set(database=name))
    try:
        yield place
    finally:
        server.sql(f"DROP DATABASE {name} {'(FORCE)' if kind == 'postgresql' else ''}")
        for account in place._accounts:
            server.sql(f"DROP USER {account}")


def cells(frame):
    return {name: column.astype(object).where(column.notna(), None).tolist() for name, column in frame.items()}
