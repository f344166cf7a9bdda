"""Builds the table `move-times`, from the time that is recorded with each move as the metric `time_ms`.

A player's first move in each game is kept apart. It includes the bot's start-up, and CodinGame allows it more time.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.library import Array
from ..records.batch import BY_O, Batch
from ..records.move_metrics import MoveMetrics
from .accumulators import FieldAccumulator
from .row_counts import RowCounts, player_column, weighted_quantile

_COLUMNS = ("player", "moves", "median_ms", "p99_ms", "slowest_ms", "slowest_first_ms")


@dataclass
class MoveTimes(FieldAccumulator):
    """Accumulates the timed moves."""

    moves: RowCounts  # by `player`, `is_first`, and `time` in milliseconds with one decimal

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, metrics: MoveMetrics | None = None) -> "MoveTimes":
        times = (metrics or MoveMetrics(batch)).own_numbers("time_ms")
        plies = np.flatnonzero(times >= 0)
        games = batch.game_of_ply[plies]
        sides = batch.events[plies] & BY_O
        is_first: Array = np.zeros(len(plies), bool)
        _, first_indexes = np.unique(2 * games + sides, return_index=True)
        is_first[first_indexes] = True
        return cls(RowCounts(player=player_column(batch, games, sides), is_first=is_first, time=times[plies].round(1)))

    def table(self) -> pd.DataFrame:
        """Return one row per player. Only `moves` and `slowest_first_ms` include the first moves."""
        rows = []
        for player, moves in self.moves.frame().groupby("player"):
            later = moves[~moves.is_first]
            quantiles = [weighted_quantile(later.time, later.n, share) for share in (0.5, 0.99, 1)]
            rows.append([player, moves.n.sum(), *quantiles, moves.time[moves.is_first].max()])
        return pd.DataFrame(rows, columns=_COLUMNS)
