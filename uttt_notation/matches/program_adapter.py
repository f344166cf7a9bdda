"""Defines ProgramAdapter, which lets an outside program play in a match through its standard input and output.

This base class has what all protocols share: waiting for an answer, timing it, and explaining what went wrong. Each
protocol is a subclass, which says how to ask for a move and how to read the answer.
"""

import random
import re
import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import ClassVar, NamedTuple

from ..game.rules import Rules
from ..game.state import State
from .bot_process import BotProcess, OutputLine
from .clocks import DEFAULT_MOVE_TIME, Clock, TimeControl
from .engine_bot import EngineBot
from .player_adapters import ABANDONED, ILLEGAL_MOVE, TIME_FORFEIT, Forfeit, PlayerAdapter, Reply, Turn, parse_answer

_MAX_REMARK_LENGTH = 200
# A metric in the text after a move, such as "depth=9" or "score: -3", with the separator that follows it.
_METRIC = re.compile(r"([A-Za-z]\w*) ?[=:] ?([^\s,;\]]+)[\s,;]*")
_USE_STDERR_ADVICE = "write anything other than moves to standard error"
# A strict check waits this many more milliseconds for a late answer, so that it can say how late that was.
_STRICT_EXTRA_WAIT = 1000


class BotSetup(NamedTuple):
    """How one program is to play one game."""

    name: str
    side: int
    time_control: TimeControl
    options: Mapping[str, str]  # for a UGI bot
    is_strict: bool  # whether to refuse whatever the protocol's own referee would refuse


class BotAnswer(NamedTuple):
    """What a program has answered, before its move is checked."""

    move: str | None  # in the protocol's notation, or None if the answer does not have the protocol's form
    metrics: dict[str, str]
    remark: str


