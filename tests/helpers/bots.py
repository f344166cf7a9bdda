"""Players for the match tests, and functions that watch their processes."""

import json
import shlex
import sys
import time

import psutil
from support import ROOT

# Milliseconds per move that no bot needs, even on a busy computer.
AMPLE_TIME = 20_000


def faulty_bot_command(*words):
    """Return the command line that runs faulty_bot.py with these arguments."""
    return shlex.join([sys.executable, "-I", "-S", str(ROOT / "tests/helpers/faulty_bot.py"), *map(str, words)])


def scripted_bot_command(replies, log=""):
    """Return the command of a bot that answers each line with the reply for its first word, and appends it to `log`."""
    return shlex.join(
        [sys.executable, "-I", "-S", str(ROOT / "tests/helpers/scripted_bot.py"), json.dumps(replies), str(log)]
    )


def search_bot_command(*words):
    return shlex.join([sys.executable, "-I", "-S", str(ROOT / "examples/search_bot.py"), *map(str, words)])


def play_first_legal_move(position):
    return position.legal_moves[0]


def wait_until(condition):
    """Return once `condition()` is true. Fail after a minute."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def recorded_pids(file):
    """Return the process ids that faulty_bot.py has written to this file."""
    return [int(pid) for pid in file.read_text().split()] if file.exists() else []


def has_ended(pid):
    """Return whether the process has ended. A zombie counts as ended."""
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
