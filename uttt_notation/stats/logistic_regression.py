"""Logistic regression on counted rows, for the fits of ratings and moves. Values are natural logarithms of odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from ..kernel.library import Array

# Up to this many players the intervals allow for every one's uncertainty, which takes a dense matrix.
EXACT_PLAYERS = 1500
# A prior too wide to move any real estimate. If the games hardly narrow it, they cannot show the value.
WIDE_PRIOR = 20.0**-2
MOST_STEPS = 60
# No step changes a game's odds by more than this, however far it moves the ends of a ladder of versions.
_LONGEST_STEP = 2
# After a step this short, what remains is about its square.
_SETTLED = 1e-3
_MOST_PRODUCTS = 3 * 10**9


def score_of(log_odds: Array | float) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(log_odds) / 2))


def design_of(starters: Array, seconds: Array, width: int, *terms: Array) -> Any:
    """A row a pairing: the starter's strength less the other's, plus the value in each of the columns `terms`."""
    columns = np.column_stack([starters, seconds, *terms]).astype(np.int32)
    signs = np.tile([1.0, -1.0] + [1.0] * len(terms), len(columns))
    ends = np.arange(len(columns) + 1, dtype=np.int32) * columns.shape[1]
    design = sparse.csr_array((signs, columns.ravel(), ends), shape=(len(columns), width))
    design.sum_duplicates()
    return design


@dataclass
class Information:
    """The curvature of the likelihood. Multiplying by its factors is much faster than building it."""

    design: Any
    weights: Array
    prior: Array

    def diagonal(self) -> Array:
        return np.asarray(self.weights @ self.design.power(2) + self.prior)

    def matrix(self) -> Any:
        weighted = self.design.multiply(self.weights[:, None])
        return (self.design.T.tocsr() @ weighted + sparse.diags_array(self.prior)).tocsr()

    def solved(self, right: Array) -> tuple[Array, bool]:
        """And whether that was finished. Only differences of strength matter, so a trace is added to the diagonal."""
        diagonal, transposed = self.diagonal() + 1e-3, self.design.T
        extra = self.prior + 1e-11 * diagonal

        def times(values: Array) -> Array:
            return np.asarray(transposed @ (self.weights * (self.design @ values)) + extra * values)

        most = min(10 * len(right) + 100, 100 + _MOST_PRODUCTS // max(self.design.nnz, 1))
        operator = LinearOperator((len(right), len(right)), times, dtype=np.float64)
        solution, unfinished = cg(
            operator, right, M=sparse.diags_array(1 / diagonal), rtol=1e-6, atol=1e-9, maxiter=most
        )
        return solution, not unfinished


@dataclass
class Fitted:
    """The inverse of `information`, times `dispersion`, is the covariance of the `values`."""

    values: Array
    information: Information
    dispersion: float
    has_converged: bool

    def variance_of(self, weights: Array) -> float:
        """Of one weighted sum of the values."""
        return float(weights @ self.information.solved(weights)[0]) * self.dispersion


def fit(design: Any, games: Array, scores: Array, imagined_draws: Array, prior: Array) -> Fitted:
    """Newton's method. A row has `games` that each ended with the same score; `prior` has a precision a column."""
    counts, points = games + imagined_draws, games * scores + imagined_draws / 2
    values, has_converged, failures = np.zeros(design.shape[1]), False, 0
    for _ in range(MOST_STEPS):
        expected = score_of(design @ values)
        information = Information(design, counts * expected * (1 - expected), prior)
        step, is_exact = information.solved((points - counts * expected) @ design - prior * values)
        change = np.abs(design @ step).max(initial=0)
        values += step / max(1, change / _LONGEST_STEP)
        has_converged = is_exact and change < _SETTLED
        failures += not is_exact
        if has_converged or failures == 3:
            break
    # Draws make a score vary less than wins and losses alone would. One more decisive game keeps this above 0.
    dispersion = max(1 - games[scores == 0.5].sum() / (4 * information.weights.sum() + 1), 0.05)
    return Fitted(values, information, float(dispersion), has_converged)


def dense_inverse(information: Any) -> Array:
    """Right for any contrast that the games can show."""
    return np.asarray(np.linalg.inv(information.toarray() + 1e-7 * np.eye(information.shape[0])))
