"""Elo ratings by maximum likelihood, with one fitted advantage for the side that starts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..game.rules import Rules
from ..kernel.library import Array
from ..records.batch import DRAWN, LOSS, NONE, WIN, Batch
from .intervals import Z
from .sums import Counts, FieldSum
from .tables import tallies

ELO = 400 / np.log(10)
POINTS = np.array([np.nan, 1, 0.5, 0])
UNNAMED = ("?", "")
# Up to this many players the intervals allow for every opponent's uncertainty; past it, for the player's own alone.
EXACT_PLAYERS = 1500
# A prior too wide to move any real estimate. If the games hardly narrow it, they cannot show the advantage.
_ADVANTAGE_SPREAD = 20.0


@dataclass
class Pairings(FieldSum):
    """Games by who started, who came second, and the starter's outcome."""

    games: int
    counts: Counts

    @classmethod
    def of(cls, batch: Batch, rules: Rules) -> "Pairings":
        starter, second = in_playing_order(batch)
        return cls(len(batch), Counts(starter=starter, second=second, outcome=batch.outcomes))

    def scored(self, named: bool = True) -> pd.DataFrame:
        frame = self.counts.frame()
        keep = frame.outcome != NONE
        if named:
            keep &= ~frame.starter.isin(UNNAMED) & ~frame.second.isin(UNNAMED)
        return frame[keep].sort_values(["starter", "second", "outcome"], ignore_index=True)


def in_playing_order(batch: Batch) -> tuple[object, object]:
    x, o, o_first = batch.tag("X"), batch.tag("O"), batch["first"] > 0
    return (pc.if_else(o_first, o, x), pc.if_else(o_first, x, o)) if o_first.any() else (x, o)


@dataclass
class Fit:
    """`players` has a row a player, best first. The advantage is in Elo, and None if the games cannot show it."""

    players: pd.DataFrame
    advantage: float | None
    advantage_error: float

    @property
    def groups(self) -> int:
        return int(self.players["group"].nunique())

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
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(elo) / ELO / 2))


def fit(scored: pd.DataFrame) -> Fit:
    """Fit rows of `Pairings.scored`. A game of a player against itself informs only the advantage."""
    codes, names = pd.factorize(pd.concat([scored.starter, scored.second]), sort=True)
    a, b, size = codes[: len(scored)], codes[len(scored) :], len(names)
    n, y = scored.n.to_numpy(float), POINTS[scored.outcome.to_numpy(int)]
    met = n * (a != b)
    games = np.bincount(a, met, size) + np.bincount(b, met, size)
    points = np.bincount(a, met * y, size) + np.bincount(b, met * (1 - y), size)

    group, unbeaten, winless, extra = _connections(a, b, n, y, size)
    model = _Model(a, b, n + extra, (n * y + extra / 2) / (n + extra), group, float(n[y == 0.5].sum()))
    values, errors = model.solve(_ADVANTAGE_SPREAD)
    known = bool(errors[-1] < 2)
    if not known:
        values, errors = model.solve(1e-6)
    elo, half = ELO * values[:-1], Z * ELO * errors[:-1]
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
    return Fit(players, float(ELO * values[-1]) if known else None, float(ELO * errors[-1]))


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


@dataclass
class _Model:
    """Logistic regression on natural-log strengths, the last value being the advantage."""

    a: Array
    b: Array
    n: Array
    y: Array
    group: Array
    draws: float

    def solve(self, spread: float) -> tuple[Array, Array]:
        """The values, each group averaging 0, and their standard errors."""
        from scipy import sparse
        from scipy.sparse.linalg import cg

        size, rows = len(self.group), np.arange(len(self.a))
        columns = np.concatenate([self.a, self.b, np.full(len(rows), size)])
        signs = np.repeat([1.0, -1.0, 1.0], len(rows))
        design = sparse.coo_array((signs, (np.tile(rows, 3), columns)), shape=(len(rows), size + 1)).tocsr()
        ridge = np.append(np.full(size, 1e-6), spread**-2)
        values = np.zeros(size + 1)
        for _ in range(60):
            p = expected_score(ELO * (design @ values))
            weights = self.n * p * (1 - p)
            hessian = (design.T @ sparse.diags_array(weights) @ design + sparse.diags_array(ridge)).tocsr()
            gradient = design.T @ (self.n * (self.y - p)) - ridge * values
            if size <= EXACT_PLAYERS:
                step = np.linalg.solve(hessian.toarray(), gradient)
            else:
                step = cg(hessian, gradient, M=sparse.diags_array(1 / hessian.diagonal()), rtol=1e-4, maxiter=200)[0]
            step = self._centred(step)
            values += step / max(1, np.abs(step).max() / 2)
            if np.abs(step).max() < 1e-5:
                break
        if size <= EXACT_PLAYERS:
            inverse = np.linalg.inv(hessian.toarray())
            variances = np.diag(np.apply_along_axis(self._centred, 0, np.apply_along_axis(self._centred, 1, inverse)))
        else:
            variances = 1 / hessian.diagonal()
        # Draws make a score vary less than wins and losses alone would. One more decisive game keeps this above 0.
        dispersion = max(1 - self.draws / (4 * weights.sum() + 1), 0.05)
        return values, np.sqrt(np.maximum(variances, 0) * dispersion)

    def _centred(self, values: Array) -> Array:
        means = np.bincount(self.group, values[:-1]) / np.maximum(np.bincount(self.group), 1)
        return np.append(values[:-1] - means[self.group], values[-1])


def cross_table(scored: pd.DataFrame) -> pd.DataFrame:
    """A row for each player and opponent, with the player's tally."""
    scored = scored[scored.starter != scored.second]
    other_side = scored.outcome.map({WIN: LOSS, DRAWN: DRAWN, LOSS: WIN})
    both = pd.concat(
        [
            pd.DataFrame(
                {"player": scored.starter, "opponent": scored.second, "outcome": scored.outcome, "n": scored.n}
            ),
            pd.DataFrame({"player": scored.second, "opponent": scored.starter, "outcome": other_side, "n": scored.n}),
        ]
    )
    wide = both.pivot_table("n", ["player", "opponent"], "outcome", "sum", fill_value=0).reindex(
        columns=range(4), fill_value=0
    )
    return pd.DataFrame(tallies(wide.to_numpy(np.int64)), wide.index).reset_index()
