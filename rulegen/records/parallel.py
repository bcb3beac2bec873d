"""Working on several long columns of text at once. Arrow and NumPy let go of the interpreter while they do."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

import pyarrow as pa

T = TypeVar("T")

_FEWEST_ROWS = 20_000


def for_each(work: Callable[[Any], T], columns: Mapping[str, Any]) -> dict[str, T]:
    if all(len(c) < _FEWEST_ROWS or c.is_categorical or c.stores_numbers for c in columns.values()):
        return {name: work(column) for name, column in columns.items()}
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return dict(zip(columns, pool.map(work, columns.values()), strict=True))


class lazy(Generic[T]):
    """A `cached_property` without the lock that, in Python 3.11, makes every instance wait for the others."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, _: type) -> T:
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
