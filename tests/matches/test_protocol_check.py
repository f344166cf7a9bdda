"""Tests of `uttt match --check`, which is as strict as each protocol's owner."""

import shlex

import pytest
from helpers.bots import AMPLE_TIME, faulty_bot_command, play_first_legal_move, scripted_bot_command
from support import UTTT

import uttt_notation as uttt


def check(cli, player, code):
    return cli("match", f"a={player}", "--check", "--move-time", AMPLE_TIME, code=code).stdout


@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [
        ("none", 0, "legal moves in time"),
        ("talker", 0, "legal moves in time"),
        ("exchanged", 1, "row and column exchanged"),
        ("crash", 1, "    out of"),
        ("crash", 1, "At move 2 (X), a ended"),
        ("indented", 1, "answered ' 0 0', which CodinGame refuses"),
        ("spaced", 1, "answered '0  0', which CodinGame refuses"),
    ],
)
def test_a_codingame_bots_fault_is_explained(cli, fault, code, message):
    assert message in check(cli, faulty_bot_command(fault), code)


def test_a_match_forgives_what_the_check_refuses():
    [game] = uttt.match({"a": faulty_bot_command("indented"), "b": play_first_legal_move}, 1, move_time=AMPLE_TIME)
    assert game.finished


def test_codingame_has_no_margin(cli):
    """The bot sleeps for 132 ms, so it is late on any computer."""
    assert "ms plus a margin" not in cli("match", f"a={faulty_bot_command('slow')}", "--check", code=1).stdout


UGI = {
    "ugi": "ugiok",
    "isready": "readyok",
    "go": "bestmove e5",
    "query p1turn": "response true",
    "query gameover": "response false",
    "query result": "response none",
}


@pytest.mark.parametrize(
    ("protocol", "replies", "message"),
    [
        ("riddles", {"action": "place_move 4 4 hello"}, "exactly three words"),
        ("riddles", {"action": "place_move 4"}, "name the protocol theaigames"),
        ("theaigames", {"action": " place_move 4 4"}, "TheAIGames refuses"),
        ("ugi", UGI | {"go": "bestmove e5 ponder d6"}, "exactly two words"),
        ("ugi", UGI | {"query result": "response p1win"}, "the response is 'none'"),
        ("ugi", UGI | {"query gameover": "info string what"}, "waits for a response to every query"),
    ],
)
def test_other_protocols_are_checked_as_their_owners_would(cli, protocol, replies, message):
    outcome = check(cli, f"{protocol}:{scripted_bot_command(replies)}", code=1)
    assert outcome.startswith("At move 1 (X)")
    assert message in outcome


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["codingame", "riddles", "theaigames", "ugi"])
def test_our_engine_passes(cli, protocol):
    assert check(cli, f"{protocol}:{shlex.quote(UTTT)} engine --move-time 2", code=0).count("legal moves in time") == 2
