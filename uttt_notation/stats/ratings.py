"""Fits Elo ratings to the results of games, by maximum likelihood.

The model is a logistic regression (the Bradley-Terry model), with one advantage for whoever starts:

    log-odds of the starter's score = starter's strength - opponent's strength + advantage

The strengths are converted to Elo points. Three kinds of data need special care:

- Groups of players that never met cannot be compared, so each group's ratings are centred on 0 separately.
- Players who won or lost every game against the rest would get infinite ratings. They are given about one pseudo-draw
  (a draw that was never played), and their interval is left open at one end.
- If the advantage cannot be separated from the strengths, as when one player always starts, it is fixed at 0.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..kernel.library import Array
from . import logistic_regression
from .intervals import Z
from .logistic_regression import LogisticFit
from .pairings import POINTS, from_both_sides, outcomes_by
from .summary_tables import tally_columns

# The number of Elo points in one unit of log-odds.
ELO_PER_LOG_ODDS = 400 / np.log(10)
# If the advantage has a larger standard error than this, in log-odds, the games do not determine it.
_MAX_ADVANTAGE_ERROR = 2
# The precision of a prior that is so narrow that it fixes a coefficient at 0.
_FIXING_PRIOR = 1e12


@dataclass
class RatingFit:
    """The fitted ratings, and the starter's advantage with its standard error, all in Elo.

    `players` has one row per player, best first, with the columns player, games, points, elo, low, high and group.
    `advantage` is None if the games do not determine it. `leader_superiority` has, for each row of `players`, the
    probability that the first player is stronger than that one. It is NaN for the first row, and for other groups.
    """

    players: pd.DataFrame
    leader_superiority: Array
    advantage: float | None
    advantage_error: float
    has_converged: bool

    @property
    def group_count(self) -> int:
        """The number of groups of players that never met each other."""
        return int(self.players["group"].nunique())

    def caveats(self) -> list[str]:
        """Return the warnings that must be shown with these ratings."""
        caveats = []
        if self.group_count > 1:
            caveats.append(
                f"the players fall into {self.group_count:,} groups that never met; "
                "compare ratings only within one group"
            )
        if not self.has_converged:
            caveats.append("the rating fit did not converge, so large gaps between players may really be larger")
        return caveats

    def anchored(self, player: str, elo: float) -> "RatingFit":
        """Return the fit with all the ratings of this player's group shifted, so that the player has this one."""
        players = self.players.copy()
        anchor = players[players.player == player].iloc[0]
        in_group, columns = players["group"] == anchor["group"], ["elo", "low", "high"]
        players.loc[in_group, columns] = players.loc[in_group, columns] - anchor.elo + elo
        return replace(self, players=players)

    @property
    def advantage_interval(self) -> tuple[float, float]:
        advantage = self.advantage or 0
        return advantage - Z * self.advantage_error, advantage + Z * self.advantage_error

    def expected_scores(self, starters: pd.Series, seconds: pd.Series) -> Array:
        """Return the starter's predicted score for each pair of names. A player with no rating counts as 0 Elo."""
        elo = self.players.set_index("player").elo
        starter_elo = starters.map(elo).astype(float).fillna(0).to_numpy()
        second_elo = seconds.map(elo).astype(float).fillna(0).to_numpy()
        return expected_score(starter_elo - second_elo + (self.advantage or 0))


def expected_score(elo: Array | float) -> Array:
    """Return the expected score of a player who is this many Elo points stronger than the opponent."""
    return logistic_regression.logistic(np.asarray(elo) / ELO_PER_LOG_ODDS)


def fit_ratings(results: pd.DataFrame) -> RatingFit:
    """Fit ratings to rows with the columns of `count_by_players`. Every row must have a result.

    A game of a player against itself is evidence only about the advantage. A game whose starter is not known is
    evidence only about the strengths.
    """
    player_codes, names = pd.factorize(pd.concat([results.starter, results.second]), sort=True)
    starters, seconds = player_codes[: len(results)], player_codes[len(results) :]
    player_count = len(names)
    counts = results.n.to_numpy(float)
    scores = POINTS[results.outcome.to_numpy(int)]

    contested = counts * (starters != seconds)
    games = np.bincount(starters, contested, player_count) + np.bincount(seconds, contested, player_count)
    points_as_starter = np.bincount(starters, contested * scores, player_count)
    points_as_second = np.bincount(seconds, contested * (1 - scores), player_count)
    graph = _analyse_result_graph(starters, seconds, counts, scores, player_count)

    # The coefficients are each player's strength, and then the advantage.
    design = logistic_regression.design_matrix(starters, seconds, player_count + 1)
    design += _advantage_term(results.has_starter.to_numpy(), player_count)
    is_advantage = np.append(np.zeros(player_count), 1)
    wide_prior = logistic_regression.WIDE_PRIOR * is_advantage
    fit = logistic_regression.fit(design, counts, scores, graph.pseudo_draws, wide_prior)
    advantage_error = np.sqrt(fit.variance_of_sum(is_advantage))
    advantage = None
    if advantage_error < _MAX_ADVANTAGE_ERROR:
        advantage = float(ELO_PER_LOG_ODDS * fit.coefficients[-1])
    else:
        fit = logistic_regression.fit(design, counts, scores, graph.pseudo_draws, _FIXING_PRIOR * is_advantage)

    elo = ELO_PER_LOG_ODDS * _subtract_group_means(fit.coefficients[:-1], graph.group)
    leader = int(np.where(games > 0, elo, -np.inf).argmax()) if player_count else 0
    errors, lead_errors = _standard_errors(fit, graph.group, leader)
    margin = Z * ELO_PER_LOG_ODDS * errors
    players = pd.DataFrame(
        {
            "player": np.asarray(names, object),
            "games": games.astype(int),
            "points": points_as_starter + points_as_second,
            "elo": elo,
            "low": np.where(graph.has_no_lower_limit, -np.inf, elo - margin),
            "high": np.where(graph.has_no_upper_limit, np.inf, elo + margin),
            "group": graph.group + 1,
            "lead_error": ELO_PER_LOG_ODDS * lead_errors,
        }
    )
    players = players[games > 0].sort_values("elo", ascending=False, kind="stable", ignore_index=True)
    players["group"] = pd.factorize(players["group"])[0] + 1  # Number the groups in the order of their best players.
    superiority = _leader_superiority(players, players.pop("lead_error").to_numpy())
    return RatingFit(players, superiority, advantage, float(ELO_PER_LOG_ODDS * advantage_error), fit.has_converged)


