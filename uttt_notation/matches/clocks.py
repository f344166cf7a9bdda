"""How long a bot may think. All times are in milliseconds."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from ..basics.errors import UtttError

DEFAULT_MOVE_TIME = 100
DEFAULT_MARGIN = 50
_LONGEST = 10**9
_MOVES_TO_COME = 20


@dataclass
class Clock:
    """A bank that each move adds to, up to a cap. A fixed time a move is a bank with that cap."""

    left: float
    increment: float
    cap: float = math.inf

    @property
    def is_fixed(self) -> bool:
        return self.cap == self.increment

    def spend(self, time: float) -> None:
        self.left = min(max(self.left - time, 0) + self.increment, self.cap)

    def share(self) -> float:
        """What our own search takes for a move. It leaves a little for answering."""
        wanted = self.increment if self.is_fixed else self.increment + self.left / _MOVES_TO_COME
        return max(0.9 * min(wanted, self.left) - 2, 0.1)


class TimeControl(NamedTuple):
    """Without a `bank`, the `increment` is the time for each move."""

    increment: int
    bank: int | None
    margin: int

    @classmethod
    def from_options(cls, move_time: int | None, clock: str | None, margin: int) -> "TimeControl":
        """Raises UtttError."""
        if not 0 <= margin <= _LONGEST or not (move_time is None or 0 < move_time <= _LONGEST):
            raise UtttError("the time for a move must be over 0 milliseconds, and the margin at least 0")
        if clock is None:
            return cls(move_time or DEFAULT_MOVE_TIME, None, margin)
        if move_time is not None:
            raise UtttError("choose --move-time or --clock, not both")
        if not (match := re.fullmatch(r"([1-9][0-9]{0,8})(?:\+([0-9]{1,9}))?", clock)):
            raise UtttError(f"a clock is milliseconds for the game and for each move, as in 10000+100, not {clock!r}")
        return cls(int(match[2] or 0), int(match[1]), margin)

    def clock(self) -> Clock:
        if self.bank is None:
            return Clock(self.increment, self.increment, self.increment)
        return Clock(self.bank, self.increment)

    def __str__(self) -> str:
        """As the tag TimeControl has it, in seconds."""
        if self.bank is None:
            return f"{self.increment / 1000:g}/move"
        return f"{self.bank / 1000:g}+{self.increment / 1000:g}"
