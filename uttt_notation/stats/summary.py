"""The sum behind `uttt stats`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from ..game.rules import Rules
from ..game.squares import BOARD_NAMES
from ..game.state import RESULTS
from ..kernel.library import Array
from ..notations.moves import default_square_names
from ..records.batch import BY_O, DRAWN, LOSS, WIN, Batch
from .accumulators import FieldAccumulator, count_combinations
from .mirror_images import folded_openings, images
from .row_counts import RowCounts

_MASK_BITS = (np.arange(512)[:, None] >> np.arange(9)) & 1


class OpeningCounts:
    """Outcomes for the side that started, by the smallest image of the first plies."""

    def __init__(self, batch: Batch, games: Array, depth: int, levels: int) -> None:
        self.depth = depth
        # Big-endian and from 1, so that the bytes sort as the moves do.
        keys = (folded_openings(batch, games, depth, levels) + 1).astype(">u2").tobytes()
        moves = pa.Array.from_buffers(pa.binary(2 * depth), len(games), [None, pa.py_buffer(keys)])
        self.counts = RowCounts(np.ones(len(games), np.int64), moves=moves, outcome=batch.outcomes[games])

    def add(self, other: "OpeningCounts") -> None:
        self.counts.add(other.counts)

    def arrays(self) -> tuple[Array, Array]:
        """The distinct openings in `index` order, a row of squares each (-1 past the end), and their outcomes."""
        table = self.counts.table()
        if not len(table):
            return np.zeros((0, self.depth), np.int16), np.zeros((0, 4), np.int64)
        column = table["moves"].chunk(0)
        keys = np.frombuffer(column.buffers()[1], f"S{2 * self.depth}", len(column))
        distinct, places = np.unique(keys, return_inverse=True)
        outcomes = np.zeros((len(distinct), 4), np.int64)
        outcomes[places, table["outcome"].to_numpy()] = table["n"].to_numpy()
        return distinct.view(">u2").reshape(-1, self.depth).astype(np.int16) - 1, outcomes


@dataclass
class Summary(FieldAccumulator):
    """Outcomes are NONE, WIN, DRAWN and LOSS, for the side that started."""

    results: Array  # by result code
    outcomes: Array
    lengths: Array  # games by plies
    squares: Array  # marks by side and square
    boards: Array  # X's, O's and drawn, by board
    first_moves: Array  # by square and outcome
    deeper: OpeningCounts | int  # 0 at depth 1, where the first moves say it all

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, depth: int = 1) -> "Summary":
        size = 9**rules.levels
        opened = np.flatnonzero(batch.starts_empty & (batch.plies > 0))
        return cls(
            np.bincount(batch["result"], minlength=4),
            np.bincount(batch.outcomes, minlength=4),
            np.bincount(batch.plies, minlength=size + 1),
            count_combinations((2, size), batch.events & BY_O, batch.squares),
            np.stack([np.bincount(masks, minlength=512) @ _MASK_BITS for masks in batch.boards.T]),
            count_combinations((size, 4), batch.squares[batch.offsets[opened]], batch.outcomes[opened]),
            OpeningCounts(batch, opened[batch.plies[opened] >= depth], depth, rules.levels) if depth > 1 else 0,
        )

    @property
    def games(self) -> int:
        return int(self.results.sum())

    @property
    def levels(self) -> int:
        return 2 if len(self.first_moves) == 81 else 3

    def shallow(self) -> "Summary":
        """With openings of one ply."""
        return replace(self, deeper=0)

    def folded_first_moves(self) -> Array:
        """For each square, the outcomes of all first moves that are its mirror images."""
        smallest = images(self.levels).min(axis=0)
        folded = np.zeros_like(self.first_moves)
        np.add.at(folded, smallest, self.first_moves)
        return np.asarray(folded[smallest])

    def openings(self) -> tuple[Array, Array]:
        """The openings, most played first, as rows of squares, and their outcomes."""
        if isinstance(self.deeper, OpeningCounts):
            moves, outcomes = self.deeper.arrays()
        else:
            moves = np.unique(images(self.levels).min(axis=0))[:, None]
            outcomes = self.folded_first_moves()[moves[:, 0]]
        order = np.argsort(-outcomes.sum(axis=1), kind="stable")[: np.count_nonzero(outcomes.any(axis=1))]
        return moves[order], outcomes[order]

    def as_json(self) -> dict[str, Any]:
        """The keys that docs/commands.md lists for `stats --json`, less those that only the caller knows."""
        names = default_square_names(self.levels)
        moves, outcomes = self.openings()
        return {
            "results": {RESULTS[code]: int(self.results[code]) for code in (1, 2, 3, 0) if self.results[code]},
            "mean_plies": float(np.arange(len(self.lengths)) @ self.lengths / self.games),
            "first_player": tally(self.outcomes.tolist()),
            "squares": dict(zip(names, self.squares.sum(axis=0).tolist(), strict=True)),
            "boards": {
                name: dict(zip(("x", "o", "drawn"), counts, strict=True))
                for name, counts in zip(BOARD_NAMES, self.boards.T.tolist(), strict=True)
            },
            "first_moves": {
                name: tally(row) for name, row in zip(names, self.first_moves.tolist(), strict=True) if any(row)
            },
            "openings": {
                " ".join(names[square] for square in squares): tally(row)
                for squares, row in zip(moves.tolist(), outcomes.tolist(), strict=True)
            },
        }


def tally(outcomes: list[int]) -> dict[str, int]:
    return {"games": sum(outcomes), "wins": outcomes[WIN], "draws": outcomes[DRAWN], "losses": outcomes[LOSS]}
