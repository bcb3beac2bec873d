"""Slow work on threads of its own, with its progress and its notices."""

import logging
import secrets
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
"""What only the person at the server can mend."""

_MOST_KEPT = 64
_SECONDS_FOR_AN_ERROR = 3.0  # Long enough to be shown. After that the work is tried again.

_current: "ContextVar[Job | None]" = ContextVar("job", default=None)


class Job(threading.Thread):
    def __init__(self, title: Message, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.id, self.title, self._work = secrets.token_urlsafe(12), title, work
        self.progress: Message | None = None
        self.notices: list[Message] = []
        self.value: Any = None
        self.error: Message | None = None
        self.began, self.ended = time.monotonic(), 0.0

    def run(self) -> None:
        _current.set(self)
        try:
            self.value = self._work()
        except RulegenError as error:
            self.error = error.message
        except Exception as error:
            self.error = reported(error)
        finally:
            del self._work  # It may hold a table of patients.
            self.ended = time.monotonic()

    def has_lapsed(self, is_lasting: bool) -> bool:
        """What was cheap to work out is soon worked out again, in case the records have changed."""
        usual = float("inf") if is_lasting else max(5, 100 * (self.ended - self.began))
        return bool(self.ended) and time.monotonic() - self.ended > (_SECONDS_FOR_AN_ERROR if self.error else usual)


class Jobs:
    def __init__(self) -> None:
        self._by_key: dict[Hashable, Job] = {}
        self._lock = threading.Lock()
        notices.addHandler(_LISTENER)
        notices.setLevel(logging.INFO)

    def of(self, key: Hashable, title: Message, work: Callable[[], Any], is_lasting: bool = True) -> Job:
        """The job that does this work, which is started unless it runs or its result is kept."""
        with self._lock:
            job = self._by_key.pop(key, None)
            if job is None or job.has_lapsed(is_lasting):
                (job := Job(title, work)).start()
            self._by_key[key] = job
            for old in [old for old, each in self._by_key.items() if each.ended][:-_MOST_KEPT]:
                del self._by_key[old]
        return job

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


class _Listener(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        job = _current.get()
        if job and isinstance(record.msg, Message) and record.name != faults.name:
            if record.name == progress.name:
                job.progress = record.msg
            elif str(record.msg) not in map(str, job.notices) and "Compiling" not in record.msg.template:
                job.notices.append(record.msg)


_LISTENER = _Listener()
