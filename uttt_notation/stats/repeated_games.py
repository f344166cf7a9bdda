"""Games that the same players have played before, move for move, as deterministic bots do."""

import numpy as np

from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records import arrow
from ..records.batch import Batch
from .mirror_images import fingerprints
from .player_names import name_key

# Past this many games, only a share of all possible keys is watched, and the count is an estimate.
MOST_KEYS = 3_000_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def game_keys(batch: Batch) -> Array:
    """64 bits for each game's players, start and moves."""
    names, starters, seconds = batch.players
    players = StringColumn.from_strings(list(map(name_key, names))).hashes()
    keys = fingerprints(batch, batch.squares)
    for part in (players[starters], players[seconds], arrow.to_strings(batch.arrow("start")).hashes()):
        keys = keys * _MIXER + part
    return keys


class RepeatedGames:
    """Games with no moves are not counted. Only keys that start with `_zeros` zero bits are kept."""

    def __init__(self, batch: Batch) -> None:
        self._keys = [game_keys(batch)[batch.plies > 0]]
        self._size, self._dropped, self._zeros = len(self._keys[0]), 0, 0

    def add(self, other: "RepeatedGames") -> None:
        self._zeros = max(self._zeros, other._zeros)
        self._keys += other._keys
        self._size += other._size
        self._dropped += other._dropped
        if self._size > MOST_KEYS:
            self._compact()

    def _compact(self) -> None:
        keys = np.concatenate(self._keys)
        keys.sort()
        keys = keys[keys <= np.uint64(2**64 - 1 >> self._zeros)]
        distinct = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
        self._dropped += (len(keys) - len(distinct)) << self._zeros
        self._zeros += 2 * len(distinct) > MOST_KEYS
        self._keys = [distinct[distinct <= np.uint64(2**64 - 1 >> self._zeros)]]
        self._size = len(self._keys[0])

    def count(self) -> int:
        self._compact()
        return self._dropped


def describe_repeats(repeats: int, games: int) -> str:
    about = "about " if games > MOST_KEYS else ""
    return (
        f"{about}{min(repeats, games - 1):,} of {games:,} games repeat an earlier one move for move. "
        "Deterministic bots do that, and repeats are no new evidence, so this looks more certain than it is; "
        "vary the openings"
    )
