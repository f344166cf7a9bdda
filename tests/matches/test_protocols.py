"""Tests of the CodinGame, Riddles.io and UGI protocols, with real processes."""

import json
import shlex
import subprocess
import sys

import pytest
from helpers.bots import AMPLE_TIME, play_first_legal_move
from support import ROOT, UTTT, write_file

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
@pytest.mark.parametrize(("protocol", "rules"), [("ugi", "open-boards"), ("riddles", "lose-turn"), ("codingame", None)])
def test_our_engine_plays_over_each_protocol(protocol, rules):
    engine = f"{protocol}:{shlex.quote(UTTT)} engine --protocol {protocol} --move-time 2"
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


def test_a_ugi_bots_info_lines_are_kept(tmp_path):
    info = "info depth 3 score cp -5 pv d6 b8\\ninfo string sure\\ninfo multipv 2 score cp -90\\nbestmove e5 ponder d6"
    replies = json.dumps({"ugi": "ugiok", "isready": "readyok", "go": info}).replace("\\\\", "\\")
    bot = write_file(
        tmp_path, f"import sys\nfor line in sys.stdin: print({replies}.get(line.split()[0], ''))", "bot.py"
    )
    [game] = uttt.match(
        {"a": f"ugi:{shlex.join([sys.executable, '-u', str(bot)])}", "b": play_first_legal_move},
        1,
        move_time=AMPLE_TIME,
    )
    first = game.plies[0]
    assert (first.figures | {"time_ms": 0}, first.comments[1]) == (
        {"depth": 3, "score": -5, "pv": "d6 b8", "time_ms": 0},
        "sure",
    )
