"""The moves played in each early position, with move orders and mirror images merged."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa

from ..game.rules import Rules
from ..game.state import State
from ..kernel.library import Array
from ..kernel.reading import GAME_OPTIONS, KernelGames
from ..kernel.snapshots import position_snapshots
from ..kernel.string_column import StringColumn, offsets_from_sizes
from ..notations.moves import GRID
from ..notations.positions import to_ufen
from ..records.batch import Batch
from .accumulators import FieldAccumulator
from .adjusted_scores import NO_CHOICE
from .continuations import merged_squares
from .mirror_images import folded_openings, images
from .move_scores import ScoreTable
from .pairings import REVERSED, by_players, outcomes_by
from .row_counts import RowCounts
from .summary_tables import tallies


@dataclass
class Book(FieldAccumulator):
    """Games by their players, outcome and `opening`: a byte a ply of its smallest image, and -1 past its end."""

    games: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, depth: int) -> "Book":
        squares = np.full((len(batch), depth), -1, np.int8)
        opened = np.flatnonzero(batch.starts_empty & (not rules.recursive))
        squares[opened] = folded_openings(batch, opened, depth, rules.levels)
        openings = pa.FixedSizeBinaryArray.from_buffers(pa.binary(depth), len(batch), [None, pa.py_buffer(squares)])
        return cls(by_players(batch, opening=openings))

    def by_ply(self, rules: Rules, depth: int, fewest: int) -> list[ScoreTable]:
        """For each ply, the moves that were played at least `fewest` times. X has started."""
        rows = self.games.frame()
        places, texts = pd.factorize(rows.pop("opening"), sort=True)
        squares = np.frombuffer(b"".join(texts), np.int8).reshape(-1, depth)
        lines = _Lines(squares, rules)
        games = np.bincount(places, rows.n, len(squares))
        return [lines.scored(ply, rows, places, games, fewest) for ply in range(depth)]


class _Lines:
    """Distinct openings, with the position before each ply."""

    def __init__(self, squares: Array, rules: Rules) -> None:
        self._squares, self._rules = squares, rules
        setups, nothing = np.zeros(len(squares), GAME_OPTIONS), StringColumn.empty(len(squares))
        setups["rules"] = rules.bits
        self._ends = offsets_from_sizes((squares >= 0).sum(axis=1)).astype(np.int32)
        self._seen = position_snapshots(
            KernelGames(nothing, nothing, setups), self._ends, squares[squares >= 0].astype(np.uint16)
        )

    def scored(self, ply: int, rows: pd.DataFrame, places: Array, games: Array, fewest: int) -> ScoreTable:
        """`places` has the line of each row, and `games` how many took each line."""
        lines = np.flatnonzero(self._squares[:, ply] >= 0)
        seen = self._seen[self._ends[lines] + ply]
        gives_key = seen["symmetries"] >> np.arange(8)[:, None] & 1 > 0
        moves = np.where(gives_key, images(2)[:, self._squares[lines, ply]], 81).min(axis=0)
        keys, examples, positions = np.unique(seen["key"], return_index=True, return_inverse=True)
        own = 81 * positions + moves
        choices = np.full(len(games), NO_CHOICE)
        choices[lines] = np.where(np.bincount(own, games[lines])[own] >= fewest, own, NO_CHOICE)
        by_o = np.zeros(len(games), bool)
        by_o[lines] = seen["turn"]
        rows = _for_the_mover(rows.assign(choice=choices[places]), by_o[places])

        outcomes = outcomes_by(rows[rows.choice != NO_CHOICE], ["choice"])
        positions, moves = np.divmod(outcomes.index.to_numpy(int), 81)
        examples = examples[positions]
        shown = map(self._shown, lines[examples], [ply] * len(moves), gives_key.argmax(axis=0)[examples], moves)
        table = pd.DataFrame(shown, outcomes.index, ["position", "line", "move"])
        table.insert(0, "key", keys[positions])
        table.insert(1, "ply", ply + 1)
        return ScoreTable(table.assign(**tallies(outcomes.to_numpy())), rows)

    def _shown(self, line: int, ply: int, symmetry: int, move: int) -> tuple[str, str, str]:
        """A position as one line reaches it, that line, and a move turned back to fit."""
        squares = self._squares[line, :ply].tolist()
        state = reduce(State.play, squares, State(self._rules))
        square = merged_squares(state)[images(2)[symmetry].tolist().index(move)]
        return to_ufen(state), " ".join(GRID.square_names[square] for square in squares), GRID.square_names[square]


def _for_the_mover(rows: pd.DataFrame, by_second: Array) -> pd.DataFrame:
    return rows.assign(
        starter=rows.starter.mask(by_second, rows.second),
        second=rows.second.mask(by_second, rows.starter),
        outcome=np.where(by_second, REVERSED[rows.outcome], rows.outcome),
    )
