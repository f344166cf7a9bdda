"""Tests of scores adjusted for the players' strength, on simulated leagues whose true values are known."""

import warnings

import numpy as np
import pandas as pd
import pytest
from support import FIRST_MOVES, results_frame, simulated_league

import uttt_notation as uttt
from uttt_notation.api.inputs import open_collection
from uttt_notation.stats import logistic_regression
from uttt_notation.stats.adjusted_scores import ADJUSTED_COLUMNS, adjust_scores
from uttt_notation.stats.move_scores import MoveScores, ScoreEstimates
from uttt_notation.stats.ratings import expected_score

# The starter's true score in a simulated league after an ordinary first move, and after the planted one.
NORMAL_SCORE, PLANTED_SCORE = expected_score(np.array([30, 130]))


def first_move_table(games):
    """Return the raw and adjusted scores of each first move, indexed by the move."""
    [scores] = open_collection(games, {}).accumulate_with_players(MoveScores.from_batch).values()
    return ScoreEstimates.from_table(scores.canonical_first_moves()).table.set_index("opening")


def test_a_planted_effect_is_found_and_a_mere_preference_of_strong_players_is_not():
    table = first_move_table(simulated_league(2, 8000, planted=100))
    assert table.score.idxmax() == "e5"
    assert table.low["e5"] > NORMAL_SCORE + 0.08
    assert list(table.index[table.is_clear]) == ["d6"]
    assert table.adjusted[["e5", "d6"]].tolist() == pytest.approx([NORMAL_SCORE, PLANTED_SCORE], abs=0.035)


@pytest.mark.release
@pytest.mark.parametrize(("games", "players"), [(3000, 8), (400, 8), (3000, 300)])
def test_intervals_cover_the_truth_and_noise_is_seldom_significant(games, players):
    truth = pd.Series(NORMAL_SCORE, FIRST_MOVES)
    tables = [first_move_table(simulated_league(seed, games, players)).reindex(FIRST_MOVES) for seed in range(200)]
    covered = np.array([(table.adjusted_low < truth) & (truth < table.adjusted_high) for table in tables])
    raw = np.mean([table.low["e5"] < NORMAL_SCORE < table.high["e5"] for table in tables])
    significant = np.mean([table.is_clear.any() for table in tables])
    print(f"\n{games} games, {players} players: {covered.mean():.1%} covered; e5 {covered[:, 0].mean():.1%}", end="")
    print(f", raw {raw:.1%}; some move coloured in {significant:.1%}")
    assert covered.mean() == pytest.approx(0.955, abs=0.02)
    assert covered[:, 0].mean() >= 0.91 > raw
    assert significant <= 0.08


@pytest.mark.release
def test_a_planted_effect_is_nearly_always_found():
    detection_rate = np.mean(
        [first_move_table(simulated_league(seed, 8000, planted=100)).is_clear["d6"] for seed in range(100)]
    )
    print(f"\n100 Elo is found in {detection_rate:.0%} of leagues")
    assert detection_rate > 0.9


def test_standard_errors_match_the_full_covariance_matrix():
    """The expected values come from a textbook fit, with a dense design matrix and one player as the reference."""
    games = simulated_league(2, 6000, players=4, moves=3)
    games = games[games.result != "1/2-1/2"]
    players = pd.get_dummies(games.X, dtype=float) - pd.get_dummies(games.O, dtype=float)
    design = np.column_stack([pd.get_dummies(games.moves, dtype=float), players.iloc[:, 1:]])
    values = np.zeros(6)
    for _ in range(20):
        expected = 1 / (1 + np.exp(-design @ values))
        covariance = np.linalg.inv(design.T * expected * (1 - expected) @ design)
        values += covariance @ design.T @ ((games.result == "1-0") - expected)
    table = first_move_table(games).sort_index()
    errors = np.sqrt(np.diag(covariance))[:3]
    bounds = values[:3, None] + 1.96 * errors[:, None] * [0, -1, 1]
    assert table[ADJUSTED_COLUMNS].to_numpy() == pytest.approx(1 / (1 + np.exp(-bounds)), abs=0.002)
    contrasts = np.eye(3) - table.games.to_numpy() / len(games)
    z_scores = contrasts @ values[:3] / np.sqrt(np.diag(contrasts @ covariance[:3, :3] @ contrasts.T))
    assert table.lead.tolist() == pytest.approx(z_scores, abs=0.02)


