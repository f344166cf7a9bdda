"""95% intervals. With no games, every value is NaN."""

import numpy as np
from numpy.typing import ArrayLike

from ..kernel.library import Array

Z = 1.959963984540054


def rate(count: ArrayLike, total: ArrayLike) -> tuple[Array, Array, Array]:
    """A share and its Wilson interval."""
    n = np.where(np.asarray(total) > 0, np.asarray(total, float), np.nan)
    share = np.asarray(count, float) / n
    centre = (share + Z * Z / (2 * n)) / (1 + Z * Z / n)
    half = Z * np.sqrt(share * (1 - share) / n + Z * Z / (4 * n * n)) / (1 + Z * Z / n)
    return share, np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def score(wins: ArrayLike, draws: ArrayLike, losses: ArrayLike) -> tuple[Array, Array, Array]:
    """Points a game, a draw being half, and its interval.

    This is the Agresti-Coull interval with the variance that three outcomes give: about two wins and two losses
    are added first, which keeps it honest for a few games and for one-sided results.
    """
    won, drawn, lost = (np.asarray(count, float) for count in (wins, draws, losses))
    n = np.where(won + drawn + lost > 0, won + drawn + lost, np.nan)
    mean = (won + drawn / 2) / n
    padded = n + Z * Z
    centre = (won + drawn / 2 + Z * Z / 2) / padded
    half = Z * np.sqrt(((won + drawn / 4 + Z * Z / 2) / padded - centre**2) / padded)
    return mean, np.clip(centre - half, 0, mean), np.clip(centre + half, mean, 1)


def mean_of_counts(counts: Array) -> tuple[float, float, float]:
    """The mean of values 0, 1, 2... that occur this often, and its normal interval."""
    values, n = np.arange(len(counts)), int(counts.sum())
    mean = float(values @ counts / n) if n else np.nan
    half = Z * float(np.sqrt((values - mean) ** 2 @ counts / (n - 1) / n)) if n > 1 else np.nan
    return mean, mean - half, mean + half


def quantile_of_counts(counts: Array, share: float) -> float:
    return float(np.searchsorted(np.cumsum(counts), max(share * counts.sum(), 0.5))) if counts.any() else np.nan
