"""How moves score between equal players: one fit of every player's strength and every move's worth.

Strong players prefer some moves, so a raw score mostly says who chose the move. docs/statistics.md has the model.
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
from .logistic_regression import score_of
from .pairings import POINTS, both_named

# The `choice` of a game that made none of those studied. It still says how strong its players are.
NO_CHOICE = -1
MOST_CHOICES = 20_000
COLUMNS = ["adjusted", "adjusted_low", "adjusted_high"]
UNNAMED = "the players are not named"
INSEPARABLE = "these games cannot tell the side that moves from the player, as when one always starts"

# Choices are taken to lie about this far from their mean, which weighs as much as two games.
_CHOICE_SPREAD = 1.5
# For each player and level. Where players have few games, none would overstate effects and one understate them.
_IMAGINED_DRAWS = 0.5
_LARGEST_ERROR = 5
_CHOICES_AT_ONCE = 2000


@dataclass
class AdjustedScores:
    """`table` has a row for each choice: the COLUMNS, its `games`, the score of all `others` together, and its `lead`
    over them in standard errors. It is empty if there is a reason `why_not`."""

    table: pd.DataFrame
    mean: float = np.nan
    failure_reason: str | None = None
    unnamed: int = 0  # games that are left out for want of a name


def significance_threshold(looked_at: int) -> float:
    """How many standard errors the most striking of so many differences must reach, for 95% in all."""
    return NormalDist().inv_cdf(1 - 0.025 / max(looked_at, 1))


def adjust_scores(rows: pd.DataFrame) -> AdjustedScores:
    """Rows of `starter`, `second`, `outcome`, `choice` and `n`. Scores are for the `starter`."""
    rows = rows[rows.outcome != NONE]
    if not (rows.choice != NO_CHOICE).any():
        return _nothing(None)
    is_named = both_named(rows)
    rows, unnamed = rows[is_named], int(rows.n[~is_named].sum())
    chosen = rows[rows.choice != NO_CHOICE]
    if chosen.empty:
        return _nothing(UNNAMED)
    games = chosen.groupby("choice").n.sum().nlargest(MOST_CHOICES)
    return replace(_estimates(_fit(rows, games.index), games), unnamed=unnamed)


def _nothing(why_not: str | None) -> AdjustedScores:
    return AdjustedScores(
        pd.DataFrame(columns=[*COLUMNS, "games", "others", "lead"], dtype=float), failure_reason=why_not
    )


def _fit(rows: pd.DataFrame, choices: "pd.Index[int]") -> logistic_regression.Fitted:
    """The values are each player's, two levels (of games with no choice, and with one), and each choice's offset."""
    codes, names = pd.factorize(pd.concat([rows.starter, rows.second]), sort=True)
    starters, seconds = codes.reshape(2, -1)
    players, counts = len(names), rows.n.to_numpy(float)
    places = choices.get_indexer(pd.Index(rows.choice))
    has_choice = places >= 0
    # The first level stands in for the offset of a game with no choice too.
    levels, offsets = players + has_choice, np.where(has_choice, players + 2 + places, players)
    design = logistic_regression.design_of(starters, seconds, players + 2 + len(choices), levels, offsets)

    met = counts * (starters != seconds)
    played = np.maximum(np.bincount(starters, met, players) + np.bincount(seconds, met, players), 1)
    shares = met / played[starters] + met / played[seconds] + counts / np.bincount(levels, counts)[levels]
    imagined = _IMAGINED_DRAWS * shares
    prior = np.repeat([0, logistic_regression.WIDE_PRIOR, _CHOICE_SPREAD**-2], [players, 2, len(choices)])
    return logistic_regression.fit(design, counts, POINTS[rows.outcome.to_numpy(int)], imagined, prior)


def _estimates(fitted: logistic_regression.Fitted, games: "pd.Series[int]") -> AdjustedScores:
    count, shares = len(games), games.to_numpy(float) / games.sum()
    worths = fitted.values[-count - 1] + fitted.values[-count:]
    mean = shares @ worths
    mean_variance = fitted.variance_of(np.concatenate([np.zeros(len(fitted.values) - count - 1), [1], shares]))
    if mean_variance > _LARGEST_ERROR**2 * fitted.dispersion:
        return _nothing(INSEPARABLE)
    variances, lead_variances = _variances(fitted, shares, mean_variance)
    half = Z * np.sqrt(variances)
    others = (mean - shares * worths) / (1 - shares) if count > 1 else np.nan
    table = pd.DataFrame(
        {
            "adjusted": score_of(worths),
            "adjusted_low": score_of(worths - half),
            "adjusted_high": score_of(worths + half),
            "games": games,
            "others": score_of(others),
            "lead": (worths - mean) / np.sqrt(np.maximum(lead_variances, 1e-12)),
        }
    )
    return AdjustedScores(table, float(score_of(mean)))


def _variances(fitted: logistic_regression.Fitted, shares: Array, mean_variance: float) -> tuple[Array, Array]:
    """Of each choice's worth, and of its distance from their mean. Choices meet only through the other values."""
    count, whole = len(shares), fitted.information
    players = len(fitted.values) - count - 2
    known = players if players > logistic_regression.EXACT_PLAYERS else 0  # so many strengths are taken as known
    information = logistic_regression.Information(whole.design[:, known:], whole.weights, whole.prior[known:]).matrix()
    own = 1 / information.diagonal()[-count:]
    links = sparse.diags_array(own) @ information[-count:, :-count]
    inverse = logistic_regression.dense_inverse(information[:-count, :-count] - information[:-count, -count:] @ links)
    mean_links, level = shares @ links, np.eye(len(inverse))[-1]

    mean_own = shares**2 @ own
    variances = fitted.dispersion * (own + _distances(links, level, inverse))
    leads = fitted.dispersion * (own * (1 - 2 * shares) + mean_own + _distances(links, mean_links, inverse))
    as_if_known = fitted.dispersion * (mean_own + (level - mean_links) @ inverse @ (level - mean_links))
    return variances + max(mean_variance - as_if_known, 0), leads


def _distances(links: Any, centre: Array, inverse: Array) -> Array:
    """The variance of each row's difference from `centre`."""
    starts = range(0, links.shape[0], _CHOICES_AT_ONCE)
    blocks = (links[start : start + _CHOICES_AT_ONCE].toarray() - centre for start in starts)
    return np.concatenate([((block @ inverse) * block).sum(axis=1) for block in blocks])
