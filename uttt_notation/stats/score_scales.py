"""Works out how to read the scores that each bot reports, by comparing them with the results of its games.

Most bots give the score for the side that moves, but some give it for X. The two differ only in a bot's games as O. So
a bot's scores are for X if its last score in a game fits its own result when it is X, and does not when it is O.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..game.state import O, X
from ..kernel.library import Array
from ..records.batch import BY_O, LOSS, OUTCOME, WIN, Batch
from ..records.move_metrics import SCORE_DECIMALS
from .accumulators import FieldAccumulator
from .losses import results_of_play
from .row_counts import RowCounts, player_column

FOR_X, FOR_MOVER = "X", "mover"
# Each game gives three scores for each player.
HIGHEST, LOWEST, LAST = range(3)
# Many bots score a forced win as a constant minus its length. So a score of this share of the largest counts as one.
_CLAIM_SHARE = 0.95
# Scores are taken to start at 0, like a win rate, only if the bot has this many wins and as many losses.
_MIN_GAMES_FOR_ZERO_START = 3


class ScoreScale(NamedTuple):
    """How to read one player's scores."""

    side: str | None  # FOR_X or FOR_MOVER, or None if the results do not show which
    largest: float  # the size of the largest score, which is infinite if the bot reports mates
    starts_at_zero: bool  # whether a lost position scores 0, and not a negative number
    games: int  # how many games with a winner this rests on

    def for_mover(self, scores: Array, sides: Array) -> Array:
        """Return scores as the side that moved sees them. If their side is not known, they are taken as they are."""
        opposite = self.largest - scores if self.starts_at_zero else 0.0 - scores
        return np.where((self.side == FOR_X) & (sides == O), opposite, scores)

    @property
    def winning_score(self) -> float:
        """The lowest score for the mover that *claims* a forced win. It is NaN if the bot reports nothing but 0.

        If the scores are probabilities, one near the top is still an estimate, so only the highest claims a win.
        """
        are_probabilities = self.starts_at_zero or self.largest <= 1
        share = 1 if are_probabilities else _CLAIM_SHARE
        return round(share * self.largest, SCORE_DECIMALS) or np.nan


@dataclass
class GameScores(FieldAccumulator):
    """Accumulates the highest, the lowest and the last score of each player in each game."""

    # By `player`, `side`, the player's `outcome`, `which` (HIGHEST, LOWEST or LAST), and `score`.
    counts: RowCounts

    @classmethod
    def from_scores(cls, batch: Batch, scores: Array) -> "GameScores":
        """`scores` has an item for each ply, which is NaN if the move has no score."""
        plies = np.flatnonzero(~np.isnan(scores))
        game_sides = 2 * batch.game_of_ply[plies] + (batch.events[plies] & BY_O)
        summaries = pd.Series(scores[plies]).groupby(game_sides).agg(["max", "min", "last"])
        games, sides = np.divmod(summaries.index.to_numpy(int).repeat(3), 2)
        counts = RowCounts(
            player=player_column(batch, games, sides),
            side=sides,
            outcome=OUTCOME[sides, results_of_play(batch)[games]],
            which=np.tile([HIGHEST, LOWEST, LAST], len(summaries)),
            score=summaries.to_numpy().ravel(),
        )
        return cls(counts)

    def scales(self) -> dict[str, ScoreScale]:
        """Return the scale of each player who reports scores."""
        return {str(player): _infer_scale(rows) for player, rows in self.counts.frame().groupby("player")}


def _infer_scale(rows: pd.DataFrame) -> ScoreScale:
    largest = float(rows.score.abs().max())
    last_scores = rows[(rows.which == LAST) & rows.outcome.isin([WIN, LOSS])]
    is_win = last_scores.outcome == WIN
    rarer_result_count = min(last_scores.n[is_win].sum(), last_scores.n[~is_win].sum())
    is_never_negative = rows.score.min() >= 0 and 0 < largest < np.inf
    starts_at_zero = bool(is_never_negative and rarer_result_count >= _MIN_GAMES_FOR_ZERO_START)
    level_score = largest / 2 if starts_at_zero else 0

    def share_that_fits(side: int, default: float) -> float:
        """Return how often the last score, taken as the mover's, points to the result of a game with this side."""
        games = last_scores[(last_scores.side == side) & (last_scores.score != level_score)]
        fits = (games.score > level_score) == (games.outcome == WIN)
        return float(np.average(fits, weights=games.n)) if len(games) else default

    fit_as_x = share_that_fits(X, default=1)
    fit_as_o = share_that_fits(O, default=np.nan)
    side = None
    if fit_as_x - fit_as_o > 1 / 2:
        side = FOR_X
    elif fit_as_o > 2 / 3 and fit_as_x > 1 / 3:
        side = FOR_MOVER
    return ScoreScale(side, largest, starts_at_zero, int(last_scores.n.sum()))
