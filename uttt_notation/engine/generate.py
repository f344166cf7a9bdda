"""Seeded games between random players and searches. Game n depends only on the seed, n, the rules and its players."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations

import numpy as np

from ..basics.errors import UtttError
from ..basics.threads import in_order
from ..game.rules import Rules
from ..game.state import SIDES, State, X
from ..kernel import engine as kernel
from ..kernel.texts import ends_from
from ..notations.moves import default_spellings
from ..records.batch import Batch
from ..records.listed import listed_numbers
from ..records.written import Pile, Written
from ..referee.judge import Judged
from ..referee.options import Options
from ..referee.origins import Origin
from .solver import require_searchable

MOST_SIMULATIONS = 1_000_000


def strength(player: str | int) -> int:
    """The simulations a move of "random" (0), "search-200" or "200"."""
    match = re.fullmatch(r"random|(?:search-)?([0-9]{1,7})", str(player).strip().lower())
    if not match or int(match[1] or 0) > MOST_SIMULATIONS:
        raise UtttError(f"a player is random, or up to {MOST_SIMULATIONS:,} simulations a move, not {player!r}")
    return int(match[1] or 0)


@dataclass(frozen=True)
class Tournament:
    """Each ordered pair of `players` plays in turn; a single player plays itself."""

    games: int
    seed: int
    rules: Rules
    players: Sequence[int] = (0,)
    first: int = X

    def play(self) -> Iterator[Batch]:
        """The games in order, played on all cores."""
        if any(self.players):
            require_searchable(State(self.rules))
        size = max(1, min(5000, 20_000 // (max(self.players) + 1), self.games // 16))
        blocks = (range(start, min(start + size, self.games)) for start in range(0, self.games, size))
        return in_order(partial(self._played, block) for block in blocks)

    def _played(self, games: range) -> Batch:
        pairs = list(permutations(self.players, 2)) or [(self.players[0], self.players[0])]
        pairings = [pairs[game % len(pairs)] for game in games]
        squares, plies = kernel.self_play(self.rules.bits, self.seed, games, np.array(pairings))
        moves = listed_numbers(squares, ends_from(plies)[:-1], plies, default_spellings(self.rules.levels))
        written = [self._tagged(game, pairing) for game, pairing in zip(games, pairings, strict=True)]
        pile = replace(Pile.of(written), moves=moves)
        origin = Origin("", range(games.start + 1, games.stop + 1), rules=self.rules.bits)
        return Judged(pile, [origin], Options(notation="grid", first=self.first)).batch

    def _tagged(self, game: int, pairing: tuple[int, int]) -> Written:
        """`pairing` has the strengths of the starter and the other player."""
        names = [f"search-{simulations}" if simulations else "random" for simulations in pairing]
        players = names[self.first], names[1 - self.first]
        return Written(("Event", "Round", *SIDES), (f"uttt generate, seed {self.seed}", str(game + 1), *players))
