"""Runs tasks on all cores and gives their results in order, holding only a few at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from .compiled import cores

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

# More threads than this only queue for the interpreter, and each holds a chunk in memory.
MOST_READERS = 8


def in_order(
    tasks: Iterable[Callable[[], T]], threads: int | None = None, stop: bytearray | None = None
) -> Iterator[T]:
    """If the caller leaves early, `stop[0]` is set, so that long tasks can watch it and end too."""
    from concurrent.futures import ThreadPoolExecutor

    threads = threads or cores()
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[T]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(task))
            while len(waiting) > 2 * threads or (waiting and waiting[0].done()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        if stop is not None:
            stop[0] = 1
        pool.shutdown(cancel_futures=True)
