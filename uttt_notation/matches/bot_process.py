"""Starts, talks to and ends the processes of bots.

Nothing that a bot does can block the match or fill its memory. Threads read the bot's output as it comes, keep only a
bounded amount, and leave the game's own thread free to wait with a deadline.
"""

import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BufferedReader, FileIO
from itertools import count
from typing import Any, NamedTuple, cast

from ..basics.errors import UtttError
from . import reaper

_MAX_LINE_BYTES = 4096  # the rest of a longer line is dropped
_MAX_QUEUED_LINES = 256
_STDERR_TAIL_BYTES = 1000
_STDERR_READ_BYTES = 1 << 16
_GRACE_SECONDS = 0.2

# These arguments of Popen put a process in a group of its own, on Unix and on Windows. The terminal's Ctrl-C then
# reaches only the match, which saves its games and ends the bots itself.
_NEW_PROCESS_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


class OutputLine(NamedTuple):
    """One line of a bot's standard output."""

    text: str | None  # without its line ending; None stands for the end of the output
    time: float  # when it arrived, by time.perf_counter


class ProcessSupervisor:
    """Starts the bots of one match, and makes sure that none of them outlives it.

    With the first bot it also starts reaper.py as a separate process. That ends the bots even if this process is
    killed.
    """

    def __init__(self) -> None:
        # This flag is set once the match has ended. It is a bytearray so that the built-in engine's C code can poll it.
        self.stop = bytearray(1)
        self._environment = dict(os.environ)
        self._match_marker = os.urandom(8).hex()
        self._bot_numbers = count()
        self._lock = threading.Lock()
        self._reaper: subprocess.Popen[bytes] | None = None

    def start_bot(self, command: Sequence[str], variables: Mapping[str, str]) -> "BotProcess":
        """Start a bot without a shell, with these further environment variables. Raises UtttError if it cannot."""
        # The marker is an environment variable that the bot's children inherit, so that all of them can be ended.
        # Markers are matched by how they begin. The full stop keeps that of bot 1 from matching bot 10.
        marker = f"{self._match_marker} {next(self._bot_numbers)}."
        environment = {**self._environment, **variables, reaper.MARKER_VARIABLE: marker}
        pipe = subprocess.PIPE
        with self._lock:
            if self.stop[0]:
                raise UtttError("the match has ended")
            if self._reaper is None:
                self._reaper = self._start_reaper()
            try:
                process = subprocess.Popen(
                    command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, **_NEW_PROCESS_GROUP
                )
            except OSError as error:
                raise UtttError(f"{command[0]} cannot be started: {error.strerror}") from None
            self._report_to_reaper(process.pid)
        return BotProcess(process, marker, self)

    def kill_bot(self, pid: int) -> None:
        """Kill a bot together with its children."""
        with self._lock:
            reaper.kill_with_children(pid)
            if not self.stop[0]:
                self._report_to_reaper(pid)

    def close(self) -> None:
        """End the match, and wait until the reaper has killed every process that is left."""
        with self._lock:
            self.stop[0] = 1
        if self._reaper:
            self._reaper.communicate(b"\n")

    def _start_reaper(self) -> "subprocess.Popen[bytes]":
        # -P keeps the script's folder off the import path, where this package's modules could hide others.
        command = [sys.executable, "-P", reaper.__file__, self._match_marker]
        return subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, **_NEW_PROCESS_GROUP
        )

    def _report_to_reaper(self, pid: int) -> None:
        """Tell the reaper that a bot has started. A second report of the same id says that it has been killed."""
        if self._reaper and self._reaper.stdin:
            self._reaper.stdin.write(b"%d\n" % pid)


class BotProcess:
    """The running process of one bot, for one game."""

    def __init__(self, process: "subprocess.Popen[bytes]", marker: str, supervisor: ProcessSupervisor) -> None:
        self._process = process
        self._marker = marker
        self._supervisor = supervisor
        self._stdin = cast(FileIO, process.stdin)
        self._lines: queue.Queue[OutputLine] = queue.Queue(_MAX_QUEUED_LINES)
        self._stderr_tail = b""
        self._is_killed = False
        self._readers = [threading.Thread(target=read, daemon=True) for read in (self._read_stdout, self._read_stderr)]
        for reader in self._readers:
            reader.start()

    def _read_stdout(self) -> None:
        with BufferedReader(cast(FileIO, self._process.stdout)) as stream:
            while not self._is_killed and (line := stream.readline(_MAX_LINE_BYTES)):
                last_piece = line
                while last_piece and not last_piece.endswith(b"\n"):  # skip the rest of an overlong line
                    last_piece = stream.readline(_MAX_LINE_BYTES)
                self._lines.put(OutputLine(line.decode(errors="replace").rstrip("\r\n"), time.perf_counter()))
        self._lines.put(OutputLine(None, time.perf_counter()))

    def _read_stderr(self) -> None:
        with cast(FileIO, self._process.stderr) as stream:
            while chunk := stream.read(_STDERR_READ_BYTES):
                self._stderr_tail = (self._stderr_tail + chunk)[-_STDERR_TAIL_BYTES:]

    def send(self, text: str) -> None:
        """Write to the bot's standard input.

        This cannot block, because all that a game sends fits into the pipe even if the bot reads none of it. If the bot
        has exited, the write fails silently, and the end of its output reveals that.
        """
        with suppress(OSError):
            self._stdin.write(text.encode())

    def read_line(self, deadline: float) -> OutputLine | None:
        """Return the bot's next line, or None if none arrives by `deadline`, which is a time.perf_counter value."""
        try:
            line = self._lines.get(timeout=max(deadline - time.perf_counter(), 0))
        except queue.Empty:
            return None
        return line if line.time <= deadline else None

    def exit_code(self) -> int | None:
        """Return the bot's exit code, or None if it is still running after a short wait."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS / 4)
        return self._process.returncode

    def wait_for_exit(self) -> None:
        """Give the bot a moment to exit by itself."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)

    def kill(self) -> str:
        """Kill the bot and its children, and return the end of what it wrote to standard error."""
        self._is_killed = True
        self._supervisor.kill_bot(self._process.pid)
        self._process.kill()
        self._process.wait()
        self._stdin.close()
        while not self._lines.empty():  # the reader may be waiting for room in the queue
            self._lines.get()
        for reader in self._readers:
            reader.join(_GRACE_SECONDS)
            if reader.is_alive():  # a child that left the process group still has the pipe open
                reaper.kill_marked(self._marker)
        return self._stderr_tail.decode(errors="replace")
