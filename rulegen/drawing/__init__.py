"""A tree as a picture or as indented text."""

import json
import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from html import escape
from typing import ClassVar

from rulegen.drawing import graphviz
from rulegen.drawing.sketch import Sketch, sketch_of
from rulegen.errors import RulegenError
from rulegen.export.document import Document
from rulegen.export.templating import Folder, render
from rulegen.language import Message, printable
from rulegen.rules.outline import Place, depth_within
from rulegen.rules.ruleset import RuleSet

_ENDS, _LEVELS, _BRANCHES = 32, 10, 24  # that a picture shows unless it is asked for more
_ENDS_ON_A_PAGE, _LEVELS_ON_A_PAGE, _MOST_PARTS = 12, 4, 12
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

    def parts(self) -> list["Drawing"]:
        """Each fits a printed page: the top of the tree, then the branches cut from it that have the most cases."""
        tree, waiting, parts = self.rules.tree, [self.start], list[Drawing]()
        while waiting and len(parts) < _MOST_PARTS:
            waiting.remove(start := max(waiting, key=lambda place: tree.cases[place.node]))
            depth = min(depth_within(tree, start.node, _ENDS_ON_A_PAGE), _LEVELS_ON_A_PAGE)
            parts.append(replace(self, start=start, depth=depth))
            shown = sketch_of(self.rules, start, depth, (), None, _BRANCHES).nodes
            waiting += [Place(node.id, node.name, 0) for node in shown if node.hidden_rules and not node.is_open]
        return sorted(parts, key=lambda part: part.start.node)

    def __str__(self) -> str:
        return str(self.export("text"))

    def _repr_svg_(self) -> str:
        return str(self.export("svg"))

    def _rendered(self, format: str) -> str | bytes:
        if format in ("text", "json"):
            sketch = sketch_of(self.rules, self.start, self.depth, self.toggled, self.patient, None)
            return self._filled("tree.txt.jinja", sketch) if format == "text" else self._json(sketch)
        legible = min(depth_within(self.rules.tree, self.start.node, _ENDS), _LEVELS)
        depth = legible if self.depth is None else self.depth
        sketch = sketch_of(self.rules, self.start, depth, self.toggled, self.patient, _BRANCHES, _MOST_NODES + 1)
        if len(sketch.nodes) > _MOST_NODES:
            raise RulegenError(
                "A picture holds at most {most} nodes. Give a smaller --depth, or start from a --node.",
                most=_MOST_NODES,
            )
        dot = self._filled("tree.dot.jinja", sketch)
        if format == "dot":
            return dot
        picture = graphviz.drawn(dot, format)
        return picture.decode() if format == "svg" else picture

    def _filled(self, template: str, sketch: Sketch) -> str:
        return render(
            template,
            self.lang,
            self.templates,
            title=self.title,
            notes=sketch.notes,
            nodes=sketch.nodes,
            is_wide=sum(not node.is_open for node in sketch.nodes) > _ENDS_ABREAST,
            has_patient=self.patient is not None,
            link=self.link,
            label=self._label,
        )

    def _label(self, text: Message | str, width: int = 26) -> str:
        """In lines, for one of Graphviz's HTML-like labels. Those read a backslash as an escape."""
        plain = text.render(self.lang) if isinstance(text, Message) else printable(text)
        return "<br/>".join(escape(line).replace("\\", "\\\\") for line in textwrap.wrap(plain, width) or [" "])

    def _json(self, sketch: Sketch) -> str:
        nodes = [asdict(node) for node in sketch.nodes]
        return json.dumps({"nodes": nodes}, ensure_ascii=False, default=lambda text: text.render(self.lang)) + "\n"
