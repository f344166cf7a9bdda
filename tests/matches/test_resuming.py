"""Tests that an interrupted match keeps its finished games and can be resumed."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from helpers.bots import faulty_bot_command, has_ended, recorded_pids, wait_until
from support import ROOT, UTTT, restore_default_signals, write_file

import uttt_notation as uttt


@pytest.mark.slow
@pytest.mark.parametrize(("sent", "name"), [(signal.SIGKILL, "games.upgn"), (signal.SIGINT, "games.parquet")])
def test_an_interrupted_match_leaves_its_games_and_no_process(tmp_path, sent, name):
    """The third game hangs. When the match is resumed, that player is another program."""
    output, pids = tmp_path / name, tmp_path / "pids"
    common = ["--games", "2", "--move-time", "200000", "--rules", "standard", "-j", "1", "-o", output]
    command = [UTTT, "match", "a=random", "b=random", f"c={faulty_bot_command('hang', pids)}", *common]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=restore_default_signals
    ) as runner:
        wait_until(lambda: len(recorded_pids(pids)) == 3)
        runner.send_signal(sent)
    assert runner.returncode == (130 if sent == signal.SIGINT else -9)
    wait_until(lambda: all(map(has_ended, recorded_pids(pids))))
    kept = list(uttt.read(next(tmp_path.glob("*.upgn"))))
    games = uttt.match(dict.fromkeys("abc", "random"), 2, move_time=200_000, output=output, resume=True)
    assert (len(kept), games[:2], [game.tags["Round"] for game in games]) == (2, kept, list("123456"))
    assert (list(uttt.read(output)), {path.name for path in tmp_path.iterdir()}) == (games, {name, "pids"})


@pytest.mark.parametrize("name", ["games.upgn", "games.jsonl"])
def test_a_game_cut_short_on_disk_is_played_again(tmp_path, name):
    players, output = {"a": "random", "b": "search-10"}, tmp_path / name
    whole = uttt.match(players, 4, output=output, concurrency=2)
    output.write_bytes(output.read_bytes()[:-200])
    again = uttt.match(players, 4, output=output, resume=True)
    assert (again[:3], again[3].moves) == (whole[:3], whole[3].moves)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a=random", "b=random"], "add --resume"),
        (["b=random", "a=random", "--resume"], "round 1 has X 'a'"),
        (["a=random", "b=random", "--resume", "--rules", "lose-turn"], "not under lose-turn"),
        (["a=random", "b=search-5", "--resume"], "round 1 has OBuiltin 'random' instead of 'search-5'"),
        (["a=random", "b=random", "--resume", "--games", "2"], "raise --games"),
    ],
)
def test_games_on_disk_are_never_lost(cli, words, cause):
    cli("match", "a=random", "b=random", "--games", 4, "-o", "games.upgn")
    before = Path("games.upgn").read_text()
    assert cause in cli("match", *words, "-o", "games.upgn", code=2).stderr
    assert Path("games.upgn").read_text() == before


def test_a_match_from_a_release_keeps_its_balanced_openings(cli):
    shutil.copy(ROOT / "tests/stored/1adb2d5/balanced-match.upgn", "games.upgn")
    words = "a=random", "b=search-10", "--games", 8, "--seed", 1, "--openings", "balanced", "-o", "games.upgn"
    assert "no command or hash for a and b" in cli("match", *words, "--resume").stderr
    openings = [tuple(game.moves[:4]) for game in uttt.read("games.upgn")]
    assert (openings[::2], len(set(openings))) == (openings[1::2], 4)


def test_a_resumed_match_has_the_openings_of_an_uninterrupted_one(tmp_path):
    players, output = {"a": "random", "b": "search-5"}, tmp_path / "games.upgn"
    whole = uttt.match(players, 8, openings="balanced")
    uttt.write([whole[0], whole[4], whole[5]], output)
    resumed = uttt.match(players, 8, openings="balanced", output=output, resume=True)
    assert [game.moves for game in resumed] == [game.moves for game in whole]


def test_a_file_that_is_not_from_this_match_is_not_resumed(cli, tmp_path):
    write_file(tmp_path, "1. e5 d6 *")
    assert "not one of this match" in cli("match", "random", "5", "-o", "games.upgn", "--resume", code=2).stderr
