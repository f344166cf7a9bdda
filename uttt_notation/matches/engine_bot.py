"""Our engine as a bot: what it needs whatever the protocol."""

from collections.abc import Callable

from ..engine.engine import Engine
from ..game.rules import Rules
from ..game.state import State
from ..kernel.search import UNLIMITED, SearchResult
from .clocks import Clock


class EngineBot:
    """`move_time` caps the milliseconds that a runner offers. Setting `stop[0]` ends its thinking."""

    def __init__(self, rules: Rules, move_time: int | None, seed: int, say: Callable[[str], None]) -> None:
        self.rules, self.move_time, self.say = rules, move_time, say
        self.stop = bytearray(1)
        self._engine = Engine(seed=seed, stop=self.stop)
        self._engine.preallocate_memory()

    def think(self, state: State, clock: Clock | None, evaluations: int = UNLIMITED) -> SearchResult:
        limits = [limit for limit in (clock and clock.share(), self.move_time) if limit]
        return self._engine.choose(state, evaluations, min(limits, default=0) / 1000)
