"""Estimates the score that each move would get between two equally strong players.

Strong players prefer certain moves, so a move's raw score mostly shows who played it. To remove that effect, one
logistic regression fits every player's strength and every move's effect together:

    log-odds of the starter's score = starter's strength - opponent's strength + intercept + offset of the choice

A *choice* is whatever is being scored, such as a first move, an opening, or a move in a given position. Each one has
an integer label. Its adjusted score is logistic(intercept + offset), which is the prediction when the strengths cancel.

The offsets have a normal prior around 0, so that a rare choice is shrunk towards the mean. Games that made none of the
choices still show how strong their players are, so they take part with an intercept of their own.
"""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..kernel.library import Array
from ..records.batch import NONE
from . import logistic_regression
from .intervals import Z
from .logistic_regression import InformationMatrix, LogisticFit, logistic
from .pairings import POINTS, both_named

# The label of a game that made none of the choices that are being scored.
NO_CHOICE = -1
# Only this many of the commonest choices are adjusted.
MAX_CHOICES = 20_000
ADJUSTED_COLUMNS = ["adjusted", "adjusted_low", "adjusted_high"]
# The two reasons why no adjustment may be possible.
UNNAMED_PLAYERS = "the players are not named"
CONFOUNDED = (
    "these games cannot separate the effect of a move from its player's strength, as when one player always starts"
)

# The standard deviation of the prior on a choice's offset, in log-odds. It weighs about as much as two games.
_OFFSET_PRIOR_DEVIATION = 1.5
# The pseudo-draws that each player and each intercept gets. When players have few games, 0 would overstate the
# effects of the choices, and 1 would understate them.
_PSEUDO_DRAWS = 0.5
# If the mean log-odds has a larger standard error than this, the games do not determine it.
_MAX_STANDARD_ERROR = 5
# Variances are computed for this many choices at a time, to limit the memory used.
_BLOCK_SIZE = 2000


@dataclass
class AdjustedScores:
    """The result of `adjust_scores`.

    `table` has one row per choice, indexed by its label. Besides the adjusted score and its 95% interval, it has:

    - `games`: the number of games with this choice in the fit.
    - `others`: the adjusted score of all the other choices together.
    - `lead`: the z-score of the difference between this choice and the others.
    """

    table: pd.DataFrame
    mean: float = np.nan  # The adjusted score of all choices together.
    failure_reason: str | None = None  # Why the table is empty, if there were choices to score.
    unnamed_count: int = 0  # The number of games that were left out because a player has no name.


def significance_threshold(test_count: int) -> float:
    """Return the z-score that is significant at 95% when this many are tested, with Bonferroni's correction."""
    return NormalDist().inv_cdf(1 - 0.025 / max(test_count, 1))


def adjust_scores(rows: pd.DataFrame) -> AdjustedScores:
    """Fit the model to rows with the columns `starter`, `second`, `outcome`, `choice` and `n`.

    `starter` and `second` are the two players' names, and `n` is the number of games that the row stands for.
    The scores are the starter's. Games with no result or with an unnamed player are left out.
    """
    rows = rows[rows.outcome != NONE]
    if not (rows.choice != NO_CHOICE).any():
        return _empty_result(None)
    is_named = both_named(rows)
    unnamed_count = int(rows.n[~is_named].sum())
    rows = rows[is_named]
    rows_with_choice = rows[rows.choice != NO_CHOICE]
    if rows_with_choice.empty:
        return _empty_result(UNNAMED_PLAYERS)
    games_by_choice = rows_with_choice.groupby("choice").n.sum().nlargest(MAX_CHOICES)
    fit = _fit_model(rows, games_by_choice.index)
    return replace(_summarise_fit(fit, games_by_choice), unnamed_count=unnamed_count)


def _empty_result(failure_reason: str | None) -> AdjustedScores:
    table = pd.DataFrame(columns=[*ADJUSTED_COLUMNS, "games", "others", "lead"], dtype=float)
    return AdjustedScores(table, failure_reason=failure_reason)


