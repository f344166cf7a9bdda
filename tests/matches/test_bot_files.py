"""Tests that a match records which version of a bot played, and never mixes two versions."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from helpers.bots import AMPLE_TIME, play_first_legal_move
from support import ROOT

import uttt_notation as uttt

PYTHON = f"{shlex.quote(sys.executable)} -S"


@pytest.fixture(autouse=True)
def bot_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/helpers/faulty_bot.py", "bot.py")


def play(command, games, opponent=play_first_legal_move, output="games.upgn"):
    return uttt.match({"a": command, "b": opponent}, games, move_time=AMPLE_TIME, output=output, resume=True)


def append_to(name):
    with Path(name).open("a") as file:
        file.write("# changed\n")


@pytest.mark.parametrize("output", ["games.upgn", "games.jsonl", "games.csv"])
def test_the_command_is_recorded_as_given(output):
    command = f'{PYTHON}  bot.py "no \\"fault\\" ]"'
    play(f"codingame:{command}", 1, output=output)
    first, second = play(command, 2, output=output)
    assert first.tags["XCommand"] == second.tags["OCommand"] == command
    assert first.tags["XHash"] == second.tags["OHash"]
    assert "OCommand" not in first.tags


@pytest.mark.parametrize("name", ["bot.py", "my weights"])
def test_a_changed_file_changes_the_hash_and_stops_a_resumption(name):
    append_to("my weights")
    command = f"{PYTHON} bot.py '--weights=my weights'"
    [before] = play(command, 1)
    append_to(name)
    with pytest.raises(uttt.UtttError, match=f"{name} changed after these games were played, so a is no longer"):
        play(command, 2)
    [after] = play(command, 1, output="other.upgn")
    assert before.tags["XHash"] != after.tags["XHash"]


def test_a_changed_command_stops_a_resumption():
    play(f"{PYTHON} bot.py one", 1)
    with pytest.raises(uttt.UtttError, match="round 1 has XCommand"):
        play(f"{PYTHON} bot.py two", 2)


def test_a_program_on_the_path_is_hashed(tmp_path, monkeypatch):
    program = tmp_path / "bin/my-bot"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\nexec {PYTHON} bot.py none\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    play("my-bot", 1)
    append_to(program)
    with pytest.raises(uttt.UtttError, match="my-bot changed"):
        play("my-bot", 2)


@pytest.mark.parametrize("exists_already", [False, True])
def test_a_file_that_the_bot_writes_is_not_part_of_it(exists_already):
    if exists_already:
        append_to("pids.txt")
    command = f"{PYTHON} bot.py none pids.txt"
    play(command, 1)
    games = play(command, 3)
    assert games[0].tags["XHash"] == games[1].tags["OHash"] == games[2].tags["XHash"]


def test_a_match_stops_if_a_bots_code_changes_during_it():
    def edit_the_bot_in_game_two(position):
        if position.turn == "X":
            append_to("bot.py")
        return position.legal_moves[0]

    with pytest.raises(uttt.UtttError, match=r"bot\.py changed during the match"):
        play(f"{PYTHON} bot.py none", 4, opponent=edit_the_bot_in_game_two)
    assert len(list(uttt.read("games.upgn"))) == 1
