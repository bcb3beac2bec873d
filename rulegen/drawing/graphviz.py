"""DOT to a picture, by the Graphviz that pygraphviz carries."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from rulegen.errors import RulegenError

_PROGRAM = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
if sys.argv[1] == "png":
    graph.graph_attr.update(dpi=144, size="100,100")
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog="dot"))
"""


def drawn(dot: str, format: str) -> bytes:
    """In a process of its own, because Graphviz is not safe on threads and prints warnings about the system's fonts."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib
    fonts = {"XDG_DATA_HOME": str(Path(str(matplotlib.origin)).with_name("mpl-data"))}  # A server may have no others.
    command = [sys.executable, "-P", "-c", _PROGRAM, format]
    done = subprocess.run(command, input=dot.encode(), capture_output=True, env=os.environ | fonts, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RulegenError("The tree could not be drawn: {reason}. Try --format text.", reason=reason)
    return done.stdout
