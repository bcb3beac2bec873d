"""The manual's examples run, and it leaves no command or option out."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest

import rulegen
from rulegen.cli.program import program
from rulegen.compiler import methods
from rulegen.settings import Settings

ROOT = Path(__file__).parent.parent
DOCS = sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))
QUICK_START = "docs/mulai-cepat.md"


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = (line for block in examples(page, "sh") for line in block.splitlines() if line.startswith("rulegen "))
    return [shlex.split(line, comments=True)[1:] for line in lines]


def run_commands(cli, page):
    if not any(command[0] == "import" for command in commands(page)):
        cli("import", "records.csv")
        cli("build")
    return [cli(*command) for command in commands(page)]


def anchors(path):
    headings = re.findall("^#+ (.*)", re.sub("```.*?```", "", path.read_text("utf-8"), flags=re.DOTALL), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture(autouse=True)
def sample_files(records):
    for name in "rekam_medis.csv", "maret.csv", "pasien.csv":
        shutil.copy("records.csv", name)


@pytest.fixture(autouse=True)
def no_server(monkeypatch):
    """`serve` would never return, so only its options are checked."""
    monkeypatch.setattr(program.commands["serve"], "callback", lambda **_: None)


# Khanza's commands need its tables, and run in test_khanza.py.
@pytest.mark.parametrize(
    "page", [page for page in ["README.md", *DOCS] if commands(page) and page not in (QUICK_START, "docs/khanza.md")]
)
def test_the_commands_run(cli, page):
    assert [outcome.err for outcome in run_commands(cli, page) if outcome.status] == []


def test_the_quick_start_prints_what_it_shows(cli, records, monkeypatch):
    monkeypatch.setenv("RULEGEN_LANG", "id")
    for name in "rekam_medis.xlsx", "pasien.xlsx":
        records.to_excel(name, index=False)
    outcomes = run_commands(cli, QUICK_START)
    assert [outcome.err for outcome in outcomes if outcome.status] == []
    printed = "".join(outcome.out for outcome in outcomes)
    rule, diagnosis = examples(QUICK_START, "text")
    assert rule in printed
    assert diagnosis in printed


def test_the_exported_module_is_used_as_shown(cli, db, capsys, monkeypatch):
    rules = db.build()
    cli("rules", "-o", "aturan.py")
    monkeypatch.setitem(sys.modules, "aturan", SimpleNamespace(**runpy.run_path("aturan.py")))
    exec(examples("docs/exports.md", "python")[0], {})
    assert capsys.readouterr().out.split()[0] == rules.diagnose({"Demam": "Ya", "Trombosit": 85}).conclusion


def test_the_links_lead_somewhere():
    links = [
        (ROOT / page, *target.partition("#")[::2])
        for page in ["README.md", *DOCS]
        for target in re.findall(r"\]\((?!https:)([^)]+)\)", (ROOT / page).read_text(encoding="utf-8"))
    ]
    assert links
    for page, name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), (page.name, name)
        assert not anchor or anchor in anchors(target), (page.name, name, anchor)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_runs(page, capsys):
    for block in examples(page, "python"):
        exec(block, {})
    assert capsys.readouterr().out


def test_every_command_and_option_is_documented():
    manual = "".join((ROOT / page).read_text(encoding="utf-8") for page in ("docs/commands.md", "docs/records.md"))
    for name, command in program.commands.items():
        assert f"## rulegen {name}" in manual
        for flag in (flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")):
            assert f"`{flag}" in manual


def test_the_written_rules_load():
    rules = rulegen.read_rules(*examples("docs/editing.md", "text"))
    assert rules.diagnose({"Demam": "Tidak", "Diare": "Ya", "Turgor": "Lambat", "Minum": 5}).conclusion == "Kolera"


def test_the_settings_file_is_valid():
    Path("rulegen.toml").write_text(*examples("docs/records.md", "toml"), encoding="utf-8")
    assert Settings.of({"config": "rulegen.toml"}).bands


def test_the_example_of_a_criterion_gives_twoing():
    names = {"methods": methods, "NamedTuple": NamedTuple}
    exec(*examples("docs/criteria.md", "python"), names)
    assert names["Twoing"]().improvement([3, 0], [4, 4], [0, 1], 8) == pytest.approx(8 * 3 / 8 * 5 / 8 / 4 * 1.6**2)


def test_ci_runs_the_readmes_test_command():
    (command,) = [block.strip() for block in examples("README.md", "sh") if "pytest" in block]
    assert command in (ROOT / ".ci/run").read_text()
