"""Results to files."""

import os
import tempfile
from pathlib import Path

from rulegen.errors import RulegenError


def write_file(path: Path, content: bytes) -> None:
    """Write all or nothing, for the owner's eyes only."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            path.write_bytes(content)
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".rulegen") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            draft.write_bytes(content)
            os.replace(draft, target)
    except OSError as error:
        raise RulegenError(
            "Cannot write {path}: {reason}. Check the name and the folder.", path=path, reason=error.strerror
        ) from None
