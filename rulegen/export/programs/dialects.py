"""What differs between the databases: literals, names, and the few functions that read a cell.

A cell's text is always compared byte for byte, whatever the column's collation.
"""

import re
from collections.abc import Sequence

from rulegen.errors import RulegenError
from rulegen.export.programs.findings import regex_of

_MOST_ARGUMENTS = 50
_MOST_ROWS = 4000


class Dialect:
    """Standard SQL, as far as it goes."""

    real, whole, string = "DOUBLE PRECISION", "BIGINT", "TEXT"
    quote, unquotable = '"', "[\\0\\r\\n]"
    fence = ""  # It keeps the optimizer from copying a query's expressions into the next.
    compiles = False
    on_disk = ""  # a further column for the recursive query
    settings: tuple[str, ...] = ()  # that a large query needs

    def name(self, name: str) -> str:
        if re.search(self.unquotable, name):
            raise RulegenError("This SQL cannot hold the name '{name}'. Rename it.", name=name)
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def table(self, name: str) -> str:
        """A dot follows a schema. A part in double quotation marks is taken as it stands."""
        parts = re.findall(r'"((?:[^"]|"")+)"|([^.]+)', name)
        if not parts:
            raise RulegenError("Give --table the name of the table that holds the cases.")
        return ".".join(self.name(exact.replace('""', '"') or self._as_created(loose)) for exact, loose in parts)

    @staticmethod
    def exactly(*parts: str | None) -> str:
        """A name that `table` takes as it stands."""
        return ".".join(Dialect().name(part) for part in parts if part)

    def comment(self, line: str) -> str:
        return f"-- {line}".rstrip()

    def text(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def number(self, number: float | None) -> str:
        return f"CAST(NULL AS {self.real})" if number is None else repr(float(number))

    def threshold(self, number: float) -> str:
        """A number that must be right to the last bit."""
        return self.number(number)

    def rows(self, rows: Sequence[str]) -> str:
        return "VALUES\n" + ",\n".join(f"  ({row})" for row in rows)

    def as_text(self, cell: str) -> str:
        return f"CAST({cell} AS {self.string})"

    def folded(self, cell: str) -> str:
        return f"LOWER(TRIM({self.as_text(cell)}))"

    def as_key(self, folded: str) -> str:
        return folded

    def matches(self, text: str, globs: Sequence[str]) -> str:
        return f"{text} RLIKE {self.text(regex_of(globs))}"

    def is_number(self, cell: str) -> str:
        raise NotImplementedError

    def as_number(self, cell: str) -> str:
        """By way of its text, so that 37.8 in single precision stays 37.8."""
        return f"CAST({self.as_text(cell)} AS {self.real})"

    def greatest(self, terms: Sequence[str]) -> str:
        return f"GREATEST({', '.join(terms)})"

    def _as_created(self, table: str) -> str:
        return table


class Joining(Dialect):
    """One in which a recursive query weighs the incomplete patients, who are then found again by a signature."""

    def signature(self, cells: Sequence[str]) -> str:
        raise NotImplementedError

    def is_plain(self, cell: str) -> str:
        """Whether `plain` gives the finite number that the engine reads."""
        return f"{self.is_number(cell)} AND ABS({self.plain(cell)}) < 1e308"

    def plain(self, cell: str) -> str:
        return cell


class SQLite(Joining):
    real, fence = "REAL", "LIMIT -1 OFFSET 0"

    def text(self, text: str) -> str:
        """On one line, so that neither indenting nor another system's line ends change it."""
        literal, breaks = re.subn("[\r\n]", lambda found: f"' || char({ord(found[0])}) || '", super().text(text))
        return f"({literal})" if breaks else literal

    def rows(self, rows: Sequence[str]) -> str:
        """The planner's count of a long VALUES overflows, and it then builds no index. The limit corrects it."""
        if len(rows) <= _MOST_ROWS:
            return super().rows(rows)
        parts = (Dialect.rows(self, rows[i : i + _MOST_ROWS]) for i in range(0, len(rows), _MOST_ROWS))
        return "\nUNION ALL ".join(f"SELECT * FROM ({part})" for part in parts) + f"\nLIMIT {len(rows)}"

    def threshold(self, number: float) -> str:
        """SQLite can misread the last bit of a long literal, but it multiplies and divides exactly."""
        if round(number, 4) == number and abs(number) < 1e11:
            return repr(number)
        top, bottom = number.as_integer_ratio()
        spare = max(top.bit_length() - 53, 0)
        sign, bits = ("*", spare) if spare else ("/", bottom.bit_length() - 1)
        powers = "".join(f" {sign} {2 ** min(bits - done, 62)}" for done in range(0, bits, 62))
        return f"({top >> spare} * 1.0{powers} /* {number!r} */)"

    def as_text(self, cell: str) -> str:
        return f"CAST({cell} AS TEXT) COLLATE BINARY"

    def matches(self, text: str, globs: Sequence[str]) -> str:
        return joined(" OR ", [f"{text} GLOB {self.text(glob)}" for glob in globs])

    def is_number(self, cell: str) -> str:
        return f"typeof({cell}) IN ('integer', 'real')"

    def as_number(self, cell: str) -> str:
        return f"CAST({cell} AS REAL)"

    def greatest(self, terms: Sequence[str]) -> str:
        if len(terms) > _MOST_ARGUMENTS:
            terms = [self.greatest(terms[:_MOST_ARGUMENTS]), self.greatest(terms[_MOST_ARGUMENTS:])]
        return f"MAX({', '.join(terms)})" if terms[1:] else terms[0]

    def signature(self, cells: Sequence[str]) -> str:
        return joined(" || ',' || ", [f"quote({cell})" for cell in cells])


class PostgreSQL(Joining):
    fence, compiles = "OFFSET 0", True
    settings = ("SET LOCAL jit = off",)

    def text(self, text: str) -> str:
        """On one line, and whatever standard_conforming_strings is."""
        escaped, count = re.subn(r"[\\\r\n]", lambda found: f"\\x{ord(found[0]):02x}", text)
        return "E" * bool(count) + super().text(escaped)

    def number(self, number: float | None) -> str:
        """A bare literal would be a decimal, which is slow."""
        return "NULL::float8" if number is None else f"'{float(number)!r}'::float8"

    def as_text(self, cell: str) -> str:
        return f'{cell}::text COLLATE "C"'

    def matches(self, text: str, globs: Sequence[str]) -> str:
        return f"{text} ~ {self.text(regex_of(globs))}"

    def is_number(self, cell: str) -> str:
        return f"pg_typeof({cell}) IN ('float8', 'int8', 'int4', 'int2', 'numeric', 'float4')"

    def is_plain(self, cell: str) -> str:
        is_exact = f"pg_typeof({cell}) IN ('float8', 'int8', 'int4', 'int2', 'numeric')"
        return f"CASE WHEN {is_exact} THEN ABS({self.plain(cell)}) < {self.number(1e308)} END"

    def plain(self, cell: str) -> str:
        return f"{cell}::float8"

    def as_number(self, cell: str) -> str:
        return f"CASE WHEN pg_typeof({cell}) = 'float4'::regtype THEN {cell}::text::float8 ELSE {cell}::float8 END"

    def signature(self, cells: Sequence[str]) -> str:
        return f"sha256(record_send(ROW({', '.join(cells)})))"

    def _as_created(self, table: str) -> str:
        return table.lower() if table.isascii() and table.isidentifier() else table


class MySQL(Joining):
    real, whole, quote, fence = "DOUBLE", "SIGNED", "`", "LIMIT 18446744073709551615"
    # MariaDB can lose a row when a recursive query outgrows memory. One with a text column is on disk from the start.
    on_disk = ", CAST('' AS CHAR(70000)) AS on_disk"
    settings = (
        "SET @deep = 1 /*M! , max_recursive_iterations = 1000000 */ /*!80000 , cte_max_recursion_depth = 1000000 */",
    )

    def text(self, text: str) -> str:
        """Whatever the connection's character set, and whether or not sql_mode lets a backslash escape."""
        is_plain = text.isascii() and text.isprintable() and "\\" not in text and text
        return "_utf8mb4" + (super().text(text) if is_plain else f" X'{text.encode().hex()}'")

    def number(self, number: float | None) -> str:
        """Without an exponent it would be a decimal."""
        return "NULL" if number is None else re.sub(r"^[^e]*$", r"\g<0>e0", repr(float(number)))

    def rows(self, rows: Sequence[str]) -> str:
        """MySQL and MariaDB do not write VALUES alike."""
        return " UNION ALL\n".join(f"  SELECT {row}" for row in rows)

    def as_text(self, cell: str) -> str:
        return self.as_key(f"CONVERT({cell} USING utf8mb4)")

    def folded(self, cell: str) -> str:
        return f"LOWER(TRIM(CONVERT({cell} USING utf8mb4))) COLLATE utf8mb4_bin"

    def as_key(self, folded: str) -> str:
        return f"CAST({folded} AS BINARY)"

    def is_number(self, cell: str) -> str:
        return f"CHARSET({cell}) = 'binary'"

    def is_plain(self, cell: str) -> str:
        return f"{self.is_number(cell)} AND {cell} = {self.as_number(cell)}"

    def as_number(self, cell: str) -> str:
        return f"(CONCAT({cell}) + 0e0)"

    def signature(self, cells: Sequence[str]) -> str:
        return f"UNHEX(SHA2(CONCAT_WS(',', {', '.join(f'QUOTE({self.as_text(cell)})' for cell in cells)}), 256))"


class Spark(Dialect):
    """It replaces `${...}` anywhere in a query."""

    real, whole, string, quote = "DOUBLE", "INT", "STRING", "`"
    unquotable = Dialect.unquotable + r"|\$\{"

    def comment(self, line: str) -> str:
        """A backslash at the end would continue it."""
        return super().comment(line.replace("${", "$ {")) + " " * line.rstrip().endswith("\\")

    def text(self, text: str) -> str:
        return "'" + re.sub(r"[\\'$;\x00-\x1f]", lambda found: f"\\u{ord(found[0]):04X}", text) + "'"

    def number(self, number: float | None) -> str:
        return super().number(number) + "D" * (number is not None)

    def is_number(self, cell: str) -> str:
        return f"typeof({cell}) RLIKE '^(double|float|decimal|.*int$)'"


DIALECTS = {"sqlite": SQLite(), "postgresql": PostgreSQL(), "mysql": MySQL(), "spark": Spark()}


def joined(operator: str, terms: Sequence[str]) -> str:
    """In brackets by the dozen where there are many, since a long chain is a deep expression."""
    while len(terms) > _MOST_ARGUMENTS:
        terms = [f"({operator.join(terms[i : i + 12])})" for i in range(0, len(terms), 12)]
    return operator.join(terms)
