"""EngineBot is our engine as a bot for another runner (`uttt engine`). It has the part that all protocols share."""

from collections.abc import Callable

from ..engine.engine import Engine
from ..game.rules import Rules
from ..game.state import State
from ..kernel.search import UNLIMITED, SearchResult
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
        clock_time = clock.thinking_time() if clock else None
        time_limits = [limit for limit in (clock_time, self.move_time) if limit]
        seconds = min(time_limits, default=0) / 1000  # 0 means no limit
        return self._engine.choose_move(state, evaluations, seconds)
