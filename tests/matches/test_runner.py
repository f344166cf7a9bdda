"""Tests of running a match: its arguments, pairings, openings, clocks and stopping rule."""

import pytest
from helpers.bots import faulty_bot_command, play_first_legal_move
from support import write_file

import uttt_notation as uttt
from uttt_notation.matches.clocks import TimeControl
from uttt_notation.matches.codingame import CodinGameAdapter
from uttt_notation.matches.riddles import RiddlesAdapter


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a=./nothing", "b=random"], "./nothing cannot be started"),
        (["a=uci:bot", "b=random"], "the protocols are"),
        (["a='open", "b=random"], "no closing quotation"),
        (["a=random", "A=random"], "name of its own"),
        (["a=random"], "two players"),
        ([f"a={faulty_bot_command('none')}", "b=random", "--rules", "lose-turn"], "cannot express lost turns"),
        (["a=random", "b=random", "--clock", "1:00"], "10000+100"),
        (["a=random", "b=random", "--nodes", "5"], "only a UGI bot"),
        (["a=random", "b=random", "--option", "a.Hash=5"], "not for any UGI bot"),
        (["a=random", "b=random", "--option", "Hash"], "OPTION=VALUE"),
        (["a=DEPTH=3 ./bot", "b=random"], "start it with env"),
        (["a=random", "b=random", "--resume"], "name one"),
        (["a=random", "b=random", "c=random", "--sprt", "0", "5"], "two players"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(cli, words, cause):
    assert cause in cli("match", *words, code=2).stderr


def test_games_are_written_in_order_and_the_score_goes_to_stderr(cli):
    done = cli("match", "slow=search-200", "fast=random", "other=random", "--games", 3, "--gauntlet", "-j", 4)
    pairings = [(game.tags["X"], game.tags["O"]) for game in uttt.loads(done.stdout)]
    pairs = [("slow", "fast"), ("fast", "slow"), ("slow", "other"), ("other", "slow")]
    assert pairings == [*pairs, ("slow", "fast"), ("slow", "other")]
    assert "slow    +" in done.stderr


def test_a_gauntlet_ends_in_one_ranked_table(cli):
    players = "mine=search-30", "weak=random", "strong=engine-300"
    lines = cli("match", *players, "--gauntlet", "--games", 10, "-o", "games.upgn").stdout.splitlines()
    rows = [line.split() for line in lines[-3:]]
    assert [row[:3] for row in rows] == [["1", "strong", "10"], ["2", "mine", "20"], ["3", "weak", "10"]]
    assert [row[7][0] for row in rows] == ["+", "0", "−"]


def test_an_sprt_stops_when_compare_would_decide(cli):
    [row] = cli("match", "a=search-30", "b=random", "--sprt", 0, 200, "-j", 1, "-o", "games.upgn", "--json").rows
    games = list(uttt.read("games.upgn"))
    decisions = [uttt.compare(played, sprt=(0, 200)).verdict.item() for played in (games[:-2], games)]
    assert (row["verdict"], decisions, 2 * row["pairs"]) == ("H1", ["continue", "H1"], len(games))
    assert row["by_player"]["b"]["losses"]["on the board"] == row["wins"]


def test_a_pair_of_games_shares_its_opening(tmp_path):
    openings = write_file(tmp_path, '1. a9 b8 *\n\n[FEN "9/9/9/9/4X4/9/9/9/9 O 5"]\n\n1. d6 *')
    with pytest.warns(uttt.ReadWarning, match="repeat"):
        games = uttt.match({"a": "random", "b": play_first_legal_move}, 6, openings=openings)
    assert [(game.moves[0], "FEN" in game.tags) for game in games[::2]] == [("a9", False), ("d6", True), ("a9", False)]
    assert [game.tags["Opening"] for game in games[::2]] == [game.tags["Opening"] for game in games[1::2]]


@pytest.mark.parametrize(
    ("clock", "expected_times"),
    [
        (CodinGameAdapter.new_clock(TimeControl(100, None, 0)), [1000, 100, 100]),
        (RiddlesAdapter.new_clock(TimeControl(100, None, 0)), [10_000, 10_000, 9950]),
        (TimeControl(100, 500, 0).new_clock(), [500, 590, 540]),
    ],
)
def test_each_clock_adds_and_spends_time_correctly(clock, expected_times):
    readings = [clock.time_left]
    for spent in (10, 150):
        clock.spend(spent)
        readings.append(clock.time_left)
    assert readings == expected_times