def test_the_approximate_fit_for_many_players_is_close_to_the_exact_one(monkeypatch):
    games = simulated_league(3, 4000, players=40)
    exact = uttt.openings(games)
    monkeypatch.setattr(logistic_regression, "MAX_EXACT_PLAYERS", 10)
    pd.testing.assert_frame_equal(uttt.openings(games), exact, atol=0.004)


def test_every_table_of_moves_agrees():
    games = simulated_league(4, planted=100)
    openings = uttt.openings(games).set_index("opening")[ADJUSTED_COLUMNS].sort_index()
    for other in (uttt.table(games, "first-moves"), uttt.explore(games)):
        assert other.set_index("move")[ADJUSTED_COLUMNS].sort_index().to_numpy() == pytest.approx(openings.to_numpy())


def test_a_reply_is_scored_for_the_side_that_plays_it():
    games = simulated_league(5, 9000, planted=200, moves=3)
    games["moves"] = games.moves.map({"e5": "e5 d6", "d6": "e5 e6", "e6": "a9"})
    replies, openings = uttt.explore(games, "e5").set_index("move"), uttt.openings(games, 2).set_index("opening")
    assert replies.adjusted[["d6", "e6"]].tolist() == pytest.approx(1 - expected_score(np.array([30, 230])), abs=0.03)
    assert openings.adjusted["e5 e6"] == pytest.approx(1 - replies.adjusted["e6"], abs=0.002)


def test_groups_share_one_fit_so_that_a_split_by_starter_is_adjusted():
    table = uttt.table(simulated_league(6, 20_000, players=4), "first-player", by="X")
    assert table.score.max() - table.score.min() > 0.4
    assert table.adjusted.tolist() == pytest.approx([NORMAL_SCORE] * 4, abs=0.04)


def test_unnamed_players_get_a_note_and_no_adjustment(cli):
    uttt.write(simulated_league(7, 300).drop(columns=["X", "O"]), "games.upgn")
    result = cli("stats", "games.upgn", "--table", "openings", "--json")
    assert {row[name] for row in result.rows for name in ADJUSTED_COLUMNS} == {None}
    assert "no adjustment for the players' strength was possible: the players are not named" in result.stderr
    assert cli("explore", "games.upgn", "--json").rows[0]["moves"]["e5"]["adjusted"] is None
    assert "between equals" not in cli("stats", "games.upgn").stdout


@pytest.mark.parametrize("exact_players", [1500, 2])
def test_a_player_who_always_starts_prevents_the_adjustment(monkeypatch, exact_players):
    monkeypatch.setattr(logistic_regression, "MAX_EXACT_PLAYERS", exact_players)
    with pytest.warns(uttt.ReadWarning, match="always starts"):
        assert uttt.openings(simulated_league(8).assign(O="the machine")).adjusted.isna().all()


def test_games_with_an_unnamed_player_are_left_out_of_the_fit_with_a_note():
    named = simulated_league(9, 500)
    with pytest.warns(uttt.ReadWarning, match="leave out 40 games"):
        table = uttt.openings(pd.concat([named, results_frame(["p1"] * 40, "?", "1-0", "e5")])).set_index("opening")
    assert table.adjusted["e5"] == pytest.approx(uttt.openings(named).set_index("opening").adjusted["e5"])


def test_perfect_scores_get_finite_and_wide_intervals():
    rows = pd.DataFrame({"starter": ["a", "b"], "second": ["b", "a"], "outcome": 1, "choice": [4, 5], "n": [2, 1]})
    with warnings.catch_warnings(action="error"):
        table = adjust_scores(rows).table
    assert ((table.adjusted_low < 0.5) & (table.adjusted > 0.5) & (table.adjusted_high < 1)).all()


def test_a_chosen_player_gets_a_column_of_their_own(cli):
    games = simulated_league(10, 2000)
    uttt.write(games, "games.upgn")
    points = games.result.map({"1-0": 1, "1/2-1/2": 0.5, "0-1": 0})
    player_points = pd.concat([points[games.X == "p7"], 1 - points[games.O == "p7"]])
    [row] = cli("stats", "games.upgn", "--player", "p7", "--table", "first-player", "--json").rows
    assert (row["player_score"], row["score"]) == pytest.approx(
        (player_points.mean(), points[player_points.index].mean())
    )
    moves = cli("explore", "games.upgn", "--player", "p7", "--json").rows[0]["moves"]
    assert moves["e5"]["player_score"] == pytest.approx(player_points[games.moves == "e5"].mean())
    shown = cli("stats", "games.upgn", "--player", "P7").stdout
    assert "starter's score" in shown
    assert "p7's score" in shown
