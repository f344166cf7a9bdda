"""The tables that score moves, with the score between equal players beside the raw one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..records.batch import DRAWN, LOSS, NONE, WIN, Batch
from . import intervals, summary_tables
from .accumulators import FieldAccumulator
from .adjusted_scores import COLUMNS, NO_CHOICE, UNNAMED, AdjustedScores, adjust_scores, significance_threshold
from .mirror_images import folded_openings, images, opening_labels
from .pairings import against_others, both_named, by_players, outcomes_by
from .row_counts import RowCounts
from .summary import Summary

SCORE_TABLE_NAMES = ("first-player", "first-moves", "openings")
# A score from fewer results than this is not drawn, and not printed in a report.
FEWEST_GAMES = 10


class ScoreTable(NamedTuple):
    """A table whose index has the labels of its choices, and its games as rows for `adjust`."""

    table: pd.DataFrame
    rows: pd.DataFrame


@dataclass
class MoveScores(FieldAccumulator):
    """A summary, and its games by their players and a `choice`: their first move, and their opening if it is deeper."""

    summary: Summary
    first_moves: RowCounts
    deeper: RowCounts | int

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, depth: int = 1) -> "MoveScores":
        opened = np.flatnonzero(batch.starts_empty & (batch.plies > 0))
        first_moves = np.full(len(batch), NO_CHOICE, np.int16)
        first_moves[opened] = batch.squares[batch.offsets[opened]]
        deeper = _by_openings(batch, rules, depth) if depth > 1 else 0
        return cls(Summary.from_batch(batch, rules, depth), by_players(batch, choice=first_moves), deeper)

    def score_table(self, name: str, most: int | None = None) -> ScoreTable:
        """One of SCORED_TABLES, with at most so many openings."""
        if name == "first-player":
            return ScoreTable(summary_tables.first_player(self.summary), self.first_moves.frame().assign(choice=0))
        if name == "first-moves":
            return ScoreTable(summary_tables.first_moves(self.summary), self.first_moves.frame())
        if isinstance(self.deeper, RowCounts):
            return ScoreTable(summary_tables.openings(self.summary, most), self.deeper.frame())
        return self.folded_first_moves()

    def folded_first_moves(self) -> ScoreTable:
        rows = self.first_moves.frame()
        smallest = np.append(images(self.summary.levels).min(axis=0), NO_CHOICE)
        return ScoreTable(
            summary_tables.openings(self.summary.shallow()), rows.assign(choice=smallest[rows.choice.to_numpy()])
        )


def _by_openings(batch: Batch, rules: Rules, depth: int) -> RowCounts:
    games = np.flatnonzero(batch.starts_empty & (batch.plies >= depth))
    labels = np.full(len(batch), NO_CHOICE, np.int64)
    labels[games] = opening_labels(folded_openings(batch, games, depth, rules.levels))
    return by_players(batch, choice=labels)


def adjusted_tables(groups: Sequence[ScoreTable]) -> tuple[list[pd.DataFrame], AdjustedScores]:
    """Each group's table with the adjusted columns. One fit serves all, since a player is as strong in each."""
    ends = np.cumsum([0, *(len(group.table) for group in groups)])
    numbered = []
    for (table, rows), start in zip(groups, ends, strict=False):
        places = table.index.get_indexer(pd.Index(rows.choice))
        numbered.append(rows.assign(choice=np.where(places < 0, NO_CHOICE, start + places)))
    adjusted = adjust_scores(pd.concat(numbered, ignore_index=True))
    columns = adjusted.table[COLUMNS].reindex(range(ends[-1])).to_numpy()
    pieces = np.split(columns, ends[1:-1])
    frames = [
        group.table.assign(**dict(zip(COLUMNS, piece.T, strict=True)))
        for group, piece in zip(groups, pieces, strict=True)
    ]
    return frames, adjusted


def player_columns(scored: ScoreTable, is_player: Callable[[str], bool]) -> pd.DataFrame:
    """One player's own score in each row's games, on whichever side."""
    outcomes = outcomes_by(against_others(scored.rows, is_player), ["choice"]).reindex(scored.table.index, fill_value=0)
    found = intervals.score(outcomes[WIN], outcomes[DRAWN], outcomes[LOSS])
    return pd.DataFrame(dict(zip(("player_score", "player_low", "player_high"), found, strict=True)), outcomes.index)


@dataclass
class ScoreEstimates:
    """What figures and headlines may say of a table's choices.

    To its columns `table` adds the `best` estimate with `best_low` and `best_high`, that of all `others`, its `lead`
    over them, whether it has enough results that it `is_judged`, and whether the lead `is_clear`.
    These are adjusted unless there is a reason `why_raw`.
    """

    scored: ScoreTable
    table: pd.DataFrame
    mean: float
    why_raw: str | None

    @classmethod
    def from_table(cls, scored: ScoreTable) -> "ScoreEstimates":
        table, rows = scored
        adjusted = adjust_scores(rows)
        table = table.join(adjusted.table[COLUMNS])
        why_raw = adjusted.failure_reason or (UNNAMED if is_mostly_unnamed(rows) else None)
        best = adjust_scores(rows.assign(starter="anyone", second="anyone")) if why_raw else adjusted
        estimates = table[["score", "low", "high"] if why_raw else COLUMNS]
        table[["best", "best_low", "best_high"]] = estimates.to_numpy()
        table = table.join(best.table[["others", "lead"]])
        table["is_judged"] = table.index.isin(best.table.index[best.table.games >= FEWEST_GAMES])
        table["is_clear"] = table.is_judged & (table.lead.abs() > significance_threshold(int(table.is_judged.sum())))
        return cls(scored, table, best.mean, why_raw)

    @property
    def judged(self) -> pd.DataFrame:
        """The rows with enough results."""
        return self.table[self.table.is_judged]

    @property
    def plain_table(self) -> pd.DataFrame:
        """Without the columns that are only for judging."""
        return self.table[[*self.scored.table.columns, *COLUMNS]]


def is_mostly_unnamed(rows: pd.DataFrame) -> bool:
    rows = rows[rows.outcome != NONE]
    return bool(2 * rows.n[both_named(rows)].sum() < rows.n.sum())
