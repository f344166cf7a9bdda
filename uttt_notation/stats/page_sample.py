"""The games that a page carries: all of them, or a fair sample if they are too many."""

from collections.abc import Mapping

import numpy as np

from ..kernel.library import Array
from ..records.batch import Batch, concatenate_batches
from .mirror_images import fingerprints

# About the bytes that a game adds to a page, and a little more of them than any page has room for.
_BYTES_A_GAME, _BYTES_A_PLY, _BYTES_A_COMMENT = 8, 0.5, 4
_MOST_BYTES = 3_500_000
_ODD = np.uint64(0x9E3779B97F4A7C15)


class PageSample:
    """Each game draws a number, from its moves and its place in its file, and those with the least are kept."""

    def __init__(self, batch: Batch) -> None:
        self.seen = len(batch)
        draws = (fingerprints(batch, batch.squares) + batch["game"].astype(np.uint64)) * _ODD
        self._pieces = [(batch, draws)]
        self._size = _size_of(self._pieces)
        self._bar = np.iinfo(np.uint64).max

    def add(self, other: "PageSample") -> None:
        self.seen += other.seen
        self._bar = min(self._bar, other._bar)
        pieces = _up_to(self._bar, other._pieces)
        self._pieces += pieces
        self._size += _size_of(pieces)
        if self._size > 2 * _MOST_BYTES:
            self._bar = self._bar_for(_MOST_BYTES)
            self._pieces = _up_to(self._bar, self._pieces)
            self._size = _size_of(self._pieces)

    def rename(self, names: Mapping[str, str]) -> None:
        self._pieces = [(batch.with_players_renamed(names), draws) for batch, draws in self._pieces]

    def games(self, most: int | None = None) -> Batch:
        """In their own order. There is at least one."""
        pieces = _up_to(self._bar_for(_MOST_BYTES), self._pieces)
        least = np.argsort(np.concatenate([draws for _, draws in pieces]), kind="stable")[:most]
        return concatenate_batches([batch for batch, _ in pieces]).take(np.sort(least))

    def _bar_for(self, size: int) -> int:
        draws = np.concatenate([draws for _, draws in self._pieces])
        order = np.argsort(draws)
        totals = np.concatenate([_sizes(batch) for batch, _ in self._pieces])[order].cumsum()
        return min(self._bar, int(draws[order[totals[:-1].searchsorted(size)]]))


def _sizes(batch: Batch) -> Array:
    return np.asarray(_BYTES_A_GAME + _BYTES_A_PLY * batch.plies + _BYTES_A_COMMENT * batch["comments"])


def _size_of(pieces: list[tuple[Batch, Array]]) -> float:
    return sum(float(_sizes(batch).sum()) for batch, _ in pieces)


def _up_to(bar: int, pieces: list[tuple[Batch, Array]]) -> list[tuple[Batch, Array]]:
    kept = ((batch, draws, draws <= bar) for batch, draws in pieces)
    return [(batch.take(is_kept), draws[is_kept]) for batch, draws, is_kept in kept if is_kept.any()]
