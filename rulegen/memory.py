"""Memory that has been freed, but that the allocators keep for later."""

import ctypes
import sys

import pyarrow as pa

_MANY_CASES = 500_000  # With fewer, asking for it again would cost more than it saves.


def give_back(cases: int) -> None:
    """NumPy cannot use what Arrow has freed, nor with glibc one thread what another has."""
    if cases > _MANY_CASES:
        pa.default_memory_pool().release_unused()
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)