def _advantage_term(has_starter: Array, column: int) -> Any:
    """Return a sparse matrix that has 1 in its last column, `column`, for each row whose starter is known."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(has_starter).astype(np.int32)
    return csr_array((np.ones(len(rows)), (rows, np.full_like(rows, column))), shape=(len(has_starter), column + 1))


def _leader_superiority(players: pd.DataFrame, lead_errors: Array) -> Array:
    from scipy.special import ndtr

    elo = players.elo.to_numpy()
    is_comparable = (players["group"].to_numpy() == 1) & (np.arange(len(players)) > 0)
    return np.where(is_comparable, ndtr((elo[:1] - elo) / np.maximum(lead_errors, 1e-9)), np.nan)


class _ResultGraph(NamedTuple):
    """What follows from who scored against whom. `pseudo_draws` is per row of results, and the rest are per player."""

    group: Array
    has_no_upper_limit: Array
    has_no_lower_limit: Array
    pseudo_draws: Array


def _analyse_result_graph(
    starters: Array, seconds: Array, counts: Array, scores: Array, player_count: int
) -> _ResultGraph:
    """Find the groups of players that met, and the players whose ratings the results do not limit.

    The graph has an edge from each player to every opponent against whom they won or drew. Its weakly connected
    components are the groups. Within a strongly connected component, all differences of rating are finite. Between two
    such components, every game went the same way, so the likelihood alone would put them infinitely far apart. Each
    component therefore gets about one pseudo-draw in total, spread over its games with the others.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    scorers = np.concatenate([starters[scores > 0], seconds[scores < 1]])
    conceders = np.concatenate([seconds[scores > 0], starters[scores < 1]])
    edges = (scorers.astype(np.int32), conceders.astype(np.int32))
    graph = coo_array((np.ones(len(scorers)), edges), shape=(player_count, player_count)).tocsr()
    if player_count:
        _, group = connected_components(graph, connection="weak")
        _, component = connected_components(graph, connection="strong")
    else:
        group = component = np.zeros(0, np.intp)

    starter_component, second_component = component[starters], component[seconds]
    crossing_games = counts * (starter_component != second_component)
    outside_games = np.bincount(starter_component, crossing_games, player_count) + np.bincount(
        second_component, crossing_games, player_count
    )
    fewer_outside_games = np.minimum(outside_games[starter_component], outside_games[second_component])
    pseudo_draws = crossing_games / np.maximum(fewer_outside_games, 1)

    # The largest component of a group is the reference for the others. It keeps both limits, unless it is one player.
    component_size = np.bincount(component, minlength=player_count)[component]
    largest_size = np.zeros(player_count, int)
    np.maximum.at(largest_size, group, component_size)
    is_outlier = (outside_games[component] > 0) & ((component_size < largest_size[group]) | (component_size == 1))
    is_crossing_edge = component[scorers] != component[conceders]
    has_conceded = np.isin(component, component[conceders[is_crossing_edge]])
    has_scored = np.isin(component, component[scorers[is_crossing_edge]])
    return _ResultGraph(group, is_outlier & ~has_conceded, is_outlier & ~has_scored, pseudo_draws)


def _subtract_group_means(values: Array, group: Array) -> Array:
    means = np.bincount(group, values) / np.maximum(np.bincount(group), 1)
    return np.asarray(values - means[group])


def _standard_errors(fit: LogisticFit, group: Array, leader: int) -> tuple[Array, Array]:
    """Return two standard errors of each strength, in log-odds: relative to its group's mean, and to the leader's.

    With very many players, each error is computed as if all the other strengths were known exactly.
    """
    player_count = len(group)
    if player_count > logistic_regression.MAX_EXACT_PLAYERS or not player_count:
        variances = 1 / np.maximum(fit.information.diagonal()[:-1], 1e-9)
        covariances_with_leader = np.zeros(player_count)
    else:
        covariance = logistic_regression.dense_inverse(fit.information.to_sparse())[:-1, :-1]
        for axis in (0, 1):
            covariance = np.apply_along_axis(_subtract_group_means, axis, covariance, group)
        variances = np.maximum(np.diag(covariance), 0)
        covariances_with_leader = covariance[leader]
    lead_variances = np.maximum(variances + variances[leader : leader + 1] - 2 * covariances_with_leader, 0)
    return np.sqrt(variances * fit.dispersion), np.sqrt(lead_variances * fit.dispersion)


def cross_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return one row per player and opponent, with the player's wins, draws, losses and score."""
    outcomes = outcomes_by(from_both_sides(results), ["player", "opponent"])
    return pd.DataFrame(tally_columns(outcomes.to_numpy()), outcomes.index).reset_index()
