"""Diagnosing a table where it is."""

from typing import Any

from rulegen.database.base import Base
from rulegen.db.connection import backend_of
from rulegen.db.naming import new_table_name
from rulegen.db.notes import note_of
from rulegen.db.ownership import CASES, RECORDS, find_table, is_reserved, require_table, standard_name
from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices


class Screening(Base):
    def diagnose_into(self, table: str, into: str, version: int | None = None) -> int:
        """Have the database copy a table of cases to a new one, with the diagnoses. Return the number of rows."""
        from rulegen.db.reading import headers_of
        from rulegen.export.programs.dialects import DIALECTS
        from rulegen.export.programs.fitted import FittedSql

        if is_reserved(into) or standard_name(into) in (CASES, RECORDS) or not into.strip():
            raise RulegenError("Diagnoses cannot go into '{table}'. Give --into another name.", table=into)
        program = self.rules(version).program()
        with self._transaction(writes=True) as connection:
            backend, cases = backend_of(connection), require_table(connection, table)
            if find_table(connection, into):
                raise RulegenError(
                    "{table} is there already, and rulegen will not replace it. Give --into a new name.", table=into
                )
            result = backend.quoted(new_table_name(connection, into, "--into"))
            dialect = DIALECTS[connection.dialect.name.replace("mariadb", "mysql")]
            headers = headers_of(connection, cases, note_of(connection, cases))
            sql = FittedSql(program, dialect, dialect.exactly(cases.schema, cases.name), headers)
            for setting in dialect.settings:
                backend.run(setting)
            # One statement, so that MySQL too makes the whole table or none.
            backend.run(f"CREATE TABLE {result}{backend.table_options.format(mark='')} AS\n{sql.query(backend.run)}")
            is_undecided = f"NULLIF({backend.quoted(sql.outputs['status'])} = 'undecided', FALSE)"
            counts: Any = backend.run(f"SELECT count(*), count({is_undecided}) FROM {result}").one()
        rows, undecided = counts
        if undecided:
            notices.warning(
                Message("Rows left undecided: {count}. Without --into, rulegen may decide more.", count=undecided)
            )
        return int(rows)
