"""Runs tasks on several threads and returns their results in order, with only a few in memory at a time."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def thread_count() -> int:
    """Return how many threads to use: UTTT_THREADS if it is set, or else the cores that this process may run on."""
    requested = os.environ.get("UTTT_THREADS", "")
    if requested.isdecimal() and int(requested):
        return int(requested)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_in_order(
    tasks: Iterable[Callable[[], T]], threads: int | None = None, stop: bytearray | None = None
) -> Iterator[T]:
    """Run the tasks in a thread pool, and yield their results in the order of the tasks.

    When the caller stops iterating, `stop[0]` is set to 1. A long task can watch that byte, in Python or in C, and end
    early.
    """
    threads = threads or thread_count()
    max_pending = 2 * threads
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[T]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(task))
            while len(pending) > max_pending or (pending and pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        if stop is not None:
            stop[0] = 1
        pool.shutdown(cancel_futures=True)
