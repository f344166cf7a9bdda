"""EngineBot is our engine as a bot for another runner (`uttt engine`). It has the part that all protocols share."""

from collections.abc import Callable

from ..engine.engine import Engine, value_for_side
from ..game.rules import Rules
from ..game.state import State
from ..kernel.search import UNLIMITED, SearchResult
from ..records.eval_comments import RESULT_VALUES_FOR_X
from .clocks import Clock


class EngineBot:
    """The engine, and the means to answer a runner.

    It never thinks for more than `move_time` milliseconds, whatever the runner offers. `send` writes a line to the
    runner. Setting `stop[0]` from another thread ends its thinking.
    """

    def __init__(self, rules: Rules, move_time: int | None, seed: int, send: Callable[[str], None]) -> None:
        self.rules = rules
        self.move_time = move_time
        self.send = send
        self.stop = bytearray(1)
        self._engine = Engine(seed=seed, stop=self.stop)
        self._engine.preallocate_memory()

    def think(self, state: State, clock: Clock | None, evaluations: int = UNLIMITED) -> SearchResult:
        """Choose a move within the limits of the clock, `move_time` and `evaluations`. Any of them may be absent."""
        return self._engine.choose_move(state, evaluations, self._seconds_to_think(clock))

    def choose_among(self, squares: list[int], state: State, clock: Clock | None) -> SearchResult:
        """Choose one of these legal moves. The clock or `move_time` must limit the time."""
        if set(squares) == set(state.legal_moves()):
            return self.think(state, clock)
        seconds_per_move = self._seconds_to_think(clock) / len(squares)
        searches = []
        for square in squares:
            after = state.play(square)
            if after.result:
                search = SearchResult(after.result, RESULT_VALUES_FOR_X[after.result])
            else:
                search = self._engine.choose_move(after, seconds=seconds_per_move)
            searches.append(search._replace(line=(square, *search.line)))
        return max(searches, key=lambda search: value_for_side(state.turn, search.value))

    def _seconds_to_think(self, clock: Clock | None) -> float:
        """Return the time for one move, or 0 if there is no limit."""
        clock_time = clock.thinking_time() if clock else None
        time_limits = [limit for limit in (clock_time, self.move_time) if limit]
        return min(time_limits, default=0) / 1000
