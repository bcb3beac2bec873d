import json
import pickle
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pygraphviz
import pytest
from support import AWKWARD, KINDS, TARGET, awkward_cases, cases_for, random_cases, random_patients

import rulegen
from rulegen.language import printable

SVG = "{http://www.w3.org/2000/svg}"


def nodes_of(drawing):
    return json.loads(drawing.export("json"))["nodes"]


def words_in(svg):
    return " ".join(text.text or "" for text in ElementTree.fromstring(svg).iter(f"{SVG}text"))


@pytest.mark.parametrize("kind", KINDS)
def test_every_rule_is_a_box_and_every_test_an_ellipse_and_none_overlap(kind):
    cases, settings = cases_for(kind, 3, rows=150)
    rules = rulegen.learn(cases, **settings, max_depth=3, prune=False)
    graph = pygraphviz.AGraph(string=rules.draw(depth=3).export("dot"))
    shapes = [node.attr["shape"] for node in graph]
    assert (shapes.count("box"), shapes.count("ellipse")) == (len(rules), len(rules.tree) - len(rules))
    graph.layout("dot")
    places = [np.array(node.attr["pos"].split(","), float) for node in graph]
    sizes = [36 * np.array([node.attr["width"], node.attr["height"]], float) for node in graph]
    assert all((abs(p - q) >= s + t - 0.5).any() for (p, s), (q, t) in combinations(zip(places, sizes, strict=True), 2))


@pytest.mark.parametrize("seed", range(8))
def test_the_marked_leaves_are_the_rules_that_fire(seed):
    rules = rulegen.learn(cases := random_cases(seed), algorithm=["c45", "cart"][seed % 2], min_cases=2)
    for _, patient in random_patients(cases, seed, 5, missing=0.3)[rules.tested].iterrows():
        diagnosis, nodes = rules.diagnose(patient), nodes_of(rules.draw(patient))
        marked = {node["rule"]: node["patient"] for node in nodes if node["rule"] and node["patient"]}
        assert marked == pytest.approx(dict(zip(diagnosis.rules, diagnosis.weights, strict=True)))


def test_a_cut_tree_accounts_for_every_rule_and_says_so(records):
    rules = rulegen.learn(records)
    nodes = nodes_of(rules.draw(depth=2))
    assert sum(node["hidden_rules"] + bool(node["rule"]) for node in nodes) == len(rules)
    assert "The tree is cut" in words_in(rules.draw(depth=2).export("svg"))
    assert "cut" not in str(rules.draw())
    cut = next(node for node in nodes if node["hidden_rules"])
    below = rules.draw(node=cut["name"], lang="id")
    assert sum(bool(node["rule"]) for node in nodes_of(below)) == cut["hidden_rules"]
    assert f"mulai node {cut['name']}:" in str(below)


def test_a_patients_path_goes_on_below_the_cut(records):
    rules, patient = rulegen.learn(records), records.dropna().iloc[0]
    assert [n["rule"] for n in nodes_of(rules.draw(patient, depth=1)) if n["patient"]][-1:] == rules.diagnose(
        patient
    ).rules


