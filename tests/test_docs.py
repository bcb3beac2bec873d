"""The manual's examples run, and it leaves no command or option out."""

import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import rulegen
from rulegen.cli.program import program
from rulegen.compiler import methods
from rulegen.settings import Settings

ROOT = Path(__file__).parent.parent


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def sample_files(records):
    for name in "rekam_medis.csv", "maret.csv", "pasien.csv":
        shutil.copy("records.csv", name)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/commands.md", "docs/trees.md", "docs/consulting.md", "docs/editing.md", "docs/scale.md"]
)
def test_the_commands_run(cli, page):
    lines = [line for block in examples(page, "sh") for line in block.splitlines() if line.startswith("rulegen ")]
    assert lines
    if not any(line.startswith("rulegen import") for line in lines):
        cli("import", "records.csv")
        cli("build")
    for line in lines:
        assert cli(*shlex.split(line, comments=True)[1:]).status == 0, line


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
