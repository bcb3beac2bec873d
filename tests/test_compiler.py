"""The cache of machine code, tried in new processes on a small kernel."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

KERNEL = """
from rulegen.compiler import kernel
from helper import step

@kernel
def advance(x):
    return step(x)

print(advance(1))
"""
HELPER = """
from rulegen.compiler import inner

@inner
def step(x):
    return x + {}
"""


@pytest.fixture
def run(tmp_path):
    Path("main.py").write_text(KERNEL)
    Path("helper.py").write_text(HELPER.format(1))
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    def result_and_whether_it_compiled():
        done = subprocess.run(
            [sys.executable, "-B", "main.py"], env=environment, capture_output=True, text=True, check=True
        )
        return int(done.stdout), "Compiling" in done.stderr

    return result_and_whether_it_compiled


def test_a_kernel_is_compiled_once_and_again_when_what_it_calls_changes(run):
    assert [run(), run()] == [(2, True), (2, False)]
    Path("helper.py").write_text(HELPER.format(10))
    assert run() == (11, True)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder as Linux does")
@pytest.mark.parametrize(("blocked", "compiles_again"), [(["__pycache__"], False), (["__pycache__", "cache"], True)])
def test_a_read_only_install(run, blocked, compiles_again):
    for folder in blocked:
        Path(folder).touch()  # A file in the folder's place stops root too.
    assert [run(), run()] == [(2, True), (2, compiles_again)]
