"""The generalised sequential probability ratio test, with the same likelihood ratio as fishtest's.

Each hypothesis fixes one number about the outcomes, and is represented by the likeliest distribution that has it.
"""

import math
from typing import NamedTuple

import numpy as np

from ..basics.errors import UtttError
from ..kernel.library import Array

MODELS = ("logistic", "normalised")
# Wald's bound for error rates of 5% each way.
LLR_BOUND = math.log(0.95 / 0.05)
# Normalised Elo for a score that lies one standard deviation of a game above a half.
_ELO_A_DEVIATION = 800 / math.log(10)
# The count for an outcome that has not occurred, so that a hypothesis may need it.
_UNSEEN = 1e-3


class Sprt(NamedTuple):
    """Whether a player is `elo1` ahead, or only `elo0`."""

    elo0: float
    elo1: float
    model: str

    @classmethod
    def from_options(cls, bounds: tuple[float, float], model: str) -> "Sprt":
        """Raises UtttError."""
        is_pair = np.shape(bounds) == (2,) and np.asarray(bounds).dtype.kind in "iuf"
        if not (is_pair and -2000 <= bounds[0] < bounds[1] <= 2000):
            raise UtttError("the SPRT takes two Elo differences, the smaller first, such as 0 10")
        name = str(model).lower().replace("ized", "ised")
        if name not in MODELS:
            raise UtttError(f"the SPRT's model is {' or '.join(MODELS)}, not {model!r}")
        return cls(*bounds, name)

    def llr(self, counts: Array) -> float:
        """`counts` is by half-points scored: three items for single games, and five for pairs."""
        if not counts.any():
            return 0.0
        counts = np.where(counts > 0, counts, _UNSEEN)
        seen = counts / counts.sum()
        return float(counts @ np.log(self._likeliest(seen, self.elo1) / self._likeliest(seen, self.elo0)))

    def _likeliest(self, seen: Array, elo: float) -> Array:
        scores = np.linspace(0, 1, len(seen))
        if self.model == "logistic":
            return _with_mean_zero(seen, scores - 1 / (1 + 10 ** (-elo / 400)))
        games = len(seen) // 2
        return _with_lead(seen, scores, elo / _ELO_A_DEVIATION * math.sqrt(games))


def verdict(llr: float) -> str:
    return "H1" if llr >= LLR_BOUND else "H0" if llr <= -LLR_BOUND else "continue"


def _with_mean_zero(seen: Array, values: Array) -> Array:
    """The likeliest distribution under which `values` average 0. Bisection finds its Lagrange multiplier."""
    low, high = -1 / values.max(), -1 / values.min()
    for _ in range(50):
        middle = (low + high) / 2
        chances = seen / (1 + middle * values)
        low, high = (middle, high) if chances @ values > 0 else (low, middle)
    return np.asarray(chances / chances.sum())


def _with_lead(seen: Array, scores: Array, lead: float) -> Array:
    """The likeliest distribution whose mean lies `lead` standard deviations above a half.

    Near any distribution, the deviation is the mean of a quadratic in the score. So each round is a problem of the kind
    above, starting from wins and losses in the right proportion.
    """
    mean = 0.5 + lead / (2 * math.hypot(1, lead))
    deviation, chances = math.sqrt(mean * (1 - mean)), seen
    for _ in range(200):
        deviations = deviation / 2 + (scores - mean) ** 2 / (2 * deviation)
        before, chances = chances, _with_mean_zero(seen, scores - 0.5 - lead * deviations)
        mean = float(chances @ scores)
        deviation = math.sqrt(chances @ (scores - mean) ** 2)
        if np.abs(chances - before).max() < 1e-10:
            break
    return chances
