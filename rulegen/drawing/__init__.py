"""A tree as a picture or as indented text."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from html import escape
from typing import ClassVar

from rulegen.drawing import graphviz
from rulegen.drawing.paging import parts_of
from rulegen.drawing.sketch import Sketch, sketch_of
from rulegen.drawing.wrapping import wrapped
from rulegen.errors import RulegenError
from rulegen.export.document import Document
from rulegen.export.templating import Folder, render
from rulegen.language import Message
from rulegen.rules.outline import Place, depth_within
from rulegen.rules.ruleset import RuleSet

_ENDS, _LEVELS, _BRANCHES = 32, 10, 24  # that a picture shows unless it is asked for more
_ENDS_ABREAST = 7  # More grow downwards, as a page does.
_MOST_NODES = 1500


@dataclass(frozen=True)
class Drawing(Document):
    """Text and JSON show the whole tree unless `depth` is given. A picture shows the levels that stay legible."""

    SUFFIXES: ClassVar = {
        **{".txt": "text", ".svg": "svg", ".png": "png", ".pdf": "pdf"},
        **{".dot": "dot", ".gv": "dot", ".json": "json"},
    }

    rules: RuleSet
    title: Message
    start: Place
    depth: int | None
    patient: Mapping[int, float] | None  # how much of the patient rests at each node
    lang: str
    templates: Folder = None
    toggled: Collection[int] = ()  # the nodes that are open though they are too deep, or the other way round
    link: Callable[[int], str] | None = field(default=None, repr=False)  # from a test to the page that toggles it
    span: range | None = None  # of the first test's branches, counted from the largest: those that a part shows
    sideways: bool = False  # though it has few ends

    def parts(self) -> list["Drawing"]:
        """Each can be read on a printed page."""
        return parts_of(self)

    @cached_property
    def sketch(self) -> Sketch:
        """Of the picture."""
        legible = min(depth_within(self.rules.tree, self.start.node, _ENDS), _LEVELS)
        sketch = self._sketch(legible if self.depth is None else self.depth, _BRANCHES, _MOST_NODES + 1)
        if len(sketch.nodes) > _MOST_NODES:
            raise RulegenError(
                "A picture holds at most {most} nodes. Give a smaller --depth, or start from a --node.",
                most=_MOST_NODES,
            )
        return sketch

    @property
    def is_wide(self) -> bool:
        return self._is_wide(self.sketch)

    def __str__(self) -> str:
        return str(self.export("text"))

    def _repr_svg_(self) -> str:
        return self._svg

    @cached_property
    def _svg(self) -> str:
        return graphviz.drawn(self.export("dot"), "svg").decode()

    def _rendered(self, format: str) -> str | bytes:
        if format in ("text", "json"):
            sketch = self._sketch(self.depth)
            return self._filled("tree.txt.jinja", sketch) if format == "text" else self._json(sketch)
        if format == "svg":
            return self._svg
        dot = self._filled("tree.dot.jinja", self.sketch)
        return dot if format == "dot" else graphviz.drawn(dot, format)

    def _sketch(self, depth: int | None, most_branches: int | None = None, most_nodes: int | None = None) -> Sketch:
        return sketch_of(
            self.rules, self.start, depth, self.toggled, self.patient, self.span, most_branches, most_nodes
        )

    def _is_wide(self, sketch: Sketch) -> bool:
        return self.sideways or sum(not node.is_open for node in sketch.nodes) > _ENDS_ABREAST

    def _filled(self, template: str, sketch: Sketch) -> str:
        return render(
            template,
            self.lang,
            self.templates,
            title=self.title,
            notes=sketch.notes,
            nodes=sketch.nodes,
            is_wide=self._is_wide(sketch),
            has_patient=self.patient is not None,
            link=self.link,
            label=self._label,
        )

    def _label(self, text: Message | str, width: int = 26) -> str:
        """In lines, for one of Graphviz's HTML-like labels. Those read a backslash as an escape."""
        return "<br/>".join(escape(line).replace("\\", "\\\\") for line in wrapped(text, self.lang, width) or [" "])

    def _json(self, sketch: Sketch) -> str:
        nodes = [asdict(node) for node in sketch.nodes]
        return json.dumps({"nodes": nodes}, ensure_ascii=False, default=lambda text: text.render(self.lang)) + "\n"
