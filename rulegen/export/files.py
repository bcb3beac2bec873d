"""Results to files."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from rulegen.errors import RulegenError


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write all or nothing, for the owner's eyes only."""
    parts = [content] if isinstance(content, bytes) else content
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            with path.open("wb") as file:
                file.writelines(parts)
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".rulegen") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with draft.open("wb") as file:
                file.writelines(parts)
            os.replace(draft, target)
    except OSError as error:
        raise RulegenError(
            "Cannot write {path}: {reason}. Check the name and the folder.", path=path, reason=error.strerror
        ) from None
