"""Plays several games at once, a thread for each."""

import queue
import threading
from collections.abc import Container, Generator

from .bot_process import ProcessSupervisor
from .schedule import MatchPlan, Opening, ScheduledGame
from .score import MatchScore
from .single_game import PlayedGame, play_game


def play_games(
    plan: MatchPlan, done: Container[int], concurrency: int, score: MatchScore
) -> Generator[PlayedGame, None, None]:
    """The games that are not `done`, as they end. Closing it ends every bot.

    Once the SPRT is decided, no further pair starts, unless the games that were under way undo the decision.
    """
    waiting = (fixture for fixture in plan.scheduled_games() if fixture.number not in done)
    ended: queue.SimpleQueue[PlayedGame | BaseException] = queue.SimpleQueue()
    warden = ProcessSupervisor(plan.rules)
    following, running = next(waiting, None), 0

    def play_in_thread(fixture: ScheduledGame, opening: Opening) -> None:
        try:
            ended.put(play_game(plan, fixture, opening, warden))
        except BaseException as error:
            ended.put(error)

    try:
        while True:
            while following and running < concurrency and (following.is_second or not score.is_decided):
                arguments = following, plan.opening(following.cycle)
                threading.Thread(target=play_in_thread, args=arguments, daemon=True).start()
                following, running = next(waiting, None), running + 1
            if not running:
                return
            played, running = ended.get(), running - 1
            if isinstance(played, BaseException):
                raise played
            score.add(played.tree.tags, played.tree.result)
            yield played
    finally:
        warden.close()
