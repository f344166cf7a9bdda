"""Games counted by who played them, which is all that ratings, standings and adjusted scores need."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.library import Array
from ..records.batch import DRAWN, LOSS, NONE, WIN, Batch
from .accumulators import FieldAccumulator
from .player_names import is_named
from .row_counts import RowCounts, name_column

POINTS = np.array([np.nan, 1, 0.5, 0])
# An outcome as the other player sees it.
REVERSED = np.array([NONE, LOSS, DRAWN, WIN], np.uint8)


def by_players(batch: Batch, **more: Any) -> RowCounts:
    """Games by `starter`, `second`, the starter's `outcome`, and any more columns."""
    names, starters, seconds = batch.players
    columns = {"starter": name_column(names, starters), "second": name_column(names, seconds)}
    # With more columns, a batch has few equal rows.
    return RowCounts(np.ones(len(batch), np.int64) if more else None, **columns, outcome=batch.outcomes, **more)


@dataclass
class Pairings(FieldAccumulator):
    games: int
    counts: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Pairings":
        return cls(len(batch), by_players(batch))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Ask only once all games are in."""
        return self.counts.frame().sort_values(["starter", "second", "outcome"], ignore_index=True)

    def rated_rows(self) -> pd.DataFrame:
        """The rows with a result and two named players."""
        rows = self.rows
        return rows[(rows.outcome != NONE) & both_named(rows)].reset_index(drop=True)


def are_named(names: "pd.Series[str]") -> Array:
    codes, distinct = pd.factorize(names)
    return np.asarray(np.array([is_named(name) for name in distinct.tolist()], bool)[codes])


def both_named(rows: pd.DataFrame) -> Array:
    return np.asarray(are_named(rows.starter) & are_named(rows.second))


def from_both_sides(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row twice, as `player`, `opponent` and the player's `outcome`. Games against oneself are left out."""
    rows = rows[rows.starter != rows.second]
    as_starter = rows.rename(columns={"starter": "player", "second": "opponent"})
    as_second = rows.rename(columns={"second": "player", "starter": "opponent"})
    return pd.concat([as_starter, as_second.assign(outcome=REVERSED[rows.outcome.to_numpy()])], ignore_index=True)


def against_others(rows: pd.DataFrame, is_player: Callable[[str], bool]) -> pd.DataFrame:
    """One player's games from that player's side. If several names fit, their games with each other are left out."""
    sides = from_both_sides(rows)
    names = [name for name in sides.player.unique() if is_player(name)]
    return sides[sides.player.isin(names) & ~sides.opponent.isin(names)]


def outcomes_by(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A row for each value of the keys, and a column for each outcome."""
    wide = rows.groupby([*keys, "outcome"]).n.sum().unstack(fill_value=0)
    return pd.DataFrame(wide).reindex(columns=range(4), fill_value=0).astype(np.int64)
