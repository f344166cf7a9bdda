"""Plays the games of a match several at a time, each in a thread of its own."""

import queue
import threading
from collections.abc import Container, Generator

from .bot_process import ProcessSupervisor
from .schedule import MatchPlan, Opening, ScheduledGame
from .score import MatchScore
from .single_game import PlayedGame, play_game


def play_games(
    plan: MatchPlan, finished_numbers: Container[int], concurrency: int, score: MatchScore
) -> Generator[PlayedGame, None, None]:
    """Play the games that are not already finished. Add each to `score` and yield it, in the order in which they end.

    Once the match's SPRT (its statistical stopping rule) is decided, no new pair of games starts. The games that are
    under way are played out, and if they undo the decision the match goes on. Closing the generator ends every bot.
    """
    pending = (game for game in plan.scheduled_games() if game.number not in finished_numbers)
    outcomes: queue.SimpleQueue[PlayedGame | BaseException] = queue.SimpleQueue()
    supervisor = ProcessSupervisor(plan.rules)

    def play_in_thread(game: ScheduledGame, opening: Opening) -> None:
        try:
            outcomes.put(play_game(plan, game, opening, supervisor))
        except BaseException as error:  # it is raised again in the caller's thread
            outcomes.put(error)

    next_game = next(pending, None)
    running_count = 0
    try:
        while True:
            while next_game and running_count < concurrency and (next_game.is_second_of_pair or not score.is_decided):
                opening = plan.opening_for_cycle(next_game.cycle)
                threading.Thread(target=play_in_thread, args=(next_game, opening), daemon=True).start()
                running_count += 1
                next_game = next(pending, None)
            if not running_count:
                return
            outcome = outcomes.get()
            running_count -= 1
            if isinstance(outcome, BaseException):
                raise outcome
            score.add(outcome.tree.tags, outcome.tree.result)
            yield outcome
    finally:
        supervisor.close()
