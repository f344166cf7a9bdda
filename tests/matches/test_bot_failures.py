"""Tests of matches with bots that crash, hang or misbehave. Only a bot that never answers gets a short clock."""

from unittest.mock import Mock

import psutil
import pytest
from helpers.bots import AMPLE_TIME, faulty_bot_command, has_ended, play_first_legal_move, recorded_pids, wait_until

import uttt_notation as uttt
from uttt_notation.matches import reaper


@pytest.mark.parametrize(
    ("fault", "termination", "cause"),
    [
        ("crash", "abandoned", "exit code 1"),
        ("signal", "abandoned", "Abort"),
        ("lines", "illegal move", "'thinking', which is not a move"),
        ("bytes", "illegal move", "not a move"),
        ("twice", "illegal move", "before it was asked"),
    ],
)
def test_a_failing_bot_loses_only_its_games(fault, termination, cause):
    games = uttt.match({"bad": faulty_bot_command(fault), "good": play_first_legal_move}, 2, move_time=AMPLE_TIME)
    assert [(game.result, len(game.moves), game.tags["Termination"]) for game in games] == [
        ("0-1", 2, termination),
        ("1-0", 3, termination),
    ]
    assert cause in games[1].tags["Fault"]
    assert uttt.loads("\n".join(map(str, games))) == games


@pytest.mark.parametrize("fault", ["hang", "line", "errors", "unflushed"])
def test_a_bot_that_never_answers_loses_on_time(fault):
    [game] = uttt.match({"bad": faulty_bot_command(fault), "good": play_first_legal_move}, 1, move_time=60)
    assert (game.result, game.tags["Termination"]) == ("0-1", "time forfeit")
    assert len(game.tags.get("LastWords", "")) <= 1000


def test_a_crashed_bots_error_output_is_kept_as_text():
    with pytest.warns(uttt.ReadWarning, match="its last line on standard error was: ideas"):
        [game] = uttt.match(
            {"bad": faulty_bot_command("crash"), "good": play_first_legal_move}, 1, move_time=AMPLE_TIME
        )
    assert game.tags["LastWords"] == "out of | ideas \ufffd[31m"


def test_extra_output_is_not_a_fault():
    [game] = uttt.match({"a": faulty_bot_command("talker"), "b": faulty_bot_command("chatty")}, 1, move_time=AMPLE_TIME)
    assert (game.finished, game.comments[1][1]) == (True, "good luck } [X")


@pytest.mark.parametrize(
    ("fault", "termination"), [("children", None), pytest.param("orphans", "abandoned", marks=pytest.mark.slow)]
)
def test_a_bots_child_processes_end_with_its_game(tmp_path, fault, termination):
    [game] = uttt.match(
        {"a": faulty_bot_command(fault, tmp_path / "pids"), "b": play_first_legal_move}, 1, move_time=1500
    )
    assert (game.tags.get("Termination"), len(recorded_pids(tmp_path / "pids"))) == (termination, 3)
    wait_until(lambda: all(map(has_ended, recorded_pids(tmp_path / "pids"))))


def test_a_bot_that_cannot_take_openings_does_not_forfeit():
    with pytest.warns(uttt.ReadWarning, match="a ignores the list of legal moves"):
        [game] = uttt.match(
            {"a": faulty_bot_command("centre"), "b": play_first_legal_move},
            1,
            openings=uttt.Game("a9 b8"),
            move_time=AMPLE_TIME,
        )
    assert (game.moves[0], game.finished, "Opening" in game.tags) == ("e5", True, False)


def test_a_function_that_fails_loses():
    games = uttt.match({"a": lambda position: 1 / 0, "b": lambda position: "z0"}, 2)
    assert [game.tags["Termination"] for game in games] == ["abandoned", "illegal move"]
    assert "ZeroDivisionError" in games[0].tags["LastWords"]


def test_a_child_that_has_ended_does_not_spare_the_others_on_windows(monkeypatch):
    bot, ended_child, other_child = Mock(), Mock(), Mock()
    bot.children.return_value = [ended_child, other_child]
    ended_child.kill.side_effect = psutil.NoSuchProcess(1)
    monkeypatch.setattr(reaper, "sys", Mock(platform="win32"))
    monkeypatch.setattr(psutil, "Process", lambda pid: bot)
    reaper.kill_with_children(1)
    assert (other_child.kill.called, bot.kill.called) == (True, True)
