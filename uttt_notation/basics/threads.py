"""Runs tasks on all cores and gives their results in order, holding only a few at a time."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def thread_count() -> int:
    """How many threads to use: UTTT_THREADS, or else the cores that this process may run on."""
    wanted = os.environ.get("UTTT_THREADS", "")
    if wanted.isdecimal() and int(wanted):
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_in_order(
    tasks: Iterable[Callable[[], T]], threads: int | None = None, stop: bytearray | None = None
) -> Iterator[T]:
    """If the caller leaves early, `stop[0]` is set, so that long tasks can watch it and end too."""
    threads = threads or thread_count()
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
