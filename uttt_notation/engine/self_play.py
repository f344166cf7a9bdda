"""Seeded games between random players and searches. Game n depends only on the seed, n, the rules and its players."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations

import numpy as np

from ..basics.errors import UtttError
from ..basics.threads import run_in_order
from ..game.rules import Rules
from ..game.state import SIDES, State, X
from ..kernel.library import Array
from ..kernel.search import UNLIMITED, self_play
from ..kernel.string_column import offsets_from_sizes
from ..notations.moves import default_square_names
from ..records.batch import Batch
from ..records.move_list import numbers_to_move_lists
from ..records.raw_games import RawBatch, RawGame
from ..referee.origins import Origin
from ..referee.read_settings import ReadSettings
from ..referee.validation_result import ValidationResult
from .builtin_players import BuiltinPlayer
from .engine import NEVER, require_searchable, search_with_playouts

# The engine would play the same few games. So it makes the first moves by a short search with random playouts.
_VARIED_PLIES, _VARIED_SIMULATIONS = 4, 50

# The starter and the other player.
Pairing = tuple[BuiltinPlayer, BuiltinPlayer]


def parse_seeded_player(name: str | int) -> BuiltinPlayer:
    """One whose games depend on no clock. Raises UtttError."""
    player = BuiltinPlayer.from_name(str(name).strip().lower())
    if player is None or player.work == UNLIMITED or player.weights is not None:
        raise UtttError(
            f"a player is random, a number of simulations a move, or engine-N for N evaluations, not {name!r}"
        )
    return player


@dataclass(frozen=True)
class SelfPlay:
    """Each ordered pair of `players` plays in turn; a single player plays itself."""

    games: int
    seed: int
    rules: Rules
    players: Sequence[BuiltinPlayer]
    first: int = X

    def play(self) -> Iterator[Batch]:
        """The games in order, played on all cores."""
        most_work = max(player.work for player in self.players)
        if most_work:
            require_searchable(self.rules)
        size = max(1, min(5000, 20_000 // (most_work + 1), self.games // 16))
        blocks = (range(start, min(start + size, self.games)) for start in range(0, self.games, size))
        return run_in_order(partial(self._played, block) for block in blocks)

    def _played(self, games: range) -> Batch:
        pairs = list(permutations(self.players, 2)) or [(self.players[0], self.players[0])]
        pairings = [pairs[game % len(pairs)] for game in games]
        squares, plies = self._squares(games, pairings)
        moves = numbers_to_move_lists(
            squares, offsets_from_sizes(plies)[:-1], plies, default_square_names(self.rules.levels)
        )
        written = [self._tagged(game, pairing) for game, pairing in zip(games, pairings, strict=True)]
        pile = replace(RawBatch.from_games(written), moves=moves)
        origin = Origin("", range(games.start + 1, games.stop + 1), rules=self.rules.bits)
        return ValidationResult(pile, [origin], ReadSettings(notation="grid", first=self.first)).batch

    def _squares(self, games: range, pairings: list[Pairing]) -> tuple[Array, Array]:
        """Those of all these games, and how many each has. Without the engine, the kernel plays whole games."""
        if not any(player.is_engine for player in self.players):
            simulations = np.array([(starter.work, other.work) for starter, other in pairings])
            return self_play(self.rules.bits, self.seed, games, simulations)
        played = [list(self._moves(game, pairing)) for game, pairing in zip(games, pairings, strict=True)]
        return np.concatenate(played).astype(np.uint16), np.array(list(map(len, played)), np.int32)

    def _moves(self, game: int, pairing: Pairing) -> Iterator[int]:
        chance, state = random.Random(f"{self.seed} {game}"), State(self.rules)
        choosers = [player.for_a_game(chance, NEVER) for player in pairing]
        while not state.result:
            if pairing[state.turn].is_engine and state.playable_count() > 81 - _VARIED_PLIES:
                square = search_with_playouts(state, _VARIED_SIMULATIONS, chance.getrandbits(64)).line[0]
            else:
                square = choosers[state.turn](state, 0).line[0]
            yield square
            state = state.play(square)

    def _tagged(self, game: int, pairing: Pairing) -> RawGame:
        names = list(map(str, pairing))
        players = names[self.first], names[1 - self.first]
        return RawGame(("Event", "Round", *SIDES), (f"uttt generate, seed {self.seed}", str(game + 1), *players))
