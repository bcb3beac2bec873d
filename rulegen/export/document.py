"""What drawings, worksheets, plots and reports have in common: several formats, and a file's name chooses one."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from rulegen.errors import RulegenError, suggestion
from rulegen.export.files import write_file


class Document(ABC):
    SUFFIXES: ClassVar[dict[str, str]]
    """The format of each. The first is the default."""

    def export(self, format: str | None = None) -> Any:
        """Text, or bytes if the format is not one of text."""
        formats = dict.fromkeys(self.SUFFIXES.values())
        if format is not None and format not in formats:
            raise RulegenError("There is no format '{name}'. {hint}", name=format, hint=suggestion(format, formats))
        return self._rendered(format or next(iter(formats)))

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        content = self.export(format or self.format_for(Path(path)))
        write_file(Path(path), content if isinstance(content, bytes) else content.encode())

    @classmethod
    def format_for(cls, path: Path) -> str | None:
        suffix = path.suffix.lower()
        if suffix and suffix not in cls.SUFFIXES:
            raise RulegenError(
                "This cannot be written as {kind}. End the name with one of: {suffixes}.",
                kind=suffix,
                suffixes=list(cls.SUFFIXES),
            )
        return cls.SUFFIXES.get(suffix)

    @abstractmethod
    def _rendered(self, format: str) -> str | bytes: ...
