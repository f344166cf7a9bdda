"""Kills the processes of bots, so that none is left running after a match.

A match also runs this file as a script, in a process of its own. The script waits until the match ends in any way, even
by being killed, and then kills all the bots that are left. It is run by its path, so it must import nothing from this
package.

Each bot leads a process group, which contains its children. A child that leaves the group is found by a *marker*, which
it has inherited in an environment variable.
"""

import os
import signal
import sys
from contextlib import suppress

import psutil

MARKER_VARIABLE = "UTTT_MATCH"


def kill_with_children(pid: int) -> None:
    """Kill a bot and the processes that it has started. It is no error if they have already gone."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            bot = psutil.Process(pid)
            for process in (*bot.children(recursive=True), bot):
                with suppress(OSError, psutil.Error):  # one that has already ended must not spare the others
                    process.kill()
        else:
            os.killpg(pid, signal.SIGKILL)


def kill_marked(marker_prefix: str) -> None:
    """Kill every process whose marker starts with `marker_prefix`."""
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if process.environ().get(MARKER_VARIABLE, "").startswith(marker_prefix):
                process.kill()


def _clean_up_after_match(match_marker: str) -> None:
    """Wait for the match to end, and then kill the bots that are left.

    The match writes each bot's process id to standard input twice: when the bot starts, and when it has been killed. An
    empty line, or the end of the input, means that the match has ended.
    """
    running_pids: set[int] = set()
    for line in sys.stdin:
        if not line.strip():
            break
        running_pids ^= {int(line)}  # adds the id the first time, and removes it the second
    for pid in running_pids:
        kill_with_children(pid)
    kill_marked(match_marker)


if __name__ == "__main__":
    _clean_up_after_match(sys.argv[1])
