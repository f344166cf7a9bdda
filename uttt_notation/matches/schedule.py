"""Lists the games of a match in order. Game n depends only on the match's plan, so a match can be resumed.

A match is played in *cycles*. In each cycle, every pairing of two players plays one *pair* of games, with the sides
exchanged for the second. All the games of a cycle start with the same opening.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, count
from typing import NamedTuple

from ..game.rules import Rules
from ..game.state import SIDES, State
from ..records.tags import MATCH_EVENT
from .clocks import TimeControl
from .players import Player


class Opening(NamedTuple):
    """How a game must begin: with these moves, from a start position or else from the empty board."""

    squares: tuple[int, ...] = ()
    start: State | None = None


class ScheduledGame(NamedTuple):
    """One game of a match's schedule."""

    number: int  # from 1
    pair: int  # from 1
    cycle: int  # from 0
    players: tuple[Player, Player]  # X and O
    is_second_of_pair: bool
    extra_tags: Mapping[str, str] = {}

    def tags(self, time_control: TimeControl) -> dict[str, str]:
        """Return the tags that are known before the game is played."""
        player_tags = {side: player.name for side, player in zip(SIDES, self.players, strict=True)}
        limit_tags = {"SearchLimit": time_control.search_limit} if time_control.search_limit else {}
        return {
            "Event": MATCH_EVENT,
            "Round": str(self.number),
            **player_tags,
            "GamePair": str(self.pair),
            "TimeControl": str(time_control),
            **limit_tags,
            **self.extra_tags,
        }


@dataclass(frozen=True)
class MatchPlan:
    """Everything that decides which games a match has."""

    players: tuple[Player, ...]
    rules: Rules
    time_control: TimeControl
    games_per_pairing: int
    is_gauntlet: bool = False  # only the first player meets each of the others
    seed: int = 0
    opening_for_cycle: Callable[[int], Opening] = lambda cycle: Opening()
    is_strict: bool = False  # whether a bot forfeits for all that its protocol's own referee would refuse

    @property
    def pairings(self) -> list[tuple[Player, Player]]:
        """The players who meet, two at a time."""
        if self.is_gauntlet:
            return [(self.players[0], opponent) for opponent in self.players[1:]]
        return list(combinations(self.players, 2))

    @property
    def total_games(self) -> int:
        return self.games_per_pairing * len(self.pairings)

    def scheduled_games(self) -> Iterator[ScheduledGame]:
        """Yield the games in order. If `games_per_pairing` is odd, the pairs of the last cycle have only one game."""
        game_numbers = count(1)
        pair_numbers = count(1)
        for cycle in range((self.games_per_pairing + 1) // 2):
            for first, second in self.pairings:
                pair = next(pair_numbers)
                yield ScheduledGame(next(game_numbers), pair, cycle, (first, second), is_second_of_pair=False)
                if 2 * cycle + 1 < self.games_per_pairing:
                    yield ScheduledGame(next(game_numbers), pair, cycle, (second, first), is_second_of_pair=True)
