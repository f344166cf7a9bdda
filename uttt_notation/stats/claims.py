"""Builds the table `claims`, which sets each bot's own scores against its results and against a review's proofs.

score_scales.py says when a score claims a win. A claim is *false* if the position after that move is proved not to be
a win. Many false claims point to a fault in the bot's rules or in its search, and not to weak judgement.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.state import O
from ..records.batch import BY_O, DRAWN, LOSS, Batch
from ..records.move_metrics import MoveMetrics
from .accumulators import FieldAccumulator
from .row_counts import RowCounts, player_column, weighted_quantile
from .score_scales import FOR_MOVER, FOR_X, HIGHEST, LOWEST, GameScores, ScoreScale

_COLUMNS = (
    "player", "scores_for", "claims_from", "claimed_wins", "claimed_and_lost", "claimed_and_drew", "losses",
    "proved_claims", "false_claims", "when_won", "when_drawn", "when_lost",
)  # fmt: skip


@dataclass
class Claims(FieldAccumulator):
    """Accumulates the scores that the players reported."""

    games: GameScores
    # The moves that have both a score and a proof, by `player`, `side`, `score`, and the proved `value` for X.
    proved_moves: RowCounts

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, metrics: MoveMetrics | None = None) -> "Claims":
        metrics = metrics or MoveMetrics(batch)
        plies = np.flatnonzero(metrics.is_proved & ~np.isnan(metrics.own_scores))
        sides = batch.events[plies] & BY_O
        proved_moves = RowCounts(
            player=player_column(batch, batch.game_of_ply[plies], sides),
            side=sides,
            score=metrics.own_scores[plies],
            value=metrics.review_values[plies],
        )
        return cls(GameScores.from_scores(batch, metrics.own_scores), proved_moves)

    def table(self) -> pd.DataFrame:
        """Return one row for each player who reports scores, with the most claimed and lost games first.

        The columns from `claimed_wins` to `losses` count games. The later ones are about the moves with a proof: how
        many claim a win, how many of those claims are false, and the median score for each proved result.
        """
        games = dict(list(self.games.counts.frame().groupby("player")))
        all_moves = self.proved_moves.frame()
        rows = [
            [
                player,
                scale.side or FOR_MOVER,
                scale.winning_score,
                *_count_claimed_games(games[player], scale),
                *_compare_with_proofs(all_moves[all_moves.player == player], scale),
            ]
            for player, scale in self.games.scales().items()
        ]
        table = pd.DataFrame(rows, columns=_COLUMNS)
        return table.sort_values("claimed_and_lost", ascending=False, kind="stable", ignore_index=True)


def _count_claimed_games(rows: pd.DataFrame, scale: ScoreScale) -> list[int]:
    """Return in how many games a player claimed a win, how many of those it lost and drew, and all its losses."""
    best_for_mover = np.where((scale.side == FOR_X) & (rows.side == O), LOWEST, HIGHEST)
    games = rows[rows.which == best_for_mover]
    claimed = games[scale.for_mover(games.score.to_numpy(), games.side.to_numpy()) >= scale.winning_score]
    by_outcome = np.bincount(claimed.outcome, claimed.n, minlength=4).astype(int)
    return [claimed.n.sum(), by_outcome[LOSS], by_outcome[DRAWN], games.n[games.outcome == LOSS].sum()]


def _compare_with_proofs(moves: pd.DataFrame, scale: ScoreScale) -> list[float]:
    """Return a player's claims in proved positions, the false ones, and its median scores when won, drawn and lost."""
    moves = moves.assign(
        score=scale.for_mover(moves.score.to_numpy(), moves.side.to_numpy()),
        value=np.where(moves.side == O, -moves.value, moves.value),
    )
    claims = moves[moves.score >= scale.winning_score]
    by_value = (moves[moves.value == value] for value in (1, 0, -1))
    medians = [weighted_quantile(each.score, each.n, 0.5) for each in by_value]
    return [claims.n.sum(), claims.n[claims.value < 1].sum(), *medians]