class ProgramAdapter(PlayerAdapter):
    """An outside program for the length of one game. A subclass implements `format_request` and `read_answer`."""

    protocol: ClassVar[str]  # the protocol's name, as users write it
    notation: ClassVar[str]  # the notation of the moves that `read_answer` returns
    example_answer: ClassVar[str]  # for error messages
    # What the protocol's bots are written for. Some take these for granted, whatever they are told.
    usual_rules: ClassVar[str] = "standard"
    usual_move_time: ClassVar[int] = DEFAULT_MOVE_TIME
    # The rest is for a strict check: who defines the protocol, a pattern for the answers that they accept, the same in
    # words, and by how many milliseconds they let an answer be late.
    owner: ClassVar[str]
    strict_answer: ClassVar[str]
    strict_answer_rule: ClassVar[str]
    strict_margin: ClassVar[int] = 0

    def __init__(self, process: BotProcess, setup: BotSetup, rng: random.Random) -> None:
        self.process = process
        self.setup = setup
        self.rng = rng
        self._last_sent = ""
        self._sent_at = 0.0
        self._last_line = OutputLine(None, 0)  # until the program has written a line

    @staticmethod
    def unsupported_feature(rules: Rules, start: State | None) -> str:
        """Return words for what the protocol cannot express about these rules or this start position, or else ""."""
        return ""

    @staticmethod
    def new_clock(time_control: TimeControl) -> Clock:
        """Return a bot's clock at the start of a game. Some protocols have their own conventions about time."""
        return time_control.new_clock()

    @staticmethod
    def serve(bot: EngineBot, lines: Iterator[str]) -> None:
        """Speak the bot's side of the protocol: have our engine answer another runner's `lines` until they end."""
        raise NotImplementedError

    def format_request(self, turn: Turn) -> str:
        """Return the text that asks the program for a move."""
        raise NotImplementedError

    def read_answer(self, lines: Iterator[str]) -> BotAnswer:
        """Read as many of the program's lines as make up one answer."""
        raise NotImplementedError

    def ask(self, request: str, time_limit: float) -> Iterator[str]:
        """Send a request, and return an iterator over the lines that the program writes, without outer spaces.

        The iterator raises Forfeit if the program exits, or once `time_limit` milliseconds and the margin have passed.
        """
        self._last_sent = request
        self._sent_at = time.perf_counter()
        self.process.send(request)
        return self._read_lines(time_limit)

    def _read_lines(self, time_limit: float) -> Iterator[str]:
        margin = self.setup.time_control.margin
        extra_wait = _STRICT_EXTRA_WAIT if self.setup.is_strict else 0
        deadline = self._sent_at + (time_limit + margin + extra_wait) / 1000
        while (line := self.process.read_line(deadline)) and line.text is not None:
            self._last_line = line
            yield line.text.strip()

        exit_code = self.process.exit_code()
        if exit_code is not None:
            raise Forfeit(ABANDONED, _describe_exit(exit_code), self._last_sent)
        if line is not None:
            raise Forfeit(ABANDONED, "closed its standard output", self._last_sent)
        cause = f"gave no answer within {_describe_time_limit(time_limit, margin)}"
        if self._last_line.text is None:
            cause += f", including its start-up time. Does it flush its output, and does it speak {self.protocol}?"
        raise Forfeit(TIME_FORFEIT, cause, self._last_sent)

    def request_move(self, turn: Turn) -> Reply:
        lines = self.ask(self.format_request(turn), turn.clock.time_left)
        move, metrics, remark = self.read_answer(lines)
        if move is None:
            cause = f"answered {self._last_line.text!r:.80}, which is not a move such as {self.example_answer!r}"
            raise Forfeit(ILLEGAL_MOVE, f"{cause}; {_USE_STDERR_ADVICE}", self._last_sent)
        try:
            square = parse_answer(move, self.notation, turn)
        except Forfeit as forfeit:
            raise Forfeit(ILLEGAL_MOVE, forfeit.cause + self._likely_cause(move, turn), self._last_sent) from None
        milliseconds = max(1000 * (self._last_line.time - self._sent_at), 0)
        if self.setup.is_strict:
            self._check_strictly(milliseconds, turn.clock.time_left)
        return Reply(square, milliseconds, metrics, remark)

    def _check_strictly(self, milliseconds: float, time_limit: float) -> None:
        """Raise Forfeit if the protocol's own referee would refuse the last answer, for its form or for its time."""
        answer = self._last_line.text or ""
        if not re.fullmatch(self.strict_answer, answer):
            cause = f"answered {answer!r:.80}, which {self.owner} refuses: {self.strict_answer_rule}"
            raise Forfeit(ILLEGAL_MOVE, cause, self._last_sent)
        margin = self.setup.time_control.margin
        if milliseconds > time_limit + margin:
            cause = f"took {milliseconds:,.1f} ms, but it must answer within {_describe_time_limit(time_limit, margin)}"
            raise Forfeit(TIME_FORFEIT, cause, self._last_sent)

    def _likely_cause(self, move: str, turn: Turn) -> str:
        """Return a further sentence if a common bug would explain an illegal move, and otherwise ""."""
        if self._last_line.time < self._sent_at:
            return f". It wrote that before it was asked; write one line per turn, and {_USE_STDERR_ADVICE}"
        digits = re.fullmatch("([0-9]),([0-9])", move)
        if not digits:
            return ""
        first, second = map(int, digits.groups())
        # For each bug, the move that the program would have meant, and its notation.
        intended_moves = {
            "Are its row and column exchanged?": (f"{second},{first}", self.notation),
            "Does it count from 1 instead of from 0?": (f"{first - 1},{second - 1}", self.notation),
            "Does it give a board and a cell instead of a row and a column of the whole grid?": (move, "board-cell0"),
        }
        for question, (intended_move, notation) in intended_moves.items():
            with suppress(Forfeit):
                parse_answer(intended_move, notation, turn)
                return f". {question}"
        return ""

    def close(self) -> str:
        return self.process.kill()


def _describe_time_limit(time_limit: float, margin: int) -> str:
    return f"{time_limit:,.0f} ms plus a margin of {margin:,} ms" if margin else f"{time_limit:,.0f} ms"


def _describe_exit(exit_code: int) -> str:
    if exit_code < 0:
        return f"was ended by a signal: {signal.strsignal(-exit_code)}"
    if exit_code == 0:
        return "ended with exit code 0; it must keep reading turns until the game is over"
    return f"ended with exit code {exit_code}"


def parse_number_pair(line: str, prefix_pattern: str = "") -> BotAnswer:
    """Read an answer of two numbers, such as "4 4 depth=9", which may follow a prefix such as "place_move".

    The text after the numbers gives metrics if it consists only of those. Otherwise it is a remark.
    """
    match = re.fullmatch(rf"{prefix_pattern}(-?[0-9]+) +(-?[0-9]+)(?:\s+(.*))?", line)
    if match is None:
        return BotAnswer(None, {}, "")
    move = f"{match[1]},{match[2]}"
    message = (match[3] or "")[:_MAX_REMARK_LENGTH]
    if _METRIC.sub("", message):
        return BotAnswer(move, {}, message)
    return BotAnswer(move, dict(_METRIC.findall(message)), "")
