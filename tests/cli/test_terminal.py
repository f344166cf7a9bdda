"""Tests of the command on a terminal, in a pipe, and with closed streams. Most start a real process."""

import os
import re
import select
import subprocess

import pytest
from support import LEAGUE, SAMPLES, UTTT


def is_reading_keys(terminal):
    """Return whether the terminal is in raw mode. A key typed before the command switches to it would be discarded."""
    import termios

    local_modes = termios.tcgetattr(terminal)[3]
    return not local_modes & termios.ICANON


def run_on_terminal(words, keys=(), **environment):
    """Run the command on a pseudo-terminal and return what it printed. Each key is typed after a redraw."""
    pty = pytest.importorskip("pty")
    controller, terminal = pty.openpty()
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm", **environment}
    shown, keys = b"", list(keys)
    with subprocess.Popen(
        [UTTT, *map(str, words)], stdin=terminal, stdout=terminal, stderr=terminal, env=env
    ) as process:
        typed = 0
        while True:
            has_ended = process.poll() is not None
            if select.select([controller], [], [], 0.02)[0]:
                shown += os.read(controller, 1 << 16)
            elif has_ended:
                break
            elif typed < min(len(keys), shown.count(b"q: quit")) and is_reading_keys(terminal):
                os.write(controller, keys[typed])
                typed += 1
    os.close(controller)
    os.close(terminal)
    return shown.decode()


def test_a_pipe_that_closes_early_prints_no_error():
    done = subprocess.run(
        f"'{UTTT}' convert '{LEAGUE}' --to positions | head -1", shell=True, capture_output=True, check=True
    )
    assert b"rror" not in done.stderr
    assert done.stdout.count(b"\n") == 1


def test_arrow_keys_step_through_a_game():
    shown = run_on_terminal(["replay", SAMPLES / "annotated.upgn"], [b"\x1b[A", b"\x1b[C", b"\x1b[C", b"\x1b[D", b"q"])
    headings = re.findall(r"Before the first move|After move \d+ \([XO]\)", shown)
    assert headings[1:] == ["Before the first move", "After move 1 (X)", "After move 1 (O)", "After move 1 (X)"]


@pytest.mark.slow
def test_colour_only_on_a_terminal_and_never_under_no_color():
    words = ["validate", SAMPLES / "faulty/slips.upgn"]
    assert "\x1b[31m" in run_on_terminal(words)
    assert "\x1b[" not in run_on_terminal(words, NO_COLOR="1")


@pytest.mark.slow
@pytest.mark.parametrize(("words", "closed"), [("validate -", "<&-"), (f"convert '{LEAGUE}' --to text", ">&-")])
def test_a_closed_stream_is_reported_as_an_ordinary_error(words, closed):
    done = subprocess.run(f"'{UTTT}' {words} {closed}", shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("error: ")
    assert "bug" not in done.stderr


def test_notes_to_a_closed_stream_are_dropped():
    done = subprocess.run(f"'{UTTT}' convert '{LEAGUE}' --to text 2>&-", shell=True, capture_output=True, check=True)
    assert done.stdout.count(b"\n") == 600


@pytest.mark.slow
def test_minus_signs_survive_an_output_encoding_without_unicode():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = subprocess.run([UTTT, "ratings", LEAGUE], capture_output=True, env=env, check=True).stdout
    assert re.search(rb"random +[\d. ]+ -\d", shown)
    assert b"?" not in shown


def test_markup_and_escape_codes_in_a_file_never_reach_the_terminal(cli):
    text = '[X "[bold]\x1b[31m\x9b:smile:"] [O "b"] 1. e5 {\x1b]0;x\x07} 1-0\n[X "\x1b[2J"] 1. e5 a1 *'
    for words, code in (
        (["ratings"], 1),
        (["compare"], 1),
        (["replay"], 0),
        (["stats", "--by", "X"], 1),
        (["validate"], 1),
        (["repair"], 1),
    ):
        result = cli(*words, "-", input=text, code=code)
        assert not set("\x1b\x9b\x07") & set(result.output)
        assert words[0] in ("validate", "repair") or "[bold]\ufffd[31m\ufffd:smile:" in result.stdout
