"""Names, text and patterns as CLIPS writes them."""

import re
import unicodedata
from typing import Any

from rulegen.errors import RulegenError
from rulegen.export.programs.findings import Finding, Test
from rulegen.export.programs.program import Premise, Program

_MOST_ORDERED = 19_000  # Salience runs from -10000 to 10000.
_RESERVED = ("id", "and", "or", "not", "test", "exists", "forall", "logical", "declare", "object")


def fields_of(program: Program) -> dict[str, Any]:
    if program.is_list and len(program.rules) + len(program.stages) > _MOST_ORDERED:
        raise RulegenError(
            "CLIPS cannot keep more than {most} rules in order. Choose another format.", most=_MOST_ORDERED
        )
    slots = _slots(program.findings)

    def pattern(premise: Premise) -> list[str]:
        """For a list, an unknown value passes too, unless what stands in for it fails."""
        constraints = []
        for finding in dict.fromkeys(test.finding for test in premise.tests):
            tests, variable = [test for test in premise.tests if test.finding is finding], f"?v{finding.place}"
            may_be_nil = program.is_list and all(test.if_unknown is not False for test in tests)
            choices = ["nil"] * may_be_nil + _choices(tests, variable)
            constraints.append(f"({slots[finding]} {variable}&{'|'.join(choices) or 'impossible'})")
        return constraints

    return {"slots": slots, "string": string, "pattern": pattern}


def string(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def _choices(tests: list[Test], variable: str) -> list[str]:
    if tests[0].op == "in":
        others = [set(test.values) for test in tests[1:]]
        return [string(value) for value in tests[0].values if all(value in each for each in others)]
    return ["&".join([f":(floatp {variable})", *(f":({test.op} {variable} {test.number!r})" for test in tests)])]


def _slots(findings: list[Finding]) -> dict[Finding, str]:
    """A slot's name is a symbol. Names that are one already go first, so that they stay as they are."""
    slots, taken = {}, set(_RESERVED)
    for finding in sorted(findings, key=lambda finding: _symbol(finding.name) != finding.name):
        slot = _symbol(finding.name)
        while slot in taken:
            slot += "_"
        slots[finding] = slot
        taken.add(slot)
    return slots


def _symbol(name: str) -> str:
    plain = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
    return plain if plain[:1].isalpha() else f"x{plain}"