def _fit_model(rows: pd.DataFrame, choices: "pd.Index[int]") -> LogisticFit:
    """Fit the regression.

    The coefficients are, in order: each player's strength, the intercept of games with no choice, the intercept of
    games with a choice, and each choice's offset.
    """
    player_codes, names = pd.factorize(pd.concat([rows.starter, rows.second]), sort=True)
    starters, seconds = player_codes.reshape(2, -1)
    player_count = len(names)
    games = rows.n.to_numpy(float)
    choice_indexes = choices.get_indexer(pd.Index(rows.choice))
    has_choice = choice_indexes >= 0
    intercept_columns = player_count + has_choice
    # Every row must name an offset column, so a game with no choice names its intercept a second time. That
    # doubles the term, which is harmless, because only games with no choice use that intercept.
    offset_columns = np.where(has_choice, player_count + 2 + choice_indexes, player_count)
    width = player_count + 2 + len(choices)
    design = logistic_regression.design_matrix(starters, seconds, width, intercept_columns, offset_columns)

    # The pseudo-draws of a player or an intercept are spread over its rows in proportion to their games.
    contested = games * (starters != seconds)  # A game against oneself says nothing about strength.
    played = np.bincount(starters, contested, player_count) + np.bincount(seconds, contested, player_count)
    played = np.maximum(played, 1)
    intercept_games = np.bincount(intercept_columns, games)[intercept_columns]
    pseudo_draws = _PSEUDO_DRAWS * (
        contested / played[starters] + contested / played[seconds] + games / intercept_games
    )

    precisions = [0, logistic_regression.WIDE_PRIOR, _OFFSET_PRIOR_DEVIATION**-2]
    prior = np.repeat(precisions, [player_count, 2, len(choices)])
    return logistic_regression.fit(design, games, POINTS[rows.outcome.to_numpy(int)], pseudo_draws, prior)


def _summarise_fit(fit: LogisticFit, games_by_choice: "pd.Series[int]") -> AdjustedScores:
    """Turn the coefficients into adjusted scores, intervals and z-scores."""
    choice_count = len(games_by_choice)
    shares = games_by_choice.to_numpy(float) / games_by_choice.sum()
    intercept = fit.coefficients[-choice_count - 1]
    log_odds = intercept + fit.coefficients[-choice_count:]
    mean = shares @ log_odds
    mean_weights = np.concatenate([np.zeros(len(fit.coefficients) - choice_count - 1), [1], shares])
    mean_variance = fit.variance_of_sum(mean_weights)
    if mean_variance > _MAX_STANDARD_ERROR**2 * fit.dispersion:
        return _empty_result(CONFOUNDED)
    variances, difference_variances = _choice_variances(fit, shares, mean_variance)
    margin = Z * np.sqrt(variances)
    mean_of_others = (mean - shares * log_odds) / (1 - shares) if choice_count > 1 else np.nan
    table = pd.DataFrame(
        {
            "adjusted": logistic(log_odds),
            "adjusted_low": logistic(log_odds - margin),
            "adjusted_high": logistic(log_odds + margin),
            "games": games_by_choice,
            "others": logistic(mean_of_others),
            "lead": (log_odds - mean) / np.sqrt(np.maximum(difference_variances, 1e-12)),
        }
    )
    return AdjustedScores(table, float(logistic(mean)))


def _choice_variances(fit: LogisticFit, shares: Array, mean_variance: float) -> tuple[Array, Array]:
    """Return the variance of each choice's log-odds, and the variance of its difference from the mean.

    The whole information matrix is too large to invert. But no game has two choices, so the block of the offsets is
    diagonal. Only its Schur complement needs inverting, which covers the shared coefficients: strengths and intercepts.
    """
    count = len(shares)
    player_count = len(fit.coefficients) - count - 2
    # With very many players, their columns are dropped, which treats their strengths as known exactly.
    dropped = player_count if player_count > logistic_regression.MAX_EXACT_PLAYERS else 0
    full = fit.information
    information = InformationMatrix(full.design[:, dropped:], full.weights, full.prior[dropped:]).to_sparse()

    # The variance that each offset would have if the shared coefficients were known.
    conditional = 1 / information.diagonal()[-count:]
    # How far each offset's estimate falls when each shared coefficient rises by 1.
    slopes = sparse.diags_array(conditional) @ information[-count:, :-count]
    schur_complement = information[:-count, :-count] - information[:-count, -count:] @ slopes
    covariance = logistic_regression.dense_inverse(schur_complement)
    mean_slopes = shares @ slopes
    intercept = np.eye(len(covariance))[-1]  # The unit vector that selects the intercept of games with a choice.
    mean_conditional = shares**2 @ conditional

    variances = fit.dispersion * (conditional + _quadratic_forms(slopes, intercept, covariance))
    difference_variances = fit.dispersion * (
        conditional * (1 - 2 * shares) + mean_conditional + _quadratic_forms(slopes, mean_slopes, covariance)
    )
    # Dropping the players understates the variance of the mean, whose exact value is known. Add the shortfall back.
    mean_contrast = intercept - mean_slopes
    approximate_mean_variance = fit.dispersion * (mean_conditional + mean_contrast @ covariance @ mean_contrast)
    return variances + max(mean_variance - approximate_mean_variance, 0), difference_variances


def _quadratic_forms(rows: Any, centre: Array, covariance: Array) -> Array:
    """Return (row - centre) @ covariance @ (row - centre) for each row of a sparse matrix."""
    starts = range(0, rows.shape[0], _BLOCK_SIZE)
    blocks = (rows[start : start + _BLOCK_SIZE].toarray() - centre for start in starts)
    return np.concatenate([((block @ covariance) * block).sum(axis=1) for block in blocks])
