"""The manual's code blocks, and which of them a test runs."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
RUN = set()

_FENCED = r"^[ >]*(?P<fence>`{3,}|~{3,})(?P<language>[^\n]*)\n(?P<fenced>.*?)^[ >]*(?P=fence)"
_INDENTED = r"(?<=\n\n)(?P<indented>(?: {4}[^\n]*\n)+)"


class Block(NamedTuple):
    page: str
    language: str
    text: str


def blocks_of(page):
    matches = re.finditer(f"{_FENCED}|{_INDENTED}", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [Block(page, match["language"], match["fenced"] or match["indented"]) for match in matches]


def block_with(page, words):
    found = [block for block in blocks_of(page) if words in block.text]
    assert len(found) == 1, f"{page} has {len(found)} code blocks with {words!r}"
    return found[0]


def runs_each(*groups):
    """Hands a test each group of blocks as `examples`, and notes that they are run."""
    RUN.update(*groups)
    texts = [[block.text for block in group] for group in groups]
    return pytest.mark.parametrize("examples", texts, ids=[group[0].page for group in groups])


def runs(page, *telling_words):
    return runs_each([block_with(page, words) for words in telling_words])


def commands(*examples):
    """The arguments of each line."""
    lines = [shlex.split(line, comments=True) for example in examples for line in example.splitlines()]
    assert {line[0] for line in lines} == {"rulegen"}
    return [line[1:] for line in lines]


def made_local(example, places):
    """Each place must be found, or the example could reach a host that the test did not set up."""
    assert [written for written in places if written not in example] == []
    return re.sub("|".join(map(re.escape, places)), lambda match: places[match[0]], example)
