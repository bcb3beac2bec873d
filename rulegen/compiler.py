"""How inner loops become machine code: numba, cached on disk, and run on plain threads."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload, overload_method, register_jitable

from rulegen.language import Message
from rulegen.notices import notices

P = ParamSpec("P")
R = TypeVar("R")

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_first_of_its_name: dict[str, Any] = {}
_compiling = threading.Lock()


def thread_count() -> int:
    """Every core that the process may use, unless NUMBA_NUM_THREADS says fewer."""
    return int(numba.config.NUMBA_NUM_THREADS)


def thread_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(), "rulegen")


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call a function. It cannot allocate, which spares it all reference counting."""
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


def methods(kind: type[R]) -> type[R]:
    """Let kernels call the methods of a NamedTuple. Which class it is, is settled when they are compiled.

    Methods of one name must take the same number of arguments in every class.
    """
    for name, member in vars(kind).items():
        if isinstance(member, FunctionType) and not name.startswith("_"):

            @wraps(member)
            def if_its_own(self: Any, *_: Any, member: Any = member) -> Any:
                return member if self.instance_class is kind else None

            first, options = _first_of_its_name.setdefault(name, if_its_own), {"forceinline": True, **_OPTIONS}
            if first is if_its_own:
                overload_method(numba.types.BaseNamedTuple, name, jit_options=options)(first)
            else:
                overload(first, jit_options=options)(if_its_own)
    return kind


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls. It releases the GIL.

    Its numbers must always have the same types. Its NamedTuples may be of any class, and its arrays of any dtype.
    """
    variants: dict[object, Any] = {}

    @wraps(function)
    def run(*arguments: Any) -> Any:
        classes = _classes(arguments)
        if classes not in variants:
            with _compiling, numba.core.event.install_listener("numba:compile", _Announcer()):
                variants[classes] = variants.get(classes) or _compiled(function, classes, arguments)
        return variants[classes](*arguments)

    return cast("Callable[P, R]", run)


def _classes(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(
        value.dtype if isinstance(value, np.ndarray) else (type(value), _classes(value))
        for value in values
        if isinstance(value, tuple | np.ndarray)
    )


def _compiled(function: Any, classes: object, arguments: tuple[Any, ...]) -> Any:
    # numba notices edits to a kernel's own file only, so the cache's name must cover the files it calls.
    # A name for each variant keeps two processes from filing different code under one number.
    name = _digest(Path(function.__code__.co_filename).parent) + repr(classes)
    variant = FunctionType(function.__code__, function.__globals__)
    variant.__qualname__ = f"{function.__name__}_{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(variant)
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        compiled = numba.njit(nogil=True, **_OPTIONS)(variant)
    compiled.compile(tuple(map(numba.typeof, arguments)))
    return compiled


@cache
def _digest(folder: Path) -> str:
    """Of the folder and, if it is part of a layer of rulegen, of that whole layer."""
    layer = folder.parent if folder.parent.parent == Path(__file__).parent else folder
    sources = [Path(__file__), *sorted(layer.rglob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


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
