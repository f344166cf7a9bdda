"""Keeps track of how long each player in a match may think. All times here are in milliseconds."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from ..basics.errors import UtttError, check_count

DEFAULT_MOVE_TIME = 100
DEFAULT_MARGIN = 50
_MAX_TIME = 10**9
# The environment variable that tells a bot its time for each move, because CodinGame's protocol does not.
MOVE_TIME_VARIABLE = "UTTT_MOVE_TIME"

# The value of --clock, such as "10000+100" or "10000".
_CLOCK_OPTION = re.compile(r"(?P<bank>[1-9][0-9]{0,8})(?:\+(?P<increment>[0-9]{1,9}))?")

# Our own players spread their time as if this many moves were always still to come.
_MOVES_TO_COME = 20
# They think for only this share of a move's time, less an overhead, which leaves enough to send the answer.
_THINKING_SHARE = 0.9
_ANSWER_OVERHEAD = 2
_MIN_THINKING_TIME = 0.1


@dataclass
class Clock:
    """One player's clock: a bank of time, to which the increment is added after each move, up to a cap.

    A fixed time per move is a clock whose cap equals its increment.
    """

    time_left: float
    increment: float
    cap: float = math.inf

    @classmethod
    def fixed(cls, move_time: float) -> "Clock":
        """Return a clock that gives the same time for every move."""
        return cls(time_left=move_time, increment=move_time, cap=move_time)

    @property
    def is_fixed(self) -> bool:
        return self.cap == self.increment

    def spend(self, time: float) -> None:
        """Take off the time of one move, and add the increment."""
        self.time_left = min(max(self.time_left - time, 0) + self.increment, self.cap)

    def thinking_time(self) -> float:
        """Return how long one of our own players should think about its next move."""
        wanted = self.increment if self.is_fixed else self.increment + self.time_left / _MOVES_TO_COME
        return max(_THINKING_SHARE * min(wanted, self.time_left) - _ANSWER_OVERHEAD, _MIN_THINKING_TIME)


class TimeControl(NamedTuple):
    """The time limits of a match."""

    increment: int  # added to the bank after each move; if there is no bank, the time for each move
    bank: int | None  # the time that each player starts with
    margin: int  # how late an answer may be before it loses the game
    search_limit: str = ""  # what UGI bots are sent after "go" besides their time, such as "nodes 1000"
    is_untimed: bool = False  # whether those bots play by the search limit alone

    @classmethod
    def from_options(
        cls, move_time: int | None, clock: str | None, margin: int, nodes: int | None = None, depth: int | None = None
    ) -> "TimeControl":
        """Make a time control from the flags of these names. Raises UtttError if one of them is wrong."""
        limits = {name: limit for name, limit in (("nodes", nodes), ("depth", depth)) if limit is not None}
        for name, limit in limits.items():
            check_count(name, limit, minimum=1)
        search_limit = " ".join(f"{name} {limit}" for name, limit in limits.items())

        is_valid_move_time = move_time is None or 0 < move_time <= _MAX_TIME
        if not is_valid_move_time or not 0 <= margin <= _MAX_TIME:
            raise UtttError("the time for a move must be over 0 milliseconds, and the margin must be at least 0")
        if clock is None:
            is_untimed = bool(search_limit) and move_time is None
            return cls(move_time or DEFAULT_MOVE_TIME, None, margin, search_limit, is_untimed)
        if move_time is not None:
            raise UtttError("choose --move-time or --clock, not both")
        match = _CLOCK_OPTION.fullmatch(clock)
        if not match:
            raise UtttError(
                f"{clock!r} is not a clock; give the milliseconds for the whole game and those added after each move, "
                "as in 10000+100"
            )
        return cls(int(match["increment"] or 0), int(match["bank"]), margin, search_limit)

    def new_clock(self) -> Clock:
        """Return a player's clock at the start of a game."""
        return Clock.fixed(self.increment) if self.bank is None else Clock(self.bank, self.increment)

    def __str__(self) -> str:
        """Return the value of the TimeControl tag, which is in seconds: "0.1/move", "10+0.1", or "-" for none."""
        if self.is_untimed:
            return "-"
        if self.bank is None:
            return f"{self.increment / 1000:g}/move"
        return f"{self.bank / 1000:g}+{self.increment / 1000:g}"
