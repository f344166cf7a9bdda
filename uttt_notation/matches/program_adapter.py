"""An outside program as a seat: what all protocols share."""

import random
import re
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from ..game.rules import Rules
from ..game.state import State
from .bot_process import BotProcess, OutputLine
from .clocks import Clock, TimeControl
from .engine_bot import EngineBot
from .player_adapters import ABANDONED, ILLEGAL_MOVE, TIME_FORFEIT, Forfeit, PlayerAdapter, Reply, Turn, square_of

_LONGEST_REMARK = 200
_FIGURE = re.compile(r"([A-Za-z]\w*) ?[=:] ?([^\s,;\]]+)[\s,;]*")
_TO_STANDARD_ERROR = "write anything but moves to standard error"


class ProgramAdapter(PlayerAdapter):
    """A protocol says what `question` asks for a move, and how to take the `answer` from the bot's lines."""

    protocol: ClassVar[str]
    notation: ClassVar[str]
    example: ClassVar[str]  # of an answer

    def __init__(self, process: BotProcess, side: int, timing: TimeControl, chance: random.Random) -> None:
        self.process, self.side, self.timing, self.chance = process, side, timing, chance
        self._sent = ""
        self._asked_at = 0.0
        self._last_line = OutputLine(None, 0)

    @staticmethod
    def unsupported_feature(rules: Rules, start: State | None) -> str:
        """What of these rules, or of this start position, the protocol cannot tell a bot."""
        return ""

    @staticmethod
    def clock(timing: TimeControl) -> Clock:
        return timing.clock()

    @staticmethod
    def serve(bot: EngineBot, lines: Iterator[str]) -> None:
        """The other end: our own bot, until the lines end."""
        raise NotImplementedError

    def question(self, turn: Turn) -> str:
        raise NotImplementedError

    def answer(self, lines: Iterator[str]) -> tuple[str | None, dict[str, str], str]:
        """The move's text, which is None if the line has another form; figures; and a remark."""
        raise NotImplementedError

    def ask(self, text: str, allowed: float) -> Iterator[str]:
        """Send a text, and give the bot's lines for so many milliseconds. After that they raise Forfeit."""
        self._sent, self._asked_at = text, time.perf_counter()
        self.process.send(text)
        return self._lines(allowed)

    def _lines(self, allowed: float) -> Iterator[str]:
        deadline = self._asked_at + (allowed + self.timing.margin) / 1000
        while (line := self.process.line_by(deadline)) and line.text is not None:
            self._last_line = line
            yield line.text
        if (code := self.process.exit_code()) is not None:
            raise Forfeit(ABANDONED, _ending(code), self._sent)
        if line:
            raise Forfeit(ABANDONED, "closed its standard output", self._sent)
        cause = f"gave no answer within {allowed:,.0f} ms and a margin of {self.timing.margin:,}"
        if self._last_line.text is None:
            cause += f", start-up included. Does it flush its output, and does it speak {self.protocol}?"
        raise Forfeit(TIME_FORFEIT, cause, self._sent)

    def reply(self, turn: Turn) -> Reply:
        move, figures, remark = self.answer(self.ask(self.question(turn), turn.clock.left))
        if move is None:
            cause = f"answered {self._last_line.text!r:.80}, and not a move such as {self.example!r}"
            raise Forfeit(ILLEGAL_MOVE, f"{cause}; {_TO_STANDARD_ERROR}", self._sent)
        try:
            square = square_of(move, self.notation, turn)
        except Forfeit as forfeit:
            raise Forfeit(ILLEGAL_MOVE, forfeit.cause + self._hint(move, turn), self._sent) from None
        return Reply(square, max(1000 * (self._last_line.time - self._asked_at), 0), figures, remark)

    def _hint(self, move: str, turn: Turn) -> str:
        """The usual slip that would explain an illegal move."""
        if self._last_line.time < self._asked_at:
            return f". It wrote that before it was asked; write one line a turn, and {_TO_STANDARD_ERROR}"
        if not (numbers := re.fullmatch("([0-9]),([0-9])", move)):
            return ""
        one, other = map(int, numbers.groups())
        slips = {
            "Are its row and column exchanged?": (f"{other},{one}", self.notation),
            "Does it count from 1, and not from 0?": (f"{one - 1},{other - 1}", self.notation),
            "Does it give a board and a cell, and not a row and a column of the whole grid?": (move, "board-cell0"),
        }
        for question, meant in slips.items():
            with suppress(Forfeit):
                square_of(*meant, turn)
                return f". {question}"
        return ""

    def leave(self) -> str:
        return self.process.end()


def _ending(code: int) -> str:
    if code < 0:
        return f"was ended by a signal: {signal.strsignal(-code)}"
    return f"ended with exit code {code}" + ("; it must go on reading turns until the game is over" if not code else "")


def pair_and_message(pattern: str, line: str) -> tuple[str | None, dict[str, str], str]:
    """An answer of two numbers. A message after them that is all like "depth=9 score=-3" gives figures."""
    match = re.fullmatch(rf"{pattern}(-?[0-9]+) +(-?[0-9]+)(?:\s+(.*))?", line)
    if match is None:
        return None, {}, ""
    move, message = f"{match[1]},{match[2]}", (match[3] or "")[:_LONGEST_REMARK]
    if _FIGURE.sub("", message):
        return move, {}, message
    return move, dict(_FIGURE.findall(message)), ""
