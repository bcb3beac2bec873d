"""Rules as text, exported or written by hand in either language, to their parts."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from rulegen.errors import RulegenError
from rulegen.language import Message

_QUOTED = r'"(?:[^"\\]|\\.)*"|“[^“”]*”'
_IF = "if|jika|kalau|bila|apabila"
_ELSE = r"else|otherwise|selain itu|selainnya|(?:jika|kalau|bila) tidak(?=,|\s+maka\b)"
_HEADING = re.compile(
    rf"(?:(?:rule|aturan|r) ?\d+\b|\d+[.)])(?:\s*(?P<bracket>\([^()]*\))(?:(?!\b(?:{_IF})\b).)*|[\s:.]*)", re.IGNORECASE
)
_FIGURES = re.compile(r"(\d|no|tanpa) (cases?|kasus)\b")
_IN_WORDS = {
    ">=": "(?:lebih (?:besar )?dari (?:atau )?sama dengan|tidak kurang dari|minimal|(?:is )?at least)",
    "<=": "(?:kurang dari (?:atau )?sama dengan|tidak lebih dari|maksimal|(?:is )?at most)",
    ">": "(?:lebih (?:besar )?dari|di ?atas|(?:is )?(?:(?:more|greater) than|above|over))",
    "<": "(?:(?:kurang|lebih kecil) dari|di ?bawah|(?:is )?(?:less than|below|under))",
}
_KEYWORD = re.compile(
    rf"(?:(?P<else>{_ELSE})|(?P<if>{_IF})|(?P<and>and|dan)|(?P<then>then|maka))\b[\s,:]*", re.IGNORECASE
)
_NEXT_RULE = re.compile(rf"(?:[,;.]|(?! otherwise))\s+(?=(?:(?P<else>{_ELSE})|{_IF})\b)", re.IGNORECASE)
_OPERATOR = re.compile(r"\s*(<=|>=|=<|=>|!=|<>|==|[=<>≤≥≠])\s*|\s+(not in|in)\s*(?=\{)", re.IGNORECASE)
_SPELLINGS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "==": "=", "!=": "not in", "<>": "not in", "≠": "not in"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ANYONE = ("(any patient)", "(semua pasien)")
_HELD = "\0"  # brackets the number of a quoted text while a line is taken apart


class Quoted(str):
    """Text in quotation marks, which is meant as it stands."""


class Clause(NamedTuple):
    line: int
    name: str
    op: str | None  # None for a bare word, such as a diagnosis
    values: tuple[str, ...] = ()


_Part = tuple[str, list[Clause]]


@dataclass
class Written:
    line: int
    was_exported: bool  # so its numbers have a decimal point and no thousands mark
    clauses: list[Clause] = field(default_factory=list)
    conclusion: Clause | None = None


def mistake(line: int, problem: Message) -> RulegenError:
    return RulegenError("Line {line}: {problem}", line=line, problem=problem)


def distinct_clauses(rules: Iterable[Written]) -> list[Clause]:
    return list(dict.fromkeys(chain.from_iterable(rule.clauses for rule in rules)))


def version_named(text: str) -> int | None:
    match = re.search(r"^[^\S\n]*# Versi(?:on)? (\d{1,9}):", text, re.MULTILINE)
    return int(match[1]) if match else None


def parse(text: str) -> list[Written]:
    rules, was_exported, carried = list[Written](), False, ""
    repeated: dict[str, list[_Part]] = {}  # An export has few distinct lines. Each is known by its first number.
    for number, typed in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        is_in_a_rule = bool(rules) and rules[-1].conclusion is None and rules[-1].was_exported
        if (parts := repeated.get(typed) if was_exported or is_in_a_rule else None) is None:
            line = _Line(number, typed)
            if heading := _HEADING.match(line.text):
                was_exported, line.text = bool(_FIGURES.search(heading["bracket"] or "")), line.text[heading.end() :]
            if is_by_hand := not (was_exported or is_in_a_rule):
                carried = line.loosen(carried)
            parts = line.parts()
            if not (is_by_hand or heading):
                repeated[typed] = parts
        for role, clauses in parts:
            is_open = bool(rules) and rules[-1].conclusion is None
            starts_a_rule = role in ("if", "else")
            if is_open and starts_a_rule:
                raise mistake(number, Message("The rule before this one has no THEN."))
            if not is_open and not starts_a_rule:
                raise mistake(number, Message("IF must come first."))
            if not is_open:
                rules.append(Written(number, was_exported))
                was_exported = False
            if role in ("then", "else"):
                rules[-1].conclusion = clauses[0]
            else:
                rules[-1].clauses += clauses
    if not rules:
        raise RulegenError("There is no rule in the text. Write each as: IF A = x AND B = y THEN Diagnosis")
    if rules[-1].conclusion is None:
        raise mistake(rules[-1].line, Message("This rule has no THEN."))
    return rules


def exported_clause(text: str) -> Clause:
    """One condition or conclusion, as an export writes it."""
    line = _Line(0, text)
    return line.clauses(line.text)[0]


class _Line:
    def __init__(self, number: int, typed: str) -> None:
        self.number, self._held, self._is_loose = number, list[str](), False
        bare = re.sub(f'{_QUOTED}|(?P<stray>["“”])|(?:^|(?<=\\s))#.*', self._hold, typed.replace(_HELD, ""))
        # The patterns are slow on a longer gap. An export quotes one.
        self.text = re.sub(r"\s{20,}", " ", bare).strip()

    def loosen(self, carried: str) -> str:
        """Allow what people type and no export has. An AND that ends a line is carried over to the next."""
        if not self.text:
            return carried
        self._is_loose = True
        text = re.sub(
            r"(?<!\w)['\N{LEFT SINGLE QUOTATION MARK}](.*?)['\N{RIGHT SINGLE QUOTATION MARK}](?!\w)",
            self._hold,
            self.text,
        )
        text = text if _KEYWORD.match(text) else carried + text
        self.text, dangles = re.subn(r",?\s+(and|dan)$", "", text.rstrip(",;. "), flags=re.IGNORECASE)
        return "and " * dangles

    def parts(self) -> list[_Part]:
        """Each keyword's role with what follows it. Whole rules may stand on one line."""
        to_last_then, parts = re.match(r".*\b(then|maka)\b", self.text, re.IGNORECASE), []
        self._last_conclusion = len(self.text) - (to_last_then.end() if to_last_then else 0)  # its length
        while self.text:
            text, self.text = self.text, ""
            parts += self._parts_of_a_rule(text)
        return [
            (role, [self.conclusion(rest)] if role in ("then", "else") else self.clauses(rest)) for role, rest in parts
        ]

    def _parts_of_a_rule(self, text: str) -> list[tuple[str, str]]:
        if not (keyword := _KEYWORD.match(text)):
            raise mistake(self.number, Message("A line must start with IF, AND or THEN (JIKA, DAN, MAKA), or with #."))
        role, rest = str(keyword.lastgroup), text[keyword.end() :]
        if role == "else":
            rest = re.sub(r"^(then|maka)\s+", "", rest, flags=re.IGNORECASE)
        if role in ("then", "else"):
            return self._ending(role, rest)
        premise, *conclusion = re.split(r",?\s+(?:then|maka)\s+", rest, maxsplit=1, flags=re.IGNORECASE)
        conditions = re.split(r",?\s+(?:and|dan)\s+", premise, flags=re.IGNORECASE)
        return [
            (role, conditions[0]),
            *(("and", each) for each in conditions[1:]),
            *(self._ending("then", *conclusion) if conclusion else ()),
        ]

    def _ending(self, role: str, text: str) -> list[tuple[str, str]]:
        """A conclusion. Any rule that follows it on the line is left in `self.text`."""
        if not self._is_loose:
            return [(role, text)]
        if role == "else" and re.match(rf"({_IF})\s", text, re.IGNORECASE):
            self.text = text
            return []
        for more in _NEXT_RULE.finditer(text):
            if more["else"] or len(text) - more.end() > self._last_conclusion:
                text, self.text = text[: more.start()], text[more.end() :]
                break
        return [(role, text)]

    def clauses(self, text: str) -> list[Clause]:
        if text in _ANYONE:
            return []
        text = _in_signs(text) if self._is_loose else text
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
        values = listed[1].split(",") if listed else terms[1:]
        if bool(listed) != (pieces[1].lower() in ("in", "not in")) or not all(map(str.strip, values)):
            raise mistake(self.number, Message("Write a list as in: Daerah in {{Desa, Kota}}"))
        return [Clause(self.number, self._text(terms[0]), ops[0], tuple(map(self._text, values)))]

    def conclusion(self, text: str) -> Clause:
        if self._is_loose and re.search(r"\s(then|maka)\s", text, re.IGNORECASE):
            raise mistake(self.number, Message("Write a conclusion as in: THEN DBD, or THEN Dehidrasi = Ya"))
        if self._is_loose:
            text = re.sub(
                r"^(\w*diagnos\w+|penyakit\w*|disease)(\s*:|\s+(adalah|is)\s)", r"\1=", text, flags=re.IGNORECASE
            )
        name, equals, value = text.partition("=")
        if not name.strip() or (equals and (not value.strip() or "=" in value or name[-1] in "<>!")):
            raise mistake(self.number, Message("Write a conclusion as in: THEN DBD, or THEN Dehidrasi = Ya"))
        return Clause(self.number, self._text(name), equals or None, (self._text(value),) if equals else ())

    def _hold(self, match: re.Match[str]) -> str:
        quoted = match[0]
        if match.lastgroup == "stray":
            raise mistake(self.number, Message("A quotation mark is not closed."))
        if quoted.startswith("#"):
            return ""
        try:
            self._held.append(json.loads(quoted, strict=False) if quoted[0] == '"' else quoted[1:-1])
        except ValueError:
            self._held.append(quoted[1:-1])
        return f"{_HELD}{len(self._held) - 1}{_HELD}"

    def _text(self, piece: str) -> str:
        text = re.sub(f"{_HELD}(\\d+){_HELD}", lambda match: self._held[int(match[1])], piece.strip())
        return Quoted(text) if re.fullmatch(f"{_HELD}\\d+{_HELD}", piece.strip()) else text


def _in_signs(condition: str) -> str:
    """Without brackets that only group, and with signs for words such as `lebih dari`."""
    unclosed = condition.count("(") - condition.count(")")
    while condition.startswith("(") and (unclosed > 0 or condition.endswith(")")):
        if unclosed > 0:
            condition, unclosed = condition[1:].strip(), unclosed - 1
        else:
            condition = condition[1:-1].strip()
    while condition.endswith(")") and unclosed < 0:
        condition, unclosed = condition[:-1].strip(), unclosed + 1
    if _OPERATOR.search(condition):
        return condition
    for sign, words in _IN_WORDS.items():
        condition = re.sub(rf"\s{words}\s+(?=-?\d)", sign, condition, count=1, flags=re.IGNORECASE)
    if _OPERATOR.search(condition):
        return condition
    condition = re.sub(r"\s(is not|bukan|tidak sama dengan)\s", "!=", condition, count=1, flags=re.IGNORECASE)
    return re.sub(r":|\s(adalah|is|sama dengan)\s", "=", condition, count=1, flags=re.IGNORECASE)
