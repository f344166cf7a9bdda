"""Elo ratings by maximum likelihood, with one fitted advantage for the side that starts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..kernel.library import Array
from . import logistic_regression
from .intervals import Z
from .pairings import POINTS, from_both_sides, outcomes_by
from .summary_tables import tallies

ELO = 400 / np.log(10)
# If the advantage is less certain than this, the games cannot show it, and it is held at 0.
_LARGEST_ERROR = 2
_HELD = 1e12


@dataclass
class RatingFit:
    """`players` has a row a player, best first. The advantage is in Elo, and None if the games cannot show it."""

    players: pd.DataFrame
    advantage: float | None
    advantage_error: float
    has_converged: bool

    @property
    def groups(self) -> int:
        return int(self.players["group"].nunique())

    def caveats(self) -> list[str]:
        """What a reader of the ratings must be told."""
        doubts = []
        if self.groups > 1:
            doubts.append(
                f"the players fall into {self.groups:,} groups that never met; compare ratings only within one"
            )
        if not self.has_converged:
            doubts.append("the fit stopped before it had settled, so players far apart may really be further apart")
        return doubts

    @property
    def advantage_interval(self) -> tuple[float, float]:
        advantage = self.advantage or 0
        return advantage - Z * self.advantage_error, advantage + Z * self.advantage_error

    def expected(self, starters: pd.Series, seconds: pd.Series) -> Array:
        """The score that the ratings predict for the side that starts."""
        elo = self.players.set_index("player").elo
        lead = (
            starters.map(elo).astype(float).fillna(0).to_numpy() - seconds.map(elo).astype(float).fillna(0).to_numpy()
        )
        return expected_score(lead + (self.advantage or 0))


def expected_score(elo: Array | float) -> Array:
    return logistic_regression.score_of(np.asarray(elo) / ELO)


def fit_ratings(scored: pd.DataFrame) -> RatingFit:
    """Fit rows of `Pairings.scored`. A game of a player against itself informs only the advantage."""
    codes, names = pd.factorize(pd.concat([scored.starter, scored.second]), sort=True)
    a, b, size = codes[: len(scored)], codes[len(scored) :], len(names)
    n, y = scored.n.to_numpy(float), POINTS[scored.outcome.to_numpy(int)]
    met = n * (a != b)
    games = np.bincount(a, met, size) + np.bincount(b, met, size)
    points = np.bincount(a, met * y, size) + np.bincount(b, met * (1 - y), size)

    group, unbeaten, winless, extra = _connections(a, b, n, y, size)
    design = logistic_regression.design_of(a, b, size + 1, np.full(len(a), size))
    advantage = np.append(np.zeros(size), 1)
    fitted = logistic_regression.fit(design, n, y, extra, logistic_regression.WIDE_PRIOR * advantage)
    error = np.sqrt(fitted.variance_of(advantage))
    known = bool(error < _LARGEST_ERROR)
    if not known:
        fitted = logistic_regression.fit(design, n, y, extra, _HELD * advantage)
    elo, half = ELO * _centred(fitted.values[:-1], group), Z * ELO * _errors(fitted, group)
    players = pd.DataFrame(
        {
            "player": np.asarray(names, object),
            "games": games.astype(int),
            "points": points,
            "elo": elo,
            "low": np.where(winless, -np.inf, elo - half),
            "high": np.where(unbeaten, np.inf, elo + half),
            "group": group + 1,
        }
    )
    players = players[games > 0].sort_values("elo", ascending=False, kind="stable", ignore_index=True)
    players["group"] = pd.factorize(players["group"])[0] + 1
    return RatingFit(
        players, float(ELO * fitted.values[-1]) if known else None, float(ELO * error), fitted.has_converged
    )


def _connections(a: Array, b: Array, n: Array, y: Array, size: int) -> tuple[Array, Array, Array, Array]:
    """Groups that met at all; who has no upper or no lower limit; and the imagined draws that keep the fit finite.

    A set of players that never dropped a point to the rest is infinitely far ahead by likelihood alone. It is given
    about one imagined draw in all, spread over its games with the rest.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    scorer, conceder = np.concatenate([a[y > 0], b[y < 1]]), np.concatenate([b[y > 0], a[y < 1]])
    graph = coo_array(
        (np.ones(len(scorer)), (scorer.astype(np.int32), conceder.astype(np.int32))), shape=(size, size)
    ).tocsr()
    group, ring = (connected_components(graph, connection=kind)[1] if size else a for kind in ("weak", "strong"))
    across = n * (ring[a] != ring[b])
    outside = np.bincount(ring[a], across, size) + np.bincount(ring[b], across, size)
    extra = across / np.maximum(np.minimum(outside[ring[a]], outside[ring[b]]), 1)
    between = ring[scorer] != ring[conceder]
    members = np.bincount(ring, minlength=size)
    # The largest set in a group is its yardstick, and keeps both limits.
    largest = np.zeros(size, int)
    np.maximum.at(largest, group, members[ring])
    apart = (outside[ring] > 0) & ((members[ring] < largest[group]) | (members[ring] == 1))
    unbeaten = apart & ~np.isin(ring, ring[conceder[between]])
    winless = apart & ~np.isin(ring, ring[scorer[between]])
    return group, unbeaten, winless, extra


def _centred(values: Array, group: Array) -> Array:
    """With each group averaging 0."""
    means = np.bincount(group, values) / np.maximum(np.bincount(group), 1)
    return np.asarray(values - means[group])


def _errors(fitted: logistic_regression.Fitted, group: Array) -> Array:
    """Of the centred strengths. Among very many players, each allows only for its own uncertainty."""
    if len(group) > logistic_regression.EXACT_PLAYERS or not len(group):
        variances = 1 / np.maximum(fitted.information.diagonal()[:-1], 1e-9)
    else:
        covariances = logistic_regression.dense_inverse(fitted.information.matrix())[:-1, :-1]
        for axis in (0, 1):
            covariances = np.apply_along_axis(_centred, axis, covariances, group)
        variances = np.maximum(np.diag(covariances), 0)
    return np.asarray(np.sqrt(variances * fitted.dispersion))


def cross_table(scored: pd.DataFrame) -> pd.DataFrame:
    """A row for each player and opponent, with the player's tally."""
    outcomes = outcomes_by(from_both_sides(scored), ["player", "opponent"])
    return pd.DataFrame(tallies(outcomes.to_numpy()), outcomes.index).reset_index()
