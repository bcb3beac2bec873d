"""Slow work on threads of its own, with its progress and its notices."""

import logging
import secrets
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any

from rulegen.errors import RulegenError
from rulegen.language import Message
from rulegen.notices import notices, progress

faults = notices.getChild("faults")
"""What is for the person at the server alone."""

_MOST_KEPT, _MOST_BYTES = 64, 200_000_000
_SECONDS_TO_BE_SHOWN = 3.0  # for an error, or a result that a change has overtaken. Then the work is done again.

_current: "ContextVar[Job | None]" = ContextVar("job", default=None)


class Job(threading.Thread):
    def __init__(self, title: Message, work: Callable[[], Any], basis: Hashable = None) -> None:
        super().__init__(daemon=True)
        self.id, self.title, self._work = secrets.token_urlsafe(12), title, work
        self.basis, self.size, self.was_shown = basis, 0, False
        self.progress: Message | None = None
        self.notices: list[Message] = []
        self.value: Any = None
        self.error: Message | None = None
        self.began, self.ended = time.monotonic(), 0.0

    def run(self) -> None:
        _current.set(self)
        try:
            self.value = self._work()
            self.size = _size(self.value)
        except RulegenError as error:
            self.error = error.message
        except Exception as error:
            self.error = reported(error)
        finally:
            del self._work  # It may hold a table of patients.
            self.ended = time.monotonic()

    def has_lapsed(self, basis: Hashable) -> bool:
        if not self.ended or (basis is None and not self.error):
            return False
        age = time.monotonic() - self.ended
        if self.error or basis != self.basis:
            return age > _SECONDS_TO_BE_SHOWN or (self.was_shown and basis != self.basis)
        # Another program can change rows unseen, so what was cheap to work out is soon worked out again.
        return age > max(5, 100 * (self.ended - self.began))


class Jobs:
    def __init__(self) -> None:
        self._by_key: dict[Hashable, Job] = {}
        self._lock = threading.Lock()
        notices.addHandler(_LISTENER)
        notices.setLevel(logging.INFO)

    def of(self, key: Hashable, title: Message, work: Callable[[], Any], basis: Hashable = None) -> Job:
        """The job that does this work, which is started unless it runs or its result is kept.

        Work that reads the records gives their state as its `basis`.
        """
        with self._lock:
            job = self._by_key.pop(key, None)
            if job is None or job.has_lapsed(basis):
                (job := Job(title, work, basis)).start()
            self._trim()
            self._by_key[key] = job
        return job

    def _trim(self) -> None:
        """The longest unused go first. The largest does not count, or a large table would never be kept."""
        sizes = {key: job.size for key, job in self._by_key.items() if job.ended}
        while len(sizes) > _MOST_KEPT or sum(sizes.values()) - max(sizes.values(), default=0) > _MOST_BYTES:
            oldest = next(iter(sizes))
            del sizes[oldest], self._by_key[oldest]

    def forget(self, kind: str) -> None:
        with self._lock:
            self._by_key = {k: job for k, job in self._by_key.items() if not (isinstance(k, tuple) and k[0] == kind)}


def reported(error: Exception) -> Message:
    """Without the error's own words, which could quote a patient."""
    frames = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    faults.error(Message("A fault in rulegen: {kind} at {frames: > }", kind=type(error).__name__, frames=frames[-6:]))
    if isinstance(error, MemoryError):
        return Message("The computer ran out of memory. Use fewer records.")
    return Message("Something went wrong in rulegen itself. The server's window says where.")


def _size(value: Any, depth: int = 6) -> int:
    """Roughly, in bytes. Of a long list only some are measured."""
    if isinstance(size := getattr(value, "nbytes", None), int):
        return size
    value = getattr(value, "__dict__", value)
    parts = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    step = len(parts) // 50 + 1
    return sys.getsizeof(value) + (step * sum(_size(part, depth - 1) for part in parts[::step]) if depth else 0)


class _Listener(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        job = _current.get()
        if job and isinstance(record.msg, Message) and record.name != faults.name:
            if record.name == progress.name:
                job.progress = record.msg
            elif str(record.msg) not in map(str, job.notices) and "Compiling" not in record.msg.template:
                job.notices.append(record.msg)


_LISTENER = _Listener()
