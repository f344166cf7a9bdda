"""Tests of `tune`: how values reach a bot, what it claims, and how it is resumed."""

from pathlib import Path

import pytest
from helpers.bots import AMPLE_TIME, faulty_bot_command, scripted_bot_command, search_bot_command
from support import write_file

import uttt_notation as uttt

PLAYOUTS = "search-{n}", "--param", "n=2:1..60"


def test_a_gain_is_confirmed_on_games_and_openings_of_its_own(cli):
    [result] = cli("tune", *PLAYOUTS, "--games", 100, "-j", 2, "-o", "games.upgn", "--json").rows
    games = list(uttt.read("games.upgn"))
    tuning, confirmation = games[:80], games[80:]
    tuned_value = result["parameters"]["n"]
    assert (tuned_value > 20, result["low"] > 0, result["games"]) == (True, True, 20)
    assert result["elo"] == uttt.compare(confirmation, ("tuned", "start")).elo.item()
    assert {(game.tags["X"], game.tags["XParameters"]) for game in confirmation} == {
        ("tuned", f"n={tuned_value}"),
        ("start", "n=2"),
    }
    assert {game.tags["Opening"] for game in tuning}.isdisjoint(game.tags["Opening"] for game in confirmation)


def test_constants_that_do_nothing_give_no_gain(cli):
    outcome = cli("tune", faulty_bot_command("{a}").replace("'", ""), "--param", "a=0.5:0..1", "--games", 10,
                  "--move-time", AMPLE_TIME)  # fmt: skip
    assert "These games show no gain" in outcome.stdout
    assert "after 8 of 8 tuning games: a=0.5" in outcome.stderr


def test_a_repeated_pair_is_not_evidence(tmp_path):
    """With one opening and no randomness, twenty games say no more than two."""

    def bot(position, index):
        return position.legal_moves[index % len(position.legal_moves)]

    with pytest.warns(uttt.ReadWarning, match="18 of the 20 games of tuned against start repeat"):
        result = uttt.tune(bot, {"index": (0, 0, 8)}, 100, openings=write_file(tmp_path, "1. e5 d6 *"))
    assert (result["games"], result["low"] > 0) == (2, False)


@pytest.mark.parametrize("saved_games", [7, 16, 17])
def test_a_resumed_tuning_ends_as_an_uninterrupted_one(cli, saved_games):
    words = "tune", *PLAYOUTS, "--games", 20, "-j", 1, "--json", "-o"
    result = cli(*words, "whole.upgn").rows
    whole = list(uttt.read("whole.upgn"))
    uttt.write(whole[:saved_games], "part.upgn")
    assert cli(*words, "part.upgn", "--resume").rows == result
    assert [(game.moves, game.tags) for game in uttt.read("part.upgn")] == [(game.moves, game.tags) for game in whole]


def test_both_games_of_a_resumed_pair_have_the_same_values(cli):
    """Pair 3 began before pair 2 had ended, as happens when several games run at once."""
    words = "tune", *PLAYOUTS, "--games", 20, "-j", 1, "-o", "games.upgn"
    cli(*words)
    games = list(uttt.read("games.upgn"))
    uttt.write([*games[:2], games[4]], "games.upgn")
    text = Path("games.upgn").read_text()
    before, _, after = text.rpartition(f'[XParameters "{games[4].tags["XParameters"]}"]')
    Path("games.upgn").write_text(f'{before}[XParameters "n=59"]{after}')
    cli(*words, "--resume")
    assert list(uttt.read("games.upgn"))[5].tags["OParameters"] == "n=59"


@pytest.mark.parametrize("change", [["--games", 6], ["--seed", 1]])
def test_a_tuning_is_resumed_only_with_the_same_settings(cli, change):
    words = "tune", *PLAYOUTS, "--games", 4, "-o", "games.upgn"
    cli(*words)
    assert "round 1 has Tuning" in cli(*words, *change, "--resume", code=2).stderr


def test_a_parameter_with_no_placeholder_is_sent_as_a_ugi_option(cli):
    bot = scripted_bot_command({"ugi": "ugiok", "isready": "readyok", "go": "bestmove z0"}, "sent.log")
    outcome = cli("tune", f"ugi:{bot}", "--param", "Late Move=0.00005:0..0.0001", "--games", 4, "-o", "a.upgn", code=2)
    options = {line for line in Path("sent.log").read_text().splitlines() if line.startswith("setoption")}
    assert len(options) >= 2
    assert all(option.startswith("setoption name Late Move value 0.0") for option in options)
    assert "the first 4 games were all forfeited" in outcome.stderr
    assert not Path("a.upgn").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["search-{n}"], "nothing to tune"),
        ([*PLAYOUTS, "--param", "n=1:1..2"], "given twice"),
        ([*PLAYOUTS, "--param", "m=1:1..2"], "no {m} to put"),
        (["./bot {n} {m}", "--param", "n=1:1..2"], "needs --param m="),
        ([*PLAYOUTS, "--games", 7], "must be even"),
        ([*PLAYOUTS, "--games", 2], "4 or more"),
        ([*PLAYOUTS, "--resume"], "name one"),
    ],
)
def test_a_tuning_that_cannot_be_played_is_refused(cli, words, cause):
    assert cause in cli("tune", *words, code=2).stderr


@pytest.mark.slow
def test_the_example_bot_gains_from_tuning():
    bot = f"{search_bot_command('--nodes', 20)} --threat {{threat}} --freedom {{freedom}}"
    result = uttt.tune(bot, {"threat": (0.0, -5, 10), "freedom": (0.0, -5, 15)}, 100, move_time=AMPLE_TIME)
    assert result["low"] > 0
