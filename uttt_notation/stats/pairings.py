"""Counts games by their two players and their outcome. Ratings, standings and adjusted scores start from these counts.

The DataFrames here have the columns `starter` and `second` (the players' names), `outcome` (for the starter),
`has_starter` and `n` (the number of such games). Where `has_starter` is 0, the record does not show who started, and
`starter` is just one of the two players.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..kernel.library import Array
from ..records.batch import DRAWN, LOSS, NONE, WIN, Batch
from ..records.game_kinds import has_known_starter
from ..records.imposed_openings import imposed_plies
from .accumulators import FieldAccumulator
from .player_names import is_named
from .row_counts import RowCounts, name_column

# Both of these are indexed by an outcome: NONE, WIN, DRAWN or LOSS.
POINTS = np.array([np.nan, 1, 0.5, 0])
OPPONENT_OUTCOME = np.array([NONE, LOSS, DRAWN, WIN], np.uint8)
_MAX_IMPOSED_SHARE = 0.1


def count_by_players(batch: Batch, **extra_columns: Any) -> RowCounts:
    """Count the games by `starter`, `second`, `outcome`, `has_starter`, and any extra columns."""
    names, starters, seconds = batch.players
    # With extra columns, few rows of one batch are equal. Passing counts tells RowCounts not to merge them yet.
    counts = np.ones(len(batch), np.int64) if extra_columns else None
    return RowCounts(
        counts,
        starter=name_column(names, starters),
        second=name_column(names, seconds),
        outcome=batch.outcomes,
        has_starter=has_known_starter(batch).view(np.uint8),
        **extra_columns,
    )


@dataclass
class Pairings(FieldAccumulator):
    """Accumulates the number of games, in total and for each starter, second player and outcome."""

    games: int
    counts: RowCounts
    imposed_games: int = 0  # those whose players were given an opening or a start position

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Pairings":
        was_imposed = (imposed_plies(batch) > 0) | (~batch.starts_empty & (batch.plies > 0))
        return cls(len(batch), count_by_players(batch), int(was_imposed.sum()))

    @property
    def imposed_openings_caveat(self) -> str | None:
        """The reason why these games do not show what starting is worth, or None if too few had imposed openings."""
        if self.imposed_games <= _MAX_IMPOSED_SHARE * self.games:
            return None
        games = "all the games" if self.imposed_games == self.games else f"{self.imposed_games:,} of the games"
        return f"{games} began with an imposed opening or a start position, which may have been chosen to be level"

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The counts, sorted. They are cached, so read them only after all games have been added."""
        return self.counts.frame().sort_values(["starter", "second", "outcome"], ignore_index=True)

    def rated_rows(self) -> pd.DataFrame:
        """Return the rows that have a result and two named players."""
        rows = self.rows
        return rows[(rows.outcome != NONE) & both_named(rows)].reset_index(drop=True)


def are_named(names: "pd.Series[str]") -> Array:
    """Return whether each name is a real one, and not a placeholder such as "?"."""
    codes, distinct = pd.factorize(names)
    return np.asarray(np.array([is_named(name) for name in distinct.tolist()], bool)[codes])


def both_named(rows: pd.DataFrame) -> Array:
    return np.asarray(are_named(rows.starter) & are_named(rows.second))


def from_both_sides(rows: pd.DataFrame) -> pd.DataFrame:
    """Return each row once from each player's side, with the columns `player`, `opponent` and the player's `outcome`.

    Games of a player against itself are left out.
    """
    rows = rows[rows.starter != rows.second]
    as_starter = rows.rename(columns={"starter": "player", "second": "opponent"})
    as_second = rows.rename(columns={"second": "player", "starter": "opponent"})
    as_second = as_second.assign(outcome=OPPONENT_OUTCOME[rows.outcome.to_numpy()])
    return pd.concat([as_starter, as_second], ignore_index=True)


def against_others(rows: pd.DataFrame, is_player: Callable[[str], bool]) -> pd.DataFrame:
    """Return one player's rows of `from_both_sides`. If several names match, the games between them are left out."""
    sides = from_both_sides(rows)
    names = [name for name in sides.player.unique() if is_player(name)]
    return sides[sides.player.isin(names) & ~sides.opponent.isin(names)]


def outcomes_by(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Return the number of games, with one row per value of the columns `keys` and one column per outcome."""
    counts = rows.groupby([*keys, "outcome"]).n.sum().unstack(fill_value=0)
    return pd.DataFrame(counts).reindex(columns=range(4), fill_value=0).astype(np.int64)
