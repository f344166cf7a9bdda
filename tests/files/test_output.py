"""Tests that writing an output never destroys an input or an earlier output, whatever goes wrong."""

import os
import signal
import subprocess
import time

import pytest
from helpers.example_games import VALID_GAME
from helpers.processes import linux_only, run_with_limits
from support import LEAGUE, UTTT, restore_default_signals, slow_except, write_file


@linux_only
@pytest.mark.parametrize("stop", slow_except(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"], ["SIGINT"]))
def test_the_old_file_survives_a_signal(tmp_path, stop):
    old = write_file(tmp_path, "precious", "out.upgn")
    with subprocess.Popen(
        [UTTT, "generate", "--games", "100000000", "-o", old],
        stderr=subprocess.PIPE,
        preexec_fn=restore_default_signals,
    ) as process:
        while process.poll() is None and not any(draft.stat().st_size for draft in tmp_path.glob(".*.part")):
            time.sleep(0.02)
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert old.read_text() == "precious"
    assert stop == "SIGKILL" or list(tmp_path.iterdir()) == [old]


@linux_only
@pytest.mark.parametrize("name", slow_except(["out.upgn", "out.parquet", "out.csv", "out.jsonl.gz"], ["out.upgn"]))
def test_the_old_file_survives_a_full_disk(tmp_path, name):
    old = write_file(tmp_path, "precious", name)
    done = run_with_limits(["convert", LEAGUE, "-o", old], file=10_000)
    assert (done.returncode, old.read_text(), list(tmp_path.iterdir())) == (2, "precious", [old])
    assert "cannot be written" in done.stderr


@pytest.mark.parametrize("command", ["convert", "select", "repair", "report", "replay"])
def test_an_input_is_never_overwritten(cli, tmp_path, command):
    path = write_file(tmp_path, VALID_GAME)
    os.link(path, tmp_path / "other-name.upgn")
    assert "never overwritten" in cli(command, path, "-o", "other-name.upgn", code=2).stderr
    assert path.read_text() == VALID_GAME


def test_appending_to_the_input_is_refused(tmp_path):
    with write_file(tmp_path, VALID_GAME).open("a") as file:
        assert subprocess.run([UTTT, "convert", file.name, "--to", "upgn"], stdout=file, check=False).returncode == 2


def test_leaving_games_out_never_exits_0_and_writing_none_keeps_the_old_file(cli, tmp_path):
    old = write_file(tmp_path, "precious", "out.txt")
    cli("convert", "-", "-o", old, input='[FEN "9/9/9/9/4X4/9/9/9/9 O 5"] 1. d6 *', code=1)
    cli("convert", "-", "-o", old, input="1. e5 a1 *", code=1)
    assert old.read_text() == "precious"


@pytest.mark.parametrize(
    "words", [["report", "-o", "cup.pdf"], ["report", "-o", "cup.png"], ["select", "-o", "cup.html"]]
)
def test_an_output_name_with_the_suffix_of_another_type_is_refused(cli, tmp_path, words):
    assert words[-1] in cli(words[0], LEAGUE, *words[1:], code=2).stderr
    assert list(tmp_path.iterdir()) == []
