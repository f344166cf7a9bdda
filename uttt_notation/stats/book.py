"""Builds an opening book: the moves that were played in each early position, and how they scored.

Different move orders and mirror images that give the same position are merged. Every game is treated as if X had
started it. A move's score is that of the side that played it. A move that a match imposed as part of an opening
is left out, because no player chose it.
"""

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
from ..records.imposed_openings import imposed_plies
from .accumulators import FieldAccumulator
from .adjusted_scores import NO_CHOICE
from .continuations import equivalent_squares
from .mirror_images import canonical_openings, square_images
from .move_scores import ScoreTable
from .pairings import OPPONENT_OUTCOME, count_by_players, outcomes_by
from .row_counts import RowCounts
from .summary_tables import tally_columns

# The book leaves out recursive games, so the grid has only one size.
_LEVELS = 2
_SQUARE_COUNT = 81


@dataclass
class Book(FieldAccumulator):
    """Counts games by their players, their outcome, their `opening` and its `imposed` plies.

    An opening is the canonical image of the first plies, stored as one byte per ply and padded with -1.
    """

    games: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, depth: int) -> "Book":
        squares = np.full((len(batch), depth), -1, np.int8)
        usable = np.flatnonzero(batch.starts_empty & (not rules.recursive))
        squares[usable] = canonical_openings(batch, usable, depth, rules.levels)
        openings = pa.FixedSizeBinaryArray.from_buffers(pa.binary(depth), len(batch), [None, pa.py_buffer(squares)])
        return cls(count_by_players(batch, opening=openings, imposed=imposed_plies(batch)))

    @property
    def has_imposed_moves(self) -> bool:
        return bool(self.games.table()["imposed"].to_numpy().any())

    def by_ply(self, rules: Rules, depth: int, min_games: int) -> list[ScoreTable]:
        """Return one table per ply, with the moves that were played in at least `min_games` games."""
        rows = self.games.frame()
        row_lines, openings = pd.factorize(rows.pop("opening"), sort=True)
        squares = np.frombuffer(b"".join(openings), np.int8).reshape(-1, depth)
        lines = _OpeningLines(squares, rules, rows, row_lines)
        return [lines.score_table(ply, min_games) for ply in range(depth)]


class _OpeningLines:
    """The distinct openings ("lines"), with the position before each of their plies.

    `squares` has one line per row. `rows` counts the games, and `row_lines` says which line each of its rows followed.
    """

    def __init__(self, squares: Array, rules: Rules, rows: pd.DataFrame, row_lines: Array) -> None:
        self._squares = squares
        self._rules = rules
        self._rows = rows
        self._row_lines = row_lines

        options = np.zeros(len(squares), GAME_OPTIONS)
        options["rules"] = rules.bits
        no_text = StringColumn.empty(len(squares))
        is_move = squares >= 0
        self._offsets = offsets_from_sizes(is_move.sum(axis=1)).astype(np.int32)
        self._snapshots = position_snapshots(
            KernelGames(no_text, no_text, options), self._offsets, squares[is_move].astype(np.uint16)
        )

    def score_table(self, ply: int, min_games: int) -> ScoreTable:
        """Return one row per position and move at this ply, which is counted from 0."""
        lines = np.flatnonzero(self._squares[:, ply] >= 0)
        snapshots = self._snapshots[self._offsets[lines] + ply]
        # A snapshot's key identifies the position's canonical image, and its bit mask says which symmetries give that
        # image. The smallest image of the move under those symmetries is the same for all equivalent moves.
        gives_key = ((snapshots["symmetries"] >> np.arange(8)[:, None]) & 1) > 0
        moves = np.where(gives_key, square_images(_LEVELS)[:, self._squares[lines, ply]], _SQUARE_COUNT).min(axis=0)
        keys, first_indexes, positions = np.unique(snapshots["key"], return_index=True, return_inverse=True)

        # Label each line by its position and move, unless that move is too rare.
        labels = _SQUARE_COUNT * positions + moves
        was_chosen = self._rows.imposed.to_numpy() <= ply
        games_per_line = np.bincount(self._row_lines, self._rows.n * was_chosen, len(self._squares))
        is_common = np.bincount(labels, games_per_line[lines])[labels] >= min_games
        line_labels = np.full(len(self._squares), NO_CHOICE)
        line_labels[lines] = np.where(is_common, labels, NO_CHOICE)
        second_moves = np.zeros(len(self._squares), bool)
        second_moves[lines] = snapshots["turn"]
        rows = self._rows.assign(choice=np.where(was_chosen, line_labels[self._row_lines], NO_CHOICE))
        rows = _swap_players(rows, second_moves[self._row_lines])

        outcomes = outcomes_by(rows[rows.choice != NO_CHOICE], ["choice"])
        table_positions, table_moves = np.divmod(outcomes.index.to_numpy(int), _SQUARE_COUNT)
        # Each position is shown as the first line that has it reaches it.
        examples = first_indexes[table_positions]
        symmetries = gives_key.argmax(axis=0)[examples]
        descriptions = [
            self._describe_move(line, ply, symmetry, move)
            for line, symmetry, move in zip(lines[examples], symmetries, table_moves, strict=True)
        ]
        table = pd.DataFrame(descriptions, outcomes.index, ["position", "line", "move"])
        table.insert(0, "key", keys[table_positions])
        table.insert(1, "ply", ply + 1)
        return ScoreTable(table.assign(**tally_columns(outcomes.to_numpy())), rows)

    def _describe_move(self, line: int, ply: int, symmetry: int, canonical_move: int) -> tuple[str, str, str]:
        """Return the line's position before this ply, the moves that lead there, and the move, all as text.

        `symmetry` maps the position to its canonical image. It is undone for the move, so that the two fit together.
        """
        squares = self._squares[line, :ply].tolist()
        state = reduce(State.play, squares, State(self._rules))
        move = equivalent_squares(state)[square_images(_LEVELS)[symmetry].tolist().index(canonical_move)]
        return to_ufen(state), " ".join(GRID.square_names[square] for square in squares), GRID.square_names[move]


def _swap_players(rows: pd.DataFrame, should_swap: Array) -> pd.DataFrame:
    """Exchange the two players in some rows, so that `starter` and `outcome` refer to the side that is to move."""
    return rows.assign(
        starter=rows.starter.mask(should_swap, rows.second),
        second=rows.second.mask(should_swap, rows.starter),
        outcome=np.where(should_swap, OPPONENT_OUTCOME[rows.outcome], rows.outcome),
    )
