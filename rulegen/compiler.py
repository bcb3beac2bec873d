"""How inner loops become machine code: numba, cached on disk, and run on plain threads."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.extending import register_jitable

from rulegen.language import Message
from rulegen.notices import notices

P = ParamSpec("P")
R = TypeVar("R")

_compiling = threading.Lock()


def thread_count() -> int:
    """Every core that the process may use, unless NUMBA_NUM_THREADS says fewer."""
    return int(numba.config.NUMBA_NUM_THREADS)


def thread_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(), "rulegen")


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call a function. It cannot allocate, which spares it all reference counting."""
    register_jitable(forceinline=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function)
    return function


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls, always with the same types. It releases the GIL."""
    # numba notices edits to a kernel's own file only, so the cache's name must cover the files it calls.
    function.__qualname__ += "_" + _digest(Path(function.__code__.co_filename).parent)
    options = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        compiled = numba.njit(**options)(function)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        if not compiled.signatures:
            with _compiling, numba.core.event.install_listener("numba:compile", _Announcer()):
                compiled.compile(tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast("Callable[P, R]", run)


@cache
def _digest(folder: Path) -> str:
    sources = [Path(__file__), *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


class _Announcer(numba.core.event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, event: object) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            notices.warning(
                Message("Compiling the inner loops for this computer. This is done once and takes seconds.")
            )

    def on_end(self, event: object) -> None:
        pass
