"""Tests of tournament standings: points, tie-breaks, byes and rounds."""

import io
from collections import Counter

import pandas as pd
import pytest
from helpers.example_games import games_frame
from support import LEAGUE, simulated_league

import uttt_notation as uttt


@pytest.mark.parametrize("seed", range(4))
def test_points_and_tie_breaks_match_a_count_by_hand(seed):
    games = simulated_league(seed, 20, players=7).assign(Round=lambda games: games.index // 3 + 1)
    games["first"] = ["X", "O"] * 10
    sides = [
        (player, opponent, {win: 1, "1/2-1/2": 0.5}.get(game.result, 0), game.Round)
        for game in games.itertuples()
        for player, opponent, win in ((game.X, game.O, "1-0"), (game.O, game.X, "0-1"))
    ]
    points, by_round, berger, buchholz = Counter(), Counter(), Counter(), Counter()
    for player, _, score, round in sides:
        points[player] += score
        by_round[player, round] += score
    for player, opponent, score, _ in sides:
        berger[player] += score * points[opponent]
        buchholz[player] += points[opponent]
    table = uttt.standings(games).set_index("player")
    scores = table[["points", "sonneborn_berger", "buchholz"]].to_numpy().tolist()
    assert scores == [[points[name], berger[name], buchholz[name]] for name in table.index] == sorted(scores)[::-1]
    assert table.filter(like="round").stack().dropna().to_dict() == {
        (player, f"round {round}"): score for (player, round), score in by_round.items()
    }


def test_byes_unfinished_games_and_shared_places_are_handled(cli):
    games = [("A", "B", "1/2-1/2"), ("C", "BYE", "1-0"), ("A", "B", "*"), ("C", "C", "1-0")]
    uttt.write(games_frame(*games, Round=["1.1", "Round 01", "10", "2"]), "games.upgn")
    result = cli("standings", "games.upgn", "--json")
    assert [(row["rank"], row["player"], row["points"], row["games"]) for row in result.rows] == [
        (1, "C", 1, 1),
        (2, "A", 0.5, 2),
        (2, "B", 0.5, 2),
    ]
    assert list(result.rows[1]["rounds"].items()) == [("1", 0.5), ("2", None), ("10", None)]
    assert "1 game with no result" in result.stderr
    assert "1 game without two different players" in result.stderr


def test_a_round_tag_that_only_numbers_the_games_gives_no_columns():
    for games in (LEAGUE, uttt.games(LEAGUE).head(12)):
        assert uttt.standings(games).filter(like="round").columns.empty


def test_a_name_is_never_a_formula(cli):
    uttt.write(games_frame(("=1+1", "B", "1-0"), Round="=2"), "games.upgn")
    assert pd.read_csv(io.StringIO(cli("standings", "games.upgn", "--csv").stdout)).player[0] == "'=1+1"
