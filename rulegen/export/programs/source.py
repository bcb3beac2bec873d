"""Copies definitions out of rulegen's own source, with all that they need, so that no second matcher is written."""

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from typing import NamedTuple


class Copy(NamedTuple):
    imports: list[str]
    definitions: str
    messages: list[str]  # the English templates in them


class _Module(NamedTuple):
    lines: list[str]
    statements: dict[str, ast.stmt]  # by each name that they bind


def copy_of(wanted: Iterable[tuple[str, str]], supplied: Collection[str]) -> Copy:
    """`wanted` are modules with a name in each. What is `supplied` is left out."""
    waiting, imports = list(wanted), defaultdict[str, set[str]](set)
    chosen, uses = defaultdict[str, set[ast.stmt]](set), defaultdict[str, set[str]](set)
    while waiting:
        module, name = waiting.pop()
        statement = _parsed(module).statements.get(name)
        if statement is None or name in supplied or statement in chosen[module]:
            continue
        if isinstance(statement, ast.Import):
            imports[""].add(name)
        elif isinstance(statement, ast.ImportFrom) and (origin := str(statement.module)).startswith("rulegen."):
            waiting.append((origin, name))
            uses[module].add(origin)
        elif isinstance(statement, ast.ImportFrom):
            imports[origin].add(name)
        else:
            chosen[module].add(statement)
            waiting += [(module, node.id) for node in ast.walk(statement) if isinstance(node, ast.Name)]
    order = TopologicalSorter({module: sorted(uses[module]) for module in sorted(chosen)}).static_order()
    statements = [(module, each) for module in order for each in sorted(chosen[module], key=lambda s: s.lineno)]
    calls = (node for _, each in statements for node in ast.walk(each) if isinstance(node, ast.Call) and node.args)
    said = (call.args[0] for call in calls if ast.unparse(call.func) in ("Message", "RulegenError"))
    return Copy(
        [f"import {name}" for name in sorted(imports.pop("", ()))]
        + [f"from {origin} import {', '.join(sorted(names))}" for origin, names in sorted(imports.items())],
        re.sub(r"\n{3,}", "\n\n\n", "\n".join(_text(module, each) for module, each in statements)).strip(),
        sorted({str(each.value) for each in said if isinstance(each, ast.Constant)}),
    )


@cache
def _parsed(module: str) -> _Module:
    source = inspect.getsource(import_module(module))
    return _Module(source.split("\n"), {name: each for each in ast.parse(source).body for name in _bound(each)})


def _bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name for alias in statement.names]
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    targets = [statement.target] if isinstance(statement, ast.AnnAssign) else getattr(statement, "targets", [])
    return [node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]


def _text(module: str, statement: ast.stmt) -> str:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    text = "\n".join(_parsed(module).lines[first - 1 : statement.end_lineno])
    return f"\n\n{text}\n\n" if isinstance(statement, ast.FunctionDef | ast.ClassDef) else text
