"""The games of a match, in order. Game n depends only on the plan, so that a match can be resumed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, count
from typing import NamedTuple

from ..game.rules import Rules
from ..game.state import SIDES, State
from .clocks import TimeControl
from .players import Player

EVENT = "uttt match"


class Opening(NamedTuple):
    """Moves from the empty board, or from a start position."""

    squares: tuple[int, ...] = ()
    start: State | None = None


class ScheduledGame(NamedTuple):
    """One game. The two of a `pair` have the same players and the opening of their `cycle`, which counts from 0."""

    number: int
    pair: int
    cycle: int
    players: tuple[Player, Player]
    is_second: bool

    def tags(self, timing: TimeControl) -> dict[str, str]:
        names = {side: player.name for side, player in zip(SIDES, self.players, strict=True)}
        return {
            "Event": EVENT,
            "Round": str(self.number),
            **names,
            "GamePair": str(self.pair),
            "TimeControl": str(timing),
        }


@dataclass(frozen=True)
class MatchPlan:
    """`games` is for each pairing, and `opening` gives that of a cycle."""

    players: tuple[Player, ...]
    rules: Rules
    time_control: TimeControl
    games: int
    is_gauntlet: bool = False
    seed: int = 0
    opening: Callable[[int], Opening] = lambda cycle: Opening()

    @property
    def pairings(self) -> list[tuple[Player, Player]]:
        everyone = list(combinations(self.players, 2))
        return everyone[: len(self.players) - 1] if self.is_gauntlet else everyone

    @property
    def total_games(self) -> int:
        return self.games * len(self.pairings)

    def scheduled_games(self) -> Iterator[ScheduledGame]:
        numbers, pairs = count(1), count(1)
        for cycle in range((self.games + 1) // 2):
            for one, other in self.pairings:
                pair = next(pairs)
                yield ScheduledGame(next(numbers), pair, cycle, (one, other), False)
                if 2 * cycle + 1 < self.games:
                    yield ScheduledGame(next(numbers), pair, cycle, (other, one), True)
