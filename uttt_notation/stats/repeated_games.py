"""Counts the games that the same players have already played move for move, as deterministic bots do.

Each game is reduced to a 64-bit key, and the repeated keys are counted. To bound the memory used, a very large
collection is sampled by key: only the keys that start with a number of zero bits are kept. All copies of a game have
the same key, so the repeats in the sample can be scaled up to an estimate for the whole collection.
"""

import numpy as np

from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records import arrow
from ..records.batch import Batch
from .mirror_images import hash_moves
from .player_names import name_key

# With more games than this, the keys are sampled and the count is an estimate.
MAX_KEYS = 3_000_000
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LARGEST_KEY = 2**64 - 1


def game_keys(batch: Batch) -> Array:
    """Return a 64-bit hash of each game's players, start position and moves."""
    names, starters, seconds = batch.players
    name_hashes = StringColumn.from_strings(list(map(name_key, names))).hashes()
    start_hashes = arrow.to_strings(batch.arrow("start")).hashes()
    keys = hash_moves(batch, batch.squares)
    for hashes in (name_hashes[starters], name_hashes[seconds], start_hashes):
        keys = keys * _HASH_MULTIPLIER + hashes
    return keys


class RepeatedGames:
    """Accumulates the number of games that repeat an earlier one. Games with no moves are ignored."""

    def __init__(self, batch: Batch) -> None:
        self._key_arrays = [game_keys(batch)[batch.plies > 0]]
        self._key_count = len(self._key_arrays[0])
        self._repeats = 0
        self._zero_bits = 0  # The sample has one key in 2 ** _zero_bits.

    def add(self, other: "RepeatedGames") -> None:
        self._zero_bits = max(self._zero_bits, other._zero_bits)
        self._key_arrays += other._key_arrays
        self._key_count += other._key_count
        self._repeats += other._repeats
        if self._key_count > MAX_KEYS:
            self._compact()

    def count(self) -> int:
        self._compact()
        return self._repeats

    def _compact(self) -> None:
        """Count and remove the repeated keys. If many distinct keys remain, halve the sample."""
        keys = np.concatenate(self._key_arrays)
        keys.sort()
        keys = self._sample(keys)
        distinct = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
        self._repeats += (len(keys) - len(distinct)) * 2**self._zero_bits
        if 2 * len(distinct) > MAX_KEYS:
            self._zero_bits += 1
        self._key_arrays = [self._sample(distinct)]
        self._key_count = len(self._key_arrays[0])

    def _sample(self, keys: Array) -> Array:
        return np.asarray(keys[keys <= np.uint64(_LARGEST_KEY >> self._zero_bits)])


def describe_repeats(repeats: int, games: int) -> str:
    """Return the warning for a result that is based on repeated games."""
    about = "about " if games > MAX_KEYS else ""
    repeats = min(repeats, games - 1)  # An estimate can be too large to be possible.
    return (
        f"{about}{repeats:,} of {games:,} games repeat an earlier one move for move, as deterministic bots do. "
        "A repeat is no new evidence, so these results look more certain than they are; vary the openings"
    )
