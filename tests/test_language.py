import ast
from importlib.resources import files
from pathlib import Path
from string import Formatter

import jinja2.ext

import rulegen
from rulegen.language import Message, translations


def templates_in_source():
    calls = (
        node
        for path in sorted(Path(rulegen.__file__).parent.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("Message", "RulegenError")
    )
    in_python = [call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)]
    pages = Path(str(files("rulegen.templates"))).rglob("*.jinja")
    trees = (jinja2.Environment().parse(page.read_text(encoding="utf-8")) for page in pages)
    in_pages = (found for tree in trees for _, _, found in jinja2.ext.extract_from_ast(tree, ["Message"], False))
    return in_python + [found[0] for found in in_pages]


def fields_of(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_message_has_an_indonesian_one_and_none_is_left_over():
    assert set(translations("id")) == set(templates_in_source())


def test_a_translation_has_the_fields_of_its_message():
    for english, indonesian in translations("id").items():
        assert fields_of(indonesian) == fields_of(english), english


def test_counts_take_the_right_noun():
    assert [str(Message("{count:case/cases}", count=n)) for n in (1, 2)] == ["1 case", "2 cases"]
    assert Message("{count:case/cases}", count=2).render("id") == "2 kasus"


def test_a_users_text_is_neither_a_template_nor_a_terminal_command():
    assert str(Message("Wrote {path}.", path="{path}\x1b[2J\n")) == r"Wrote {path}\x1b[2J\n."
