"""Rules as text, exported or written by hand in either language, to their parts."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rulegen.errors import RulegenError
from rulegen.language import Message

_QUOTED = r'"(?:[^"\\]|\\.)*"|“[^“”]*”'
_HEADING = re.compile(r"(?:(?:rule|aturan|r) ?\d+\b|\d+[.)])(?P<figures> \(.*)?[\s:.]*", re.IGNORECASE)
_KEYWORD = re.compile(
    r"(if|jika|kalau|bila|apabila|and|dan|then|maka|else|selain itu|selainnya)\b[\s,:]*", re.IGNORECASE
)
_ROLES = dict.fromkeys(["and", "dan"], "and") | dict.fromkeys(["then", "maka"], "then")
_ROLES |= dict.fromkeys(["else", "selain itu", "selainnya"], "else")
_OPERATOR = re.compile(r"\s*(<=|>=|=<|=>|!=|<>|==|[=<>≤≥≠])\s*|\s+(not in|in)\s*(?=\{)", re.IGNORECASE)
_SPELLINGS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "==": "=", "!=": "not in", "<>": "not in", "≠": "not in"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ANYONE = ("(any patient)", "(semua pasien)")
_HELD = "\0"  # brackets the number of a quoted text while a line is taken apart


class Clause(NamedTuple):
    line: int
    name: str
    op: str | None  # None for a bare word, such as a diagnosis
    values: tuple[str, ...] = ()


@dataclass
class Written:
    line: int
    was_exported: bool  # so its numbers have a decimal point and no thousands mark
    clauses: list[Clause] = field(default_factory=list)
    conclusion: Clause | None = None


def mistake(line: int, problem: Message) -> RulegenError:
    return RulegenError("Line {line}: {problem}", line=line, problem=problem)


def version_named(text: str) -> int | None:
    match = re.search(r"^\s*# Versi(?:on)? (\d{1,9}):", text, re.MULTILINE)
    return int(match[1]) if match else None


def parse(text: str) -> list[Written]:
    rules, was_exported = list[Written](), False
    for number, typed in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = _Line(number, typed)
        if heading := _HEADING.match(line.text):
            was_exported, line.text = bool(heading["figures"]), line.text[heading.end() :]
        for role, rest in line.parts():
            is_open = bool(rules) and rules[-1].conclusion is None
            if is_open == (role in ("if", "else")):
                problem = (
                    Message("The rule before this one has no THEN.") if is_open else Message("IF must come first.")
                )
                raise mistake(number, problem)
            if not is_open:
                rules.append(Written(number, was_exported))
                was_exported = False
            if role in ("then", "else"):
                rules[-1].conclusion = line.conclusion(rest)
            elif rest not in _ANYONE:
                rules[-1].clauses += line.clauses(rest)
    if not rules:
        raise RulegenError("There is no rule in the text. Write each as: IF A = x AND B = y THEN Diagnosis")
    if rules[-1].conclusion is None:
        raise mistake(rules[-1].line, Message("This rule has no THEN."))
    return rules


class _Line:
    def __init__(self, number: int, typed: str) -> None:
        self.number, self._held = number, list[str]()
        bare = re.sub(f"{_QUOTED}|(?:^|(?<=\\s))#.*", self._hold, typed.replace(_HELD, ""))
        self.text = bare.strip()
        if re.search('["“”]', self.text):
            raise mistake(number, Message("A quotation mark is not closed."))

    def parts(self) -> list[tuple[str, str]]:
        """Each keyword's role with the text after it. A whole rule may stand on one line."""
        if not self.text:
            return []
        if not (keyword := _KEYWORD.match(self.text)):
            raise mistake(self.number, Message("A line must start with IF, AND or THEN (JIKA, DAN, MAKA), or with #."))
        role, rest = _ROLES.get(keyword[1].lower(), "if"), self.text[keyword.end() :]
        if role == "else":
            return [(role, re.sub(r"^(then|maka)\s+", "", rest, flags=re.IGNORECASE))]
        if role == "then":
            return [(role, rest)]
        premise, *conclusion = re.split(r",?\s+(?:then|maka)\s+", rest, maxsplit=1, flags=re.IGNORECASE)
        conditions = re.split(r",?\s+(?:and|dan)\s+", premise, flags=re.IGNORECASE)
        return [
            (role, conditions[0]),
            *(("and", each) for each in conditions[1:]),
            *(("then", each) for each in conclusion),
        ]

    def clauses(self, text: str) -> list[Clause]:
        if re.search(r"\s(or|atau)\s", text, re.IGNORECASE):
            raise mistake(self.number, Message("For OR, write two rules, or a list as in: Daerah in {{Desa, Kota}}"))
        pieces = [piece for piece in _OPERATOR.split(text) if piece is not None]
        terms, ops = pieces[::2], [_SPELLINGS.get(op, op.lower()) for op in pieces[1::2]]
        is_range = len(ops) == 2 and ops[0][0] == ops[1][0] and ops[0] in _MIRRORED
        if not all(map(str.strip, terms)) or (len(ops) > 1 and not is_range):
            raise mistake(self.number, Message("Write a condition as in: Demam = Ya, Suhu > 38, or 30 < Umur <= 50"))
        if is_range:
            low, name, high = map(self._text, terms)
            return [Clause(self.number, name, _MIRRORED[ops[0]], (low,)), Clause(self.number, name, ops[1], (high,))]
        if not ops:
            return [Clause(self.number, self._text(text), None)]
        listed = re.fullmatch(r"\{(.*)\}", terms[1].strip())
        if bool(listed) != (pieces[1].lower() in ("in", "not in")) or (
            listed and not all(map(str.strip, listed[1].split(",")))
        ):
            raise mistake(self.number, Message("Write a list as in: Daerah in {{Desa, Kota}}"))
        values = listed[1].split(",") if listed else terms[1:]
        return [Clause(self.number, self._text(terms[0]), ops[0], tuple(map(self._text, values)))]

    def conclusion(self, text: str) -> Clause:
        name, equals, value = text.partition("=")
        if not name.strip() or (equals and (not value.strip() or "=" in value or name[-1] in "<>!")):
            raise mistake(self.number, Message("Write a conclusion as in: THEN DBD, or THEN Dehidrasi = Ya"))
        return Clause(self.number, self._text(name), equals or None, (self._text(value),) if equals else ())

    def _hold(self, match: re.Match[str]) -> str:
        quoted = match[0]
        if quoted.startswith("#"):
            return ""
        try:
            self._held.append(json.loads(quoted, strict=False) if quoted[0] == '"' else quoted[1:-1])
        except ValueError:
            self._held.append(quoted[1:-1])
        return f"{_HELD}{len(self._held) - 1}{_HELD}"

    def _text(self, piece: str) -> str:
        return re.sub(f"{_HELD}(\\d+){_HELD}", lambda match: self._held[int(match[1])], piece.strip())
