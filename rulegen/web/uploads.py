"""A file that was sent. It waits on disk for a short while, so that a question about it needs no second sending."""

import secrets
import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from flask import request

from rulegen.errors import RulegenError
from rulegen.language import Message

T = TypeVar("T")

GONE = Message("That file is no longer held. If it is still needed, send it again.")
_SECONDS_HELD = 15 * 60


class Upload:
    """Its name is only ever shown."""

    def __init__(self) -> None:
        if not (sent := request.files.get("file")) or not sent.filename:
            raise RulegenError("Choose a file first.")
        self.id, self.name = secrets.token_urlsafe(9), sent.filename[:200]
        folder = tempfile.TemporaryDirectory(prefix="rulegen-", ignore_cleanup_errors=True)
        self._path = Path(folder.name, "upload")
        timer = threading.Timer(_SECONDS_HELD, folder.cleanup)
        self.discard = weakref.finalize(self, _remove, folder, timer)
        timer.daemon = True
        timer.start()
        sent.save(self._path)

    @property
    def is_held(self) -> bool:
        return self._path.exists()

    @cached_property
    def sheets(self) -> list[str]:
        from rulegen.files.workbook import sheet_names

        try:
            return sheet_names(self._path.read_bytes())
        except (RulegenError, OSError):  # Reading it says what is wrong.
            return []

    def may_be_read_otherwise(self, problem: Message) -> bool:
        """Another sheet or header row could mend it."""
        return len(self.sheets) > 1 or any(option in str(problem) for option in ("--sheet", "--header-row"))

    def read(self, reader: Callable[[Path], T]) -> T:
        if not self.is_held:
            raise RulegenError("{remark}", remark=GONE)
        try:
            return reader(self._path)
        except RulegenError as error:
            error.message.fields |= {"path": self.name} if "path" in error.message.fields else {}
            raise


def reading_options() -> dict[str, Any]:
    """A sheet goes by its number, since its name could be a patient's."""
    return {name: request.values.get(name, type=int) for name in ("sheet", "header_row")}


def _remove(folder: "tempfile.TemporaryDirectory[str]", timer: threading.Timer) -> None:
    timer.cancel()
    folder.cleanup()
