"""A bot's process. Nothing that it does can block the match, or fill its memory."""

import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader, FileIO
from itertools import count
from typing import Any, NamedTuple, cast

from ..basics.errors import UtttError
from ..game.rules import Rules
from . import reaper

_LONGEST_LINE = 4096
_WAITING_LINES = 256
_LAST_WORDS = 1000
_GRACE_SECONDS = 0.2
# Out of reach of the terminal's Ctrl-C, which is the match's to deal with.
_APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


class OutputLine(NamedTuple):
    """`text` is None at the end of the output. `time` is when it came, by `perf_counter`."""

    text: str | None
    time: float


class ProcessSupervisor:
    """Starts bots, and has the reaper end any that are left when the match ends."""

    def __init__(self, rules: Rules) -> None:
        self.stop = bytearray(1)  # set once the match has ended
        self._environment = {**os.environ, "UTTT_RULES": str(rules)}
        self._mark = os.urandom(8).hex()
        self._numbers = count()
        self._lock = threading.Lock()
        self._reaper: subprocess.Popen[bytes] | None = None

    def start(self, command: Sequence[str]) -> "BotProcess":
        """Raises UtttError."""
        mark, pipe = f"{self._mark} {next(self._numbers)}.", subprocess.PIPE
        environment = self._environment | {reaper.MARK: mark}
        with self._lock:
            if self.stop[0]:
                raise UtttError("the match has ended")
            if self._reaper is None:
                script = [sys.executable, "-P", reaper.__file__, self._mark]
                self._reaper = subprocess.Popen(script, 0, stdin=pipe, stdout=subprocess.DEVNULL, **_APART)
            try:
                bot = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, **_APART)
            except OSError as error:
                raise UtttError(f"{command[0]} cannot be started: {error.strerror}") from None
            self._tell_reaper(bot.pid)
        return BotProcess(bot, mark, self)

    def end(self, pid: int) -> None:
        with self._lock:
            reaper.end_family(pid)
            if not self.stop[0]:
                self._tell_reaper(pid)

    def _tell_reaper(self, pid: int) -> None:
        if self._reaper and self._reaper.stdin:
            self._reaper.stdin.write(b"%d\n" % pid)

    def close(self) -> None:
        with self._lock:
            self.stop[0] = 1
        if self._reaper:
            self._reaper.communicate(b"\n")


class BotProcess:
    def __init__(self, bot: "subprocess.Popen[bytes]", mark: str, warden: ProcessSupervisor) -> None:
        self._bot, self._mark, self._warden = bot, mark, warden
        self._input = cast(FileIO, bot.stdin)
        self._lines: queue.Queue[OutputLine] = queue.Queue(_WAITING_LINES)
        self._errors = b""
        self._is_ended = False
        self._readers = [threading.Thread(target=read, daemon=True) for read in (self._read_output, self._read_errors)]
        for reader in self._readers:
            reader.start()

    def _read_output(self) -> None:
        with BufferedReader(cast(FileIO, self._bot.stdout)) as stream:
            while not self._is_ended and (start := stream.readline(_LONGEST_LINE)):
                rest = start
                while rest and not rest.endswith(b"\n"):
                    rest = stream.readline(_LONGEST_LINE)
                self._lines.put(OutputLine(start.decode(errors="replace").strip(), time.perf_counter()))
        self._lines.put(OutputLine(None, time.perf_counter()))

    def _read_errors(self) -> None:
        with cast(FileIO, self._bot.stderr) as stream:
            while chunk := stream.read(1 << 16):
                self._errors = (self._errors + chunk)[-_LAST_WORDS:]

    def send(self, text: str) -> None:
        """All that a game sends fits into the pipe, read or not. A bot that has gone is noticed by its output."""
        with suppress(OSError):
            self._input.write(text.encode())

    def line_by(self, deadline: float) -> OutputLine | None:
        """None if none came in time."""
        try:
            line = self._lines.get(timeout=max(deadline - time.perf_counter(), 0))
        except queue.Empty:
            return None
        return line if line.time <= deadline else None

    def exit_code(self) -> int | None:
        """None if it is still running a moment later."""
        with suppress(subprocess.TimeoutExpired):
            self._bot.wait(_GRACE_SECONDS / 4)
        return self._bot.returncode

    def wait(self) -> None:
        """Give it a moment to end by itself."""
        with suppress(subprocess.TimeoutExpired):
            self._bot.wait(_GRACE_SECONDS)

    def end(self) -> str:
        """End it with its children. Returns the last of what it wrote to standard error."""
        self._is_ended = True
        self._warden.end(self._bot.pid)
        self._bot.kill()
        self._bot.wait()
        self._input.close()
        while not self._lines.empty():
            self._lines.get()
        for reader in self._readers:
            reader.join(_GRACE_SECONDS)
            if reader.is_alive():  # a child that left the group still holds the pipe
                reaper.end_marked(self._mark)
        return self._errors.decode(errors="replace")
