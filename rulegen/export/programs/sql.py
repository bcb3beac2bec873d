"""The expressions from which the templates build a query.

`k` is the table of cases. A patient whose way through the rules meets only exact values is decided by one CASE on
its cells. Only the others are *read*: each finding becomes a value `v<place>`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

from rulegen.export.programs.dialects import Dialect, Joining, joined
from rulegen.export.programs.findings import ODD_NUMBERS, UNREAD, Finding, Test
from rulegen.export.programs.program import Premise, Program, Stage
from rulegen.export.programs.walk import Walk

Arm = tuple[str, str]
Value = Callable[[Finding], str]

_MOST_TESTS_ON_CELLS = 2000  # A longer list is written only once, on the values, to keep within a server's packet.


class Sql:
    def __init__(self, program: Program, dialect: Dialect) -> None:
        self.program, self.dialect, self.outputs = program, dialect, program.outputs
        self._concluded = {stage.finding for stage in program.stages}
        self._holds = cache(self._on_cell)  # A large tree has the same tests many times.

    def source(self, table: str) -> str:
        """A natural join supplies a concluded attribute as NULL, unless the table has it."""
        blank = self.dialect.as_text("NULL") if isinstance(self.dialect, Joining) else "CAST(NULL AS STRING)"
        absent = ", ".join(f"{blank} AS {self.cell(stage.finding)}" for stage in self.program.stages)
        return f"{self.dialect.table(table)} k" + (absent and f" NATURAL LEFT JOIN (SELECT {absent}) rulegen_absent")

    def cell(self, finding: Finding) -> str:
        name = self.dialect.name(finding.name)
        return name if finding in self._concluded else f"k.{name}"

    def read(self, finding: Finding) -> str:
        if not finding.values:
            return self._number(finding, [], self.dialect.as_number(self.cell(finding)))
        dialect, cell = self.dialect, self.cell(finding)
        folded = dialect.folded(cell)
        keys = dialect.as_key(folded)
        spellings = [(f"{keys} IN ({self._texts(texts)})", _code(code)) for code, texts in finding.folded.items()]
        if finding.bands:
            bands = [(self._passes(t, dialect.as_number(cell)), _code(code)) for t, code in finding.bands]
            rest = self._number(finding, spellings, case(bands))
        else:
            odd = dialect.matches(folded, finding.odd_words), str(UNREAD)
            rest = case([(f"{cell} IS NULL", _code(finding.blank)), *spellings, odd], _code(finding.other_word))
        exact = [(dialect.text(value), str(code)) for value, code in finding.exact.items()]
        return case(exact, rest, dialect.as_text(cell))

    def conclude(self, stage: Stage, value: Value) -> str:
        arms = []
        for code, run in stage.runs:
            fits = f"({joined(' OR ', [self.fits(premise, value) for premise in run])})"
            arms += [(fits, str(code)), (f"{fits} IS NULL", "NULL")]
        return f"COALESCE({value(stage.finding)}, {case(arms)})"

    def fits(self, premise: Premise, value: Value) -> str:
        """True, false, or NULL if that is open."""
        return _all(self._passes(test, self.filled(test.finding, value)) for test in premise.tests)

    def filled(self, finding: Finding, value: Value) -> str:
        fill = finding.fill
        return value(finding) if fill is None else f"COALESCE({value(finding)}, {self.dialect.threshold(fill)})"

    def first_fit(self, value: Value) -> str:
        """The node of a list's answer, or NULL."""
        arms = [
            (
                f"{self.fits(premise, value)} IS NOT FALSE",
                _only_if([f"{value(finding)} IS NOT NULL" for finding in premise.may_be_open], premise.node),
            )
            for premise in self.program.premises
        ]
        return case(arms, str(self.program.no_rule))

    def may_walk(self, value: Value) -> str:
        return _all(f"{self.fits(premise, value)} IS FALSE" for premise in self.program.foreign)

    def is_usable(self, value: Value) -> str:
        are_read = [f"({value(finding)} = {UNREAD}) IS NOT TRUE" for finding in self.program.findings]
        return _all([*are_read, *(f"{value(finding)} IS NOT NULL" for finding in self.program.must_be_known)])

    def is_filled(self, value: Value) -> str:
        return _any(f"{value(finding)} IS NULL" for finding in self.program.filled)

    def steps(self, walk: Walk) -> str:
        """The rows of a table. These and the votes are too many for a template to write quickly."""
        number, threshold = self.dialect.number, cache(self.dialect.threshold)
        rows = [
            f"{s.route}, {number(s.share)}, {s.doubt}, {s.node}, {s.place}, {threshold(s.threshold)}, {s.first_route}"
            for s in walk.steps
        ]
        return self.dialect.rows(rows)

    def votes(self, classes: range) -> str:
        program, number, rows = self.program, self.dialect.number, []
        tables = [program.probabilities, program.merits] if program.merits else [program.probabilities]
        for node, label, confidence, status, rule in program.answers.values():
            head = node, label, number(-1 if confidence is None else confidence), rule or 0, int(status == "weak")
            rows.append(", ".join([*map(str, head), *(number(table[node][c]) for c in classes for table in tables)]))
        return self.dialect.rows(rows)

    @cached_property
    def signature(self) -> str:
        assert isinstance(self.dialect, Joining)
        return self.dialect.signature(list(map(self.cell, self.program.findings)))

    @cached_property
    def exact_node(self) -> str:
        """The node of the answer if the cells as they stand settle it, or NULL."""
        program = self.program
        doubts = [self._is_odd(finding) for finding in program.findings if not finding.values]
        doubts += [f"({self._holds(f.among(range(len(f.values))))}) IS NOT TRUE" for f in program.filled if f.values]
        doubts += [f"{self.cell(finding)} IS NULL" for finding in program.filled if not finding.values]
        arms = [(doubt, "NULL") for doubt in doubts]
        if program.walk:
            arms += [(self._may_fit(premise), "NULL") for premise in program.foreign]
            return self._descend(program.walk, 0, arms)
        if sum(len(premise.tests) for premise in program.premises) > _MOST_TESTS_ON_CELLS:
            return "NULLIF(0, 0)"
        arms += [(self._may_fit(p), _only_if(list(map(self._holds, p.tests)), p.node)) for p in program.premises]
        return case(arms, str(program.no_rule))

    def _descend(self, walk: Walk, node: int, arms: list[Arm]) -> str:
        """Each test's largest branch goes on in the same CASE, so that nesting grows only with the log of the size."""
        while not walk.is_leaf(node):
            branches = walk.branches(node)
            node = max(branches, key=walk.sizes.__getitem__)
            onward = branches.pop(node)
            arms += [(self._holds(test), self._descend(walk, child, [])) for child, test in branches.items()]
            is_lost = f"({self._holds(onward)}) IS NOT TRUE" if onward.codes else f"{self.cell(onward.finding)} IS NULL"
            arms.append((is_lost, "NULL"))
        answer = self.program.answers.get(walk.node_of[node])
        return case(arms, f"{answer.node} /* rule {answer.rule} */" if answer else "NULL")

    def _may_fit(self, premise: Premise) -> str:
        return f"{_any(self._holds(test.opposite) for test in premise.tests)} IS NOT TRUE"

    def _on_cell(self, test: Test) -> str:
        """On a cell as it stands. Neither a test nor its opposite holds for a spelling that must be read."""
        assert isinstance(self.dialect, Joining)
        cell, codes = self.cell(test.finding), set(test.codes)
        if test.op != "in":
            return self._passes(test, self.dialect.plain(cell))
        spellings = [self.dialect.text(value) for value, code in test.finding.exact.items() if code in codes]
        return _among(self.dialect.as_text(cell), spellings)

    def _is_odd(self, finding: Finding) -> str:
        assert isinstance(self.dialect, Joining)
        cell = self.cell(finding)
        is_replaced = [self._is_replaced(finding)] if finding.replaced_numbers else []
        return " OR ".join([f"{cell} IS NOT NULL AND ({self.dialect.is_plain(cell)}) IS NOT TRUE", *is_replaced])

    def _is_replaced(self, finding: Finding) -> str:
        numbers = list(map(self.dialect.threshold, finding.replaced_numbers))
        return _among(self.dialect.as_number(self.cell(finding)), numbers)

    def _passes(self, test: Test, value: str) -> str:
        if test.op == "in":
            return _among(value, list(map(str, test.codes)))
        return f"{value} {test.op} {self.dialect.threshold(test.number)}"

    def _number(self, finding: Finding, spellings: list[Arm], value: str) -> str:
        dialect, cell = self.dialect, self.cell(finding)
        folded, replaced = dialect.folded(cell), [(self._is_replaced(finding), str(UNREAD))]
        is_finite = f"ABS({dialect.as_number(cell)}) < {dialect.number(1e308)}"
        number = case([*replaced * bool(finding.replaced_numbers), (is_finite, value)])
        arms = [(f"{cell} IS NULL", "NULL"), (dialect.is_number(cell), number), *spellings]
        arms += [(_among(dialect.as_key(folded), list(map(dialect.text, finding.voids))), "NULL")]
        return case([*arms, (f"{folded} = '' OR {dialect.matches(folded, ODD_NUMBERS)}", str(UNREAD))], number)

    def _texts(self, texts: Iterable[str]) -> str:
        return ", ".join(map(self.dialect.text, texts))


