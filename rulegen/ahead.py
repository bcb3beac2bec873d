"""Working on the next block while the caller uses this one."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def ahead(items: Iterable[T]) -> Generator[T, None, None]:
    """The items are made on another thread."""
    remaining, context, end = iter(items), copy_context(), object()

    def take() -> Any:
        return context.run(lambda: next(remaining, end))

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(take)
        while (item := coming.result()) is not end:
            coming = pool.submit(take)
            yield item


def behind(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """The items are made on this thread, as a database's connection needs, and worked on on another."""
    waiting: deque[Future[R]] = deque()
    with ThreadPoolExecutor(1) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)
