"""Tests of the CodinGame, Riddles.io, TheAIGames and UGI protocols, with real processes."""

import shlex
import subprocess
import sys

import pytest
from helpers.bots import AMPLE_TIME, play_first_legal_move, scripted_bot_command
from support import ROOT, UTTT

import uttt_notation as uttt


def test_the_example_bot_plays_and_its_metrics_are_kept():
    bot = shlex.join([sys.executable, "-S", str(ROOT / "examples/bot.py")])
    games = uttt.match({"mine": bot, "other": "random"}, 2, move_time=AMPLE_TIME)
    assert [(game.tags["X"], game.rules, game.finished) for game in games] == [
        ("mine", "most-boards", True),
        ("other", "most-boards", True),
    ]
    bot_plies = uttt.plies(games, positions=True).query("player == 'mine'")
    assert bot_plies.choices.tolist() == [len(uttt.Position(text).legal_moves) for text in bot_plies.position]
    assert (bot_plies.time_ms >= 0).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("protocol", "rules"), [("ugi", "open-boards"), ("riddles", "lose-turn"), ("theaigames", None), ("codingame", None)]
)
def test_our_engine_plays_over_each_protocol(protocol, rules):
    engine = f"{protocol}:{shlex.quote(UTTT)} engine --move-time 2"
    position = None if protocol == "codingame" else "9/9/9/3O5/4X4/9/9/9/9 X 7"
    opening = uttt.Game("b8", position=position)
    [game] = uttt.match({"a": "random", "b": engine}, 1, rules=rules, openings=opening, clock="60000+1000")
    assert (game.moves[0], game.finished, game.result) == ("b8", True, "0-1")


def test_our_engine_answers_ugi_at_any_time():
    script = "ugi\nposition fen 9/9/9/9/4x4/9/9/9/9 o 1 e5 moves d6\nquery p1turn\nquery result\ngo infinite\nisready\n"
    script += "stop\nposition startpos moves e5 e5\ngo nodes 10\n"
    process = subprocess.run([UTTT, "engine"], input=script, capture_output=True, text=True, check=True)
    lines = process.stdout.split("\n")
    assert lines[3:7] == ["ugiok", "response true", "response none", "readyok"]
    assert lines[8].removeprefix("bestmove ") in uttt.Game("e5 d6").position().legal_moves
    assert lines[9:] == ["info string e5 is not a legal move in this game", "bestmove 0000", ""]


def run_engine(cli, script, *words):
    return cli("engine", "--move-time", 5, *words, input=script).stdout.splitlines()


def test_our_engine_responds_to_every_query(cli):
    lines = run_engine(cli, "query colour\nquery\nposition fen x\nquery p1turn\nquery gameover\nquery result\n")
    responses = [line.removeprefix("response ") for line in lines if not line.startswith("info string ")]
    assert responses == ["none", "none", "false", "false", "none"]


def test_our_engine_chooses_the_best_of_codingames_list(cli):
    [answer] = run_engine(cli, "-1 -1\n2\n1 4\n0 0\n")
    assert answer.startswith("0 0 ")  # The best move, 4 4, is not listed, and 1 4 is the worst.


@pytest.mark.parametrize(("own_id", "x", "empty"), [("1", "0", "."), ("2", "1", "0")])
def test_our_engine_tells_the_dialects_of_riddles_apart(cli, own_id, x, empty):
    field = ",".join([x, *[empty] * 80])
    boards = ",".join(["-1", *[empty] * 8])
    script = f"settings your_botid {own_id}\nupdate game field {field}\nupdate game macroboard {boards}\n"
    [answer] = run_engine(cli, f"{script}action move 1000\n")
    assert answer in [f"place_move {column} {row}" for column in range(3) for row in range(3) if column or row]


def test_a_theaigames_bot_is_sent_its_own_dialect(tmp_path):
    bot = scripted_bot_command({"action": "place_move 1 0"}, tmp_path / "sent")
    [game] = uttt.match({"a": play_first_legal_move, "b": f"theaigames:{bot}"}, 1)
    assert game.moves[:2] == ["a9", "b9"]
    assert (tmp_path / "sent").read_text().splitlines()[:10] == [
        "settings player_names player1,player2",
        "settings your_bot player2",
        "settings timebank 10000",
        "settings time_per_move 500",
        "settings your_botid 2",
        "update game round 1",
        "update game move 2",
        "update game field 1" + ",0" * 80,
        "update game macroboard -1" + ",0" * 8,
        "action move 10000",
    ]


UGI_REPLIES = {"ugi": "option name Hash type spin\noption name Own Book type check\nugiok", "isready": "readyok"}


@pytest.mark.parametrize(
    ("limits", "go", "time_control"),
    [
        ({"nodes": 500}, "go nodes 500", "-"),
        ({"depth": 3, "move_time": AMPLE_TIME}, "go depth 3 movetime 20000", "20/move"),
    ],
)
def test_a_ugi_bot_is_sent_its_options_and_limits(tmp_path, limits, go, time_control):
    bots = {name: f"ugi:{scripted_bot_command(UGI_REPLIES | {'go': 'bestmove e5'}, tmp_path / name)}" for name in "ab"}
    [game] = uttt.match(bots, 1, options={"b.Hash": 1, "Hash": 64, "a.Own Book": False}, **limits)
    sent_to_a, sent_to_b = ((tmp_path / name).read_text().splitlines() for name in "ab")
    assert sent_to_a[1:4] == ["setoption name Hash value 64", "setoption name Own Book value false", "uginewgame"]
    assert sent_to_b[1:3] == ["setoption name Hash value 1", "uginewgame"]
    assert go in sent_to_a
    assert (game.tags["TimeControl"], game.tags["OOptions"]) == (time_control, "Hash=1")


def test_an_option_that_a_ugi_bot_does_not_list_is_refused():
    with pytest.raises(uttt.UtttError, match="a has no option 'Hsah'; it has Hash and Own Book"):
        uttt.match({"a": f"ugi:{scripted_bot_command(UGI_REPLIES)}", "b": "random"}, 1, options={"Hsah": 1})


def test_a_ugi_bots_info_lines_are_kept():
    info = "info depth 3 score cp -5 pv d6 b8\ninfo string sure\ninfo multipv 2 score cp -90\nbestmove e5 ponder d6"
    bot = scripted_bot_command(UGI_REPLIES | {"go": info})
    [game] = uttt.match({"a": f"ugi:{bot}", "b": play_first_legal_move}, 1, move_time=AMPLE_TIME)
    first = game.plies[0]
    assert (first.figures | {"time_ms": 0}, first.comments[1]) == (
        {"depth": 3, "score": -5, "pv": "d6 b8", "time_ms": 0},
        "sure",
    )