def case(arms: Sequence[Arm], otherwise: str = "NULL", subject: str = "") -> str:
    if not arms:
        return otherwise
    lines = [f"WHEN {condition} THEN {result}" for condition, result in arms]
    lines += [f"ELSE {otherwise}"] * (otherwise != "NULL")
    if len(arms) == 1:
        return " ".join([f"CASE {subject}".strip(), *lines, "END"])
    return "\n  ".join([f"CASE {subject}".strip(), *(line.replace("\n", "\n  ") for line in lines)]) + "\nEND"


def _only_if(conditions: list[str], node: int) -> str:
    return case([(_all(conditions), str(node))]) if conditions else str(node)


def _all(conditions: Iterable[str]) -> str:
    return f"({joined(' AND ', list(conditions)) or '1 = 1'})"


def _any(conditions: Iterable[str]) -> str:
    return f"({joined(' OR ', list(conditions)) or '1 = 0'})"


def _among(value: str, choices: list[str]) -> str:
    """With no choices it is false, but still NULL for an unknown value."""
    if not choices:
        return f"{value} <> {value}"
    return f"{value} IN ({', '.join(choices)})" if choices[1:] else f"{value} = {choices[0]}"


def _code(code: int | None) -> str:
    return "NULL" if code is None else str(code)