def test_a_wide_or_deep_tree_stays_a_picture():
    wide = pd.DataFrame(
        {"Desa": [f"d{i % 600}" for i in range(3000)], TARGET: [f"P{i % 600 % 7}" for i in range(3000)]}
    )
    assert "576 more branches" in words_in(rulegen.learn(wide, keep=["Desa"]).draw().export("svg"))
    deep = pd.DataFrame({"Umur": np.arange(2400) // 2 * 1.5, TARGET: ["A", "A", "B", "B"] * 600})
    rules = rulegen.learn(deep, algorithm="id3", keep=["Umur"])
    assert str(rules.draw()).count("(rule ") == 1200
    assert "10 of 1200 rules" in words_in(rules.draw().export("svg"))
    with pytest.raises(rulegen.RulegenError, match="at most 1500 nodes"):
        rules.draw(depth=2000).export("png")


def test_users_text_stays_text():
    rules = rulegen.learn(awkward_cases(), algorithm="id3", keep=[AWKWARD[0], AWKWARD[2]])
    svg = rules.draw().export("svg")
    assert {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(svg).iter()} <= {
        *("svg", "g", "title", "a", "polygon", "ellipse", "path", "text")
    }
    shown = words_in(svg).replace(" ", "")
    assert all(printable(value).replace(" ", "") in shown for value in rules.schema.classes)
    assert "<script>" not in rules._repr_html_()
    assert "\x1b" not in str(rules.draw())


def test_a_notebook_shows_the_rules_and_the_tree(records, monkeypatch):
    rules = pickle.loads(pickle.dumps(rulegen.learn(records, max_depth=2)))
    assert rules._repr_html_().count("<tr>") == 1 + len(rules)
    monkeypatch.setenv("RULEGEN_LANG", "id")
    assert f"Aturan {len(rules)}" in words_in(pickle.loads(pickle.dumps(rules.tree))._repr_svg_())


def test_the_command_writes_what_the_name_asks_for(cli, db):
    db.build(max_depth=2)
    for name, start in {"a.png": b"\x89PNG", "a.PDF": b"%PDF", "a.svg": b"<?xml", "a.dot": b"digraph"}.items():
        assert cli("tree", "-o", name) == (0, "", f"Wrote {name}.\n")
        assert Path(name).read_bytes().startswith(start)
    assert re.search(r"^\* .*\(rule \d+", cli("tree", "Demam=Ya").out, re.MULTILINE)
    for arguments, reason in [
        (["-o", "a.jpg"], ".png"),
        (["--node", "1.9"], "no node 1.9"),
        (["--depth", "-1"], "depth must be"),
        (["-o", "rulegen.db", "--format", "svg"], "would be lost"),
    ]:
        assert (outcome := cli("tree", *arguments)).status == 2
        assert reason in outcome.err
    db.build(simplify=True)
    assert "not a tree" in cli("tree").err


def test_a_users_template_takes_the_place_of_ours(records):
    Path("tree.txt.jinja").write_text("{{ nodes|length }} nodes")
    rules = rulegen.learn(records)
    assert str(rules.draw(templates=".")) == f"{len(rules.tree)} nodes"
    Path("tree.dot.jinja").write_text("{{ nothing }}")
    with pytest.raises(rulegen.RulegenError, match=r"tree\.dot\.jinja fails: 'nothing' is undefined"):
        rules.draw(templates=".").export("svg")


def test_every_test_has_its_node(records):
    drawing = rulegen.learn(records, max_depth=2).draw()
    names = [node["name"] for node in nodes_of(drawing) if not node["rule"]]
    assert re.findall(r"node ([\d.]+)", words_in(drawing.export("svg"))) == names
    assert re.findall(r"\(node ([\d.]+)\)", str(drawing)) == names[1:] != []


def test_a_line_is_as_thick_as_the_patients_share():
    cases = pd.DataFrame({"Desa": list("aaaaaaaabb"), TARGET: list("AAAAAAAABB")})
    graph = pygraphviz.AGraph(string=rulegen.learn(cases).draw({"Desa": None}).export("dot"))
    assert [float(graph.get_node(f"n{node}").attr["penwidth"]) for node in range(3)] == [4, 3.4, 1.6]


def test_a_long_name_breaks_between_its_words():
    cases = pd.DataFrame({"Kadar_hemoglobin_terglikasi_pertama": list("aabb"), TARGET: list("AABB")})
    assert "Kadar_hemoglobin_<br/>terglikasi_pertama" in rulegen.learn(cases, algorithm="id3").draw().export("dot")


def test_the_parts_of_a_wide_test_have_every_rule_in_legible_print():
    village = [f"Kecamatan Suka Makmur Sejahtera {letter * 3}" for letter in "abcdefghijklmnopqrstuvwxyz" * 4]
    diagnosis = [f"Infeksi saluran pernapasan akut bagian atas jenis {'ABC'[i % 26 % 3]}" for i in range(104)]
    rules = rulegen.learn(pd.DataFrame({"Desa": village, TARGET: diagnosis}), algorithm="id3", keep=["Desa"])
    pictures = [part.export("svg") for part in rules.draw().parts()]
    assert sorted(int(n) for svg in pictures for n in re.findall(r"Rule (\d+)", words_in(svg))) == [*range(1, 27)]
    for svg in pictures:
        width, height = (float(ElementTree.fromstring(svg).get(side)[:-2]) for side in ("width", "height"))
        assert min(map(float, re.findall(r'font-size="([\d.]+)"', svg))) * min(510 / width, 680 / height) >= 6
