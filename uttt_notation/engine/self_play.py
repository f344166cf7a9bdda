"""Plays reproducible games between the built-in players, for `uttt generate`.

Game n depends only on the seed, on n, on the rules and on its two players. So the games can be shared among threads,
and are the same on any number of cores.
"""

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
from ..kernel.search import UNLIMITED, play_by_playouts
from ..kernel.string_column import offsets_from_sizes
from ..notations.moves import default_square_names
from ..records.batch import Batch
from ..records.move_list import numbers_to_move_lists
from ..records.raw_games import RawBatch, RawGame
from ..referee.origins import Origin
from ..referee.read_settings import ReadSettings
from ..referee.validation_result import ValidationResult
from .builtin_players import BuiltinPlayer
from .engine import NEVER_STOP, require_searchable, search_with_playouts

# Left to itself, the engine would play the same few games. So in the first plies it moves by a short search with random
# playouts.
_VARIED_PLIES = 4
_VARIED_SIMULATIONS = 50

# One thread plays one batch of games at a time. A batch is smaller if the players are slow, or if there would otherwise
# be too few batches to keep the cores busy.
_MAX_BATCH_GAMES = 5000
_MAX_BATCH_BUDGET = 20_000  # the games times the budget per move
_MIN_BATCHES = 16

# The player who starts, and the other player.
Pairing = tuple[BuiltinPlayer, BuiltinPlayer]


def parse_seeded_player(name: str | int) -> BuiltinPlayer:
    """Return the built-in player of this name. Raises UtttError if there is none, or if it needs a clock or a file."""
    player = BuiltinPlayer.from_name(str(name).strip().lower())
    if player is None or player.budget == UNLIMITED or player.weights is not None:
        raise UtttError(
            f"a player is random, a number of simulations per move, or engine-N for N evaluations, not {name!r}"
        )
    return player


@dataclass(frozen=True)
class SelfPlay:
    """A set of games to generate. The ordered pairs of `players` take turns, and a single player plays itself."""

    games: int
    seed: int
    rules: Rules
    players: Sequence[BuiltinPlayer]
    starter: int = X  # the side that moves first

    def play(self) -> Iterator[Batch]:
        """Play the games on all cores, and yield them in order. Raises UtttError if a player cannot play the rules."""
        largest_budget = max(player.budget for player in self.players)
        if largest_budget:
            require_searchable(self.rules)
        size = min(_MAX_BATCH_GAMES, _MAX_BATCH_BUDGET // (largest_budget + 1), self.games // _MIN_BATCHES)
        size = max(size, 1)
        batch_ranges = (range(start, min(start + size, self.games)) for start in range(0, self.games, size))
        return run_in_order(partial(self._play_batch, games) for games in batch_ranges)

    def _play_batch(self, games: range) -> Batch:
        """Play the games that have these indexes. They are then validated like any others, which gives the results."""
        all_pairings = list(permutations(self.players, 2)) or [(self.players[0], self.players[0])]
        pairings = [all_pairings[game % len(all_pairings)] for game in games]
        squares, lengths = self._play_games(games, pairings)

        starts = offsets_from_sizes(lengths)[:-1]
        move_lists = numbers_to_move_lists(squares, starts, lengths, default_square_names(self.rules.levels))
        raw_games = [self._game_with_tags(game, pairing) for game, pairing in zip(games, pairings, strict=True)]
        raw_batch = replace(RawBatch.from_games(raw_games), moves=move_lists)
        origin = Origin("", range(games.start + 1, games.stop + 1), rules=self.rules.bits)
        return ValidationResult(raw_batch, [origin], ReadSettings(notation="grid", first=self.starter)).batch

    def _play_games(self, games: range, pairings: list[Pairing]) -> tuple[Array, Array]:
        """Return the squares of all these games end to end, and the length of each game."""
        if not any(player.is_engine for player in self.players):  # the kernel can then play whole games by itself
            simulations = np.array([(starter.budget, opponent.budget) for starter, opponent in pairings])
            return play_by_playouts(self.rules.bits, self.seed, games, simulations)
        main_lines = [list(self._play_moves(game, pairing)) for game, pairing in zip(games, pairings, strict=True)]
        return np.concatenate(main_lines).astype(np.uint16), np.array(list(map(len, main_lines)), np.int32)

    def _play_moves(self, game: int, pairing: Pairing) -> Iterator[int]:
        """Yield the moves of one game. It is played as if X started, since the moves are the same either way."""
        rng = random.Random(f"{self.seed} {game}")
        choosers = [player.make_chooser(rng, NEVER_STOP) for player in pairing]
        state = State(self.rules)
        while not state.result:
            if pairing[state.turn].is_engine and state.playable_count() > 81 - _VARIED_PLIES:
                search = search_with_playouts(state, _VARIED_SIMULATIONS, rng.getrandbits(64))
            else:
                search = choosers[state.turn](state, 0)
            square = search.line[0]
            yield square
            state = state.play(square)

    def _game_with_tags(self, game: int, pairing: Pairing) -> RawGame:
        """Return a game that has its tags but no moves yet."""
        x_player, o_player = pairing if self.starter == X else pairing[::-1]
        tag_values = f"uttt generate, seed {self.seed}", str(game + 1), str(x_player), str(o_player)
        return RawGame(("Event", "Round", *SIDES), tag_values)
