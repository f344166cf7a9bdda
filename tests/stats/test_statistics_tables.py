"""Tests of the statistics tables, against the same numbers counted game by game with the Python rules."""

import io
from collections import Counter

import pandas as pd
import pytest
from helpers.dated_games import DATED_GAMES, make_tallies, outcome_for_side
from support import LEAGUE, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.collection.tables import TABLE_NAMES
from uttt_notation.game.squares import BOARD_NAMES, canonical_image
from uttt_notation.notations.moves import GRID
from uttt_notation.stats import intervals


@pytest.mark.parametrize("depth", [1, 2, 9])
def test_the_json_summary_matches_a_count_by_hand(cli, games_file, depth):
    [row] = cli("stats", games_file, "--depth", depth, "--json").rows
    openings = Counter(
        (
            " ".join(GRID.square_names[square] for square in canonical_image(game_to_tree(game).main.squares[:depth])),
            outcome_for_side(game, game_to_tree(game).start.turn),
        )
        for game in DATED_GAMES
        if len(game.moves) >= depth
    )
    assert row["openings"] == make_tallies(openings)
    assert row["results"] == Counter(game.result for game in DATED_GAMES)
    assert row["squares"] == Counter(move for game in DATED_GAMES for move in game.moves)
    assert row["mean_plies"] == pytest.approx(sum(len(game.moves) for game in DATED_GAMES) / 150)
    owners = Counter(item for game in DATED_GAMES for item in game.position().boards.items())
    assert row["boards"] == {
        name: {who.lower(): owners[name, who] for who in ("X", "O", "drawn")} for name in BOARD_NAMES
    }


def test_rule_sets_are_never_pooled_and_by_splits_further(cli, tmp_path):
    uttt.write([random_game("recursive"), *DATED_GAMES[:8]], tmp_path / "mixed.upgn")
    assert [(row["rules"], row["games"]) for row in cli("stats", "mixed.upgn", "--json").rows] == [
        ("standard", 8),
        ("recursive", 1),
    ]
    frame = pd.read_csv(io.StringIO(cli("stats", "mixed.upgn", "--by", "o", "--table", "lengths", "--csv").stdout))
    assert frame[["o", "games"]].to_numpy().tolist() == [["q0", 4], ["q1", 4], ["?", 1]]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """The path of the sample league with a few analysed games added, so that every table has rows."""
    path = tmp_path_factory.mktemp("league") / "league.upgn"
    games = list(uttt.read(LEAGUE))
    analysed = [uttt.analyse(game, nodes=20_000, simulations=1) for game in games[::40]]
    bot_game = uttt.Game("e5 {[%eval 0.2] [%time_ms 9]} d6 b8 {[%eval 1] [%time_ms 5]}", result="0-1")
    uttt.write([*games, *analysed, bot_game], path)
    return path


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_every_table_is_the_same_from_a_file_a_frame_and_games(league, name):
    expected = uttt.table(league, name)
    assert expected.select_dtypes("number").to_numpy(float).any()
    pd.testing.assert_frame_equal(uttt.table(list(uttt.read(league)), name), expected)
    pd.testing.assert_frame_equal(uttt.table(uttt.games(league), name), expected)


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_every_table_keeps_its_columns_with_few_or_no_games(league, name):
    columns = list(full := uttt.table(league, name))
    assert len(full) > 0
    assert list(uttt.table([], name)) == columns
    for games in ([uttt.Game()], [random_game("recursive")], [uttt.Game("d6", position="9/9/9/9/4X4/9/9/9/9 O 5")]):
        frame = uttt.table(games, name)
        assert (list(frame), set(frame.rules) - {games[0].rules}) == (columns, set())


def test_confidence_intervals_match_known_values():
    assert [round(float(end), 4) for end in intervals.rate(81, 263)[1:]] == [0.2553, 0.3662]
    assert intervals.score(0, 0, 5)[2] > 0.4
    assert intervals.score(10, 80, 10)[2] < intervals.score(50, 0, 50)[2]


def test_the_game_flow_tables_match_a_count_by_hand():
    free_choices, sends, board_wins = Counter(), Counter(), Counter()
    for game in DATED_GAMES:
        states, squares = game_to_tree(game).positions(), game_to_tree(game).main.squares
        for ply, square in enumerate(squares):
            board = 1 + square // 9
            won = states[ply + 1].owner(board) in (1, 2)
            board_wins[board] += won
            if ply + 1 < len(squares):
                sends[states[ply].turn, square % 9] += 1
            if ply and not states[ply].target:
                free_choices[states[ply - 1].turn, won] += 1
    given = uttt.table(DATED_GAMES, "free-choices").head(2)
    assert given[["moves", "next_wins_board"]].to_numpy().tolist() == [
        [free_choices[side, 0] + free_choices[side, 1], free_choices[side, 1]] for side in (0, 1)
    ]
    assert list(uttt.table(DATED_GAMES, "sends").moves) == [sends[key] for key in sorted(sends)]
    assert list(uttt.table(DATED_GAMES, "falls").won) == [board_wins[board] for board in range(1, 10)]
    assert uttt.table(DATED_GAMES, "lines").games.sum() == sum(game.result in ("1-0", "0-1") for game in DATED_GAMES)
    assert uttt.table(DATED_GAMES, "phases").marks[:81].sum() == sum(min(len(game.moves), 20) for game in DATED_GAMES)
