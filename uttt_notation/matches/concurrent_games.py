"""Runs several games at a time, each in a thread of its own."""

import queue
import threading
from collections.abc import Callable, Generator
from typing import TypeVar

from .bot_process import ProcessSupervisor

T = TypeVar("T")
# Plays one game, or a part of one, with bots that it starts through the supervisor.
GameTask = Callable[[ProcessSupervisor], T]


def run_games(next_task: Callable[[], GameTask[T] | None], concurrency: int) -> Generator[T, None, None]:
    """Run the tasks that `next_task` gives, and yield their results in the order in which they end.

    `next_task` is called whenever a thread is free, so it may depend on the results so far. It returns None if nothing
    can start now. The run is over when that is so and no task is running. Closing the generator ends every bot.
    """
    outcomes: queue.SimpleQueue[T | BaseException] = queue.SimpleQueue()
    supervisor = ProcessSupervisor()

    def run_in_thread(task: GameTask[T]) -> None:
        try:
            outcomes.put(task(supervisor))
        except BaseException as error:  # it is raised again in the caller's thread
            outcomes.put(error)

    running_count = 0
    try:
        while True:
            while running_count < concurrency and (task := next_task()):
                threading.Thread(target=run_in_thread, args=(task,), daemon=True).start()
                running_count += 1
            if not running_count:
                return
            outcome = outcomes.get()
            running_count -= 1
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
    finally:
        supervisor.close()
