"""Chooses the games to embed in an HTML page: all of them if they fit, and otherwise a uniform sample.

Each game gets a pseudo-random priority, which is a hash of its moves and its number in its file. The games with the
smallest priorities are kept. The sample therefore does not depend on how the games were divided into batches.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..kernel.library import Array
from ..records.batch import Batch, concatenate_batches
from .mirror_images import hash_moves

# These estimate how many bytes a game adds to a page.
_BYTES_PER_GAME = 8
_BYTES_PER_PLY = 0.5
_BYTES_PER_COMMENT = 4
# This is a little more than any page has room for, so the page makes the final cut.
_MAX_BYTES = 3_500_000
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class _Candidates(NamedTuple):
    """Some games that may end up in the sample, and the priority of each."""

    batch: Batch
    priorities: Array


class PageSample:
    """Accumulates the sample in bounded memory. `total_count` is the number of games that it was taken from."""

    def __init__(self, batch: Batch) -> None:
        self.total_count = len(batch)
        priorities = (hash_moves(batch, batch.squares) + batch["game"].astype(np.uint64)) * _HASH_MULTIPLIER
        self._candidates = [_Candidates(batch, priorities)]
        self._bytes = _total_bytes(self._candidates)
        self._cutoff = np.iinfo(np.uint64).max  # A game with a larger priority can no longer be in the sample.

    def add(self, other: "PageSample") -> None:
        self.total_count += other.total_count
        self._cutoff = min(self._cutoff, other._cutoff)
        new_candidates = _apply_cutoff(other._candidates, self._cutoff)
        self._candidates += new_candidates
        self._bytes += _total_bytes(new_candidates)
        if self._bytes > 2 * _MAX_BYTES:
            self._cutoff = self._cutoff_that_fits()
            self._candidates = _apply_cutoff(self._candidates, self._cutoff)
            self._bytes = _total_bytes(self._candidates)

    def rename(self, names: Mapping[str, str]) -> None:
        self._candidates = [
            _Candidates(batch.with_players_renamed(names), priorities) for batch, priorities in self._candidates
        ]

    def games(self, max_games: int | None = None) -> Batch:
        """Return the sample in the games' original order. However large a game is, the sample has at least one."""
        candidates = _apply_cutoff(self._candidates, self._cutoff_that_fits())
        all_priorities = np.concatenate([priorities for _, priorities in candidates])
        chosen = np.argsort(all_priorities, kind="stable")[:max_games]
        return concatenate_batches([batch for batch, _ in candidates]).take(np.sort(chosen))

    def _cutoff_that_fits(self) -> int:
        """Return the priority at which the games, taken in order of priority, reach _MAX_BYTES."""
        all_priorities = np.concatenate([priorities for _, priorities in self._candidates])
        order = np.argsort(all_priorities)
        running_bytes = np.concatenate([_estimate_bytes(batch) for batch, _ in self._candidates])[order].cumsum()
        last_game = order[running_bytes[:-1].searchsorted(_MAX_BYTES)]
        return min(self._cutoff, int(all_priorities[last_game]))


def _estimate_bytes(batch: Batch) -> Array:
    return np.asarray(_BYTES_PER_GAME + _BYTES_PER_PLY * batch.plies + _BYTES_PER_COMMENT * batch["comments"])


def _total_bytes(candidates: list[_Candidates]) -> float:
    return sum(float(_estimate_bytes(batch).sum()) for batch, _ in candidates)


def _apply_cutoff(candidates: list[_Candidates], cutoff: int) -> list[_Candidates]:
    """Return only the games whose priority is at most `cutoff`."""
    kept = []
    for batch, priorities in candidates:
        is_kept = priorities <= cutoff
        if is_kept.any():
            kept.append(_Candidates(batch.take(is_kept), priorities[is_kept]))
    return kept
