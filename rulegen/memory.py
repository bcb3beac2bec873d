"""Memory that has been freed, but that the allocators keep for later."""

import ctypes
import sys

import pyarrow as pa


def give_back() -> None:
    """NumPy cannot use what Arrow has freed, nor with glibc one thread what another has."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
